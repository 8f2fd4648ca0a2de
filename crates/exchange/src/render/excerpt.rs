//! The line of source that a location starts on, cut to fit.

use crate::escape::one_line;
use foreknown_report::{Location, Workspace};

/// Characters kept on each side of the marked part, and of the marked part itself.
const CONTEXT: usize = 60;
const MARKED: usize = 100;

/// Printable text on one line.
pub(super) struct Excerpt {
    pub before: String,
    pub marked: String,
    pub after: String,
}

impl Excerpt {
    pub fn of(workspace: &Workspace, location: &Location) -> Option<Excerpt> {
        let text = workspace.files.get(&location.file)?;
        let (head, tail) = text.split_at_checked(location.start as usize)?;
        let before = head.rsplit('\n').next()?.trim_start_matches('\u{feff}');
        let rest = tail.lines().next().unwrap_or_default();
        let length = location.end.saturating_sub(location.start) as usize;
        let (marked, after) = rest.split_at_checked(length).unwrap_or((rest, ""));
        let before = match before.char_indices().nth_back(CONTEXT) {
            Some((at, _)) => format!("…{}", &before[at..]),
            None => before.into(),
        };
        Some(Excerpt {
            before: one_line(&before),
            marked: shortened(marked, MARKED),
            after: shortened(after, CONTEXT),
        })
    }
}

fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((at, _)) => format!("{}…", one_line(&text[..at])),
        None => one_line(text),
    }
}
