//! How closely a finding matches the error that was pasted.

use std::rc::Rc;

use foreknown_base::paths;
use foreknown_report::{Diagnostic, Report};

/// In rising order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    None,
    Headline,
    /// The headline, and the code that the engine quotes or the file and line that it names.
    Place,
}

pub(super) struct PastedError<'a> {
    /// Without white space, since the engine wraps lines and aligns code.
    text: String,
    file_text: &'a dyn Fn(&str) -> Option<Rc<str>>,
}

fn squeezed(text: &str) -> String {
    let is_kept = |c: &char| !c.is_whitespace() && !"│\"'“”‘’`".contains(*c);
    text.chars().filter(is_kept).collect()
}

impl<'a> PastedError<'a> {
    pub fn new(text: &str, file_text: &'a dyn Fn(&str) -> Option<Rc<str>>) -> Self {
        let text = squeezed(text);
        PastedError { text, file_text }
    }

    pub fn likeness(&self, report: &Report) -> Likeness {
        let each = report.errors().take(50).map(|error| self.of(error));
        each.max().unwrap_or(Likeness::None)
    }

    /// Whether the engine would get as far as a finding that is like it.
    pub fn is_reached(&self, report: &Report) -> bool {
        let mut reached = report.errors().filter(|error| !error.masked);
        reached.any(|error| self.of(error) > Likeness::None)
    }

    fn of(&self, error: &Diagnostic) -> Likeness {
        if !self.text.contains(&squeezed(&error.summary)) {
            return Likeness::None;
        }
        let Some(location) = &error.location else {
            return Likeness::Headline;
        };
        let name = paths::name(&location.file);
        let text = (self.file_text)(&location.file).unwrap_or_default();
        let line = text.lines().nth((location.line as usize).saturating_sub(1));
        let code = line.map(squeezed).filter(|code| code.len() > 3);
        if self.text.contains(&format!("{name}line{},", location.line))
            || code.is_some_and(|code| self.text.contains(&format!(":{code}")))
        {
            Likeness::Place
        } else if self.is_only_in_downloaded_modules() && !location.file.contains('/') {
            Likeness::None
        } else {
            Likeness::Headline
        }
    }

    pub fn is_only_in_downloaded_modules(&self) -> bool {
        let downloaded = self.text.matches("on.terraform").count();
        downloaded > 0 && downloaded >= self.text.matches(".tfline").count()
    }
}
