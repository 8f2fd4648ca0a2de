//! Text that nothing marks, but that has the name or the form of a password or key.

use foreknown_report::{LeftOutReason, Workspace};
use foreknown_syntax::Span;

use super::secret::{Form, Place, Secret};
use super::sources::{is_configuration, is_variables_file};
use super::text::is_word_part;

/// The prefixes of well-known tokens, and how many characters at least follow each.
#[rustfmt::skip]
const TOKENS: [(&str, usize); 15] = [
    ("AKIA", 16), ("ASIA", 16), ("AIza", 35), ("ya29.", 20), ("ghp_", 30),
    ("gho_", 30), ("ghs_", 30), ("github_pat_", 30), ("glpat-", 20), ("xoxb-", 20),
    ("xoxp-", 20), ("sk_live_", 16), ("hvs.", 24), ("dop_v1_", 32), ("eyJhbGci", 40),
];
/// What comes just before a key.
const MARKERS: [&str; 4] = [
    ".atlasv1.",
    "hooks.slack.com/services/",
    "AccountKey=",
    "Bearer ",
];
/// How the name of a secret ends.
#[rustfmt::skip]
const SECRET_NAMES: [&str; 14] = [
    "password", "passwd", "passphrase", "secret", "token", "secret_key", "access_key", "api_key",
    "apikey", "app_key", "private_key", "password_wo", "secret_string", "connection_string",
];

pub(super) fn find(place: &Place, text: &str, workspace: &Workspace, found: &mut Vec<Secret>) {
    let is_hcl = matches!(place, Place::File(path) if is_configuration(path) || is_variables_file(workspace, path));
    let mut spans = by_form(text);
    spans.extend(by_name(text).filter_map(|value| value.span(text, is_hcl)));
    found.extend(spans.into_iter().map(|span| Secret {
        place: place.clone(),
        span,
        form: Form::Text,
        name: place.name(workspace, span.start),
        reason: LeftOutReason::Credential,
    }));
}

pub(crate) fn has_credential(text: &str) -> bool {
    !by_form(text).is_empty()
}

fn by_form(text: &str) -> Vec<Span> {
    let run_from = |start: usize, punctuation: &str| {
        let is_part = |c: char| c.is_ascii_alphanumeric() || punctuation.contains(c);
        let rest = text[start..].trim_start_matches(is_part);
        Span::new(start, text.len() - rest.len())
    };
    let mut spans = Vec::new();
    for (prefix, length) in TOKENS {
        let mut done = 0;
        for (at, _) in text.match_indices(prefix) {
            if at < done || text[..at].ends_with(|c: char| c.is_ascii_alphanumeric()) {
                continue;
            }
            let span = run_from(at, "-_.");
            done = span.end as usize;
            if span.len() as usize >= prefix.len() + length {
                spans.push(span);
            }
        }
    }
    for marker in MARKERS {
        let mut done = 0;
        for (at, _) in text.match_indices(marker) {
            if at < done {
                continue;
            }
            let span = run_from(at + marker.len(), "-_./+=");
            done = span.end as usize;
            if span.len() >= 12 {
                spans.push(span);
            }
        }
    }
    spans.extend(private_keys(text));
    spans.extend(passwords_in_urls(text));
    spans
}

/// What follows the first line of a key, up to its last line or the end of its string.
fn private_keys(text: &str) -> impl Iterator<Item = Span> {
    text.split("-----BEGIN ").skip(1).filter_map(move |block| {
        let (_, rest) = block.split_once("PRIVATE KEY-----")?;
        let body = rest.split("-----END").next()?.split(['"', '$']).next()?;
        let body = body.trim().trim_start_matches("\\n");
        let is_key = |c: char| c.is_ascii_alphanumeric() || "+/=\\-:,\r\n\t ".contains(c);
        let body = &body[..body.find(|c| !is_key(c)).unwrap_or(body.len())];
        Some(span_of(body.trim_end_matches(['\\', ' ']), text)).filter(|span| !span.is_empty())
    })
}

fn passwords_in_urls(text: &str) -> impl Iterator<Item = Span> {
    text.split("://").skip(1).filter_map(move |rest| {
        let authority = rest.split(['/', '"', ' ', '\n']).next()?;
        let (_, password) = authority.rsplit_once('@')?.0.split_once(':')?;
        if !is_real(password) {
            return None;
        }
        Some(span_of(password, text))
    })
}

/// `part` is a slice of `text`.
fn span_of(part: &str, text: &str) -> Span {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    Span::new(start, start + part.len())
}

/// The rest of a line, after a name such as `password` and its `=` or `:`.
struct Assigned<'a> {
    rest: &'a str,
    /// The name is that of an attribute, as in `on ? var.token : "none"`.
    follows_dot: bool,
}

