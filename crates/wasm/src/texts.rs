//! Workspaces to and from text: pastes, links and Markdown.

use foreknown_analysis::paste;
use foreknown_protocol::{Pasted, Sharing};
use foreknown_report::{Report, Workspace, link, render};

pub fn open_link(text: &str) -> Result<Pasted, String> {
    let shared = link::decode(text).map_err(|error| error.to_string())?;
    Ok(Pasted {
        workspace: shared.workspace,
        finding: shared.finding,
        shared: true,
        ..Pasted::default()
    })
}

pub fn paste(text: &str, snippet: Option<usize>, call: Option<String>) -> Result<Pasted, String> {
    let options = paste::Options::default()
        .with_snippet(snippet.map(|index| index + 1))
        .with_call(call);
    let paste = paste::read(text, &options)
        .map_err(|reason| format!("The paste could not be read: {reason}"))?;
    let is_link = || text.split_whitespace().nth(1).is_none() && link::find(text).is_some();
    Ok(Pasted {
        shared: is_link() || render::from_markdown(text).is_some(),
        workspace: paste.workspace,
        finding: paste.finding,
        snippets: paste.snippets,
        snippet: paste.snippet.saturating_sub(1),
        mends: paste.mends,
        bare: paste.is_bare,
    })
}

pub fn sharing(
    workspace: &Workspace,
    report: Option<&Report>,
    page: &str,
    finding: Option<usize>,
) -> Sharing {
    let link = link::encode(workspace, finding).map(|fragment| format!("{page}#{fragment}"));
    let link = link.map_err(|error| error.to_string());
    Sharing {
        markdown: report
            .map(|report| render::markdown(workspace, report, link.as_deref().unwrap_or_default())),
        secrets: link::secrets(workspace)
            .iter()
            .map(ToString::to_string)
            .collect(),
        link,
    }
}
