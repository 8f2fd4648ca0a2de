//! What leaves the page: a link, Markdown or a zip, each without the workspace's secrets.

use foreknown_analysis::{Analyzer, Shareable, share, share_unanalysed};
use foreknown_exchange::{link, render};
use foreknown_protocol::{ByteBuf, Selection, Sharing};
use foreknown_report::Workspace;

pub fn texts(
    analyzer: &mut Analyzer,
    workspace: &Workspace,
    page: &str,
    selection: Selection,
) -> Sharing {
    let shared = shareable(analyzer, workspace, &selection);
    let link = link::encode(&shared.workspace, shared.finding)
        .map(|fragment| format!("{page}#{fragment}"))
        .map_err(|error| error.to_string());
    let url = link.as_deref().unwrap_or_default();
    let markdown = || render::markdown(&shared.workspace, &shared.report, url);
    Sharing {
        markdown: selection.with_report.then(markdown),
        link,
        workspace: shared.workspace,
        files: shared.files,
        left_out: shared.left_out,
        reproduces: shared.reproduces,
        selection,
    }
}

pub fn zip(analyzer: &mut Analyzer, workspace: &Workspace, selection: &Selection) -> ByteBuf {
    let shared = shareable(analyzer, workspace, selection);
    render::terraform_zip(&shared.workspace, &shared.report).into()
}

fn shareable(analyzer: &mut Analyzer, workspace: &Workspace, selection: &Selection) -> Shareable {
    if selection.with_report {
        share(analyzer, workspace, selection.finding, &selection.put_back)
    } else {
        share_unanalysed(workspace, &selection.put_back)
    }
}
