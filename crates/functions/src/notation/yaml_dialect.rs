//! The engines read YAML 1.1, and the parser 1.2.
//!
//! The older rules ignore indentation inside brackets and quotes, and allow no tab in it elsewhere.
//! Where the parser stops at what only its own rules forbid, the text is respelt and read again.

use std::collections::BTreeSet;

use saphyr_parser::{Event, Marker, Parser, ScalarStyle, ScanError};

use crate::Limit;
use crate::error::{Failure, Outcome};

/// A line and a column in characters, both from 0.
type Place = (usize, usize);

fn place(marker: &Marker) -> Place {
    (marker.line().saturating_sub(1), marker.col())
}

/// What the parser's complaint is about. It gives no code, only these words.
enum Complaint {
    Indentation,
    IndentationInQuotes,
    CommentWithoutSpace,
    LoneDash,
    Escape,
    Nesting,
    Other,
}

impl Complaint {
    fn of(error: &ScanError) -> Complaint {
        match error.info() {
            "invalid indentation"
            | "invalid indentation in flow construct"
            | "tab cannot be used as indentation"
            | "tabs disallowed within this context (block indentation)" => Complaint::Indentation,
            "invalid indentation in quoted scalar" => Complaint::IndentationInQuotes,
            "comments must be separated from other tokens by whitespace" => {
                Complaint::CommentWithoutSpace
            }
            "plain scalar cannot start with '-' followed by ,[]{}" => Complaint::LoneDash,
            "while parsing a quoted scalar, found unknown escape character" => Complaint::Escape,
            "recursion limit exceeded" => Complaint::Nesting,
            _ => Complaint::Other,
        }
    }
}

pub fn malformed(error: &ScanError) -> Failure {
    match Complaint::of(error) {
        Complaint::Nesting => Limit::DocumentNesting.into(),
        _ => malformed_at(place(error.marker()).0, error.info()),
    }
}

fn malformed_at(line: usize, why: &str) -> Failure {
    Failure::call(format!(
        "the YAML is malformed at line {} ({why})",
        line + 1
    ))
}

/// Text that means in YAML 1.2 what this means to the engine, on the same lines.
pub fn as_yaml_1_2(text: &str, charge: &dyn Fn(usize) -> Outcome<()>) -> Outcome<String> {
    let mut document = Document::new(text);
    loop {
        let text = document.lines.concat();
        charge(text.len() / 16)?;
        match Layout::of(&text) {
            Ok(layout) => {
                document.check_indentation(&layout)?;
                return Ok(text);
            }
            Err(error) => document.respell(&error, charge)?,
        }
    }
}

struct Document {
    lines: Vec<String>,
    /// More spaces than any block is indented by.
    padding: usize,
    padded: BTreeSet<usize>,
}

impl Document {
    fn new(text: &str) -> Document {
        let lines: Vec<String> = text.split_inclusive('\n').map(String::from).collect();
        let indent =
            |line: &String| line.len() - line.trim_start_matches([' ', '-', '?', ':']).len();
        Document {
            padding: 2 + lines.iter().map(indent).max().unwrap_or(0),
            lines,
            padded: BTreeSet::new(),
        }
    }

    /// The line from this place on.
    fn rest(&self, (line, column): Place) -> &str {
        let line = self.lines.get(line).map_or("", String::as_str);
        let start = line.char_indices().nth(column);
        start.map_or("", |(start, _)| &line[start..])
    }

    fn respell(&mut self, error: &ScanError, charge: &dyn Fn(usize) -> Outcome<()>) -> Outcome<()> {
        let at = place(error.marker());
        let lines = match Complaint::of(error) {
            Complaint::Indentation => at.0..=at.0,
            Complaint::IndentationInQuotes => {
                let last = self.line_of_closing_quote(at);
                at.0 + 1..=last.ok_or_else(|| malformed_at(at.0, "a quote is never closed"))?
            }
            Complaint::CommentWithoutSpace if self.rest(at).starts_with('#') => {
                self.replace_character(at, " #");
                return Ok(());
            }
            Complaint::LoneDash if self.rest(at).starts_with('-') => {
                self.replace_character(at, "'-'");
                return Ok(());
            }
            Complaint::Escape if let Some(backslash) = self.escaped_apostrophe(at) => {
                self.replace_character(backslash, "");
                return Ok(());
            }
            _ => return Err(malformed(error)),
        };
        let padded = self.padded.len();
        for number in lines {
            charge(self.padding / 16)?;
            if let Some(line) = self.lines.get_mut(number)
                && !is_document_marker(line)
                && self.padded.insert(number)
            {
                line.insert_str(0, &" ".repeat(self.padding));
            }
        }
        if self.padded.len() == padded {
            return Err(malformed(error));
        }
        Ok(())
    }

