//! What can be taken out of a file: blocks, arguments, and the members of literal collections.

use std::ops::Range;

use foreknown_syntax::{Body, Expr, ExprKind, Span};

pub struct Piece {
    /// With its comma, and with its lines if it has them to itself.
    pub range: Range<usize>,
    pub inside: Vec<Piece>,
}

pub fn of_body(body: &Body, text: &str) -> Vec<Piece> {
    let arguments = body
        .attributes
        .iter()
        .map(|argument| piece(argument.span, of_expr(&argument.value, text), text));
    let blocks = body
        .blocks
        .iter()
        .map(|block| piece(block.span, of_body(&block.body, text), text));
    let mut pieces: Vec<Piece> = arguments.chain(blocks).collect();
    pieces.sort_by_key(|piece| piece.range.start);
    pieces
}

fn of_expr(expr: &Expr, text: &str) -> Vec<Piece> {
    match &expr.kind {
        ExprKind::Tuple(items) => items
            .iter()
            .map(|item| piece(item.span, of_expr(item, text), text))
            .collect(),
        ExprKind::Object(items) => items
            .iter()
            .map(|item| {
                piece(
                    item.key.span.to(item.value.span),
                    of_expr(&item.value, text),
                    text,
                )
            })
            .collect(),
        _ => {
            let mut pieces = Vec::new();
            expr.for_each_child(&mut |child| pieces.extend(of_expr(child, text)));
            pieces
        }
    }
}

fn piece(span: Span, inside: Vec<Piece>, text: &str) -> Piece {
    const BLANK: [char; 2] = [' ', '\t'];
    let Range { mut start, end } = span.range();
    let mut rest = text[end..].trim_start_matches(BLANK);
    rest = rest
        .strip_prefix(',')
        .unwrap_or(rest)
        .trim_start_matches(BLANK);
    let before = text[..start].trim_end_matches(BLANK);
    let ends_line = rest.is_empty() || rest.starts_with(['\r', '\n']) || is_comment(rest);
    if ends_line && (before.is_empty() || before.ends_with('\n')) {
        start = before.len();
        rest = rest.split_once('\n').map_or("", |(_, next)| next);
    }
    Piece {
        range: start..text.len() - rest.len(),
        inside,
    }
}

fn is_comment(text: &str) -> bool {
    text.starts_with('#') || text.starts_with("//")
}

/// The text outside the ranges, which may overlap.
pub fn without(text: &str, ranges: &[Range<usize>]) -> String {
    let mut ranges = ranges.to_vec();
    ranges.sort_by_key(|range| range.start);
    let (mut kept, mut done) = (String::new(), 0);
    for range in ranges {
        kept += &text[done..range.start.max(done)];
        done = done.max(range.end);
    }
    kept + &text[done..]
}

/// Without comment lines, and with blank lines only between top-level blocks.
pub fn tidied(text: &str) -> String {
    let mut kept = String::new();
    for line in text.split_inclusive('\n') {
        if line.trim().is_empty() || is_comment(line.trim_start()) {
            continue;
        }
        if kept.trim_end().ends_with("\n}") && line.starts_with(char::is_alphabetic) {
            kept += if line.ends_with("\r\n") { "\r\n" } else { "\n" };
        }
        kept += line;
    }
    kept
}
