//! The parts of a pattern that stand for one character: escapes and brackets.

use super::PatternError::{self, Invalid};
use super::Translator;
use crate::limits::Limit;
use crate::notation::pattern::class::Class;

impl Translator<'_> {
    /// After a backslash: `d`, `S`, `pL`, `P{^Greek}` and the like.
    pub(super) fn escaped_class(&mut self) -> Result<Option<Class>, PatternError> {
        let Some(letter) = self.rest.chars().next() else {
            return Ok(None);
        };
        let mut negated = letter.is_ascii_uppercase();
        if let Some(class) = Class::perl(letter.to_ascii_lowercase()) {
            self.next();
            return Ok(Some(self.cased(class).negated_if(negated)));
        }
        if !self.eat("p") && !self.eat("P") {
            return Ok(None);
        }
        // Each has hundreds of ranges.
        self.unicode_classes += 1;
        if self.unicode_classes > Limit::PatternClasses.value() {
            return Err(PatternError::Limit(Limit::PatternClasses));
        }
        let name_and_rest = if self.eat("{") {
            negated ^= self.eat("^");
            self.rest.split_once('}')
        } else {
            self.rest.split_at_checked(1)
        };
        let (class, rest) = name_and_rest
            .and_then(|(name, rest)| Some((Class::unicode(name)?, rest)))
            .ok_or(Invalid("\\p names no Unicode category or script"))?;
        self.rest = rest;
        Ok(Some(self.cased(class).negated_if(negated)))
    }

    pub(super) fn escaped_character(&mut self) -> Result<u32, PatternError> {
        const INVALID: PatternError = Invalid("it has an escape sequence that RE2 lacks");
        let is_octal = |c: &u8| (b'0'..=b'7').contains(c);
        let octal = self.rest.bytes().take(3).take_while(is_octal).count();
        // One digit alone would be a backreference.
        let (digits, rest, radix) = if octal > 1 || self.rest.starts_with('0') {
            (&self.rest[..octal], &self.rest[octal..], 8)
        } else if self.eat("x") {
            let split = if self.eat("{") {
                self.rest.split_once('}')
            } else {
                self.rest.split_at_checked(2)
            };
            let (digits, rest) = split
                .filter(|(digits, _)| !digits.starts_with('+'))
                .ok_or(INVALID)?;
            (digits, rest, 16)
        } else {
            return match self.next().ok_or(Invalid("it ends with a backslash"))? {
                'a' => Ok(7),
                't' => Ok(9),
                'n' => Ok(10),
                'v' => Ok(11),
                'f' => Ok(12),
                'r' => Ok(13),
                c if c.is_ascii() && !c.is_ascii_alphanumeric() => Ok(c as u32),
                _ => Err(INVALID),
            };
        };
        self.rest = rest;
        u32::from_str_radix(digits, radix)
            .ok()
            .filter(|&code| code <= char::MAX as u32)
            .ok_or(INVALID)
    }

    pub(super) fn bracketed(&mut self) -> Result<Class, PatternError> {
        let negated = self.eat("^");
        let mut class = self.bracketed_item()?;
        while !self.eat("]") {
            class.add(self.bracketed_item()?);
        }
        Ok(if negated { class.negated() } else { class })
    }

    fn bracketed_item(&mut self) -> Result<Class, PatternError> {
        if let Some((name, rest)) = self
            .rest
            .strip_prefix("[:")
            .and_then(|rest| rest.split_once(":]"))
        {
            let class = Class::posix(name.strip_prefix('^').unwrap_or(name))
                .ok_or(Invalid("\"[:\" is not followed by the name of a class"))?;
            self.rest = rest;
            return Ok(self.cased(class).negated_if(name.starts_with('^')));
        }
        let start = self.rest;
        if self.eat("\\")
            && let Some(class) = self.escaped_class()?
        {
            return Ok(class);
        }
        self.rest = start;
        let low = self.bracketed_character()?;
        let is_range = !self.rest.starts_with("-]") && self.eat("-");
        let high = if is_range {
            self.bracketed_character()?
        } else {
            low
        };
        if high < low {
            return Err(Invalid("a range of characters runs backwards"));
        }
        Ok(self.cased(Class::range(low, high)))
    }

    fn bracketed_character(&mut self) -> Result<u32, PatternError> {
        match self.next().ok_or(Invalid("a \"[\" is never closed"))? {
            '\\' => self.escaped_character(),
            c => Ok(c as u32),
        }
    }
}
