//! The `>` that a reply puts before each line.

/// Removes up to `most` levels of `>`, and gives how many there were.
pub(crate) fn unquote(mut line: &str, most: usize) -> (&str, usize) {
    let is_space = |c: char| c == ' ' || c == '\u{a0}';
    let mut depth = 0;
    while depth < most
        && let Some(rest) = line.trim_start_matches(is_space).strip_prefix('>')
    {
        line = rest.strip_prefix(is_space).unwrap_or(rest);
        depth += 1;
    }
    (line, depth)
}
