//! Follows brackets, strings, comments and heredocs through code, a line at a time.

use super::lines::indent;
use foreknown_syntax::scanning::Cursor;

#[derive(Default)]
pub(super) struct Brackets {
    pub open: Vec<Open>,
    /// The marker of the heredoc that the next line is in.
    pub heredoc: Option<String>,
    pub in_comment: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Open {
    /// `"`, `)`, `]` or `}`.
    pub closer: u8,
    /// Of the line that it was opened on.
    pub indent: usize,
}

impl Brackets {
    /// Whether the next line is text, in which brackets and labels mean nothing.
    pub fn is_in_text(&self) -> bool {
        self.heredoc.is_some() || self.in_comment
    }

    pub fn is_closed(&self) -> bool {
        self.open.is_empty() && !self.is_in_text()
    }

    pub fn read(&mut self, line: &str) {
        if let Some(marker) = &self.heredoc {
            if line.trim() == marker {
                self.heredoc = None;
            }
            return;
        }
        let (indent, mut at) = (indent(line), 0);
        while at < line.len() {
            at += self.step(line, at, indent);
        }
        if self.is_in_string() {
            self.open.pop();
        }
    }

    fn is_in_string(&self) -> bool {
        self.open.last().is_some_and(|open| open.closer == b'"')
    }

    /// Reads what is at `at`, and gives its length.
    fn step(&mut self, line: &str, at: usize, indent: usize) -> usize {
        let rest = &line.as_bytes()[at..];
        let (closer, length) = match (rest, self.is_in_string()) {
            ([b'*', b'/', ..], _) if self.in_comment => {
                self.in_comment = false;
                return 2;
            }
            _ if self.in_comment => return 1,
            ([b'\\', ..], true) => return 2,
            ([b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..], true) => return 3,
            ([b'$' | b'%', b'{', ..], true) => (b'}', 2),
            ([b'"', ..], true) => {
                self.open.pop();
                return 1;
            }
            (_, true) => return 1,
            ([b'#', ..] | [b'/', b'/', ..], _) => return rest.len(),
            ([b'/', b'*', ..], _) => {
                self.in_comment = true;
                return 2;
            }
            ([b'<', b'<', ..], _) => {
                let marker = line[at + 2..].strip_prefix('-').unwrap_or(&line[at + 2..]);
                let word = Cursor::new(marker).word();
                if !word.is_empty() && marker[word.len()..].trim_start().is_empty() {
                    self.heredoc = Some(word.into());
                }
                return 2;
            }
            ([b'"', ..], _) => (b'"', 1),
            ([b'(', ..], _) => (b')', 1),
            ([b'[', ..], _) => (b']', 1),
            ([b'{', ..], _) => (b'}', 1),
            ([closer @ (b')' | b']' | b'}'), ..], _) => {
                self.close(*closer);
                return 1;
            }
            _ => return 1,
        };
        self.open.push(Open { closer, indent });
        length
    }

    /// A closer also closes the few brackets that were left open inside its own.
    fn close(&mut self, closer: u8) {
        let mut nearest = self.open.iter().rev().take(4);
        if let Some(inside) = nearest.position(|open| open.closer == closer) {
            self.open.truncate(self.open.len() - 1 - inside);
        }
    }
}
