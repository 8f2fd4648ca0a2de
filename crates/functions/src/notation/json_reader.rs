//! JSON as values, with exact numbers.

use foreknown_base::{Engine, behaviour};
use foreknown_value::{Entry, Number, Value, normalised};

use crate::Limit;
use crate::error::{Failure, Outcome};

pub fn from_json(text: &str, engine: Engine) -> Outcome {
    let mut reader = JsonReader {
        text,
        rest: text,
        engine,
        values: 0,
    };
    let value = reader.value(0)?;
    reader.skip_space();
    // The engine stops at a stray closing bracket without a word.
    if reader.rest.is_empty() || reader.rest.starts_with([']', '}']) {
        Ok(value)
    } else {
        Err(reader.expected("the end"))
    }
}

struct JsonReader<'a> {
    text: &'a str,
    rest: &'a str,
    engine: Engine,
    values: usize,
}

impl JsonReader<'_> {
    fn expected(&self, what: &str) -> Failure {
        let read = &self.text[..self.text.len() - self.rest.len()];
        let line = read.matches('\n').count() + 1;
        let column = read.chars().rev().take_while(|&c| c != '\n').count() + 1;
        Failure::call(format!(
            "the JSON needs {what} at line {line}, column {column}"
        ))
    }

    fn skip_space(&mut self) {
        self.rest = self.rest.trim_start_matches([' ', '\t', '\r', '\n']);
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest
            .strip_prefix(token)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    fn eat_after_space(&mut self, token: &str) -> bool {
        self.skip_space();
        self.eat(token)
    }

    fn value(&mut self, depth: usize) -> Outcome {
        self.values += 1;
        Limit::ValueSize.check(self.values)?;
        Limit::DocumentNesting.check(depth)?;
        self.skip_space();
        Ok(if self.eat("null") {
            Value::NULL
        } else if self.eat("true") {
            true.into()
        } else if self.eat("false") {
            false.into()
        } else if self.rest.starts_with('"') {
            self.string()?.into()
        } else if self.eat("[") {
            Value::tuple(self.sequence("]", |reader| reader.value(depth + 1))?)
        } else if self.eat("{") {
            let entries = self.sequence("}", |reader| reader.entry(depth + 1))?;
            self.object(entries)?
        } else {
            let number = Value::from(self.number().ok_or_else(|| self.expected("a value"))?);
            self.values += number.size() as usize - 1;
            number
        })
    }

    fn sequence<T>(
        &mut self,
        close: &str,
        read: impl Fn(&mut Self) -> Outcome<T>,
    ) -> Outcome<Vec<T>> {
        let mut members = Vec::new();
        while !self.eat_after_space(close) {
            if !members.is_empty() && !self.eat(",") {
                return Err(self.expected(&format!("\",\" or \"{close}\"")));
            }
            members.push(read(self)?);
        }
        Ok(members)
    }

    fn entry(&mut self, depth: usize) -> Outcome<Entry> {
        self.skip_space();
        let key = self.string()?;
        if normalised(&key) != key {
            return Err(self.expected("a key in Unicode's normal form C"));
        }
        if !self.eat_after_space(":") {
            return Err(self.expected("\":\""));
        }
        Ok((key.into(), self.value(depth)?))
    }

    fn object(&self, entries: Vec<Entry>) -> Outcome {
        let object = Value::object(entries.clone());
        if object.member_count() == Some(entries.len()) {
            return Ok(object);
        }
        // The engine reads every value of a repeated key as the type of the last.
        let is_lenient = !self.engine.has(behaviour::JSON_REPEATED_KEYS_NEED_ONE_TYPE);
        let fits = |(key, member): &Entry| {
            let ty = object.get(key).unwrap_or(member).ty();
            member.ty() == ty
                || (is_lenient && foreknown_value::convert(member, ty, self.engine).is_ok())
        };
        if entries.iter().all(fits) {
            Ok(object)
        } else {
            Err(Failure::call(
                "the JSON repeats a key with a value of another type",
            ))
        }
    }

    fn number(&mut self) -> Option<Number> {
        let start = self.rest;
        self.eat("-");
        if !self.eat("0") {
            self.digits()?;
        }
        if self.eat(".") {
            self.digits()?;
        }
        if self.eat("e") || self.eat("E") {
            _ = self.eat("+") || self.eat("-");
            self.digits()?;
        }
        Number::parse(&start[..start.len() - self.rest.len()])
    }

    fn digits(&mut self) -> Option<()> {
        let rest = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
        (rest.len() < self.rest.len()).then(|| self.rest = rest)
    }

    fn string(&mut self) -> Outcome<String> {
        if !self.eat("\"") {
            return Err(self.expected("a string"));
        }
        let mut out = String::new();
        loop {
            let end = self
                .rest
                .find(|c| matches!(c, '"' | '\\' | ..' '))
                .unwrap_or(self.rest.len());
            out.push_str(&self.rest[..end]);
            self.rest = &self.rest[end..];
            if self.eat("\"") {
                return Ok(out);
            }
            if !self.rest.starts_with('\\') {
                return Err(self.expected("a closing quote"));
            }
            self.escape(&mut out)
                .ok_or_else(|| self.expected("an escape sequence"))?;
        }
    }

    fn escape(&mut self, out: &mut String) -> Option<()> {
        let mut units = Vec::new();
        while self.eat("\\u") {
            let (digits, rest) = self.rest.split_at_checked(4)?;
            if digits.starts_with('+') {
                return None;
            }
            units.push(u16::from_str_radix(digits, 16).ok()?);
            self.rest = rest;
        }
        if units.is_empty() {
            let at = b"\"\\/bfnrt"
                .iter()
                .position(|letter| self.rest.as_bytes().get(1) == Some(letter))?;
            units.push(b"\"\\/\x08\x0c\n\r\t"[at].into());
            self.rest = &self.rest[2..];
        }
        out.extend(char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)));
        Some(())
    }
}
