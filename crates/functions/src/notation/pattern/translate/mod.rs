//! Reads a pattern in the engine's syntax (RE2) and writes it in the matcher's.
//!
//! The two differ in many corners, so nothing is copied across: every character becomes an explicit
//! class, flags are applied here, and the names of groups are kept aside.

mod characters;

use std::fmt::Write;

use super::class::Class;
use crate::limits::Limit;

const MAX_REPEAT: usize = 1000;

#[derive(Debug, PartialEq)]
pub enum PatternError {
    Invalid(&'static str),
    Limit(Limit),
}

use PatternError::Invalid;

#[derive(Default)]
pub struct Translation {
    pub text: String,
    /// One for each capturing group.
    pub names: Vec<Option<String>>,
    /// The number of steps in the matcher's program, roughly.
    pub size: usize,
    /// Whether a search can read far beyond the match that it ends with.
    pub can_overshoot: bool,
}

#[derive(Clone, Copy, Default)]
struct Flags {
    ignore_case: bool,
    multi_line: bool,
    dot_takes_newline: bool,
    lazy: bool,
}

/// Something that a repetition can follow.
#[derive(Clone, Copy, Default)]
struct Operand {
    start: usize,
    size_before: usize,
    /// The greatest product of nested counts inside it.
    repeats: usize,
}

struct Translator<'a> {
    rest: &'a str,
    out: Translation,
    flags: Flags,
    /// Each open group, with the flags to return to.
    groups: Vec<(Operand, Flags)>,
    operand: Option<Operand>,
    follows_repetition: bool,
    has_choice: bool,
    has_open_repetition: bool,
    unicode_classes: usize,
}

pub fn translate(pattern: &str) -> Result<Translation, PatternError> {
    let mut translator = Translator {
        rest: pattern,
        out: Translation::default(),
        flags: Flags::default(),
        groups: Vec::new(),
        operand: None,
        follows_repetition: false,
        has_choice: false,
        has_open_repetition: false,
        unicode_classes: 0,
    };
    while let Some(c) = translator.next() {
        translator.step(c)?;
        let size = translator.out.size.max(translator.out.text.len() / 100);
        if size > Limit::PatternSize.value() {
            return Err(PatternError::Limit(Limit::PatternSize));
        }
    }
    if !translator.groups.is_empty() {
        return Err(Invalid("a \"(\" is never closed"));
    }
    translator.out.can_overshoot = translator.has_choice && translator.has_open_repetition;
    Ok(translator.out)
}

