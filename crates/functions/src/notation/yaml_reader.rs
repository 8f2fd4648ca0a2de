//! One YAML document as a value, with the engine's reading of scalars, aliases and merge keys.

use std::collections::BTreeMap;

use foreknown_base::{Engine, behaviour};
use foreknown_value::{Entry, Number, Type, Value, convert};
use saphyr_parser::{Event, Parser, ScalarStyle, StrInput, Tag};

use super::bytes::from_base64;
use super::timestamp::{Syntax, Timestamp};
use super::yaml_dialect;
use crate::error::{Failure, Outcome};
use crate::{ErrorKind, Limit};

/// `charge` is told of work that the text's size does not show.
pub fn from_yaml(text: &str, engine: Engine, charge: &dyn Fn(usize) -> Outcome<()>) -> Outcome {
    let is_allowed = |c: char| !c.is_control() || matches!(c, '\t' | '\n' | '\r' | '\u{85}');
    if !text.chars().all(is_allowed) {
        return Err(Failure::call("the YAML holds a control character"));
    }
    let text = text.trim_start_matches('\u{feff}');
    if !text.contains('\t') {
        match read(text, engine) {
            Err(failure) if failure.kind == ErrorKind::Call => {}
            outcome => return outcome,
        }
    }
    read(&yaml_dialect::as_yaml_1_2(text, charge)?, engine)
}

fn read(text: &str, engine: Engine) -> Outcome {
    let is_cut_short = !text.trim_end_matches(' ').ends_with(['\n', '\r']);
    let mut reader = YamlReader {
        parser: Parser::new_from_str(text),
        unbroken_end: is_cut_short.then(|| text.chars().count()),
        engine,
        anchors: BTreeMap::new(),
        line: 1,
        values: 0,
    };
    reader.document()
}

struct YamlReader<'a> {
    parser: Parser<'a, StrInput<'a>>,
    /// Where the text ends, if not with a line break.
    unbroken_end: Option<usize>,
    engine: Engine,
    /// The nodes that have been read to their end, by the parser's number for their anchor.
    anchors: BTreeMap<usize, Value>,
    line: usize,
    /// Each alias counts as all that it stands for.
    values: usize,
}

