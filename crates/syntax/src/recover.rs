//! Guesses where a broken argument or block ends, from its brackets and its layout.

use crate::cursor::{Breaks, Cursor};

/// The blocks that stand at the top of a file, with how many labels each has.
pub const TOP_LEVEL_BLOCKS: [(&str, usize); 14] = [
    ("resource", 2),
    ("data", 2),
    ("ephemeral", 2),
    ("action", 2),
    ("module", 1),
    ("variable", 1),
    ("output", 1),
    ("provider", 1),
    ("check", 1),
    ("locals", 0),
    ("terraform", 0),
    ("import", 0),
    ("moved", 0),
    ("removed", 0),
];

/// Whether `text` starts with a whole header such as `resource "a" "b" {`.
pub fn starts_top_level_block(text: &str) -> bool {
    let mut cursor = Cursor::new(text);
    let kind = cursor.word();
    let Some(&(_, labels)) = TOP_LEVEL_BLOCKS.iter().find(|(name, _)| *name == kind) else {
        return false;
    };
    cursor.take_word();
    let has_labels = (0..labels).all(|_| match cursor.peek(Breaks::End) {
        Some(b'"') => {
            skip_string(&mut cursor);
            true
        }
        _ => cursor.take_word().is_some(),
    });
    has_labels && cursor.peek(Breaks::End) == Some(b'{')
}

/// The width of the white space that ends at `at`.
pub fn indent_at(text: &str, at: usize) -> usize {
    let before = text.as_bytes()[..at].iter().rev();
    before
        .map_while(|byte| match byte {
            b' ' => Some(1),
            b'\t' => Some(4),
            _ => None,
        })
        .sum()
}

/// Where to read on after a mistake in the item at `start`: always past `start`, unless the
/// enclosing block's `}` is there. `depth` is how many blocks enclose the item.
pub(crate) fn end_of_item(text: &str, start: usize, depth: usize) -> usize {
    let indent = indent_at(text, start);
    let mut cursor = Cursor::new(text);
    cursor.at = start;
    let mut braces = 0_usize;
    let mut has_indented_lines = false;
    while let Some(byte) = cursor.peek(Breaks::End) {
        match byte {
            b'\n' => {
                let line_break = cursor.at;
                let next = cursor.peek(Breaks::Skip);
                let next_indent = indent_at(text, cursor.at);
                let is_over = match next {
                    None => true,
                    Some(b'}') if next_indent == indent && has_indented_lines => false,
                    Some(b'}') => braces == 0 || next_indent < indent,
                    _ if next_indent > indent || !starts_item(cursor) => false,
                    _ if next_indent < indent => true,
                    _ if braces == 0 || starts_top_level_block(cursor.rest()) => true,
                    // Text with no indents at all says nothing about where a brace was left open.
                    _ => has_indented_lines || indent > 0,
                };
                if is_over {
                    return line_break;
                }
                has_indented_lines |= next_indent > indent;
                continue;
            }
            b'"' => {
                skip_string(&mut cursor);
                continue;
            }
            b'<' if skip_heredoc(&mut cursor) => continue,
            b'}' if braces == 0 && depth > 0 && !has_indented_lines && ends_line(cursor) => {
                return cursor.at;
            }
            b'{' => braces += 1,
            b'}' => braces = braces.saturating_sub(1),
            _ => {}
        }
        cursor.at = cursor.token().end;
    }
    text.len()
}

fn ends_line(mut cursor: Cursor) -> bool {
    cursor.at += 1;
    matches!(cursor.peek(Breaks::End), None | Some(b'\n'))
}

/// Whether an argument or a block seems to start here.
pub fn starts_item(mut cursor: Cursor) -> bool {
    if matches!(cursor.word(), "for" | "if") || cursor.take_word().is_none() {
        return false;
    }
    loop {
        match cursor.peek(Breaks::End) {
            Some(b'=') => return !matches!(cursor.byte(1), Some(b'=' | b'>')),
            Some(b'{') => return true,
            Some(b'"') => skip_string(&mut cursor),
            _ if cursor.take_word().is_some() => {}
            _ => return false,
        }
    }
}

/// Moves past a quoted string, or to the end of its line if it is not closed there.
pub fn skip_string(cursor: &mut Cursor) {
    // Quotes and the braces of tags alternate; true stands for a quote.
    let mut open = vec![true];
    cursor.at += 1;
    while let Some(&in_quotes) = open.last() {
        match cursor.text.as_bytes()[cursor.at..] {
            [] | [b'\n', ..] => return,
            [b'\\', b'"' | b'\\', ..] | [b'$', b'$', b'{', ..] if in_quotes => cursor.at += 1,
            [b'$' | b'%', b'{', ..] if in_quotes => {
                open.push(false);
                cursor.at += 1;
            }
            [b'"', ..] if !in_quotes => open.push(true),
            [b'{', ..] if !in_quotes => open.push(false),
            [b'"', ..] => drop(open.pop()),
            [b'}', ..] if !in_quotes => drop(open.pop()),
            _ => {}
        }
        cursor.at += 1;
    }
}

/// Moves to the end of the heredoc that starts here. One that is never closed ends before the next
/// top-level block.
fn skip_heredoc(cursor: &mut Cursor) -> bool {
    let Some((marker, first_line)) = cursor.heredoc_opener() else {
        return false;
    };
    cursor.at = first_line - 1;
    for line in cursor.text[first_line..].split('\n') {
        if starts_top_level_block(line) {
            break;
        }
        cursor.at += 1 + line.len();
        if line.trim() == marker {
            break;
        }
    }
    true
}
