//! Lines, indentation and comments around a stretch of a file.

use foreknown_syntax::{Expr, ExprKind, Span};

use crate::expression::Expression;
use crate::module_file::ModuleFile;

pub(crate) fn comments(code: Expression<'_>) -> Vec<&str> {
    let is_text = |part: &Expression| {
        matches!(
            part.expr.kind,
            ExprKind::String(_) | ExprKind::Template(_) | ExprKind::Interpolation(_)
        )
    };
    let strings: Vec<Span> = code
        .parts()
        .into_iter()
        .filter(is_text)
        .map(|part| part.expr.span)
        .collect();
    let (text, mut found, mut resume) = (code.text(), Vec::new(), 0);
    for (index, _) in text.match_indices(['#', '/']) {
        let (offset, rest) = (code.expr.span.start + index as u32, &text[index..]);
        if index < resume || strings.iter().any(|string| string.contains(offset)) {
            continue;
        }
        let length = match rest.as_bytes() {
            [b'/', b'*', ..] => rest.find("*/").map_or(rest.len(), |end| end + 2),
            [b'#', ..] | [b'/', b'/', ..] => rest.find(['\r', '\n']).unwrap_or(rest.len()),
            _ => continue,
        };
        found.push(&rest[..length]);
        resume = index + length;
    }
    found
}

/// `name = value`, with its `=` under its neighbour's if there is room.
pub(crate) fn aligned(
    at: ModuleFile,
    neighbour: Span,
    its_value: &Expr,
    name: &str,
    value: &str,
) -> String {
    let start = at.text(Span {
        end: its_value.span.start,
        ..neighbour
    });
    let is_one_line = !at.text(neighbour).contains('\n');
    let width = match start.rfind('=') {
        Some(column) if is_one_line => column,
        _ => 0,
    };
    format!(
        "{name}{}= {value}",
        " ".repeat(width.saturating_sub(name.len()).max(1))
    )
}

/// Where the line with this offset starts, and its indentation.
pub(crate) fn line_of<'a>(at: ModuleFile<'a>, offset: u32) -> (u32, &'a str) {
    let before = &at.file.text.as_bytes()[..offset as usize];
    let start = before
        .iter()
        .rposition(|&byte| byte == b'\n')
        .map_or(first_line_start(before), |end| end + 1);
    let line = &at.file.text[start..];
    (
        start as u32,
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()],
    )
}

/// Nothing may go before a byte order mark.
fn first_line_start(text: &[u8]) -> usize {
    const MARK: &[u8] = "\u{feff}".as_bytes();
    if text.starts_with(MARK) {
        MARK.len()
    } else {
        0
    }
}

/// Given where a line starts, where the one above it does.
pub(crate) fn line_above(at: ModuleFile, start: u32) -> Option<u32> {
    let before = at.file.text.get(..start as usize)?.strip_suffix('\n')?;
    Some(line_of(at, before.len() as u32).0)
}

pub(crate) fn starts_line(at: ModuleFile, offset: u32) -> bool {
    let (start, indent) = line_of(at, offset);
    start + indent.len() as u32 == offset
}

pub(crate) fn rest_of_line<'a>(at: ModuleFile<'a>, offset: u32) -> &'a str {
    let rest = at.file.text.get(offset as usize..).unwrap_or_default();
    &rest[..rest.find(['\r', '\n']).unwrap_or(rest.len())]
}

/// Nothing, or only a comment.
pub(crate) fn is_blank(rest: &str) -> bool {
    let rest = rest.trim();
    rest.is_empty() || rest.starts_with('#') || rest.starts_with("//")
}
