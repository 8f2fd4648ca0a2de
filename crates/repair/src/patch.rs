//! Text edits that keep a file's comments, indentation and line ends.

use foreknown_report::Edit;
use foreknown_syntax::{Expr, ExprKind, ObjectItem, Span, parse_expression};

use crate::expression::Expression;
use crate::layout::{aligned, comments, is_blank, line_above, line_of, rest_of_line, starts_line};
use crate::module_file::{ModuleFile, Section};

#[derive(Clone, Default)]
pub(crate) struct Patch {
    pub edits: Vec<Edit>,
    pub touches_published: bool,
    /// It edits a module that the root module calls.
    pub touches_module: bool,
    /// Edits are written in the native syntax, so such a patch is of no use.
    pub touches_json: bool,
}

impl Patch {
    pub fn replacing(code: Expression, text: &str) -> Patch {
        let mut patch = Patch::default();
        patch.replace(code, text);
        patch
    }

    /// The same edit twice is made once.
    pub fn splice(&mut self, at: ModuleFile, span: Span, text: &str) {
        let text = match at.file.text.contains("\r\n") {
            true => text.replace("\r\n", "\n").replace('\n', "\r\n"),
            false => text.into(),
        };
        let edit = Edit {
            file: at.file.path.to_string(),
            start: span.start,
            end: span.end,
            text,
        };
        if !self.edits.contains(&edit) && at.text(span) != edit.text {
            self.edits.push(edit);
            self.touches_published |= at.is_published();
            self.touches_module |= at.node != 0;
            self.touches_json |= at.file.body.is_json;
        }
    }

    pub fn insert(&mut self, at: ModuleFile, offset: u32, text: &str) {
        self.splice(
            at,
            Span {
                start: offset,
                end: offset,
            },
            text,
        );
    }

    pub fn surround(&mut self, code: Expression, before: &str, after: &str) {
        self.insert(code.at, code.expr.span.start, before);
        self.insert(code.at, code.expr.span.end, after);
    }

    /// Puts one expression for another. Comments that would go with it move above the argument.
    pub fn replace(&mut self, code: Expression, text: &str) {
        if let Some((_, attribute)) = code.attribute() {
            let (start, indent) = line_of(code.at, attribute.span.start);
            let lost = comments(code)
                .into_iter()
                .filter(|comment| !text.contains(comment));
            let lines: String = lost.map(|comment| format!("{indent}{comment}\n")).collect();
            self.insert(code.at, start, &lines);
        }
        let (span, new) = (code.expr.span, parse_expression(text).expr);
        let around = Span {
            start: span.start.saturating_sub(2),
            end: span.end + 1,
        };
        let is_interpolated =
            code.at.text(around).starts_with("${") && code.at.text(around).ends_with('}');
        let is_plain_template = matches!(new.kind, ExprKind::Template(_) | ExprKind::String(_))
            && text.starts_with('"')
            && !text.contains('\\');
        if is_interpolated && is_plain_template {
            self.splice(code.at, around, &text[1..text.len() - 1]);
        } else if needs_parentheses(code, &new, text) {
            self.splice(code.at, span, &format!("({text})"));
        } else {
            self.splice(code.at, span, text);
        }
    }

    /// Adds an argument on the line after the one that `beside` is the value of.
    pub fn add_argument(&mut self, beside: Expression, name: &str, value: &str) {
        if let Some((_, attribute)) = beside.attribute() {
            self.add_line(
                beside.at,
                attribute.span,
                &aligned(beside.at, attribute.span, beside.expr, name, value),
            );
        }
    }

    /// Adds an item to an object, after one that it has.
    pub fn add_item(&mut self, at: ModuleFile, beside: &ObjectItem, name: &str, value: &str) {
        let span = beside.key.span.to(beside.value.span);
        let rest = rest_of_line(at, span.end).trim();
        let comma = if rest.starts_with(',') { "," } else { "" };
        match starts_line(at, span.start) && is_blank(rest.trim_start_matches(',')) {
            true => self.add_line(
                at,
                span,
                &(aligned(at, span, &beside.value, name, value) + comma),
            ),
            false => self.insert(at, span.end, &format!(", {name} = {value}")),
        }
    }

    fn add_line(&mut self, at: ModuleFile, after: Span, line: &str) {
        let end = after.end + rest_of_line(at, after.end).len() as u32;
        self.insert(at, end, &format!("\n{}{line}", line_of(at, after.start).1));
    }

    /// Adds lines at the end of a block, after a blank one.
    pub fn add_to_block(&mut self, section: Section, lines: &str) {
        let (at, body) = (section.at, section.block.body.span);
        let outer = line_of(at, section.block.span.start).1;
        let first = section
            .block
            .body
            .attributes
            .first()
            .filter(|first| starts_line(at, first.span.start));
        let inner = first.map_or(format!("{outer}  "), |first| {
            line_of(at, first.span.start).1.into()
        });
        let lines: String = lines
            .lines()
            .map(|line| format!("{inner}{line}\n"))
            .collect();
        let held = at.text(Span {
            start: body.start + 1,
            end: body.end.saturating_sub(1),
        });
        if held.trim().is_empty() {
            self.splice(at, body, &format!("{{\n{lines}{outer}}}"));
        } else if starts_line(at, body.end - 1) {
            self.insert(at, line_of(at, body.end - 1).0, &format!("\n{lines}"));
        } else {
            let (start, end) = (
                body.end - 1 - held.trim_start().len() as u32,
                body.start + 1 + held.trim_end().len() as u32,
            );
            self.splice(
                at,
                Span {
                    start: body.start + 1,
                    end: start,
                },
                &format!("\n{inner}"),
            );
            self.splice(
                at,
                Span {
                    start: end,
                    end: body.end - 1,
                },
                &format!("\n\n{lines}{outer}"),
            );
        }
    }

