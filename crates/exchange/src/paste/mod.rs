//! Pasted text as workspaces.

mod assemble;
mod bare;
mod brackets;
mod chunk;
mod error;
mod item;
mod labels;
mod lines;
mod mend;
mod modules;
mod pasted_error;
mod releases;
mod scan;
mod snippets;

use foreknown_base::Engine;
use foreknown_report::{Code, Diagnostic, Severity, Workspace};

use crate::copied_report::{self, Loss, Restored};
use crate::link;
pub use error::PasteError;
use foreknown_syntax::limits::MAX_FILE_BYTES;
use mend::Mend;
use snippets::Snippet;

/// How a paste is to be read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Which configuration to take, from 1. By default the first, or with `call` the first bare one.
    pub snippet: Option<usize>,
    /// `SOURCE` or `SOURCE@VERSION`: the module that bare arguments are given to.
    pub call: Option<String>,
    /// The name of the file that the text came from, if any.
    pub file_name: Option<String>,
}

impl Options {
    #[must_use]
    pub fn with_snippet(self, snippet: impl Into<Option<usize>>) -> Options {
        Options {
            snippet: snippet.into(),
            ..self
        }
    }

    #[must_use]
    pub fn with_call(self, call: impl Into<Option<String>>) -> Options {
        Options {
            call: call.into(),
            ..self
        }
    }

    #[must_use]
    pub fn with_file_name(self, name: impl Into<Option<String>>) -> Options {
        Options {
            file_name: name.into(),
            ..self
        }
    }
}

/// One configuration of a paste, ready to analyse.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Paste {
    /// Holds the releases that the paste names; the user's own choice should replace them.
    pub workspace: Workspace,
    /// A title for each configuration in the text.
    pub snippets: Vec<String>,
    /// Which of them this is, from 1.
    pub snippet: usize,
    /// What was mended, or what a copied report has lost, a sentence each.
    pub mends: Vec<String>,
    /// It is bare arguments, which [`Options::call`] can give to a module.
    pub is_bare: bool,
    /// The text is one file that needed no mending, so an editor may insert it as it is.
    pub is_plain: bool,
    /// The diagnostic that a pasted link selects.
    pub finding: Option<usize>,
    pub origin: Origin,
}

/// What kind of text a paste is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// Code, with or without prose around it.
    #[default]
    Text,
    Link,
    /// What "Copy as issue" or `--format markdown` wrote.
    Report,
}

/// As [`read`], for a file in UTF-8, or in UTF-16 with a byte order mark.
pub fn read_bytes(bytes: &[u8], options: &Options) -> Result<Paste, PasteError> {
    let text = crate::text::decode(bytes).map_err(PasteError::NotText)?;
    read(&text, options)
}

/// Finds a configuration in text: plain, Markdown, a thread, a share link or a copied report.
pub fn read(text: &str, options: &Options) -> Result<Paste, PasteError> {
    if text.len() <= MAX_FILE_BYTES
        && let Some(Restored { shared, losses }) = copied_report::read(text)
    {
        let mut paste = restored(shared, Origin::Report, options)?;
        paste.mends = losses.iter().map(Loss::to_string).collect();
        return Ok(paste);
    }
    let mut snippets = snippets::extract(text, default_file(options))?;
    if snippets.is_empty() {
        let fragment = link::find(text).ok_or_else(|| nothing_found(text))?;
        return restored(link::decode(&fragment)?, Origin::Link, options);
    }
    let first_bare = snippets.iter().position(|snippet| snippet.bare.is_some());
    let wanted = match (first_bare, &options.call) {
        (Some(index), Some(_)) => index + 1,
        _ => 1,
    };
    let number = checked(options.snippet.unwrap_or(wanted), snippets.len())?;
    let titles = snippets.iter().map(title).collect();
    let snippet = snippets.swap_remove(number - 1);
    let is_mended = snippet.mends.iter().any(|mend| *mend != Mend::LineEndings);
    let mut paste = Paste {
        snippet: number,
        mends: snippet.mends.iter().map(Mend::to_string).collect(),
        is_bare: snippet.bare.is_some(),
        is_plain: snippets.is_empty() && snippet.files.len() <= 1 && !is_mended,
        snippets: titles,
        workspace: Workspace {
            root: snippet.root,
            providers: snippet.releases.providers,
            pasted_error: snippet.error,
            paste: true,
            ..Workspace::from_files(snippet.files)
        },
        finding: None,
        origin: Origin::Text,
    };
    match snippet.releases.engine.map(|text| text.parse::<Engine>()) {
        Some(Ok(engine)) => paste.workspace.engine = Some(engine.to_string()),
        Some(Err(reason)) => {
            let oldest = Engine::all().next().unwrap_or_default();
            paste.workspace.engine = Some(oldest.to_string());
            paste
                .mends
                .push(format!("Used {}: {reason}.", oldest.title()));
        }
        None => {}
    }
    match (&snippet.bare, &options.call) {
        (Some(arguments), call) => bare::wrap(arguments, call.as_deref(), &mut paste)?,
        (None, Some(_)) => return Err(PasteError::NotBare),
        (None, None) => {}
    }
    Ok(paste)
}

