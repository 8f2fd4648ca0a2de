//! A file's colours as an editor draws them.

use foreknown_report::{Colour, State};

use crate::offsets::widths;

/// A colour within one line, in an editor's offsets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub from: u32,
    pub to: u32,
    pub state: State,
}

/// Splits colours at the ends of lines, and leaves out the blanks at either end of each piece.
pub fn runs(text: &str, colours: impl IntoIterator<Item = Colour>) -> Vec<Run> {
    let mut runs = Vec::new();
    let mut characters = widths(text).peekable();
    let mut units = 0;
    for Colour { start, end, state } in colours {
        let mut run = None;
        while let Some((at, character, width)) = characters.next_if(|&(at, ..)| at < end) {
            let (from, to) = (units, units + width);
            if character == '\n' {
                runs.extend(run.take());
            } else if at >= start && !is_blank(character, state) {
                run.get_or_insert(Run { from, to, state }).to = to;
            }
            units = to;
        }
        runs.extend(run);
    }
    runs
}

/// A call's or a collection's brackets say enough: its separators would only be noise.
fn is_blank(character: char, state: State) -> bool {
    character.is_whitespace()
        || character == ','
        || (state == State::PartlyUnknown && character == '=')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_leave_out_indentation() {
        let text = "é = [\r\n  a b,\r\n]";
        let colour = Colour {
            start: 5,
            end: text.len() as u32,
            state: State::PartlyUnknown,
        };
        let runs = runs(text, [colour]);
        let ranges: Vec<_> = runs.iter().map(|run| run.from..run.to).collect();
        assert_eq!(ranges, [4..5, 8..11, 13..14]);
    }
}
