//! Workspace paths: separated by `/`, normalised, and empty for the top folder.

/// Resolves `.` and `..`. The result starts with `../` only if it leaves the workspace.
pub fn join(folder: &str, path: &str) -> String {
    let base = if path.starts_with('/') { "" } else { folder };
    let mut parts: Vec<&str> = Vec::new();
    for part in base.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    let is_absolute = path.starts_with('/') || base.starts_with('/');
    format!("{}{}", if is_absolute { "/" } else { "" }, parts.join("/"))
}

/// The path that leads from the folder `from` to `to`; `.` if they are the same.
pub fn relative(from: &str, to: &str) -> String {
    if to.starts_with('/') != from.starts_with('/') {
        return to.into();
    }
    let split = |path| {
        str::split(path, '/')
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
    };
    let (from, to) = (split(from), split(to));
    let common = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    let parts: Vec<&str> = (from[common..].iter().map(|_| ".."))
        .chain(to[common..].iter().copied())
        .collect();
    if parts.is_empty() {
        ".".into()
    } else {
        parts.join("/")
    }
}

/// What the paths in a folder start with.
pub fn prefix(folder: &str) -> String {
    match folder {
        "" | "/" => folder.into(),
        _ => format!("{folder}/"),
    }
}

/// The rest of a path that is in a folder; empty for the folder itself.
pub fn inside<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    if path == folder {
        return Some("");
    }
    path.strip_prefix(&prefix(folder))
}

pub fn is_outside(path: &str) -> bool {
    path.starts_with(['/', '~']) || path == ".." || path.starts_with("../")
}

pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joining_and_relating_undo_each_other() {
        for (from, path, to) in [
            ("", "a/b", "a/b"),
            ("a/b", "../c", "a/c"),
            ("a", "../../x", "../x"),
            ("a", ".", "a"),
        ] {
            assert_eq!(join(from, path), to);
            assert_eq!(relative(from, to), path);
        }
    }
}
