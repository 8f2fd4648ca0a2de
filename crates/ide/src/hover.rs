//! What to show of an inspected expression.

use std::cmp::Reverse;

use foreknown_report::{Cause, Inspection, Sample, State};

/// How the engine, or foreknown, begins what it prints in place of a value that it lacks.
const PLACEHOLDERS: [(&str, State); 4] = [
    ("(known after apply", State::Unknown),
    ("(known at plan time", State::Opaque),
    ("(cannot tell", State::Undetermined),
    ("(may be", State::UnknownIf),
];

/// The least known first, and otherwise in the order of evaluation.
pub fn samples(inspection: &Inspection) -> Vec<&Sample> {
    let mut samples: Vec<_> = inspection.samples.iter().collect();
    samples.sort_by_key(|sample| Reverse(sample.state));
    samples
}

/// Why the expression is not known, in its least known evaluation that has a cause.
pub fn cause(inspection: &Inspection) -> Option<&Cause> {
    let mut samples = samples(inspection).into_iter();
    samples.find_map(|sample| sample.cause.as_ref())
}

/// Splits a printed value into plain text and placeholders, each of those with its state.
pub fn pieces(value: &str) -> Vec<(Option<State>, &str)> {
    let (mut pieces, mut start, mut is_quoted) = (Vec::new(), 0, false);
    let mut characters = value.char_indices();
    while let Some((at, character)) = characters.next() {
        if at < start {
            continue;
        }
        if character == '\\' {
            characters.next();
        } else if character == '"' {
            is_quoted = !is_quoted;
        } else if !is_quoted && let Some((state, text)) = placeholder(&value[at..]) {
            pieces.extend([(None, &value[start..at]), (Some(state), text)]);
            start = at + text.len();
        }
    }
    pieces.push((None, &value[start..]));
    pieces
}

/// The one that `text` starts with.
fn placeholder(text: &str) -> Option<(State, &str)> {
    let (_, state) = (PLACEHOLDERS.iter()).find(|(opening, _)| text.starts_with(opening))?;
    Some((*state, &text[..=text.find(')')?]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quoted_placeholder_is_only_a_string() {
        assert_eq!(
            pieces(r#"["\" (known after apply)", (known after apply)]"#),
            [
                (None, r#"["\" (known after apply)", "#),
                (Some(State::Unknown), "(known after apply)"),
                (None, "]")
            ]
        );
    }
}
