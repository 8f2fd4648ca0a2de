//! Where secrets are written: the text that marked values are read from, and what looks like a key.
//!
//! Marks say which values are secret. This says which text is, for the [`Screen`] and for sharing.

mod files;
mod lookalikes;
mod repairs;
mod screen;
mod sources;
mod starts;
mod tracing;
mod variables;

use std::cmp::Reverse;
use std::collections::HashSet;
use std::rc::Rc;

use foreknown_plan::Plan;
use foreknown_report::{Assumed, LeftOutReason, VariableSetting, Workspace};
use foreknown_syntax::Span;

pub(crate) use lookalikes::has_credential;
pub(crate) use screen::Screen;
use sources::Sources;

/// A text of the workspace.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Place {
    File(Rc<str>),
    /// By its index in [`Workspace::variables`].
    Setting(usize),
    Assumption(String),
    PastedError,
}

/// What a stand-in must look like to fit.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Form {
    /// A whole string literal, decoded.
    String(Rc<str>),
    /// The key of an object, which is no secret if the configuration names it too.
    Key(Rc<str>),
    Number,
    /// Characters inside a string, or of text that is not HCL.
    Text,
    /// A comment, or what could not be read as a value.
    Unread,
    File,
}

#[derive(Clone, Debug)]
pub(crate) struct Secret {
    pub place: Place,
    pub span: Span,
    pub form: Form,
    /// The item that the user sees, and can put back.
    pub name: String,
    pub reason: LeftOutReason,
}

/// How far to look.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// The files that the plan has parsed.
    Report,
    /// Every file.
    Listing,
    /// Every file, and what is merely unused or outside the project too.
    Sharing,
}

pub(crate) struct Secrets {
    /// In order, and never overlapping.
    pub list: Vec<Secret>,
    /// The expressions that a sensitive value is made from.
    pub ingredients: Vec<Ingredient>,
    sources: Sources,
}

pub(crate) struct Ingredient {
    pub file: Rc<str>,
    pub span: Span,
    /// All of its value is secret, and not only some part.
    pub is_whole: bool,
}

impl Secrets {
    /// Without a plan, it goes by the text alone.
    pub fn find(workspace: &Workspace, plan: Option<&Plan>, purpose: Purpose) -> Secrets {
        let sources = Sources::new(workspace, plan, purpose);
        let mut tracer = tracing::Tracer::new(&sources, workspace);
        starts::trace_all(&mut tracer, plan);
        let (mut list, ingredients) = tracer.finish();
        variables::find(&sources, workspace, plan, purpose, &mut list);
        if purpose != Purpose::Report {
            files::find(&sources, workspace, plan, purpose, &mut list);
        }
        for (place, text) in sources.texts(workspace) {
            lookalikes::find(&place, text, workspace, &mut list);
        }
        list.retain(|secret| sources.is_own(&secret.place));
        let mut secrets = Secrets {
            list,
            ingredients,
            sources,
        };
        if secrets.list.iter().any(Secret::is_key) {
            let words = secrets.public_words();
            secrets.list.retain(|secret| match &secret.form {
                Form::Key(key) => !words.contains(&**key),
                _ => true,
            });
        }
        secrets.separate();
        secrets.add_repeats(workspace);
        secrets
    }

    /// The words of the configuration, outside its secrets.
    pub fn public_words(&self) -> HashSet<String> {
        let mut words = HashSet::new();
        for source in self.sources.configuration() {
            let place = Place::File(source.path.clone());
            let secrets = self.list.iter().filter(|secret| secret.place == place);
            let text = masked(&source.text, secrets);
            words.extend(text.split(|c| !is_word_part(c)).map(String::from));
        }
        words
    }

    /// The literals elsewhere that equal one of these secrets, as parts of the same item.
    pub fn twins(&self, workspace: &Workspace, name: &str) -> Vec<Secret> {
        let mut twins = Vec::new();
        for secret in self.list.iter().filter(|secret| secret.name == name) {
            let wanted = secret.text(workspace);
            for source in self.sources.configuration() {
                source.walk(&mut |expr| {
                    if expr.as_string().is_some_and(|text| **text == *wanted) {
                        twins.push(Secret {
                            place: Place::File(source.path.clone()),
                            span: expr.span,
                            form: Form::String(wanted.into()),
                            ..secret.clone()
                        });
                    }
                });
            }
        }
        twins.retain(|twin| self.sources.is_own(&twin.place));
        twins
    }

    /// A password may be written again: in a comment, in another file, in the pasted error.
    fn add_repeats(&mut self, workspace: &Workspace) {
        const MAX_SEARCHED: usize = 200;
        let mut seen = HashSet::new();
        let is_sought = |secret: &&Secret| {
            use LeftOutReason::{Credential, Sensitive};
            matches!(secret.reason, Sensitive | Credential)
                && matches!(secret.form, Form::String(_) | Form::Text)
                && is_distinctive(secret.text(workspace))
                && seen.insert(secret.text(workspace).to_owned())
        };
        let texts = self.sources.texts(workspace);
        let mut repeats = Vec::new();
        for secret in self.list.iter().filter(is_sought).take(MAX_SEARCHED) {
            for (place, text) in &texts {
                repeats.extend(
                    occurrences(text, secret.text(workspace)).map(|span| Secret {
                        place: place.clone(),
                        span,
                        form: Form::Text,
                        ..secret.clone()
                    }),
                );
            }
        }
        self.list.append(&mut repeats);
        self.separate();
    }

