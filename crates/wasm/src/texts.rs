//! Workspaces from text: pastes, links and Markdown.

use foreknown_analysis::paste;
use foreknown_exchange::link;
use foreknown_protocol::Pasted;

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
    Ok(Pasted {
        shared: paste.origin != paste::Origin::Text,
        workspace: paste.workspace,
        finding: paste.finding,
        snippets: paste.snippets,
        snippet: paste.snippet.saturating_sub(1),
        mends: paste.mends,
        bare: paste.is_bare,
    })
}

pub fn unzip(zip: &[u8]) -> Result<Vec<(String, foreknown_protocol::ByteBuf)>, String> {
    let input = foreknown_analysis::Input::from_bytes(zip, &paste::Options::default(), None);
    let files = input.map_err(|error| error.to_string())?.workspace.files;
    let file = |(path, text): (String, std::rc::Rc<str>)| (path, text.as_bytes().to_vec().into());
    Ok(files.into_iter().map(file).collect())
}
