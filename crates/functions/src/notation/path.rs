//! Paths with forward slashes, as text, and the patterns of `fileset`.

use foreknown_base::{Engine, behaviour};

/// The shortest path that means the same: no `.`, no empty segment, and `..` only at the start.
pub fn clean(path: &str) -> String {
    let is_absolute = path.starts_with('/');
    let mut segments: Vec<&str> = Vec::new();
    for segment in path.split('/') {
        match segment {
            "" | "." => {}
            ".." if segments.last().is_some_and(|&last| last != "..") => drop(segments.pop()),
            ".." if is_absolute => {}
            _ => segments.push(segment),
        }
    }
    match segments.join("/") {
        joined if is_absolute => format!("/{joined}"),
        joined if joined.is_empty() => ".".into(),
        joined => joined,
    }
}

pub fn base_name(path: &str) -> &str {
    match path.trim_end_matches('/').rsplit('/').next() {
        _ if path.is_empty() => ".",
        None | Some("") => "/",
        Some(name) => name,
    }
}

pub fn folder_name(path: &str) -> String {
    clean(&path[..path.rfind('/').map_or(0, |slash| slash + 1)])
}

/// A regular expression for the paths that `glob` matches; `None` if a bracket or brace is unclosed.
pub fn glob_to_pattern(glob: &str, engine: Engine) -> Option<String> {
    let is_newer_syntax = engine.has(behaviour::NEWER_GLOB_SYNTAX);
    let literal = |c: char| format!(r"\x{{{:x}}}", c as u32);
    let mut out = String::from("(?s)^(?:");
    let mut open_braces = 0;
    let mut chars = glob.chars();
    let mut starts_segment = true;
    while let Some(c) = chars.next() {
        let rest = chars.as_str();
        match c {
            '*' if starts_segment && rest == "*" => {
                return (open_braces == 0).then(|| out + ".*)$");
            }
            '*' if starts_segment && rest.starts_with("*/") => {
                out.push_str("(?:.*/)?");
                chars = rest[2..].chars();
                continue;
            }
            '*' => out.push_str("[^/]*"),
            '?' => out.push_str("[^/]"),
            '[' => {
                let members = rest.strip_prefix(|c| c == '^' || (c == '!' && is_newer_syntax));
                out.push_str(if members.is_some() { "[^/" } else { "[" });
                chars = members.unwrap_or(rest).chars();
                loop {
                    match chars.next()? {
                        ']' => break out.push(']'),
                        '-' => out.push('-'),
                        '\\' => out += &literal(chars.next()?),
                        c => out += &literal(c),
                    }
                }
            }
            '{' => {
                open_braces += 1;
                out.push_str("(?:");
            }
            '/' if open_braces > 0 && !is_newer_syntax => return None,
            ',' if open_braces > 0 => out.push('|'),
            '}' if open_braces > 0 => {
                open_braces -= 1;
                out.push(')');
            }
            '\\' => out += &literal(chars.next()?),
            _ => out += &literal(c),
        }
        starts_segment = c == '/' || (open_braces > 0 && matches!(c, '{' | ','));
    }
    (open_braces == 0).then(|| out + ")$")
}
