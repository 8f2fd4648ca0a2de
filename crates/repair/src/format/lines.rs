//! The space at the start of each line and between its tokens. No line is joined or broken.

use super::tokens::{Kind, Token, tokens};

/// The text, cut after each blank line that is in no block. No part's layout depends on another.
pub(super) fn parts(text: &str) -> Vec<&str> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0);
    let mut previous = Kind::LineEnd;
    for token in tokens(text) {
        depth += token.nesting();
        if depth == 0 && token.kind == Kind::LineEnd && previous == Kind::LineEnd {
            parts.push(&text[start..token.end]);
            start = token.end;
        }
        previous = token.kind;
    }
    parts.push(&text[start..]);
    parts
}

/// A line, as the columns that are aligned with those of its neighbours.
struct Line<'a> {
    start: String,
    /// From the `=` on, if the value ends on this line.
    value: Option<String>,
    comment: Option<String>,
    end: &'a str,
}

pub(crate) fn lay_out(text: &str) -> String {
    let mut levels = Levels::default();
    let mut lines: Vec<Line> = tokens(text)
        .split_inclusive(|token| token.kind == Kind::LineEnd)
        .map(|tokens| Line::new(tokens, &mut levels))
        .collect();
    align(&mut lines, |line| &mut line.value);
    align(&mut lines, |line| &mut line.comment);
    lines
        .iter()
        .flat_map(|line| [&line.start, line.end])
        .collect()
}

impl<'a> Line<'a> {
    fn new(mut tokens: &[Token<'a>], levels: &mut Levels) -> Self {
        let (mut end, mut comment, mut value) = ("", None, None);
        if let [rest @ .., last] = tokens
            && last.kind == Kind::LineEnd
        {
            (tokens, end) = (rest, last.text);
        }
        if let [rest @ .., last] = tokens
            && last.kind == Kind::LineComment
            && !rest.is_empty()
        {
            (tokens, comment) = (rest, Some(last.text.to_owned()));
        }
        // The engine overlooks what a heredoc opens, though not the line that closes it again.
        let heredoc = tokens
            .iter()
            .position(|token| token.kind == Kind::HeredocStart);
        let level = levels.of_line(nesting(&tokens[..heredoc.unwrap_or(tokens.len())]));
        let indent = if tokens.is_empty() { 0 } else { 2 * level };
        if let Some(equals) = tokens.iter().position(|token| token.is("="))
            && nesting(&tokens[equals..]) == 0
        {
            (tokens, value) = (&tokens[..equals], Some(spaced(&tokens[equals..])));
        }
        Line {
            start: " ".repeat(indent) + &spaced(tokens),
            value,
            comment,
            end,
        }
    }
}

/// Moves a column to the `start` of each line, at one position for neighbours that all have it.
fn align<'a>(
    lines: &mut [Line<'a>],
    column: for<'b> fn(&'b mut Line<'a>) -> &'b mut Option<String>,
) {
    let mut cells: Vec<_> = lines
        .iter_mut()
        .map(|line| (column(line).take(), &mut line.start))
        .collect();
    for run in cells.split_mut(|(cell, _)| cell.is_none()) {
        let widths = run.iter().map(|(_, start)| start.chars().count());
        let width = widths.max().unwrap_or(0);
        for (cell, start) in run {
            start.push_str(&" ".repeat(width + 1 - start.chars().count()));
            start.extend(cell.take());
        }
    }
}

/// For each level of indentation, how many of the brackets that began it are still open.
#[derive(Default)]
struct Levels(Vec<isize>);

impl Levels {
    /// However many brackets a line leaves open, the lines after it are indented once.
    fn of_line(&mut self, mut nesting: isize) -> usize {
        if nesting > 0 {
            self.0.push(nesting);
            return self.0.len() - 1;
        }
        while nesting < 0
            && let Some(open) = self.0.pop()
        {
            nesting += open;
        }
        if nesting > 0 {
            self.0.push(nesting);
        }
        self.0.len()
    }
}

fn nesting(tokens: &[Token]) -> isize {
    tokens.iter().map(Token::nesting).sum()
}

fn spaced(tokens: &[Token]) -> String {
    let mut text = String::new();
    for (index, token) in tokens.iter().enumerate() {
        if let [earlier @ .., left] = &tokens[..index]
            && !touch(earlier.last(), left, token)
        {
            text.push(' ');
        }
        text.push_str(token.text);
    }
    text
}

/// Whether no space goes between two tokens. `before` is the one before `left` on its line.
fn touch(before: Option<&Token>, left: &Token, right: &Token) -> bool {
    let joins = |token: &Token| token.is(".") || token.is("::");
    if joins(left) || joins(right) || right.is(",") || right.is("...") || left.is("!") {
        return true;
    }
    if left.is(",") {
        return false;
    }
    if left.is("-") {
        return before.is_none_or(comes_before_a_sign);
    }
    match (left.kind, right.kind) {
        (Kind::HeredocStart, _) => true,
        (Kind::Text, Kind::OpenInterpolation) | (Kind::CloseInterpolation, Kind::Text) => true,
        (Kind::Name, Kind::Open) if right.is("(") => true,
        (Kind::Name, Kind::Open) if right.is("[") => {
            !(left.is("in") && before.is_some_and(|token| token.kind == Kind::Name))
        }
        (Kind::Number | Kind::Close, Kind::Open) if right.is("[") => true,
        _ if left.is("{") || right.is("}") => left.is("{") && right.is("}"),
        (Kind::OpenInterpolation, _) => !right.is("{"),
        (_, Kind::CloseInterpolation) => !left.is("}"),
        (Kind::Open, _) | (_, Kind::Close) => true,
        _ => false,
    }
}

/// After anything else the engine spaces a `-` as a subtraction, even in `"${- 1}"` and `k => - 1`.
fn comes_before_a_sign(token: &Token) -> bool {
    token.kind == Kind::Open || (token.kind == Kind::Symbol && !token.is("=>"))
}
