//! Undoes what mail, chat and word processors do to characters.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;

use foreknown_syntax::scanning::Cursor;

/// One way in which a snippet differs from what was pasted. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Mend {
    Prose,
    ByteOrderMark,
    Nuls,
    LineEndings,
    TerminalColours,
    QuoteMarks,
    Diff,
    CurlyQuotes,
    OddSpaces,
    Entities,
    SpacesAfterMarker,
    Placeholders,
    Elisions,
    /// The header of a block, or the name of an argument, that was cut short.
    Closed(String),
    StrayBracket,
    /// The folder that unnamed or misnamed code was put in.
    ModulePlaced(String),
    /// The file or block that loose arguments were put in.
    ArgumentsPlaced(&'static str),
    /// The first of some loose arguments that belong to nothing in the snippet.
    ArgumentsLeftOut(String),
    Declarations,
    Releases,
}

impl fmt::Display for Mend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Mend::Prose => "Left out the text around the configuration.",
            Mend::ByteOrderMark => "Removed a byte order mark.",
            Mend::Nuls => "Removed NUL characters.",
            Mend::LineEndings => "Changed CRLF or CR line endings to LF.",
            Mend::TerminalColours => "Removed terminal colour codes.",
            Mend::QuoteMarks => "Removed the `>` marks of a quotation.",
            Mend::Diff => "Read a diff as the text after the change.",
            Mend::CurlyQuotes => "Straightened curly quotes.",
            Mend::OddSpaces => "Replaced no-break and other unusual spaces with ordinary ones.",
            Mend::Entities => "Decoded HTML entities such as `&quot;`.",
            Mend::SpacesAfterMarker => "Removed the spaces after a heredoc's opening marker.",
            Mend::Placeholders => "Took placeholders such as `<redacted>` for variables.",
            Mend::Elisions => "Took elisions such as `...` for parts that were left out.",
            Mend::Closed(what) => return write!(f, "Closed `{what}`, which was cut short."),
            Mend::StrayBracket => "Dropped a closing bracket that closed nothing.",
            Mend::ModulePlaced(folder) => {
                return write!(f, "Took part of the code for the module in `{folder}`.");
            }
            Mend::ArgumentsPlaced(place) => {
                return write!(f, "Put arguments that stood in no block into `{place}`.");
            }
            Mend::ArgumentsLeftOut(name) => {
                return write!(f, "Left out `{name}`, which stands in no block.");
            }
            Mend::Declarations => {
                "Declared variables that were given values but no `variable` block."
            }
            Mend::Releases => "Took the releases from the first post, since this one names none.",
        })
    }
}

pub(super) type Mends = BTreeSet<Mend>;

/// What is mended in prose and code alike.
pub(super) fn whole_text(text: &str) -> (Cow<'_, str>, Mends) {
    let mut mends = Mends::new();
    let mut text = Cow::from(text);
    if text.contains('\u{feff}') {
        text = text.replace('\u{feff}', "").into();
        mends.insert(Mend::ByteOrderMark);
    }
    if text.contains('\0') {
        text = text.replace('\0', "").into();
        mends.insert(Mend::Nuls);
    }
    if text.contains('\r') {
        let single = text.replace("\r\r\n", "\n").replace("\r\n", "\n");
        text = single.replace('\r', "\n").into();
        mends.insert(Mend::LineEndings);
    }
    if text.contains("\x1b[") {
        let mut parts = text.split("\x1b[");
        let mut plain = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let after = part.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
            plain.push_str(after.strip_prefix(['m', 'K']).unwrap_or(after));
        }
        text = plain.into();
        mends.insert(Mend::TerminalColours);
    }
    (text, mends)
}

const CURLY_QUOTES: [char; 4] = ['“', '”', '„', '‟'];
const INVISIBLE: [char; 5] = ['\u{200b}', '\u{200c}', '\u{200e}', '\u{2060}', '\u{ad}'];
const ENTITIES: [(&str, &str); 7] = [
    ("&quot;", "\""),
    ("&#34;", "\""),
    ("&#39;", "'"),
    ("&lt;", "<"),
    ("&gt;", ">"),
    ("&nbsp;", " "),
    ("&amp;", "&"),
];

fn is_odd_space(c: char) -> bool {
    c.is_whitespace() && !matches!(c, ' ' | '\t' | '\n') || INVISIBLE.contains(&c)
}

/// Mends a line of code. A character that is only inside strings and comments may be meant, and stays.
pub(super) fn line<'a>(line: &'a str, mends: &mut Mends) -> Cow<'a, str> {
    if line.is_ascii() && !line.contains(['&', '\x0b', '\x0c']) {
        return line.into();
    }
    let (code, has_open_string) = outside_strings(line);
    let mut found = Mends::new();
    if code.contains(CURLY_QUOTES) || has_open_string && line.contains(CURLY_QUOTES) {
        found.insert(Mend::CurlyQuotes);
    }
    if code.contains(is_odd_space) {
        found.insert(Mend::OddSpaces);
    }
    let has_entity = ENTITIES.iter().any(|(entity, _)| code.contains(entity));
    if has_entity {
        found.insert(Mend::Entities);
    }
    let mended = again(line, &found);
    mends.append(&mut found);
    mended
}

