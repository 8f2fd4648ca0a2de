//! Lists in sentences.

const MAX_LISTED: usize = 4;

/// The first few, with "and"; `None` for none.
pub(crate) fn listed(names: Vec<String>) -> Option<String> {
    joined(names, "and")
}

pub(crate) fn joined(mut names: Vec<String>, conjunction: &str) -> Option<String> {
    if names.len() > MAX_LISTED {
        let others = names.split_off(MAX_LISTED - 1).len();
        names.push(format!("{others} others"));
    }
    let last = names.pop()?;
    Some(match names.is_empty() {
        true => last,
        false => format!("{} {conjunction} {last}", names.join(", ")),
    })
}