    fn replace_character(&mut self, at: Place, text: &str) {
        let start = self.lines[at.0].len() - self.rest(at).len();
        self.lines[at.0].replace_range(start..=start, text);
    }

    /// The backslash of the first `\'` in the quotes that open here. Only the older rules have it.
    fn escaped_apostrophe(&self, opening: Place) -> Option<Place> {
        for number in opening.0..=self.line_of_closing_quote(opening)? {
            let skipped = if number == opening.0 { opening.1 } else { 0 };
            let mut characters = self.lines[number].chars().enumerate().skip(skipped);
            while let Some((column, character)) = characters.next() {
                if character == '\\' && matches!(characters.next(), Some((_, '\''))) {
                    return Some((number, column));
                }
            }
        }
        None
    }

    fn line_of_closing_quote(&self, opening: Place) -> Option<usize> {
        let later = self.lines.iter().skip(opening.0 + 1);
        let later = later.flat_map(|line| line.chars());
        let mut characters = self.rest(opening).chars().chain(later).peekable();
        let quote = characters.next()?;
        let (mut line, mut is_escaped) = (opening.0, false);
        while let Some(character) = characters.next() {
            line += usize::from(character == '\n');
            let is_closing = character == quote && !is_escaped;
            if is_closing && (quote == '"' || characters.next_if_eq(&quote).is_none()) {
                return Some(line);
            }
            is_escaped = quote == '"' && character == '\\' && !is_escaped;
        }
        None
    }

    fn check_indentation(&self, layout: &Layout) -> Outcome<()> {
        for (number, line) in self.lines.iter().enumerate() {
            let is_free = |column| holds(&layout.enclosed, (number, column));
            if let Some(column) = indenting_tab(line) {
                let is_in_text = holds(&layout.scalars, (number, column))
                    && (column > 0 || !layout.has_block)
                    && !self.padded.contains(&number);
                if !is_free(column) && !is_in_text {
                    return Err(malformed_at(number, "a tab cannot be used as indentation"));
                }
            }
            if self.padded.contains(&number) && !is_free(0) {
                return Err(malformed_at(number, "invalid indentation"));
            }
        }
        Ok(())
    }
}

fn is_document_marker(line: &str) -> bool {
    !line.starts_with([' ', '\t']) && matches!(line.split_whitespace().next(), Some("---" | "..."))
}

/// The column of a tab that has only spaces and the dashes of a sequence before it.
fn indenting_tab(line: &str) -> Option<usize> {
    let (before, _) = line.split_once('\t')?;
    if before.split(' ').all(|word| matches!(word, "" | "-")) {
        return Some(before.len());
    }
    None
}

/// Where the parts of a document lie, each from its start to its end, in order.
#[derive(Default)]
struct Layout {
    /// The outermost brackets and quotes.
    enclosed: Vec<(Place, Place)>,
    /// Other scalars, with the white space after them.
    scalars: Vec<(Place, Place)>,
    has_block: bool,
}

impl Layout {
    fn of(text: &str) -> Result<Layout, ScanError> {
        let lines: Vec<Vec<char>> = text.lines().map(|line| line.chars().collect()).collect();
        let mut layout = Layout::default();
        let mut openings = Vec::new();
        for parsed in Parser::new_from_str(text) {
            let (event, span) = parsed?;
            let (start, end) = (place(&span.start), place(&span.end));
            match event {
                Event::SequenceStart(..) | Event::MappingStart(..) => openings.push(start),
                Event::SequenceEnd | Event::MappingEnd => {
                    let opening = openings.pop().unwrap_or(start);
                    let closer = lines.get(start.0).and_then(|line| line.get(start.1));
                    if matches!(closer, Some(']' | '}')) {
                        let outer = layout.enclosed.partition_point(|(at, _)| *at < opening);
                        layout.enclosed.truncate(outer);
                        layout.enclosed.push((opening, start));
                    } else {
                        layout.has_block = true;
                    }
                }
                Event::Scalar(_, ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted, ..) => {
                    layout.enclosed.push((start, end));
                }
                Event::Scalar(text, ..) if !text.is_empty() => {
                    layout.scalars.push((start, after_white_space(&lines, end)));
                }
                _ => {}
            }
        }
        Ok(layout)
    }
}

/// The place of the next character that is not white space.
fn after_white_space(lines: &[Vec<char>], (mut line, mut column): Place) -> Place {
    while let Some(characters) = lines.get(line) {
        let mut rest = characters.iter().skip(column);
        if let Some(offset) = rest.position(|character| !character.is_ascii_whitespace()) {
            return (line, column + offset);
        }
        (line, column) = (line + 1, 0);
    }
    (line, column)
}

fn holds(ranges: &[(Place, Place)], at: Place) -> bool {
    let earlier = ranges.partition_point(|(start, _)| *start <= at);
    ranges[..earlier].last().is_some_and(|(_, end)| at <= *end)
}
