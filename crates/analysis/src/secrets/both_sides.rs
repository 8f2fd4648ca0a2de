//! The secrets of a configuration and of its pretended apply.
//!
//! What one of them marks is secret in the other too. Otherwise the edit that adds `sensitive` would
//! give the value away, and a stand-in on one side alone would look like a change.

use std::collections::{HashMap, HashSet};

use foreknown_plan::Plan;
use foreknown_report::{LeftOutReason, Workspace};
use foreknown_syntax::Span;

use super::inventory::Secrets;
use super::secret::{Form, Place, Purpose, Secret};
use super::sources::Sources;
use super::{files, starts};

/// What the name of an item starts with if only the earlier configuration has its text.
const EARLIER: &str = "before:";

#[derive(Clone, Copy)]
pub(crate) struct Side<'a> {
    pub workspace: &'a Workspace,
    pub plan: Option<&'a Plan>,
}

/// The later one's come first. A secret that both have has one name.
pub(crate) fn find_in_both(later: Side, earlier: Side, purpose: Purpose) -> [Secrets; 2] {
    let [later_sources, earlier_sources] =
        [later, earlier].map(|side| Sources::new(side.workspace, side.plan, purpose));
    let marked_later = marked_for(earlier, later, &later_sources);
    let marked_earlier = marked_for(later, earlier, &earlier_sources);
    let mut later = Found::new(later, later_sources, purpose, &marked_earlier);
    let mut earlier = Found::new(earlier, earlier_sources, purpose, &marked_later);
    let (used_earlier, used_later) = (later.used_in(&earlier), earlier.used_in(&later));
    later.forget(&used_earlier);
    earlier.forget(&used_later);
    let (for_earlier, for_later) = (later.copies_in(&earlier), earlier.copies_in(&later));
    later.secrets.add(for_later);
    earlier.secrets.add(for_earlier);
    earlier.name_beside(&later);
    [later.secrets, earlier.secrets]
}

/// The variables that `other` marks, as `own` would find them.
fn marked_for(own: Side, other: Side, sources: &Sources) -> Vec<(String, String)> {
    let mut marked = starts::marked_variables(sources);
    for (folder, _) in &mut marked {
        if *folder == other.workspace.root {
            folder.clone_from(&own.workspace.root);
        }
    }
    marked
}

struct Found<'a> {
    workspace: &'a Workspace,
    secrets: Secrets,
}

impl<'a> Found<'a> {
    fn new(
        side: Side<'a>,
        sources: Sources,
        purpose: Purpose,
        marked: &[(String, String)],
    ) -> Self {
        Found {
            workspace: side.workspace,
            secrets: Secrets::among(sources, side.workspace, side.plan, purpose, marked),
        }
    }

    /// The indices of the values that only `other` uses. They go with it, so they are no secret.
    fn used_in(&self, other: &Found) -> HashSet<usize> {
        let unedited = self.unedited_in(other).into_iter();
        let unused = unedited.filter(|(_, copy)| copy.reason == LeftOutReason::Unused);
        unused.map(|(index, _)| index).collect()
    }

    fn forget(&mut self, indices: &HashSet<usize>) {
        let list = std::mem::take(&mut self.secrets.list)
            .into_iter()
            .enumerate();
        let kept = list.filter(|(index, _)| !indices.contains(index));
        self.secrets.list = kept.map(|(_, secret)| secret).collect();
    }

    /// Where `other` has the text of these secrets.
    fn copies_in(&self, other: &Found) -> Vec<Secret> {
        let unedited = self.unedited_in(other).into_iter();
        let mut copies: Vec<Secret> = unedited.map(|(_, copy)| copy).collect();
        copies.extend(other.secrets.twins(&self.hidden_strings()));
        let texts = other.secrets.sources.texts(other.workspace);
        copies.extend(self.secrets.repeats(self.workspace, &texts));
        for file in &self.secrets.list {
            if let Some(path) = file.whole_file()
                && other.has_file(path)
            {
                copies.push(files::whole(other.workspace, path, file.reason));
            }
        }
        copies.retain(|copy| other.secrets.sources.is_own(&copy.place));
        // A line's number means nothing on the other side.
        for copy in &mut copies {
            if !is_variable(&copy.name) && copy.form != Form::File {
                copy.name = copy.place.name(other.workspace, copy.span.start);
            }
        }
        copies
    }