impl Translator<'_> {
    fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest
            .strip_prefix(prefix)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    fn step(&mut self, c: char) -> Result<(), PatternError> {
        let bounds = match c {
            '*' => Some((0, None)),
            '+' => Some((1, None)),
            '?' => Some((0, Some(1))),
            '{' => self.counted_bounds(),
            _ => None,
        };
        if let Some((min, max)) = bounds {
            return self.repeat(min, max);
        }
        self.follows_repetition = false;
        match c {
            '(' => self.open_group()?,
            ')' => {
                let (group, flags) = self.groups.pop().ok_or(Invalid("a \")\" closes nothing"))?;
                self.out.text.push(')');
                self.flags = flags;
                self.finish(group);
                self.has_choice |= self.rest.starts_with(['*', '+', '?', '{']);
            }
            '|' => {
                self.out.text.push('|');
                self.out.size += 1;
                self.operand = None;
                self.has_choice = true;
            }
            '^' => self.atom(if self.flags.multi_line {
                "(?m:^)"
            } else {
                r"\A"
            }),
            '$' => self.atom(if self.flags.multi_line {
                "(?m:$)"
            } else {
                r"\z"
            }),
            '.' => self.atom(if self.flags.dot_takes_newline {
                "(?s:.)"
            } else {
                "."
            }),
            '[' => {
                let class = self.bracketed()?;
                self.class(class);
            }
            '\\' => self.escape()?,
            _ => self.literal(c as u32),
        }
        Ok(())
    }

    fn here(&self) -> Operand {
        Operand {
            start: self.out.text.len(),
            size_before: self.out.size,
            repeats: 1,
        }
    }

    fn finish(&mut self, operand: Operand) {
        self.operand = Some(operand);
        if let Some((group, _)) = self.groups.last_mut() {
            group.repeats = group.repeats.max(operand.repeats);
        }
    }

    fn atom(&mut self, text: &str) {
        self.finish(self.here());
        self.out.text.push_str(text);
        self.out.size += 1;
    }

    fn class(&mut self, class: Class) {
        self.atom("");
        // The matcher tries a class's ranges one by one.
        self.out.size += class.write(&mut self.out.text) / 16;
    }

    fn literal(&mut self, code: u32) {
        self.class(self.cased(Class::range(code, code)));
    }

    /// A class is negated only after this.
    fn cased(&self, class: Class) -> Class {
        if self.flags.ignore_case {
            return class.ignoring_case();
        }
        class
    }

    /// A brace that does not start `{n}`, `{n,}` or `{n,m}` is an ordinary character.
    fn counted_bounds(&mut self) -> Option<(usize, Option<usize>)> {
        let count = |digits: &str| {
            let well_formed = !digits.is_empty() && (digits == "0" || !digits.starts_with('0'));
            (well_formed && !digits.contains(',')).then(|| digits.parse().unwrap_or(usize::MAX))
        };
        let end = self.rest.find(|c: char| !c.is_ascii_digit() && c != ',')?;
        let (inside, after) = (&self.rest[..end], self.rest[end..].strip_prefix('}')?);
        let bounds = match inside.split_once(',') {
            None => (count(inside)?, count(inside)),
            Some((min, "")) => (count(min)?, None),
            Some((min, max)) => (count(min)?, Some(count(max)?)),
        };
        self.rest = after;
        Some(bounds)
    }

    fn repeat(&mut self, min: usize, max: Option<usize>) -> Result<(), PatternError> {
        if self.follows_repetition {
            return Err(Invalid("one repetition directly follows another"));
        }
        let mut operand = self
            .operand
            .ok_or(Invalid("a repetition has nothing to repeat"))?;
        let copies = max.unwrap_or(min).max(1);
        operand.repeats = operand.repeats.saturating_mul(copies);
        if operand.repeats > MAX_REPEAT || max.is_some_and(|max| max < min) {
            return Err(Invalid(
                "a repetition's counts are out of order, or above 1000",
            ));
        }
        let lazy = if self.eat("?") != self.flags.lazy {
            "?"
        } else {
            ""
        };
        self.out.text.insert_str(operand.start, "(?:");
        let _ = match max {
            Some(max) => write!(self.out.text, "){{{min},{max}}}{lazy}"),
            None => write!(self.out.text, "){{{min},}}{lazy}"),
        };
        self.out.size = operand.size_before + (self.out.size - operand.size_before + 1) * copies;
        self.has_open_repetition |= max.is_none();
        self.follows_repetition = true;
        self.finish(operand);
        Ok(())
    }

    fn open_group(&mut self) -> Result<(), PatternError> {
        let outside = (self.here(), self.flags);
        let looks_behind = self.rest.starts_with("?<=") || self.rest.starts_with("?<!");
        if !looks_behind && (self.eat("?P<") || self.eat("?<")) {
            let is_name = |name: &str| {
                !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            };
            let (name, rest) = (self.rest.split_once('>').filter(|(name, _)| is_name(name)))
                .ok_or(Invalid(
                    "a group's name may hold only letters, digits and \"_\"",
                ))?;
            self.rest = rest;
            self.out.names.push(Some(name.to_owned()));
            self.out.text.push('(');
        } else if !self.eat("?") {
            self.out.names.push(None);
            self.out.text.push('(');
        } else if self.read_flags()? == ':' {
            self.out.text.push_str("(?:");
        } else {
            return Ok(());
        }
        if self.groups.len() >= Limit::PatternNesting.value() {
            return Err(PatternError::Limit(Limit::PatternNesting));
        }
        self.out.size += 2;
        self.groups.push(outside);
        self.operand = None;
        Ok(())
    }

    /// Returns the character that ends them.
    fn read_flags(&mut self) -> Result<char, PatternError> {
        let mut on = true;
        loop {
            match self.next() {
                Some('i') => self.flags.ignore_case = on,
                Some('m') => self.flags.multi_line = on,
                Some('s') => self.flags.dot_takes_newline = on,
                Some('U') => self.flags.lazy = on,
                Some('-') if on && !self.rest.starts_with([':', ')']) => on = false,
                Some(end @ (':' | ')')) => return Ok(end),
                _ => {
                    return Err(Invalid(
                        "\"(?\" takes only a name or the flags i, m, s and U; there is no lookaround",
                    ));
                }
            }
        }
    }

    fn escape(&mut self) -> Result<(), PatternError> {
        if let Some(&letter) = ["A", "z", "b", "B"].iter().find(|letter| self.eat(letter)) {
            self.atom(&format!(r"(?:\{letter})"));
        } else if self.eat("Q") {
            let (quoted, rest) = self.rest.split_once(r"\E").unwrap_or((self.rest, ""));
            self.rest = rest;
            // Enough to pass the limit, if there are that many.
            for c in quoted.chars().take(Limit::PatternSize.value() + 1) {
                self.literal(c as u32);
            }
        } else if let Some(class) = self.escaped_class()? {
            self.class(class);
        } else {
            let code = self.escaped_character()?;
            self.literal(code);
        }
        Ok(())
    }
}
