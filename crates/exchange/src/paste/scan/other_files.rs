//! Files that are not in the native syntax: JSON, templates and data.

use super::Scanner;
use crate::paste::brackets::Brackets;
use crate::paste::chunk::ChunkKind;
use crate::paste::item::Item;
use crate::paste::mend::{self, Mend, Mends};
use crate::paste::{labels, lines};
use foreknown_syntax::{JsonKind, parse_json_file};

impl Scanner<'_> {
    /// Takes the lines up to the next label or block as the file that was just named.
    pub(super) fn verbatim(&mut self) -> bool {
        let is_json = self.label.as_deref().is_some_and(|l| l.ends_with(".json"));
        let item = if is_json {
            self.balanced()
        } else {
            self.text()
        };
        let is_comments = item
            .lines
            .iter()
            .all(|line| line.is_empty() || lines::is_comment(line));
        if is_comments {
            self.searched_to = self.searched_to.max(self.at + item.length);
            return false;
        }
        self.undecided.clear();
        self.add(ChunkKind::Verbatim, item);
        self.end_chunk();
        true
    }

    fn text(&self) -> Item {
        let is_text = |line: &&str| {
            let line = mend::line(line, &mut Mends::new());
            let ends = lines::starts_block(&line) || labels::strict(&line).is_some();
            self.at >= self.searched_to && !ends && lines::fence(&line).is_none()
        };
        let mut lines: Vec<String> = self.source().take_while(is_text).map(Into::into).collect();
        // Outside a fence, data ends where sentences begin.
        if self.fence.is_none() && lines.first().is_some_and(|first| !is_sentence(first)) {
            let starts_prose = |pair: &[String]| pair[0].trim().is_empty() && is_sentence(&pair[1]);
            lines.truncate(
                lines
                    .windows(2)
                    .position(starts_prose)
                    .unwrap_or(lines.len()),
            );
        }
        let length = lines.len();
        while lines.pop_if(|line| line.trim().is_empty()).is_some() {}
        let mut mends = Mends::new();
        // With no code to tell by, only text that has no plain character of the kind was mangled.
        for (plain, odd, mend) in [
            ('"', '“', Mend::CurlyQuotes),
            (' ', '\u{a0}', Mend::OddSpaces),
        ] {
            let has = |wanted: char| lines.iter().any(|line| line.contains(wanted));
            let starts_so = lines
                .iter()
                .any(|line| line.starts_with('\u{a0}') && odd == '\u{a0}');
            if has(odd) && !has(plain) || starts_so {
                mends.insert(mend);
            }
        }
        let lines = lines.iter().map(|line| mend::again(line, &mends).into());
        Item {
            lines: lines.collect(),
            length,
            mends,
        }
    }

    /// The lines up to the bracket that answers the one which starts this line.
    fn balanced(&self) -> Item {
        let mut item = Item {
            lines: Vec::new(),
            length: 0,
            mends: Mends::new(),
        };
        let mut brackets = Brackets::default();
        for line in self.source().take_while(|_| self.at >= self.searched_to) {
            let line = mend::line(line, &mut item.mends);
            if item.length == 0 && !line.trim_start().starts_with(['{', '[']) {
                break;
            }
            if lines::starts_block(&line) {
                break;
            }
            brackets.read(&line);
            item.lines.push(line.into_owned());
            item.length += 1;
            if brackets.is_closed() {
                break;
            }
        }
        item
    }

    /// Takes an unnamed JSON document, if it is a configuration.
    pub(super) fn json(&mut self) -> bool {
        let item = self.balanced();
        self.searched_to = self.searched_to.max(self.at + item.length);
        let text = item.lines.join("\n");
        let file = parse_json_file(&text, JsonKind::Configuration);
        let is_alone = item.length == self.lines.len() && text.contains("\"resource\"");
        if (file.body.blocks.is_empty() || !file.body.attributes.is_empty()) && !is_alone {
            return false;
        }
        self.end_chunk();
        self.label = Some("main.tf.json".into());
        self.add(ChunkKind::Verbatim, item);
        self.end_chunk();
        true
    }
}

fn is_sentence(line: &str) -> bool {
    let is_key = line
        .split_whitespace()
        .next()
        .is_some_and(|word| word.ends_with(':'));
    line.starts_with(char::is_uppercase) && !is_key && !line.contains(['=', '{'])
}