    fn has_file(&self, path: &str) -> bool {
        self.workspace.files.contains_key(path) || self.workspace.binary_files.contains_key(path)
    }

    /// The secret strings that no literal of this configuration shows anyway.
    fn hidden_strings(&self) -> HashMap<&str, &Secret> {
        let is_sought = |secret: &&Secret| {
            use LeftOutReason::{Credential, Sensitive};
            matches!(secret.reason, Sensitive | Credential)
                && matches!(secret.form, Form::String(_) | Form::Text)
        };
        let sought = self.secrets.list.iter().filter(is_sought);
        let mut strings: HashMap<&str, &Secret> = sought
            .map(|secret| (secret.text(self.workspace), secret))
            .collect();
        for twin in self.secrets.twins(&strings) {
            if !self.secrets.covers(&twin.place, twin.span) {
                strings.remove(twin.text(self.workspace));
            }
        }
        strings
    }

    /// Each secret, by its index, that `other` has on an equal line and does not take for one.
    fn unedited_in(&self, other: &Found) -> Vec<(usize, Secret)> {
        let (mut copies, mut indices) = (Vec::new(), 0..);
        for within in self.secrets.list.chunk_by(|a, b| a.place == b.place) {
            let text = within[0].place.text(self.workspace);
            let place = self.same_place(&within[0].place, other);
            let other_text = place
                .as_ref()
                .map_or("", |place| place.text(other.workspace));
            let (own_lines, other_lines) = (lines(text), lines(other_text));
            let mut starts: HashMap<&str, Vec<usize>> = HashMap::new();
            for (start, line) in other_lines {
                starts.entry(line).or_default().push(start);
            }
            let mut seen = HashSet::new();
            for (secret, index) in within.iter().zip(&mut indices) {
                let (Some(place), false) = (&place, secret.form == Form::File) else {
                    continue;
                };
                let at = secret.span.start as usize;
                let above = own_lines.partition_point(|(start, _)| *start <= at);
                let Some(&(start, line)) = own_lines[..above].last() else {
                    continue;
                };
                // Equal lines would be compared with each other.
                if !seen.insert((line, at - start, secret.span.text(text))) {
                    continue;
                }
                let found = starts.get(line).into_iter().flatten();
                let spans: Vec<Span> = found
                    .map(|line| line + at - start)
                    .map(|from| Span::new(from, from + secret.span.len() as usize))
                    .filter(|span| other_text.get(span.range()) == Some(secret.span.text(text)))
                    .collect();
                if spans.iter().any(|span| other.secrets.covers(place, *span)) {
                    continue;
                }
                for span in spans {
                    let place = place.clone();
                    copies.push((
                        index,
                        Secret {
                            place,
                            span,
                            ..secret.clone()
                        },
                    ));
                }
            }
        }
        copies
    }

    fn same_place(&self, place: &Place, other: &Found) -> Option<Place> {
        let Place::Setting(index) = place else {
            return Some(place.clone());
        };
        let mut settings = other.workspace.variables.iter();
        let same = settings.position(|setting| *setting == self.workspace.variables[*index]);
        same.map(Place::Setting)
    }

    /// Putting an item back must bring the same text back on both sides, and no other.
    fn name_beside(&mut self, later: &Found) {
        let (mut named, mut unnamed) = (HashSet::new(), HashMap::new());
        for secret in &later.secrets.list {
            let contents = secret.contents(later.workspace);
            if is_variable(&secret.name) || secret.form == Form::File {
                named.insert((secret.name.as_str(), contents));
            } else {
                unnamed.entry(contents).or_insert(&secret.name);
            }
        }
        for secret in &mut self.secrets.list {
            let contents = secret.contents(self.workspace);
            if named.contains(&(secret.name.as_str(), contents)) {
                continue;
            }
            secret.name = match unnamed.get(contents) {
                Some(name) if !is_variable(&secret.name) && secret.form != Form::File => {
                    name.to_string()
                }
                _ => format!("{EARLIER}{}", secret.name),
            };
        }
    }
}

fn is_variable(name: &str) -> bool {
    name.starts_with("var.")
}

/// Each with its offset.
fn lines(text: &str) -> Vec<(usize, &str)> {
    let mut start = 0;
    let with_start = |line: &str| {
        start += line.len();
        start - line.len()
    };
    let starts = text.split_inclusive('\n').map(with_start);
    starts.zip(text.lines()).collect()
}
