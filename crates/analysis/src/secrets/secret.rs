//! One stretch of secret text, and where it is.

use std::rc::Rc;

use foreknown_report::{Assumed, LeftOutReason, VariableSetting, Workspace};
use foreknown_syntax::Span;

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

pub(crate) struct Ingredient {
    pub file: Rc<str>,
    pub span: Span,
    /// All of its value is secret, and not only some part.
    pub is_whole: bool,
}

impl Secret {
    pub fn text<'a>(&'a self, workspace: &'a Workspace) -> &'a str {
        match &self.form {
            Form::String(text) | Form::Key(text) => text,
            _ => self.span.text(self.place.text(workspace)),
        }
    }

    /// What tells it from another secret: its text, or the Base64 of a binary file.
    pub fn contents<'a>(&'a self, workspace: &'a Workspace) -> &'a str {
        let binary = self
            .whole_file()
            .and_then(|path| workspace.binary_files.get(path));
        binary.map_or(self.text(workspace), |base64| base64)
    }

    /// Its path, if it is all of a file.
    pub fn whole_file(&self) -> Option<&str> {
        match (&self.form, &self.place) {
            (Form::File, Place::File(path)) => Some(path),
            _ => None,
        }
    }

    pub fn is_key(&self) -> bool {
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
    pub fn name(&self, workspace: &Workspace, offset: u32) -> String {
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
