//! Hides secrets in what a repair says: it quotes the code around its change.

use std::collections::HashMap;

use foreknown_plan::Plan;
use foreknown_report::{LeftOutReason, Repair};

use super::screen::Screen;
use super::secret::{Form, Place, Secret};
use super::text::masked;

/// A shorter text is hidden only in the lines that it is known to be in.
const MIN_SOUGHT: usize = 3;

/// The secrets of a plan, as its files spell them.
struct Spellings {
    /// Each line that holds one, and that line as it is shown.
    lines: HashMap<String, String>,
    /// The longest first.
    texts: Vec<String>,
}

impl Screen {
    pub fn repair(&self, plan: &Plan, repair: &mut Repair) {
        let Some(spellings) = self.spellings(plan) else {
            return;
        };
        repair.diff = self.diff(plan, &repair.diff);
        let texts = [&mut repair.title, &mut repair.explanation].into_iter();
        let lists = [
            &mut repair.risks,
            &mut repair.consequences,
            &mut repair.commands,
        ];
        for text in texts
            .chain(&mut repair.moved)
            .chain(lists.into_iter().flatten())
        {
            *text = self.prose(plan, &spellings.hidden_in(text));
        }
    }

    pub fn diff(&self, plan: &Plan, diff: &str) -> String {
        let Some(spellings) = self.spellings(plan) else {
            return diff.into();
        };
        let mut shown = String::new();
        for line in diff.split_inclusive('\n') {
            let (sign, code) = line.split_at_checked(1).unwrap_or(("", line));
            shown += sign;
            match spellings.lines.get(code.trim_end()) {
                Some(masked) => shown.extend([masked, &code[code.trim_end().len()..]]),
                None if sign == "+" && !line.starts_with("+++") => {
                    shown += &self.address(&spellings.hidden_in(code));
                }
                None => shown += code,
            }
        }
        shown
    }

    fn spellings(&self, plan: &Plan) -> Option<Spellings> {
        let secrets = &self.written(plan)?.secrets;
        let (mut lines, mut texts) = (HashMap::new(), Vec::new());
        // A diff with `*` in it no longer applies, which a mere likeness is not worth.
        let is_sure = |secret: &&Secret| secret.reason != LeftOutReason::Credential;
        for within in secrets.list.chunk_by(|a, b| a.place == b.place) {
            let Place::File(path) = &within[0].place else {
                continue;
            };
            let Some(source) = plan.source_at(path) else {
                continue;
            };
            let shown = masked(&source.text, within.iter().filter(is_sure));
            let pairs = source.text.lines().zip(shown.lines());
            for (old, new) in pairs.filter(|(old, new)| old != new) {
                lines.insert(old.trim_end().to_owned(), new.trim_end().to_owned());
            }
            for secret in within.iter().filter(is_sure) {
                if matches!(secret.form, Form::String(_) | Form::Text) {
                    let written = secret.span.text(&source.text).lines().map(str::trim);
                    texts.extend(
                        written
                            .filter(|text| text.len() >= MIN_SOUGHT)
                            .map(String::from),
                    );
                }
            }
        }
        texts.sort_by_key(|text: &String| std::cmp::Reverse(text.len()));
        Some(Spellings { lines, texts })
    }
}

impl Spellings {
    fn hidden_in(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for secret in &self.texts {
            let stars = if secret.starts_with('"') {
                "\"***\""
            } else {
                "***"
            };
            text = text.replace(secret, stars);
            // Code in a sentence is cut short, and may be so in the middle of a secret.
            if text.contains('…') {
                let ends = secret.char_indices().map(|(at, _)| at).rev();
                for end in ends.take_while(|end| *end >= MIN_SOUGHT) {
                    text = text.replace(&format!("{}…", &secret[..end]), "…");
                }
            }
        }
        text
    }
}