    /// Adds a member to the list that an argument has, or the argument with that member.
    pub fn add_to_list(&mut self, section: Section, name: &str, member: &str) -> Option<()> {
        let Some(list) = section.argument(name) else {
            self.add_to_block(section, &format!("{name} = [{member}]"));
            return Some(());
        };
        let ExprKind::Tuple(members) = &list.expr.kind else {
            return None;
        };
        match members.last() {
            _ if members.iter().any(|old| list.with(old).text() == member) => {}
            None => self.insert(list.at, list.expr.span.start + 1, member),
            Some(last) => self.insert(list.at, last.span.end, &format!(", {member}")),
        }
        Some(())
    }

    pub fn add_block_after(&mut self, section: Section, block: &str) {
        let end = section.block.span.end;
        let end = end + rest_of_line(section.at, end).len() as u32;
        self.insert(section.at, end, &format!("\n\n{block}"));
    }

    /// Before the comments that lead up to it.
    pub fn add_block_before(&mut self, section: Section, block: &str) {
        let mut start = line_of(section.at, section.block.span.start).0;
        while let Some(above) = line_above(section.at, start) {
            match rest_of_line(section.at, above).trim_start() {
                line if line.starts_with('#') || line.starts_with("//") => start = above,
                line if line.ends_with("*/") => return self.add_block_after(section, block),
                _ => break,
            }
        }
        self.insert(section.at, start, &format!("{block}\n\n"));
    }

    /// Removes the argument that `value` belongs to. Its comments stay.
    pub fn remove_argument(&mut self, value: Expression) {
        let (at, Some((section, attribute))) = (value.at, value.attribute()) else {
            return;
        };
        let (mut start, indent) = line_of(at, attribute.span.start);
        let rest = rest_of_line(at, attribute.span.end);
        if !starts_line(at, attribute.span.start) || !is_blank(rest) {
            return self.splice(at, attribute.span, "");
        }
        let kept = comments(value)
            .into_iter()
            .chain(Some(rest.trim()).filter(|rest| !rest.is_empty()));
        let kept: String = kept.map(|comment| format!("{indent}{comment}\n")).collect();
        let after = &at.file.text[attribute.span.end as usize..];
        let end = attribute.span.end + after.find('\n').map_or(after.len(), |end| end + 1) as u32;
        let above = line_above(at, start).unwrap_or(start);
        let ends_group = rest_of_line(at, end).trim().is_empty()
            || line_of(at, section.block.span.end - 1).0 == end;
        if kept.is_empty() && ends_group && rest_of_line(at, above).trim().is_empty() {
            start = above;
        }
        self.splice(at, Span { start, end }, &kept);
    }

    /// Removes a member of a list with its comma, or the whole argument with its last member.
    pub fn remove_member(&mut self, list: Expression, member: Span) -> Option<()> {
        let ExprKind::Tuple(members) = &list.expr.kind else {
            return None;
        };
        let index = members.iter().position(|each| each.span.covers(member))?;
        let (at, span) = (list.at, members[index].span);
        let rest = rest_of_line(at, span.end);
        let after_comma = rest
            .trim_start()
            .strip_prefix(',')
            .unwrap_or(rest)
            .trim_start();
        let end = span.end + (rest.len() - after_comma.len()) as u32;
        if members.len() == 1 {
            self.remove_argument(list);
        } else if starts_line(at, span.start) && after_comma.is_empty() {
            let line_end = at.file.text[end as usize..].find('\n')? as u32;
            self.splice(
                at,
                Span {
                    start: line_of(at, span.start).0,
                    end: end + line_end + 1,
                },
                "",
            );
        } else if index + 1 == members.len() && !starts_line(at, span.start) {
            self.splice(
                at,
                Span {
                    start: members[index - 1].span.end,
                    end: span.end,
                },
                "",
            );
        } else {
            self.splice(at, Span { end, ..span }, "");
        }
        Some(())
    }
}

/// The text of `code` with some of its parts, which are in order, replaced.
pub(crate) fn rewritten(
    code: Expression,
    parts: impl IntoIterator<Item = (Span, String)>,
) -> String {
    let (mut text, mut start) = (String::new(), code.expr.span.start);
    for (span, new) in parts {
        text += code.at.text(Span {
            start,
            end: span.start,
        });
        text += &new;
        start = span.end;
    }
    text + code.at.text(Span {
        start,
        ..code.expr.span
    })
}

fn needs_parentheses(old: Expression, new: &Expr, text: &str) -> bool {
    let binds_loosely = matches!(new.kind, ExprKind::Conditional(_) | ExprKind::Binary(_));
    let is_operand = old.parent().is_some_and(|parent| match &parent.expr.kind {
        ExprKind::Binary(_) | ExprKind::Unary(..) => true,
        ExprKind::Conditional(_) => matches!(new.kind, ExprKind::Conditional(_)),
        ExprKind::Traversal(traversal) => traversal.source.id == old.expr.id,
        _ => false,
    });
    binds_loosely && (is_operand || text.contains('\n'))
}
