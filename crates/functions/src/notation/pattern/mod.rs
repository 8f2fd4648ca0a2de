//! Regular expressions, with the engine's syntax and its rules for replacement.

mod class;
mod translate;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use regex_lite::{Captures, Regex, RegexBuilder};
pub use translate::PatternError;

use crate::limits::Limit;

/// The sum of the sizes of the patterns that are kept.
const CACHE_SIZE: usize = 50_000;
const CACHED_PATTERNS: usize = 500;

thread_local! {
    /// Modules use the same few patterns in every instance and on every run.
    static COMPILED: RefCell<BTreeMap<String, Rc<Pattern>>> = const { RefCell::new(BTreeMap::new()) };
}

pub struct Pattern {
    regex: Regex,
    /// One for each capturing group.
    pub names: Vec<Option<String>>,
    /// The steps that it can take for each byte of text.
    size: usize,
    can_overshoot: bool,
}

impl Pattern {
    /// `charge` hears of the evaluation steps that a new pattern is worth.
    pub fn compile(source: &str, charge: &dyn Fn(usize)) -> Result<Rc<Pattern>, PatternError> {
        if let Some(pattern) = COMPILED.with_borrow(|compiled| compiled.get(source).cloned()) {
            return Ok(pattern);
        }
        const TOO_LARGE: PatternError = PatternError::Limit(Limit::PatternSize);
        if source.len() > Limit::PatternSize.value() {
            return Err(TOO_LARGE);
        }
        charge(100 + source.len());
        let translation = translate::translate(source)?;
        charge(translation.size + translation.text.len() / 3);
        // The matcher keeps the position of every group at every step.
        if translation.size * translation.names.len() > 20 * Limit::PatternSize.value() {
            return Err(TOO_LARGE);
        }
        let regex = RegexBuilder::new(&translation.text)
            .nest_limit(6 * Limit::PatternNesting.value() as u32)
            .build()
            .map_err(|_| TOO_LARGE)?;
        let pattern = Rc::new(Pattern {
            regex,
            size: translation.size.max(1) * (1 + translation.names.len() / 16),
            names: translation.names,
            can_overshoot: translation.can_overshoot,
        });
        COMPILED.with_borrow_mut(|compiled| {
            let sizes = compiled
                .iter()
                .map(|(source, kept)| source.len() + kept.size);
            if compiled.len() > CACHED_PATTERNS || sizes.sum::<usize>() > CACHE_SIZE {
                compiled.clear();
            }
            compiled.insert(source.to_owned(), pattern.clone());
        });
        Ok(pattern)
    }

    /// The steps that one pass over `text` can take.
    pub fn cost(&self, text: &str) -> usize {
        self.size.saturating_mul(text.len() + 1)
    }

    pub fn first<'t>(&self, text: &'t str) -> Result<Option<Captures<'t>>, Limit> {
        Limit::PatternSteps.check(self.cost(text))?;
        Ok(self.regex.captures(text))
    }

    pub fn for_each<'t>(
        &self,
        text: &'t str,
        mut visit: impl FnMut(Captures<'t>) -> Result<(), Limit>,
    ) -> Result<(), Limit> {
        let mut steps = self.cost(text);
        Limit::PatternSteps.check(steps)?;
        for captures in self.regex.captures_iter(text) {
            if self.can_overshoot {
                steps += text.len() - captures.get(0).map_or(0, |whole| whole.end());
                Limit::PatternSteps.check(steps)?;
            }
            visit(captures)?;
        }
        Ok(())
    }

    pub fn replace_all(&self, text: &str, template: &str) -> Result<String, Limit> {
        let mut out = String::new();
        let (mut copied, mut steps) = (0, 0);
        self.for_each(text, |captures| {
            let whole = captures.get(0).map_or(0..0, |whole| whole.range());
            out.push_str(&text[copied..whole.start]);
            copied = whole.end;
            steps += template.len();
            Limit::PatternSteps.check(steps)?;
            self.expand(template, &captures, &mut out)
        })?;
        Ok(out + &text[copied..])
    }

    /// `$name` and `${name}` give a group, or nothing if there is none; `$$` gives `$`.
    fn expand(
        &self,
        mut template: &str,
        captures: &Captures,
        out: &mut String,
    ) -> Result<(), Limit> {
        while let Some((before, after)) = template.split_once('$') {
            out.push_str(before);
            template = match reference(after) {
                Some((name, rest)) => {
                    out.push_str(self.group(name, captures).unwrap_or(""));
                    rest
                }
                None => {
                    out.push('$');
                    after.strip_prefix('$').unwrap_or(after)
                }
            };
            Limit::StringBytes.check(out.len())?;
        }
        out.push_str(template);
        Limit::StringBytes.check(out.len())
    }

    fn group<'t>(&self, name: &str, captures: &Captures<'t>) -> Option<&'t str> {
        let found = match name.parse() {
            Ok(index) if name == "0" || !name.starts_with('0') => captures.get(index),
            _ => (1..=self.names.len())
                .filter(|index| self.names[index - 1].as_deref() == Some(name))
                .find_map(|index| captures.get(index)),
        };
        found.map(|group| group.as_str())
    }
}

/// The name after a `$`, and what follows it.
fn reference(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix('{');
    let start = inside.unwrap_or(text);
    let end = start
        .find(|c: char| !c.is_alphanumeric() && c != '_')
        .unwrap_or(start.len());
    let (name, rest) = start.split_at(end);
    let rest = if inside.is_some() {
        rest.strip_prefix('}')?
    } else {
        rest
    };
    (!name.is_empty()).then_some((name, rest))
}