/// Applies mends that the code around a heredoc needed to a line of it.
pub(super) fn again<'a>(line: &'a str, mends: &Mends) -> Cow<'a, str> {
    let mut line = Cow::from(line);
    if mends.contains(&Mend::CurlyQuotes) {
        line = line.replace(CURLY_QUOTES, "\"").into();
    }
    if mends.contains(&Mend::OddSpaces) {
        line = line
            .replace(INVISIBLE, "")
            .replace(is_odd_space, " ")
            .into();
    }
    if mends.contains(&Mend::Entities) {
        for (entity, character) in ENTITIES {
            line = line.replace(entity, character).into();
        }
    }
    line
}

/// A terminal pads the lines that are copied from it, and nothing may follow a heredoc's `<<EOT`.
pub(super) fn heredoc_opener(line: &mut String, mends: &mut Mends) {
    let length = line.trim_end().len();
    if length == line.len() {
        return;
    }
    let (code, _) = outside_strings(line);
    let Some((_, marker)) = code.trim_end().rsplit_once("<<") else {
        return;
    };
    let marker = marker.trim_start_matches('-');
    if !marker.is_empty() && Cursor::new(marker).word() == marker {
        line.truncate(length);
        mends.insert(Mend::SpacesAfterMarker);
    }
}

/// Prose is only searched, so every odd space in it may go.
pub(super) fn prose(line: &str) -> String {
    line.replace(INVISIBLE, "").replace(is_odd_space, " ")
}

/// The characters of a line that are in no string or comment, and whether a string is left open.
fn outside_strings(line: &str) -> (String, bool) {
    let (mut code, mut open) = (String::new(), Vec::new());
    let mut characters = line.chars().peekable();
    while let Some(character) = characters.next() {
        match (open.last(), character, characters.peek()) {
            (Some('"'), '\\', _) => drop(characters.next()),
            (Some('"'), '$' | '%', Some('{')) => open.extend(characters.next()),
            (Some('"'), '"', _) | (Some('{'), '}', _) => drop(open.pop()),
            (Some('"'), ..) => {}
            (_, '#', _) if !code.ends_with('&') => break,
            (_, '/', Some('/' | '*')) => break,
            (_, '"', _) | (Some('{'), '{', _) => open.push(character),
            _ => code.push(character),
        }
    }
    (code, open.last() == Some(&'"'))
}

/// Rewrites `name = <anything>` to use a variable, and a line such as `<snip>` as an elision.
pub(super) fn placeholder(line: &str, mends: &mut Mends) -> Option<String> {
    let text = line.trim();
    let indent = &line[..line.len() - line.trim_start().len()];
    let word = text
        .trim_matches(|c| "<>[]()-*. ".contains(c))
        .to_lowercase();
    let omissions = ["snip", "snipped", "redacted", "omitted", "truncated", "etc"];
    let is_angled = |text: &str| {
        let inside = text
            .strip_prefix('<')
            .and_then(|text| text.strip_suffix('>'));
        inside.is_some_and(|inside| !inside.contains(['<', '>', '/']))
    };
    if omissions.contains(&&*word) || is_angled(text) && text.contains(' ') || text == ". . ." {
        return Some(format!("{indent}..."));
    }
    let (name, value) = text.split_once('=')?;
    let (name, comma) = (name.trim(), if value.ends_with(',') { "," } else { "" });
    let value = value.trim_end_matches(',').trim();
    let is_masked = value.len() > 2 && value.bytes().all(|byte| b"*xX?".contains(&byte));
    let is_hidden = is_masked || ["REDACTED", "[REDACTED]", "[redacted]"].contains(&value);
    let is_angled = is_angled(value) && Cursor::new(value).elision().is_none();
    if name.is_empty() || Cursor::new(name).word() != name || !(is_hidden || is_angled) {
        return None;
    }
    mends.insert(Mend::Placeholders);
    Some(format!("{indent}{name} = var.{name}_placeholder{comma}"))
}

/// Rewrites a comment such as `# ...` or `// other settings omitted` as an elision.
pub(super) fn commented_elision(line: &str) -> Option<String> {
    let text = line.trim_start();
    let comment = ["#", "//", "/*"]
        .iter()
        .find_map(|mark| text.strip_prefix(mark))?;
    let is_whole = !text.starts_with("/*") || text.trim_end().ends_with("*/");
    let has_dots = comment.contains("...") || comment.contains('…');
    let words = comment.to_lowercase();
    let says_so = ["other", "rest of", "more", "etc"]
        .iter()
        .any(|word| words.contains(word));
    let is_elision = has_dots && (says_so || !words.contains(char::is_alphanumeric))
        || words
            .trim_end_matches(|c: char| !c.is_alphabetic())
            .ends_with("omitted");
    (is_whole && is_elision && comment.len() < 50)
        .then(|| format!("{}...", &line[..line.len() - text.len()]))
}
