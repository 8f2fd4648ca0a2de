//! Lists in sentences.

const MAX_LISTED: usize = 4;
const MAX_SNIPPET: usize = 72;

/// The first few, with "and"; `None` for none.
pub fn listed(names: Vec<String>) -> Option<String> {
    joined(names, "and")
}

pub fn joined(mut names: Vec<String>, conjunction: &str) -> Option<String> {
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

/// Code on one short line, fit to stand between backticks.
pub fn one_line(code: &str) -> String {
    let words = code.split_whitespace().flat_map(|word| [" ", word]).skip(1);
    let mut line: Vec<char> = words
        .flat_map(str::chars)
        .map(|c| if c == '`' { '\'' } else { c })
        .take(MAX_SNIPPET + 1)
        .collect();
    if line.len() > MAX_SNIPPET {
        line.truncate(MAX_SNIPPET - 1);
        line.push('…');
    }
    line.into_iter().collect()
}