    /// Of secrets that overlap, the outermost stays, and then the surest.
    fn separate(&mut self) {
        let mut found = std::mem::take(&mut self.list);
        found.sort_by_cached_key(|secret| {
            let start = (secret.form != Form::File, secret.span.start);
            let end = Reverse(secret.span.end);
            (secret.place.clone(), start, end, secret.reason)
        });
        for mut secret in found {
            if let Some(last) = self.list.last()
                && last.place == secret.place
            {
                if last.form == Form::File || secret.span.end <= last.span.end {
                    continue;
                }
                if secret.span.start < last.span.end {
                    (secret.span.start, secret.form) = (last.span.end, Form::Unread);
                }
            }
            self.list.push(secret);
        }
    }

    pub fn is_root_variable(&self, workspace: &Workspace, name: &str) -> bool {
        self.sources.declares_variable(&workspace.root, name)
    }

    /// An environment variable that this configuration does not declare.
    pub fn is_for_another_configuration(&self, workspace: &Workspace, secret: &Secret) -> bool {
        let Place::Setting(index) = secret.place else {
            return false;
        };
        match &workspace.variables[index] {
            VariableSetting::Environment { name, .. } => !self.is_root_variable(workspace, name),
            _ => false,
        }
    }

    pub fn in_file(&self, path: &str) -> &[Secret] {
        let place = Place::File(path.into());
        let start = self.list.partition_point(|secret| secret.place < place);
        let end = self.list.partition_point(|secret| secret.place <= place);
        &self.list[start..end]
    }
}

impl Secret {
    pub fn text<'a>(&'a self, workspace: &'a Workspace) -> &'a str {
        match &self.form {
            Form::String(text) | Form::Key(text) => text,
            _ => self.span.text(self.place.text(workspace)),
        }
    }

    fn is_key(&self) -> bool {
        matches!(self.form, Form::Key(_))
    }
}

impl Place {
    /// Empty for a binary file.
    pub fn text<'a>(&self, workspace: &'a Workspace) -> &'a str {
        match self {
            Place::File(path) => workspace.files.get(&**path).map_or("", |text| text),
            Place::Setting(index) => match &workspace.variables[*index] {
                VariableSetting::Value { value, .. }
                | VariableSetting::Environment { value, .. } => value,
                VariableSetting::File(_) => "",
            },
            Place::Assumption(name) => match workspace.assumptions.get(name) {
                Some(Assumed::Value(text)) => text,
                _ => "",
            },
            Place::PastedError => workspace.pasted_error.as_deref().unwrap_or_default(),
        }
    }

    /// What the user calls the text at this offset.
    fn name(&self, workspace: &Workspace, offset: u32) -> String {
        use VariableSetting::{Environment, File, Value};
        match self {
            Place::File(path) => {
                let before = Span::new(0, offset as usize).text(self.text(workspace));
                format!("{path}:{}", before.matches('\n').count() + 1)
            }
            Place::Setting(index) => match &workspace.variables[*index] {
                Value { name, .. } | Environment { name, .. } => format!("var.{name}"),
                File(path) => path.clone(),
            },
            Place::Assumption(name) => name.clone(),
            Place::PastedError => "pasted-error".into(),
        }
    }
}

/// With `*` for each byte of the secrets, so that every offset and line stays what it is.
fn masked<'a>(text: &str, secrets: impl IntoIterator<Item = &'a Secret>) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for secret in secrets {
        let mut range = secret.span.range();
        let written = secret.span.text(text);
        if written.is_empty() {
            continue;
        }
        let is_literal = matches!(secret.form, Form::String(_) | Form::Key(_));
        if is_literal && written.len() > 1 && written.starts_with('"') && written.ends_with('"') {
            range = range.start + 1..range.end - 1;
        }
        for byte in &mut bytes[range] {
            if !matches!(byte, b'\n' | b'\r') {
                *byte = b'*';
            }
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

pub(crate) fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '-'
}

/// Whether a text is unlikely to turn up by chance, as a plain word or name would.
fn is_distinctive(text: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_lowercase() || "-_./ ".contains(c);
    text.len() >= 8 && !text.chars().all(is_plain)
}

/// Where `wanted` is written, but for inside a longer word.
fn occurrences<'a>(text: &'a str, wanted: &'a str) -> impl Iterator<Item = Span> + 'a {
    let spans = text
        .match_indices(wanted)
        .map(|(at, found)| Span::new(at, at + found.len()));
    spans.filter(|span| {
        !text[..span.start as usize].ends_with(char::is_alphanumeric)
            && !text[span.end as usize..].starts_with(char::is_alphanumeric)
    })
}
