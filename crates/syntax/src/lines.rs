//! Byte offsets as lines and columns.

use crate::Span;

/// Built once for a text; every look-up is a binary search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LineIndex {
    line_starts: Vec<u32>,
    wide: Vec<WideCharacter>,
    length: u32,
}

/// Where a character of more than one byte ends, in each unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct WideCharacter {
    bytes: u32,

    characters: u32,
}

/// Both count from 1; the column counts characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

impl LineIndex {
    pub fn new(text: &str) -> LineIndex {
        let breaks = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        let line_starts = std::iter::once(0).chain(breaks).collect();
        let mut wide = Vec::new();
        if !text.is_ascii() {
            let mut end = WideCharacter::default();
            for character in text.chars() {
                end.bytes += character.len_utf8() as u32;

                end.characters += 1;
                if !character.is_ascii() {
                    wide.push(end);
                }
            }
        }
        LineIndex {
            line_starts,
            wide,
            length: text.len() as u32,
        }
    }

    /// The line that holds a byte offset, counted from 1.
    pub fn line(&self, offset: u32) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset) as u32
    }

    pub fn position(&self, offset: u32) -> Position {
        let line = self.line(offset);
        let start = self.line_starts[line as usize - 1];
        Position {
            line,
            column: self
                .characters(offset)
                .saturating_sub(self.characters(start))
                + 1,
        }
    }

    /// The bytes of a line, counted from 1, with its line break.
    pub fn line_span(&self, line: u32) -> Option<Span> {
        let start = *self.line_starts.get(line.checked_sub(1)? as usize)?;
        let end = self
            .line_starts
            .get(line as usize)
            .copied()
            .unwrap_or(self.length);
        Some(Span { start, end })
    }

    fn characters(&self, offset: u32) -> u32 {
        let offset = offset.min(self.length);
        let count = self.wide.partition_point(|wide| wide.bytes <= offset);
        let last = self.wide[..count].last().copied().unwrap_or_default();
        last.characters + (offset - last.bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_counting_from_the_start() {
        let text = "a = \"é\"\r\n\n# 🙂 日本\nb";
        let index = LineIndex::new(text);
        for (offset, _) in text.char_indices().chain([(text.len(), ' ')]) {
            let before = &text[..offset];
            let line = before.split('\n').count() as u32;
            let column = before.rsplit('\n').next().unwrap().chars().count() as u32 + 1;
            assert_eq!(index.position(offset as u32), Position { line, column });
        }
    }

    #[test]
    fn lines_out_of_range_have_no_span() {
        let index = LineIndex::new("ab\nc");
        assert_eq!(index.line_span(0), None);
        assert_eq!(index.line_span(1), Some(Span::new(0, 3)));
        assert_eq!(index.line_span(2), Some(Span::new(3, 4)));
        assert_eq!(index.line_span(3), None);
    }
}
