//! Workspaces from text: pastes, links and Markdown.

use foreknown_analysis::paste;
use foreknown_protocol::Pasted;
use foreknown_report::{link, render};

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
