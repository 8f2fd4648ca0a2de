//! Sets of characters, as a pattern names them.

use std::cell::{LazyCell, RefCell};
use std::fmt::Write;

use crate::notation::case;

const LAST: u32 = char::MAX as u32;
const LAST_CASED: char = '\u{1e943}';

thread_local! {
    /// Each takes a scan of all characters to find.
    static NAMED: RefCell<Vec<(String, Class)>> = const { RefCell::new(Vec::new()) };
    /// Every character that folds to another, with that other.
    static FOLDS: LazyCell<Vec<(char, char)>> = LazyCell::new(|| {
        ('\0'..=LAST_CASED).map(|c| (c, case::folded(c))).filter(|(c, folded)| c != folded).collect()
    });
}

/// Inclusive ranges of code points, which may overlap.
#[derive(Clone)]
pub struct Class(Vec<(u32, u32)>);

impl Class {
    pub fn range(low: u32, high: u32) -> Class {
        Class(vec![(low, high)])
    }

    /// `\d`, `\s` or `\w`.
    pub fn perl(letter: char) -> Option<Class> {
        match letter {
            'd' => Class::posix("digit"),
            's' => Some(Class::from_bounds(b"\t\n\x0c\r  ")),
            'w' => Class::posix("word"),
            _ => None,
        }
    }

    /// `[:name:]`.
    pub fn posix(name: &str) -> Option<Class> {
        Some(Class::from_bounds(match name {
            "alnum" => b"09AZaz",
            "alpha" => b"AZaz",
            "ascii" => b"\0\x7f",
            "blank" => b"\t\t  ",
            "cntrl" => b"\0\x1f\x7f\x7f",
            "digit" => b"09",
            "graph" => b"!~",
            "lower" => b"az",
            "print" => b" ~",
            "punct" => b"!/:@[`{~",
            "space" => b"\t\r  ",
            "upper" => b"AZ",
            "word" => b"09AZ__az",
            "xdigit" => b"09AFaf",
            _ => return None,
        }))
    }

    /// `\p{name}`: a general category or a script.
    pub fn unicode(name: &str) -> Option<Class> {
        NAMED.with_borrow_mut(|named| {
            if let Some((_, class)) = named.iter().find(|(known, _)| known == name) {
                return Some(class.clone());
            }
            let class = match name {
                "Any" => Class::range(0, LAST),
                _ => Class(foreknown_unicode::class(name)?),
            };
            named.push((name.into(), class.clone()));
            Some(class)
        })
    }

    fn from_bounds(bounds: &[u8]) -> Class {
        Class(
            bounds
                .chunks(2)
                .map(|pair| (pair[0].into(), pair[1].into()))
                .collect(),
        )
    }

    pub fn add(&mut self, other: Class) {
        self.0.extend(other.0);
    }

    pub fn negated_if(self, is_negated: bool) -> Class {
        if is_negated { self.negated() } else { self }
    }

    pub fn negated(mut self) -> Class {
        self.0.sort();
        let mut gaps = Vec::new();
        let mut next = 0;
        for (low, high) in self.0 {
            if low > next {
                gaps.push((next, low - 1));
            }
            next = next.max(high + 1);
        }
        if next <= LAST {
            gaps.push((next, LAST));
        }
        Class(gaps)
    }

    pub fn ignoring_case(self) -> Class {
        if self.0.iter().all(|&(_, high)| high < 0x80) {
            let beyond_ascii = [('\u{212a}', 'k'), ('ſ', 's')];
            let folds: Vec<_> = ('A'..='Z').zip('a'..='z').chain(beyond_ascii).collect();
            return self.closed_over(&folds);
        }
        FOLDS.with(|folds| self.closed_over(folds))
    }

    fn closed_over(mut self, folds: &[(char, char)]) -> Class {
        let single = |c: char| (c as u32, c as u32);
        let down = folds.iter().filter(|fold| self.contains(fold.0));
        self.add(Class(down.map(|fold| single(fold.1)).collect()));
        let up = folds.iter().filter(|fold| self.contains(fold.1));
        self.add(Class(up.map(|fold| single(fold.0)).collect()));
        self
    }

    fn contains(&self, c: char) -> bool {
        self.0
            .iter()
            .any(|&(low, high)| (low..=high).contains(&(c as u32)))
    }

    /// Writes it in the matcher's syntax, and gives the number of its ranges.
    pub fn write(self, out: &mut String) -> usize {
        let mut excluded = self.negated();
        excluded.add(Class::range(0xd800, 0xdfff));
        let ranges = excluded.negated().0;
        if ranges.is_empty() {
            out.push_str(r"(?:\b\B)");
            return 0;
        }
        out.push('[');
        for (low, high) in &ranges {
            let _ = write!(out, r"\x{{{low:x}}}-\x{{{high:x}}}");
        }
        out.push(']');
        ranges.len()
    }
}