impl Assigned<'_> {
    /// In HCL, a value without quotes is an expression.
    fn span(&self, text: &str, is_hcl: bool) -> Option<Span> {
        let value = match self.rest.chars().next()? {
            _ if is_hcl && self.follows_dot => return None,
            quote @ ('"' | '\'') => until_quote(&self.rest[1..], quote),
            '=' | '{' | '[' | '$' => return None,
            _ if is_hcl => return None,
            _ => self.rest.trim_end().trim_end_matches(','),
        };
        if !is_real(value) || matches!(value, "true" | "false" | "null") {
            return None;
        }
        Some(span_of(value, text))
    }
}

fn until_quote(text: &str, quote: char) -> &str {
    let mut is_escaped = false;
    for (at, c) in text.char_indices() {
        if c == quote && !is_escaped {
            return &text[..at];
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    text
}

/// In HCL and its comments, JSON, YAML, and files of settings.
fn by_name(text: &str) -> impl Iterator<Item = Assigned<'_>> {
    text.lines().flat_map(|line| {
        line.match_indices(['=', ':']).filter_map(|(at, _)| {
            let before = line[..at].trim_end().trim_end_matches(['"', '\'']);
            let name = before.rsplit(|c| !is_word_part(c)).next()?;
            let ahead = &before[..before.len() - name.len()];
            // In `arn:aws:secretsmanager:…:secret:name`, the colons only join.
            if !is_secret_name(name) || ahead.ends_with([':', '/']) {
                return None;
            }
            Some(Assigned {
                rest: line[at + 1..].trim_start(),
                follows_dot: ahead.ends_with('.'),
            })
        })
    })
}

pub(super) fn is_secret_name(name: &str) -> bool {
    let is_same = |(written, wanted): (u8, u8)| {
        written.to_ascii_lowercase() == wanted || (written, wanted) == (b'-', b'_')
    };
    SECRET_NAMES.iter().any(|ending| {
        name.len() >= ending.len() && name.bytes().rev().zip(ending.bytes().rev()).all(is_same)
    })
}

/// A further name for a credential, in a block that signs in somewhere.
pub(super) fn is_credential_setting(name: &str) -> bool {
    let endings = ["_key", "_certificate", "credentials", "conn_str", "auth"];
    endings.iter().any(|ending| name.ends_with(ending))
}

/// Not a template, and not what people write in place of a secret.
pub(super) fn is_real(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    let is_stand_in = ["changeme", "redacted"].contains(&lower.as_str())
        || lower.starts_with("left-out-")
        || (lower.starts_with('<') && lower.ends_with('>'))
        || lower.chars().all(|c| "x*.".contains(c));
    value.len() >= 4 && !is_stand_in && !value.contains("${")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(path: &str, text: &str) -> Vec<String> {
        let workspace = Workspace::from_files([(path, text)]);
        let mut secrets = Vec::new();
        find(&Place::File(path.into()), text, &workspace, &mut secrets);
        let texts = secrets.iter().map(|secret| secret.span.text(text));
        texts.map(String::from).collect()
    }

    #[test]
    fn finds_the_secret_and_nothing_around_it() {
        let key = format!("AKIA{}", "Q".repeat(16));
        for (path, text, secret) in [
            ("a.tf", &*format!("id = \"{key}\""), &*key),
            ("a.tf", "# db_password = \"hun\\\"ter\"", "hun\\\"ter"),
            (
                "a.json",
                r#"{"a": 1, "client_secret": "hunter22"}"#,
                "hunter22",
            ),
            ("a.yaml", "db:\n  password: hunter 22\n", "hunter 22"),
            ("a.sh", "export API_TOKEN='hunter22'", "hunter22"),
            ("a.tf", "url = \"postgres://app:hunter22@db/x\"", "hunter22"),
            (
                "a.tf",
                "-----BEGIN RSA PRIVATE KEY-----\nAb+/\nCd==\n-----END RSA PRIVATE KEY-----",
                "Ab+/\nCd==",
            ),
        ] {
            assert_eq!(found(path, text), [secret], "{text}");
        }
    }

    #[test]
    fn ordinary_configuration_is_quiet() {
        for text in [
            "password = var.password",
            "password = \"${random_password.db.result}\"",
            "token = \"<your token>\"",
            "secret_id = \"database\"",
            "location = \"ASIA\"",
            "x = var.on ? var.token : \"none\"",
            "source = \"git::ssh://git@example.com:22/net.git\"",
        ] {
            assert_eq!(found("main.tf", text), [""; 0], "{text}");
        }
    }
}
