//! Marks what is secret in an object, so that no report shows it.

use std::collections::BTreeSet;

use foreknown_value::{Key, Marks, Value};

/// Older releases record only what the configuration marks, and not what the schema does.
const SECRET_WORDS: [&str; 7] = [
    "password",
    "secret",
    "token",
    "private_key",
    "access_key",
    "connection_string",
    "kube_config",
];
/// Endings that make a name one of something about a secret, such as `secret_arn`.
const PUBLIC_ENDINGS: [&str; 5] = ["_arn", "_id", "_name", "_length", "_version"];
/// A shorter secret turns up in other text by chance.
const MIN_COPIED: usize = 6;

/// Marks the parts of `value` at which `mask`, which has its shape, is `true`.
pub(crate) fn with_mask(value: &Value, mask: &Value, marks: &Marks) -> Value {
    if mask.as_bool() == Some(true) {
        return value.clone().with_marks(marks);
    }
    if !is_set_anywhere(mask) {
        return value.clone();
    }
    let masks: Vec<Option<&Value>> = match value.entries() {
        Some(entries) => entries.iter().map(|(key, _)| mask.get(key)).collect(),
        None => mask.members().map(Some).collect(),
    };
    let mut masks = masks.into_iter();
    value.map_members(|member| match masks.next().flatten() {
        Some(mask) => with_mask(member, mask, marks),
        None => member.clone(),
    })
}

pub(crate) fn is_set_anywhere(mask: &Value) -> bool {
    mask.as_bool() == Some(true) || mask.members().any(is_set_anywhere)
}

/// Marks the named attributes, those whose names tell of a secret, and every copy of either.
pub(crate) fn with_secrets_private(object: &Value, sensitive: &[Key]) -> Value {
    let mut names = object.entries().unwrap_or_default().iter();
    let marked = object.map_members(|member| match names.next() {
        Some((name, _)) if sensitive.contains(name) && !member.has_marks() => private(member),
        Some((name, _)) => by_name(name, member),
        None => member.clone(),
    });
    let mut secrets = BTreeSet::new();
    add_secret_strings(&marked, &mut secrets);
    if secrets.is_empty() {
        return marked;
    }
    let is_copy = |text: &str| {
        let is_inside = |secret: &&str| secret.len() >= MIN_COPIED && text.contains(secret);
        secrets.contains(text) || secrets.iter().any(is_inside)
    };
    marked.map_members(|member| member.with_private_text(&is_copy))
}

fn private(value: &Value) -> Value {
    value.clone().with_marks(&Marks::private())
}

fn by_name(name: &str, value: &Value) -> Value {
    let is_secret_name = SECRET_WORDS.iter().any(|word| name.contains(word))
        && !PUBLIC_ENDINGS.iter().any(|ending| name.ends_with(ending));
    if is_secret_name && value.as_str().is_some_and(|text| !text.is_empty()) {
        return private(value);
    }
    let mut names = value.entries().unwrap_or_default().iter();
    value.map_members(|member| by_name(names.next().map_or(name, |(name, _)| name), member))
}

fn add_secret_strings<'a>(value: &'a Value, strings: &mut BTreeSet<&'a str>) {
    if value.marks().is_secret() {
        return add_strings(value, strings);
    }
    if value.has_marks() {
        for member in value.members() {
            add_secret_strings(member, strings);
        }
    }
}

fn add_strings<'a>(value: &'a Value, strings: &mut BTreeSet<&'a str>) {
    // A state writes a value of any type beside that type, whose words are no secret.
    if let (Some(inner), Some(_), Some(2)) =
        (value.get("value"), value.get("type"), value.member_count())
    {
        return add_strings(inner, strings);
    }
    strings.extend(value.as_str().filter(|text| !text.is_empty()));
    for member in value.members() {
        add_strings(member, strings);
    }
}