impl<'a> YamlReader<'a> {
    fn next(&mut self) -> Outcome<Event<'a>> {
        match self.parser.next_event() {
            None => Ok(Event::StreamEnd),
            Some(Ok((mut event, span))) => {
                self.line = span.start.line();
                // The parser ends a last block with a line break, and the engine only if the text has one.
                if let Event::Scalar(text, ScalarStyle::Literal | ScalarStyle::Folded, ..) =
                    &mut event
                    && self.unbroken_end == Some(span.end.index())
                    && text.ends_with('\n')
                {
                    text.to_mut().pop();
                }
                Ok(event)
            }
            Some(Err(error)) => Err(yaml_dialect::malformed(&error)),
        }
    }

    fn fault(&self, what: &str) -> Failure {
        Failure::call(format!("the YAML has {what} at line {}", self.line))
    }

    fn document(&mut self) -> Outcome {
        self.next()?;
        if !matches!(self.next()?, Event::DocumentStart(_)) {
            return Err(Failure::call("the YAML holds no document"));
        }
        let event = self.next()?;
        let value = self.node(event, 0)?;
        self.next()?;
        match self.next()? {
            Event::StreamEnd => Ok(value),
            _ => Err(self.fault("a second document")),
        }
    }

    fn node(&mut self, event: Event, depth: usize) -> Outcome {
        Limit::DocumentNesting.check(depth)?;
        let (anchor, value) = match event {
            Event::Alias(anchor) => {
                let value = self.anchors.get(&anchor).cloned();
                let value =
                    value.ok_or_else(|| self.fault("an alias inside what it stands for"))?;
                Limit::DocumentNesting.check(depth + usize::from(value.depth()))?;
                self.values += value.size() as usize;
                (0, value)
            }
            Event::Scalar(text, style, anchor, tag) => {
                (anchor, self.scalar(&text, tag.as_deref(), style)?)
            }
            Event::SequenceStart(anchor, tag) => {
                self.tag(tag.as_deref(), &["seq"])?;
                (anchor, self.sequence(depth + 1)?)
            }
            Event::MappingStart(anchor, tag) => {
                self.tag(tag.as_deref(), &["map"])?;
                (anchor, self.mapping(depth + 1)?)
            }
            _ => return Err(self.fault("no value")),
        };
        self.values += 1;
        Limit::ValueSize.check(self.values)?;
        if anchor != 0 {
            self.anchors.insert(anchor, value.clone());
        }
        Ok(value)
    }

    /// The name of a standard tag, or the empty string for none.
    fn tag<'t>(&self, tag: Option<&'t Tag>, allowed: &[&str]) -> Outcome<&'t str> {
        match tag {
            None => Ok(""),
            Some(tag) if tag.is_yaml_core_schema() && allowed.contains(&&*tag.suffix) => {
                Ok(&tag.suffix)
            }
            Some(_) => Err(self.fault("an unsupported tag")),
        }
    }

    fn sequence(&mut self, depth: usize) -> Outcome {
        let mut members = Vec::new();
        loop {
            match self.next()? {
                Event::SequenceEnd => return Ok(Value::tuple(members)),
                event => members.push(self.node(event, depth)?),
            }
        }
    }

    fn mapping(&mut self, depth: usize) -> Outcome {
        let mut entries: Vec<Entry> = Vec::new();
        loop {
            let (key, is_merge) = match self.next()? {
                Event::MappingEnd => return Ok(Value::object(entries)),
                Event::Scalar(text, style, _, tag) => {
                    let key = self.scalar(&text, tag.as_deref(), style)?;
                    (
                        convert(&key, &Type::String, self.engine).ok(),
                        tag.is_none() && text == "<<",
                    )
                }
                _ => (None, false),
            };
            let key = key.and_then(|key| key.as_key().cloned());
            let key = key.ok_or_else(|| self.fault("a key that is not a string"))?;
            let event = self.next()?;
            let value = self.node(event, depth)?;
            if is_merge {
                entries.extend(self.merged(&value)?);
            } else {
                entries.push((key, value));
            }
        }
    }

    /// The entries that `<<` adds. Of a sequence of mappings, the earlier ones win.
    fn merged(&self, value: &Value) -> Outcome<Vec<Entry>> {
        let mappings = match value.items() {
            Some(mappings) if self.engine.has(behaviour::YAML_MERGES_SEQUENCES) => mappings,
            _ => std::slice::from_ref(value),
        };
        let mut entries = Vec::new();
        for mapping in mappings.iter().rev() {
            let more = mapping.entries();
            let more =
                more.ok_or_else(|| self.fault("a merge of something other than one mapping"))?;
            entries.extend_from_slice(more);
        }
        Ok(entries)
    }

    fn scalar(&mut self, text: &str, tag: Option<&Tag>, style: ScalarStyle) -> Outcome {
        let tag = self.tag(
            tag,
            &["str", "binary", "bool", "int", "float", "null", "timestamp"],
        )?;

        let could_be_other = text
            .chars()
            .next()
            .is_none_or(|c| "+-.0123456789yYnNtTfFoO~".contains(c));
        let value = match tag {
            "str" => Some(text.into()),
            "binary" => from_base64(text).map(|_| text.into()),
            // A block is read as a plain scalar is, and then written out again.
            "" if matches!(style, ScalarStyle::Literal | ScalarStyle::Folded) => convert(
                &self.scalar(text, None, ScalarStyle::Plain)?,
                &Type::String,
                self.engine,
            )
            .ok(),
            _ if style != ScalarStyle::Plain && could_be_other => Some(text.into()),
            "" if matches!(text, ".nan" | ".NaN" | ".NAN") => None,
            // What the text looks like counts for more than its tag.
            _ => keyword(text)
                .or_else(|| self.number(text))
                .or_else(|| match tag {
                    "" => Some(timestamp(text).unwrap_or_else(|| text.into())),
                    "timestamp" => timestamp(text),
                    "int" | "float" => any_number(text),
                    "null" => Some(Value::NULL),
                    _ => None,
                }),
        };
        let value = value.ok_or_else(|| self.fault("a scalar that is no value of its type"))?;
        // A number of a few characters can take long to read, and longer to write out as a key.
        if value.as_number().is_some() {
            self.values += value.size() as usize - 1;
            Limit::ValueSize.check(self.values)?;
        }
        Ok(value)
    }

    fn number(&self, text: &str) -> Option<Value> {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let is_decimal = text
            .chars()
            .all(|c| c.is_ascii_digit() || "+-.eE".contains(c));
        let is_loose = unsigned.starts_with(|c: char| c.is_ascii_digit())
            && !text.contains(['.', 'b', 'p'])
            && self.engine.has(behaviour::YAML_HAS_LOOSE_NUMBERS);
        let is_prefixed = (text.starts_with("0x") || text.starts_with("0o")) && !text.contains('_');
        (is_decimal || is_prefixed || is_loose).then(|| any_number(text))?
    }
}

fn keyword(text: &str) -> Option<Value> {
    Some(match text {
        "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => {
            true.into()
        }
        "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => {
            false.into()
        }
        "" | "~" | "null" | "Null" | "NULL" => Value::NULL,
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => Number::infinity().into(),
        "-.inf" | "-.Inf" | "-.INF" => Number::negative_infinity().into(),
        _ => return None,
    })
}

fn timestamp(text: &str) -> Option<Value> {
    Timestamp::parse(text, Syntax::Yaml).map(|time| time.to_string().into())
}

fn any_number(text: &str) -> Option<Value> {
    let text = text.replace('_', "");
    let (sign, unsigned) = text.split_at(usize::from(text.starts_with(['+', '-'])));
    let base = match unsigned.get(..2) {
        Some("0x") => 16,
        Some("0o") => 8,
        Some("0b") => 2,
        _ => return Number::parse(&text).map(Value::from),
    };
    let digits = Some(&unsigned[2..]).filter(|digits| !digits.starts_with(['+', '-']))?;
    Number::parse_integer(&format!("{sign}{digits}"), base).map(Value::from)
}
