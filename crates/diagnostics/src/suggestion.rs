//! "Did you mean …?"

use std::fmt;

/// A suggestion compares with every name, so only this many mistakes in one place get one.
pub const MAX_SUGGESTIONS: usize = 50;
const LONGEST_NAME: usize = 100;

/// The name that was probably meant, if there is one.
///
/// Displays as a sentence with a leading space, or as nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Suggestion(Option<String>);

impl Suggestion {
    pub const NONE: Suggestion = Suggestion(None);

    /// The candidate with the fewest edits from `name`, if it is close enough to be a slip.
    pub fn among<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Suggestion {
        if name.len() > LONGEST_NAME {
            return Suggestion::NONE;
        }
        let allowed = (name.len() / 2).min(2);
        let nearest = candidates
            .into_iter()
            .filter(|candidate| candidate.len().abs_diff(name.len()) <= allowed)
            .map(|candidate| (edit_distance(name, candidate), candidate))
            .filter(|(distance, _)| (1..=allowed).contains(distance))
            .min();
        Suggestion(nearest.map(|(_, candidate)| candidate.into()))
    }
}

impl fmt::Display for Suggestion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(name) => write!(f, " Did you mean `{name}`?"),
            None => Ok(()),
        }
    }
}

/// Levenshtein's, in bytes.
fn edit_distance(a: &str, b: &str) -> usize {
    let mut row: Vec<usize> = (0..=b.len()).collect();
    for left in a.bytes() {
        let mut diagonal = row[0];
        row[0] += 1;
        for (index, right) in b.bytes().enumerate() {
            let cost = (diagonal + usize::from(left != right))
                .min(row[index] + 1)
                .min(row[index + 1] + 1);
            diagonal = std::mem::replace(&mut row[index + 1], cost);
        }
    }
    row[b.len()]
}

#[cfg(test)]
mod tests {
    use super::Suggestion;

    #[test]
    fn only_a_near_name_is_suggested() {
        let near = Suggestion::among("lenght", ["list", "length"]);
        assert_eq!(near.to_string(), " Did you mean `length`?");
        assert_eq!(Suggestion::among("id", ["arn", "name"]), Suggestion::NONE);
    }
}
