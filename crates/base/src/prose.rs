//! Lists and code in sentences.

const MAX_LISTED: usize = 4;
const MAX_SNIPPET: usize = 72;

/// The first few, with "and"; `None` for none.
pub fn listed(names: Vec<String>) -> Option<String> {
    joined(names, "and")
}

/// As [`listed`], each between backticks.
pub fn listed_code(names: impl IntoIterator<Item = impl AsRef<str>>) -> Option<String> {
    listed(names.into_iter().map(|name| code(name.as_ref())).collect())
}

pub fn joined(mut names: Vec<String>, conjunction: &str) -> Option<String> {
    if names.len() > MAX_LISTED {
        let others = names.split_off(MAX_LISTED - 1).len();
        names.push(format!("{others} others"));
    }
    let last = names.pop()?;
    if names.is_empty() {
        return Some(last);
    }
    Some(format!("{} {conjunction} {last}", names.join(", ")))
}

/// Between backticks, which nothing in it can close.
pub fn code(text: &str) -> String {
    format!("`{}`", text.replace('`', "'"))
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

/// An address as a report shows it, without its keys. A key may be a stand-in, which no parser takes.
pub fn without_keys(address: &str) -> String {
    let (mut bare, mut depth, mut is_quoted) = (String::new(), 0_usize, false);
    let mut characters = address.chars();
    while let Some(character) = characters.next() {
        match character {
            '\\' if is_quoted => _ = characters.next(),
            '"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '[' => depth += 1,
            ']' => depth = depth.saturating_sub(1),
            _ if depth == 0 => bare.push(character),
            _ => {}
        }
    }
    bare
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_may_hold_brackets_and_quotes() {
        let address = r#"module.a["x\"].y["].terraform_data.b[0]"#;
        assert_eq!(without_keys(address), "module.a.terraform_data.b");
    }
}
