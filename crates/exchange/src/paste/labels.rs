//! Lines that name a file.

use foreknown_base::paths;

const CONFIGURATION: [&str; 4] = [".tf", ".tofu", ".tfvars", ".terraform.lock.hcl"];
const OTHER: [&str; 14] = [
    ".json", ".yaml", ".yml", ".tftpl", ".tpl", ".tmpl", ".txt", ".sh", ".csv", ".toml", ".xml",
    ".conf", ".cfg", ".ps1",
];

/// Whether a file of this name is in the native syntax.
pub(super) fn is_native(path: &str) -> bool {
    CONFIGURATION.iter().any(|end| path.ends_with(end))
}

/// The file that a heading, a comment or a label names, with nothing else said.
pub(super) fn strict(line: &str) -> Option<String> {
    let fillers = [
        "file", "filename", "path", "cat", "in", "contents", "of", "summary", "details", "b",
        "code", "strong", "begin", "start",
    ];
    let mut words = words(line)?.filter(|word| {
        let word = word.trim_matches('/').to_lowercase();
        word.contains(char::is_alphabetic) && !fillers.contains(&&*word)
    });
    match (words.next(), words.next()) {
        (Some(only), None) => path(only),
        _ => None,
    }
}

/// The one configuration file that a short sentence introduces, as in "Here is my main.tf:".
pub(super) fn loose(line: &str) -> Option<String> {
    let is_short = words(line)?.count() <= 8 || line.trim_end().ends_with(':');
    let mut paths = words(line)?.filter_map(path);
    let (Some(path), None) = (paths.next(), paths.next()) else {
        return None;
    };
    let is_configuration = is_native(path.strip_suffix(".json").unwrap_or(&path));
    (is_short && is_configuration && !line.contains(" line ")).then_some(path)
}

/// The file in a fence's first line, as in `hcl title="main.tf"` or `hcl:main.tf`.
pub(super) fn in_fence(info: &str) -> Option<String> {
    words(info)?.find_map(path)
}

fn words(line: &str) -> Option<impl Iterator<Item = &str>> {
    let is_gap = |c: char| c.is_whitespace() || "#*`\"'“”‘’<>()[]{}:=,$".contains(c);
    let words = line.split(is_gap).filter(|word| !word.is_empty());
    (line.len() < 300 && line.contains('.') && !line.contains("://")).then_some(words)
}

/// A word as a relative path that cannot leave the workspace.
fn path(word: &str) -> Option<String> {
    let word = word.trim_end_matches('.').trim_matches('-');
    let word = word
        .strip_prefix('_')
        .and_then(|word| word.strip_suffix('_'))
        .unwrap_or(word);
    let segments = word.split(['/', '\\']);
    let kept = segments.filter(|part| !matches!(*part, "" | "." | ".." | "~"));
    let path = kept.collect::<Vec<_>>().join("/");
    let is_plain = |c: char| c.is_alphanumeric() || "/._-@+".contains(c);
    let name = paths::name(&path);
    let has_extension = |end: &&str| name.ends_with(end) && name.len() > end.len();
    let is_file = CONFIGURATION.iter().chain(&OTHER).any(has_extension);
    ((is_file || name == ".terraform.lock.hcl") && path.chars().all(is_plain)).then_some(path)
}
