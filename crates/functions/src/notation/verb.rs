//! The verbs of `format`, such as `%-8.2f`.

use foreknown_base::Engine;
use foreknown_value::number::Notation;
use foreknown_value::{Number, Type, Value, View, convert};
use unicode_segmentation::UnicodeSegmentation;

use super::json_writer::{to_json, write_string};
use crate::Limit;
use crate::error::{Failure, Outcome};

pub struct Verb<'a> {
    /// As it is written.
    pub text: &'a str,
    /// The `n` of `%[n]s`, which counts from one.
    pub argument: Option<usize>,
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    letter: char,
}

fn split_number(text: &str) -> (Option<usize>, &str) {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    (
        (!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX)),
        rest,
    )
}

impl<'a> Verb<'a> {
    /// Reads the verb at the start of `text`, which is a `%`.
    pub fn parse(text: &'a str) -> Option<Verb<'a>> {
        let after_flags = text[1..].trim_start_matches(['0', '#', '-', '+', ' ']);
        let flags = &text[1..text.len() - after_flags.len()];
        let (width, mut rest) = split_number(after_flags);
        let (mut precision, mut argument) = (None, None);
        if let Some(after_point) = rest.strip_prefix('.') {
            (precision, rest) = split_number(after_point);
            precision.get_or_insert(0);
        }
        if let Some(inside) = rest
            .strip_prefix('[')
            .filter(|inside| !inside.starts_with('0'))
        {
            (argument, rest) = split_number(inside);
            rest = argument.and(rest.strip_prefix(']'))?;
        }
        let letter = rest
            .chars()
            .next()
            .filter(|letter| "vtbdoxXeEfgGsq".contains(*letter))?;
        let text = &text[..text.len() - rest.len() + 1];
        Some(Verb {
            text,
            argument,
            flags,
            width: width.unwrap_or(0),
            precision,
            letter,
        })
    }

    /// Whether it writes a string as it is.
    pub fn is_plain(&self) -> bool {
        self.width == 0
            && self.precision.is_none()
            && (self.letter == 's' || (self.letter == 'v' && !self.has('#')))
    }

    fn has(&self, flag: char) -> bool {
        self.flags.contains(flag)
    }

    fn unfit(&self, why: &str) -> Failure {
        Failure::call(format!("{} cannot write its argument: {why}", self.text))
    }

    /// The value must be concrete.
    pub fn apply(&self, value: &Value, engine: Engine) -> Outcome<String> {
        Limit::StringBytes.check(self.width)?;
        let ty = match self.letter {
            'v' => Type::Dynamic,
            _ if value.is_null() => return Err(self.unfit("it is null")),
            's' | 'q' => Type::String,
            't' => Type::Bool,
            _ => Type::Number,
        };
        if value
            .as_number()
            .is_some_and(|number| !number.is_printable())
            && !"veEgG".contains(self.letter)
        {
            return Err(Limit::NumberDigits.into());
        }
        let value = convert(value, &ty, engine).map_err(|error| self.unfit(&error.to_string()))?;
        Ok(match (self.letter, value.view()) {
            ('t', View::Bool(truth)) => truth.to_string(),
            ('v', View::String(text)) if !self.has('#') => self.padded(text),
            ('v', View::Number(number)) if !self.has('#') => {
                self.padded(&number.to_text(Notation::General, None))
            }
            ('s', View::String(text)) => self.padded(self.cut(text)),
            ('q', View::String(text)) => {
                let mut quoted = String::new();
                write_string(self.cut(text), &mut quoted);
                self.padded(&quoted)
            }
            ('b' | 'd' | 'o' | 'x' | 'X', View::Number(number)) => self.integer(number)?,
            ('e' | 'E' | 'f' | 'g' | 'G', View::Number(number)) => self.fraction(number)?,
            _ => self.padded(&to_json(&value)?),
        })
    }

    fn cut<'t>(&self, text: &'t str) -> &'t str {
        let kept = self.precision.filter(|&kept| kept > 0);
        kept.and_then(|kept| text.grapheme_indices(true).nth(kept))
            .map_or(text, |(end, _)| &text[..end])
    }

    fn padded(&self, text: &str) -> String {
        let missing = self.width - text.graphemes(true).take(self.width).count();
        let padding = if self.has('0') { "0" } else { " " }.repeat(missing);
        if self.has('-') {
            text.to_owned() + &padding
        } else {
            padding + text
        }
    }

    fn sign(&self, number: &Number) -> &'static str {
        if number.is_negative() {
            return "-";
        }
        self.positive_sign()
    }

    fn positive_sign(&self) -> &'static str {
        if self.has('+') {
            "+"
        } else if self.has(' ') {
            " "
        } else {
            ""
        }
    }

    fn padded_with_zeros(&self, prefix: &str, digits: &str) -> String {
        let missing = self.width.saturating_sub(prefix.len() + digits.len());
        [prefix, &"0".repeat(missing), digits].concat()
    }

    fn padded_with_spaces(&self, prefix: &str, digits: &str) -> String {
        let padding = " ".repeat(self.width.saturating_sub(prefix.len() + digits.len()));
        if self.has('-') {
            return [prefix, digits, &padding].concat();
        }
        [&padding, prefix, digits].concat()
    }

    fn integer(&self, number: &Number) -> Outcome<String> {
        let fewest_digits = self.precision.unwrap_or(1);
        Limit::StringBytes.check(fewest_digits)?;
        let integer = number
            .to_big_integer()
            .ok_or_else(|| self.unfit("it is not a whole number"))?;
        if number.is_zero() && fewest_digits == 0 {
            return Ok(String::new());
        }
        let (base, base_mark) = match self.letter {
            'b' => (2, "0b"),
            'o' => (8, "0"),
            'd' => (10, ""),
            _ => (16, "0x"),
        };
        let digits = integer.magnitude().to_str_radix(base);
        let digits = "0".repeat(fewest_digits.saturating_sub(digits.len())) + &digits;
        let prefix = [
            self.sign(number),
            if self.has('#') { base_mark } else { "" },
        ]
        .concat();
        if self.has('0') && !self.has('-') && self.precision.is_none() {
            return Ok(self.cased(self.padded_with_zeros(&prefix, &digits)));
        }
        Ok(self.cased(self.padded_with_spaces(&prefix, &digits)))
    }

    fn fraction(&self, number: &Number) -> Outcome<String> {
        Limit::NumberDigits.check(self.precision.unwrap_or(0))?;
        let text = match self.letter {
            'e' | 'E' => number.to_text(Notation::Scientific, self.precision.or(Some(6))),
            'f' => number.to_text(Notation::Fixed, self.precision.or(Some(6))),
            _ => number.to_text(Notation::General, self.precision),
        };
        if number.is_infinite() {
            let sign = if self.has(' ') && !number.is_negative() {
                " "
            } else {
                &text[..1]
            };
            return Ok(self.padded_with_spaces(sign, "Inf"));
        }
        // Negative zero has its sign too.
        let (sign, digits) = match text.strip_prefix('-') {
            Some(digits) => ("-", digits),
            None => (self.positive_sign(), &*text),
        };
        if self.has('0') {
            return Ok(self.cased(self.padded_with_zeros(sign, digits)));
        }
        Ok(self.cased(self.padded_with_spaces(sign, digits)))
    }

    fn cased(&self, text: String) -> String {
        if self.letter.is_ascii_uppercase() {
            text.to_ascii_uppercase()
        } else {
            text
        }
    }
}
