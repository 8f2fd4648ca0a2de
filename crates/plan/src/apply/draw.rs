//! One stand-in, as like the real value as its origin allows.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use foreknown_providers::computed::{Form, Spelling};
use foreknown_value::{Type, Value};

use super::Shape;

pub(super) const USUAL_SIZE: usize = 2;
/// A collection inside more than this many is empty, since some types nest very deeply.
const MAX_NESTING: usize = 3;
const MAX_LENGTH: usize = 1024;
const PUNCTUATION: &str = "A,b;c: d/e|f.g_h-i=j\"k'l #m\n\t!$%&()*+<>?@[\\]^`{}~";

/// How one attribute or input is filled in.
#[derive(Clone, Copy)]
pub(super) struct Draw<'a> {
    pub shape: &'a Shape,
    pub form: Form,
    pub size: usize,
    pub nesting: usize,
    /// The arguments of the resource that it belongs to.
    pub config: &'a Value,
}

impl<'a> Draw<'a> {
    pub fn new(shape: &'a Shape, usual_size: usize) -> Draw<'a> {
        const NO_ARGUMENTS: &Value = &Value::NULL;
        let size = match shape {
            Shape::Descending => 3,
            Shape::Single => 1,
            Shape::Empty => 0,
            _ => usual_size,
        };
        Draw {
            shape,
            form: Form::Any,
            size,
            nesting: 0,
            config: NO_ARGUMENTS,
        }
    }

    pub fn value(self, ty: &Type, name: &str) -> Value {
        match (self.shape, self.form) {
            (Shape::Symbolic, _) => return Value::opaque(ty.clone(), name),
            (Shape::Null, Form::Any) => return Value::null(ty.clone()),
            _ => {}
        }
        let inner = Draw {
            nesting: self.nesting + 1,
            size: self.size.min(USUAL_SIZE),
            ..self
        };
        let size = if self.nesting > MAX_NESTING {
            0
        } else {
            self.size
        };
        let members = |ty: &Type| {
            let members = (0..size).map(|index| inner.value(ty, &format!("{name}[{index}]")));
            members.collect::<Vec<_>>()
        };
        // A collection's members must have one type, which `Dynamic` would not keep.
        let settled = |ty: &Rc<Type>| match **ty {
            Type::Dynamic => Type::String,
            _ => ty.without_optional(),
        };
        match ty {
            Type::Bool => Value::bool(!matches!(self.shape, Shape::Descending | Shape::Empty)),
            Type::Number => Value::number(self.number(name)),
            Type::String => Value::string(self.text(name)),
            Type::Dynamic if self.nesting == 0 && *self.shape == Shape::Descending => {
                Value::list(Type::String, members(&Type::String))
            }
            Type::Dynamic => Value::string(self.text(name)),
            Type::List(ty) => Value::list(settled(ty), members(&settled(ty))),
            Type::Set(ty) => Value::set(settled(ty), members(&settled(ty))),
            Type::Map(ty) => {
                let keys = (0..size).map(|index| format!("key{index}").into());
                Value::map(settled(ty), keys.zip(members(&settled(ty))).collect())
            }
            Type::Tuple(types) => {
                let members = types.iter().enumerate();
                let members =
                    members.map(|(index, ty)| inner.value(ty, &format!("{name}[{index}]")));
                Value::tuple(members.collect())
            }
            Type::Object(object) => {
                let attributes = object.attributes().iter();
                let entries = attributes
                    .map(|(key, ty)| (key.clone(), inner.value(ty, &format!("{name}.{key}"))));
                Value::object(entries.collect())
            }
        }
    }

    /// Its bits decide the order of two values, so their complement reverses it.
    fn bits(self, name: &str) -> u64 {
        let mut hasher = DefaultHasher::new();
        name.hash(&mut hasher);
        match (self.shape, self.form) {
            (Shape::Descending, _) => !hasher.finish(),
            (Shape::Redrawn, Form::Random(_)) => hasher.finish().rotate_left(8),
            _ => hasher.finish(),
        }
    }

    /// Small where it can be, since it may be a `count`.
    fn number(self, name: &str) -> i64 {
        let (least, most) = self.range().unwrap_or((0, i64::MAX));
        let number = match self.shape {
            Shape::Empty => 0,
            Shape::Single => 1,
            Shape::Equal(word) => word.parse().unwrap_or(1),
            Shape::Digits if self.form == Form::Between => most.min(least.saturating_add(100)),
            _ => least.saturating_add(2 + (self.bits(name) >> 60) as i64),
        };
        number.clamp(least, most)
    }

    fn range(self) -> Option<(i64, i64)> {
        if self.form != Form::Between {
            return None;
        }
        let bound = |argument| self.config.get(argument)?.as_number()?.to_i64();
        let least = bound("min")?;
        Some((least, bound("max")?.max(least)))
    }

    fn text(self, name: &str) -> String {
        let is_argument = |word: &str| self.config.members().any(|own| own.as_str() == Some(word));
        match (self.shape, self.form) {
            (_, Form::Random(spelling)) => self.random_text(spelling, name),
            (_, Form::Between) => self.number(name).to_string(),
            (_, Form::Time) => format!("2030-01-01T00:01:{:02}Z", self.number(name).min(59)),
            (Shape::Empty, Form::Any) => String::new(),
            (Shape::Equal(word), Form::Any | Form::Present) => word.to_string(),
            (Shape::Equal(word), Form::Identifier) if is_argument(word) => word.to_string(),
            _ => self.free_text(name),
        }
    }

    fn free_text(self, name: &str) -> String {
        match self.shape {
            Shape::Digits => self.decimal(name, 13),
            Shape::Punctuated => self.hex(name, 18) + PUNCTUATION,
            Shape::Descending => format!("zz{}", self.hex(name, 80)),
            _ => format!("0a{}", self.hex(name, 16)),
        }
    }

    fn random_text(self, spelling: Spelling, name: &str) -> String {
        let size = |argument| count_in(self.config, argument).map(|size| size.min(MAX_LENGTH));
        let bytes = size("byte_length").or(size("length")).unwrap_or(8);
        match (spelling, self.shape) {
            (Spelling::Uuid, _) => {
                let digits = self.hex(name, 32);
                let groups = [0..8, 8..12, 12..16, 16..20, 20..32];
                groups.map(|group| &digits[group]).join("-")
            }
            (Spelling::Pet, _) => self.pet(name, size("length").unwrap_or(2)),
            (Spelling::Decimal, _) => self.decimal(name, size("byte_length").map_or(19, |n| 2 * n)),
            (Spelling::Hex, Shape::Digits) => self.decimal(name, 2 * bytes),
            (Spelling::Hex, _) => self.hex(name, 2 * bytes),
            (Spelling::Base64, Shape::Punctuated) => self.hex(name, bytes) + "A-_+/=",
            (Spelling::Base64, _) => self.hex(name, (4 * bytes).div_ceil(3)),
            (Spelling::Characters, shape)
                if *shape == Shape::Punctuated || size("min_special") > Some(0) =>
            {
                self.hex(name, bytes) + self.special()
            }
            (Spelling::Characters, Shape::Digits) => self.decimal(name, bytes),
            (Spelling::Characters, _) => self.hex(name, bytes),
            (Spelling::Pem, _) => {
                format!(
                    "-----BEGIN KEY-----\n{}\n-----END KEY-----\n",
                    self.free_text(name)
                )
            }
            (Spelling::Other, _) => self.free_text(name),
        }
    }

    /// What `random_string` may hold beside small letters and digits.
    fn special(&self) -> &str {
        if self.config.get("special").and_then(Value::as_bool) == Some(false) {
            return "A";
        }
        let chosen = self.config.get("override_special").and_then(Value::as_str);
        chosen.unwrap_or(PUNCTUATION)
    }

    /// The prefix, if there is one, is put before the separator that this then starts with.
    fn pet(self, name: &str, length: usize) -> String {
        let letter = |digit: char| char::from(b'a' + digit.to_digit(16).unwrap_or(0) as u8);
        let word = |index| {
            self.hex(&format!("{name} {index}"), 8)
                .chars()
                .map(letter)
                .collect()
        };
        let mut words: Vec<String> = (0..length).map(word).collect();
        if self
            .config
            .get("prefix")
            .is_some_and(|prefix| !prefix.is_null())
        {
            words.insert(0, String::new());
        }
        let separator = self.config.get("separator").and_then(Value::as_str);
        words.join(separator.unwrap_or("-"))
    }

    /// It sorts before most other strings, or for [`Shape::Descending`] after them.
    fn hex(self, name: &str, length: usize) -> String {
        let start = if *self.shape == Shape::Descending {
            "f"
        } else {
            "0a"
        };
        // A short one needs all its digits to differ from the next.
        let mut digits = String::from(if length > 6 { start } else { "" });
        while digits.len() < length {
            let bits = self.bits(&format!("{name} {}", digits.len() / 16));
            digits += &format!("{bits:016x}");
        }
        digits.truncate(length);
        digits
    }

    fn decimal(self, name: &str, length: usize) -> String {
        let halved = |digit: char| char::from(b'1' + digit.to_digit(16).unwrap_or(0) as u8 / 2);
        self.hex(name, length).chars().map(halved).collect()
    }
}

pub(super) fn count_in(config: &Value, argument: &str) -> Option<usize> {
    config.get(argument)?.as_number()?.to_usize()
}
