//! Made-up text for a secret. Equal secrets get equal stand-ins, and others get others.

use std::collections::{HashMap, HashSet};

use foreknown_value::quoted;

use crate::secrets::{Form, is_word_part};

/// How much of a secret its stand-in keeps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Likeness {
    /// Only its type.
    Type,
    /// Its length and punctuation too, and which characters are digits or capitals.
    Shape,
}

pub(super) struct StandIns<'a> {
    /// The words that the configuration shows anyway.
    public: &'a HashSet<String>,
    numbers: HashMap<String, usize>,
    last_number: usize,
    words: HashMap<String, String>,
    /// How many words of each shape there are so far.
    shapes: HashMap<String, usize>,
}

impl<'a> StandIns<'a> {
    pub fn new(public: &'a HashSet<String>) -> Self {
        StandIns {
            public,
            numbers: HashMap::new(),
            last_number: 0,
            words: HashMap::new(),
            shapes: HashMap::new(),
        }
    }

    /// What to write in place of `text`.
    pub fn of(&mut self, form: &Form, text: &str, likeness: Likeness) -> String {
        match (form, likeness) {
            (Form::String(_) | Form::Key(_), _) => quoted(&self.of(&Form::Text, text, likeness)),
            (Form::Number, Likeness::Type) => self.number_of(text).to_string(),
            (Form::Text, Likeness::Type) => format!("left-out-{}", self.number_of(text)),
            // JSON, YAML and a template all take this.
            (Form::File, Likeness::Type) => format!("\"left-out-{}\"\n", self.number_of(text)),
            (Form::Unread, _) if text.starts_with('#') || text.starts_with("//") => String::new(),
            _ => self.shaped(text),
        }
    }

    fn number_of(&mut self, text: &str) -> usize {
        if let Some(known) = self.numbers.get(text) {
            return *known;
        }
        self.last_number += 1;
        if self.last_number.to_string() == text {
            self.last_number += 1;
        }
        self.numbers.insert(text.into(), self.last_number);
        self.last_number
    }

    fn shaped(&mut self, mut text: &str) -> String {
        if !text.contains(char::is_alphanumeric) && !text.contains(['"', '{', '[']) {
            return "x".repeat(text.chars().count());
        }
        let mut out = String::new();
        while let Some(start) = text.find(is_word_part) {
            out += &text[..start];
            let rest = &text[start..];
            // The letter of an escape such as `\n`.
            if out.ends_with('\\') && rest.starts_with(['n', 'r', 't', 'u', 'U']) {
                out += &rest[..1];
                text = &rest[1..];
                continue;
            }
            let (name, after) =
                rest.split_at(rest.find(|c| !is_word_part(c)).unwrap_or(rest.len()));
            let is_key = after
                .trim_start_matches(['"', '\'', ' '])
                .starts_with([':', '=']);
            if (is_key && self.public.contains(name)) || matches!(name, "true" | "false" | "null") {
                out += name;
            } else {
                for piece in name.split_inclusive(['-', '_']) {
                    let word = piece.trim_end_matches(['-', '_']);
                    out += &self.word(word);
                    out += &piece[word.len()..];
                }
            }
            text = after;
        }
        out + text
    }

    fn word(&mut self, word: &str) -> String {
        if let Some(known) = self.words.get(word) {
            return known.clone();
        }
        let count = self.shapes.entry(nth_like(word, 0)).or_default();
        if nth_like(word, *count) == word {
            *count += 1;
        }
        let made = nth_like(word, *count);
        *count += 1;
        self.words.insert(word.into(), made.clone());
        made
    }
}

/// The words with a digit, a capital or a small letter wherever `word` has one, counted from `aa1`.
fn nth_like(word: &str, mut number: usize) -> String {
    let next = |c: char| {
        let (first, choices) = match c {
            '0'..='9' => (b'1', 9),
            'A'..='Z' => (b'A', 26),
            _ => (b'a', 26),
        };
        let made = first + (number % choices) as u8;
        number /= choices;
        char::from(made)
    };
    let backwards: Vec<char> = word.chars().rev().map(next).collect();
    backwards.into_iter().rev().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shape_keeps_punctuation_and_public_keys_and_no_word_of_the_secret() {
        let public = HashSet::from(["password".to_string(), "admin".to_string()]);
        for (secret, shaped) in [
            ("10.20.0.0/16", "11.12.1.1/13"),
            ("Hunter-22", "Aaaaaa-11"),
            (
                "password: admin\nother: true",
                "password: aaaaa\naaaab: true",
            ),
            ("aaaa", "aaab"),
            ("!?#!", "xxxx"),
        ] {
            let made = StandIns::new(&public).of(&Form::Text, secret, Likeness::Shape);
            assert_eq!(made, shaped);
        }
    }
}
