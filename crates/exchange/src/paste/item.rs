//! Reads one block or argument from a paste's lines, and closes it if it was cut short.

use std::cell::Cell;

use super::brackets::Brackets;
use super::lines::{self, indent};
use super::mend::{self, Mend, Mends};
use foreknown_syntax::scanning::starts_top_level_block;
use foreknown_syntax::{File, ParseOptions, parse_file};

pub(super) struct Item {
    pub lines: Vec<String>,
    /// How many lines of the paste it takes up.
    pub length: usize,
    pub mends: Mends,
}

/// Parses pasted code as today's syntax, or as Terraform 0.11's if only that fits.
pub(super) fn parse(text: &str) -> File {
    let elisions = true;
    let with = |legacy| parse_file(text, ParseOptions { legacy, elisions });
    let modern = with(false);
    if modern.errors.is_empty() {
        return modern;
    }
    Some(with(true))
        .filter(|legacy| legacy.errors.is_empty())
        .unwrap_or(modern)
}

/// Reads the item that starts on the first of `source`, which holds at least that line.
///
/// Code may look like prose, so an item that seems cut short is read again to its last bracket,
/// while `spare_bytes` lasts: that keeps the time linear.
pub(super) fn read<'a>(
    source: impl Iterator<Item = &'a str> + Clone,
    spare_bytes: &Cell<usize>,
) -> Item {
    let (mut item, brackets) = read_lines(source.clone(), Reach::ToProse);
    if brackets.is_closed() {
        return item;
    }
    if spare_bytes.get() > 0 {
        let (whole, brackets) = read_lines(source, Reach::ToLastBracket);
        let text = whole.lines.join("\n") + "\n";
        spare_bytes.set(spare_bytes.get().saturating_sub(text.len()));
        if brackets.is_closed() && parse(&text).errors.is_empty() {
            return whole;
        }
    }
    item.close(&brackets);
    item
}

/// How far an item whose brackets stay open is read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    ToProse,
    ToLastBracket,
}

/// What an item's first line says about those that follow.
#[derive(Default)]
struct Head {
    indent: usize,
    is_block: bool,
    is_check: bool,
}

fn read_lines<'a>(source: impl Iterator<Item = &'a str>, reach: Reach) -> (Item, Brackets) {
    let mut item = Item {
        lines: Vec::new(),
        length: 0,
        mends: Mends::new(),
    };
    let mut brackets = Brackets::default();
    let (mut is_indented, mut awaits_brace) = (false, false);
    let mut head = Head::default();
    for line in source {
        let mut mends = Mends::new();
        let line = if brackets.is_in_text() {
            mend::again(line, &item.mends).into_owned()
        } else {
            let line = if item.lines.is_empty() {
                without_opening_backticks(line)
            } else {
                line
            };
            let line = mend::line(without_closing_backticks(line), &mut mends);
            let is_in_block =
                head.is_block && brackets.open.len() == 1 && indent(&line) > head.indent;
            let mut line = match mend::commented_elision(&line) {
                Some(elision) if is_in_block => elision,
                _ => mend::placeholder(&line, &mut mends).unwrap_or_else(|| line.into_owned()),
            };
            mend::heredoc_opener(&mut line, &mut mends);
            line
        };
        if let Some(last) = item.lines.last() {
            let layout_tells = reach == Reach::ToProse && (is_indented || last.trim().is_empty());
            if awaits_brace && !line.trim_start().starts_with('{')
                || !brackets.is_in_text() && ends_item(&head, &line, layout_tells)
            {
                break;
            }
            is_indented |= indent(&line) > head.indent && !line.trim().is_empty();
        } else {
            head = Head {
                indent: indent(&line),
                is_block: !line.contains('='),
                is_check: line.trim_start().starts_with("check"),
            };
        }
        if !brackets.is_in_text() && has_elision(&line) {
            mends.insert(Mend::Elisions);
        }
        brackets.read(&line);
        awaits_brace = item.lines.is_empty() && lines::starts_block(&line) && !line.contains('{');
        item.mends.append(&mut mends);
        item.lines.push(line);
        item.length += 1;
        if brackets.is_closed() && !awaits_brace {
            break;
        }
    }
    (item, brackets)
}