impl Paste {
    /// What was mended and chosen, as notes to put beside a report.
    pub fn notes(&self) -> Vec<Diagnostic> {
        let note = |summary: &str, detail| {
            Diagnostic::new(Severity::Note, Code::PasteInterpreted, summary, detail)
        };
        let mut notes = Vec::new();
        if self.snippets.len() > 1 {
            let listed = (1..).zip(&self.snippets);
            let listed: String = listed.map(|(n, title)| format!("\n{n}. {title}")).collect();
            let (number, count) = (self.snippet, self.snippets.len());
            let detail =
                format!("This is number {number} of {count}; `--snippet N` takes another.");
            notes.push(note(
                "The paste holds several configurations",
                detail + &listed,
            ));
        }
        if !self.mends.is_empty() {
            let summary = match self.origin {
                Origin::Report => "The report is not as it was written",
                _ => "The paste was mended",
            };
            notes.push(note(summary, self.mends.join(" ")));
        }
        if self.is_bare && self.workspace.partial_calls.is_empty() {
            let detail = "They were evaluated, but whether they plan depends on what takes them. \
                          If that is a module, name it with `--call SOURCE@VERSION`.";
            notes.push(note("The paste is bare arguments", detail.into()));
        }
        notes
    }
}

fn restored(shared: link::Shared, origin: Origin, options: &Options) -> Result<Paste, PasteError> {
    if options.call.is_some() {
        return Err(PasteError::NotBare);
    }
    Ok(Paste {
        workspace: shared.workspace,
        finding: shared.finding,
        origin,
        snippets: vec!["A shared workspace".into()],
        snippet: checked(options.snippet.unwrap_or(1), 1)?,
        ..Paste::default()
    })
}

fn checked(number: usize, count: usize) -> Result<usize, PasteError> {
    if !(1..=count).contains(&number) {
        return Err(PasteError::NoSuchSnippet { number, count });
    }
    Ok(number)
}

/// The file's own name if the engine would load it, so that findings point into it.
fn default_file(options: &Options) -> &str {
    let name = options.file_name.as_deref().unwrap_or_default();
    let name = name.rsplit(['/', '\\']).next().unwrap_or_default();
    let is_loaded = name.ends_with(".tf") && !name.starts_with(['.', '#']);
    if is_loaded && !name.ends_with("override.tf") {
        name
    } else {
        "main.tf"
    }
}

fn title(snippet: &Snippet) -> String {
    let kind = if snippet.bare.is_some() {
        "bare arguments, "
    } else {
        ""
    };
    let author = snippet.author.as_ref();
    let author = author.map_or(String::new(), |author| format!(", by {author}"));
    format!(
        "`{}` ({kind}line {}{author})",
        snippet.subject, snippet.line
    )
}

fn nothing_found(text: &str) -> PasteError {
    if text.trim().is_empty() {
        PasteError::Empty
    } else if text.contains("Error: ") {
        PasteError::OnlyAnError
    } else {
        PasteError::NoConfiguration
    }
}