/// Code is often wrapped in backticks that share its first and last lines.
pub(super) fn without_opening_backticks(line: &str) -> &str {
    let text = line.trim_start();
    let openers = ["<pre><code>", "<pre>", "<code>", "`"];
    match openers.iter().find(|opener| text.starts_with(**opener)) {
        Some(opener) => text.trim_start_matches(opener),
        None => line,
    }
}

pub(super) fn without_closing_backticks(line: &str) -> &str {
    let inside = line.trim_end().trim_end_matches('`');
    let inside = inside
        .trim_end_matches("</pre>")
        .trim_end_matches("</code>");
    let is_wrapped = inside.len() < line.trim_end().len() && !inside.contains('`');
    if is_wrapped { inside } else { line }
}

fn has_elision(line: &str) -> bool {
    let value = line.split_once('=').map_or("", |(_, value)| value);
    lines::is_elision(line) || lines::is_elision(value)
}

/// Whether a line cannot belong to the item that began with `head`, though that is still open.
fn ends_item(head: &Head, line: &str, layout_tells: bool) -> bool {
    if line.trim().is_empty() || indent(line) > head.indent {
        return false;
    }
    if starts_top_level_block(line.trim_start()) {
        return !(head.is_check && line.trim_start().starts_with("data"));
    }
    if lines::is_comment(line) {
        return false;
    }
    layout_tells && (lines::post_author(line).is_some() || !lines::could_be_code(line))
}

impl Item {
    fn close(&mut self, brackets: &Brackets) {
        // What trails the last of the code is more likely a heading or a label than a comment.
        let is_trailing = |line: &String| line.trim().is_empty() || lines::is_comment(line);
        while !brackets.is_in_text()
            && self.length > 1
            && self.lines.last().is_some_and(is_trailing)
        {
            self.lines.pop();
            self.length -= 1;
        }
        let subject = self.lines[0].split(['{', '=']).next().unwrap_or_default();
        let subject = subject.trim().chars().take(80).collect();
        self.mends.insert(Mend::Closed(subject));
        let is_sound = |lines: &Vec<String>| parse(&(lines.join("\n") + "\n")).errors.is_empty();
        let whole = closed(&self.lines);
        self.lines = match self.lines.split_last() {
            // The cut may have fallen in the middle of the last line.
            Some((_, before @ [_, ..])) if !is_sound(&whole) => {
                Some(closed(before)).filter(is_sound).unwrap_or(whole)
            }
            _ => whole,
        };
    }
}

/// Adds each missing closer where the indents say that it belongs, or else at the end.
fn closed(lines: &[String]) -> Vec<String> {
    let mut brackets = Brackets::default();
    let mut result = Vec::new();
    let mut previous_indent = 0;
    for line in lines {
        if !brackets.is_in_text() && !line.trim().is_empty() && !lines::is_comment(line) {
            let is_closer = line.trim_start().starts_with(['}', ']', ')']);
            while let [_, .., innermost] = brackets.open[..]
                && previous_indent > innermost.indent
                && indent(line) + usize::from(is_closer) <= innermost.indent
                && !lines::is_elision(line)
            {
                close_innermost(&mut brackets, &mut result);
            }
            previous_indent = indent(line);
        }
        brackets.read(line);
        result.push(line.clone());
    }
    result.extend(brackets.heredoc.take());
    if brackets.in_comment {
        result.push("*/".into());
    }
    while !brackets.open.is_empty() {
        close_innermost(&mut brackets, &mut result);
    }
    result
}

fn close_innermost(brackets: &mut Brackets, result: &mut Vec<String>) {
    let Some(open) = brackets.open.pop() else {
        return;
    };
    // Bounded, or a line of many openers would grow quadratically.
    let margin = " ".repeat(if brackets.open.len() < 32 {
        open.indent.min(80)
    } else {
        0
    });
    match (open.closer, result.last_mut()) {
        (b'"', Some(last)) => last.push('"'),
        (closer, _) => {
            // A block that was cut short may lack required arguments.
            if closer == b'}' && brackets.open.is_empty() {
                result.push(format!("{margin}  ..."));
            }
            result.push(format!("{margin}{}", char::from(closer)));
        }
    }
}
