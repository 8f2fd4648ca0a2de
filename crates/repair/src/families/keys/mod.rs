//! Keys that the configuration knows, with the unknown as the value.

mod maps;
mod sets;

use foreknown_syntax::{ExprKind, For, TemplatePart};
use foreknown_value::{Type, Value, path_step};

use super::collections::has_equals;
use super::{Candidate, Rank};
use crate::expression::Expression;
use crate::patch::Patch;
use crate::trail::Trail;

/// The attributes that best name an object, in order.
const NAMING: [&str; 6] = [
    "name",
    "key",
    "domain_name",
    "cidr_block",
    "cidr",
    "availability_zone",
];

pub(super) fn propose(trail: &Trail) -> Vec<Candidate> {
    let mut found = Vec::new();
    if trail.for_each().is_some() {
        found.extend(
            trail
                .spreading()
                .into_iter()
                .flat_map(|code| maps::with_known_keys(trail, code)),
        );
        let sets = trail
            .expressions()
            .iter()
            .filter(|code| trail.involves(**code));
        found.extend(sets.flat_map(|code| sets::as_map(trail, *code)));
        found.extend(sets::by_position_in_set(trail));
    }
    found
}

/// A known key for each turn of a loop.
struct Key {
    text: String,
    /// The name that the loop must bind to its key or position, if it has none.
    binds: Option<String>,
    /// What it is, to follow "by"; `None` for the position.
    name: Option<String>,
}

impl Key {
    fn positional(binds: Option<String>, text: String) -> Key {
        Key {
            text,
            binds,
            name: None,
        }
    }

    fn bind(&self, patch: &mut Patch, code: Expression, each: &For) {
        if let Some(name) = &self.binds {
            patch.insert(
                code.at,
                each.value_variable.span.start,
                &format!("{name}, "),
            );
        }
    }

    fn candidate(&self, patch: Patch) -> Candidate {
        keyed(self.name.as_deref(), patch)
    }
}

fn keyed(name: Option<&str>, patch: Patch) -> Candidate {
    let explanation = "`for_each` needs only its keys to be known; the values may wait for apply.";
    match name {
        Some(name) => Candidate::new(
            "known-keys",
            Rank::NamedKeys,
            format!("Key the instances by {name}"),
            explanation,
            patch,
        ),
        None => Candidate::new(
            "key-by-position",
            Rank::PositionalKeys,
            "Key the instances by position",
            explanation,
            patch,
        )
        .noting("Adding or removing a member shifts those after it, and their instances change."),
    }
}

/// The keys that a loop could have, best first. The last is its own key or position, if it has one.
fn loop_keys(code: Expression, each: &For) -> Vec<Key> {
    let (collection, member) = (code.with(&each.collection), &each.value_variable.text);
    let values: Vec<Value> = collection
        .values()
        .into_iter()
        .filter(|value| !value.is_unknown())
        .collect();
    let is = |test: fn(&Type) -> bool| values.iter().any(|value| test(value.ty()));
    let own = |wanted: &str| match &each.key_variable {
        Some(name) => (None, name.text.to_string()),
        None => (Some(code.unused_name(wanted)), code.unused_name(wanted)),
    };
    if is(Type::is_mapping) {
        let (binds, text) = own("key");
        return vec![Key {
            text,
            binds,
            name: Some(format!("the keys of `{}`", collection.brief())),
        }];
    }
    if matches!(collection.as_call(), Some(("range", _))) {
        return vec![Key::positional(None, member.to_string())];
    }
    let mut keys = Vec::new();
    if are_distinct(&values, |member| Some(member)) {
        keys.push(Key {
            text: member.to_string(),
            binds: None,
            name: Some(format!("the members of `{}`", collection.brief())),
        });
    }
    let attribute =
        telling_attribute(&values).filter(|name| !is(Type::is_sequence) || is_naming(name));
    keys.extend(attribute.map(|name| Key {
        text: format!("{member}{}", path_step(&name)),
        binds: None,
        name: Some(format!("`{name}`")),
    }));
    if is(Type::is_sequence) {
        let (binds, text) = own("index");
        keys.push(Key::positional(binds, text));
    }
    keys
}

fn is_naming(attribute: &str) -> bool {
    NAMING.contains(&attribute) || attribute.ends_with("_name") || attribute == "account_id"
}

/// Whether, in each collection, the members have known, different strings in one place.
fn are_distinct(collections: &[Value], part: impl Fn(&Value) -> Option<&Value>) -> bool {
    let is_distinct = |collection: &Value| {
        let keys = collection.members().map(|member| {
            Some(
                part(member)
                    .filter(|key| !key.has_marks())?
                    .as_key()?
                    .to_string(),
            )
        });
        keys.collect::<Option<_>>()
            .is_some_and(|keys| !has_equals(keys))
    };
    collections
        .iter()
        .any(|collection| collection.members().next().is_some())
        && collections.iter().all(is_distinct)
}

/// An attribute that is known, and tells the members of each collection apart.
pub(super) fn telling_attribute(collections: &[Value]) -> Option<String> {
    let first = collections
        .iter()
        .find_map(|collection| collection.members().next())?;
    let names = first.entries()?.iter().map(|(name, _)| name);
    let telling = names.filter(|name| are_distinct(collections, |member| member.get(name)));
    let order = |name: &str| {
        (
            NAMING
                .iter()
                .position(|naming| *naming == name)
                .unwrap_or(NAMING.len()),
            !is_naming(name),
        )
    };
    telling
        .min_by_key(|name| order(name))
        .map(|name| name.to_string())
}

/// A key for a member of a literal: what its unknown is called, such as `logs` for `aws_iam_policy.logs.arn`.
fn name_for(member: Expression, taken: &[String]) -> String {
    let reference = member
        .parts()
        .into_iter()
        .find(|part| part.expr.as_reference().is_some() && part.has_unknown());
    let named = reference.and_then(|reference| {
        let (root, steps) = reference.expr.as_reference()?;
        let mut names = steps.iter().filter_map(|step| step.as_attribute());
        names
            .nth(usize::from(&**root == "data"))
            .or(Some(root))
            .map(|name| name.to_string())
    });
    crate::expression::unused(&named.unwrap_or("member".into()), |name| {
        taken.iter().any(|other| other == name)
    })
}

/// The interpolations of a plain template.
fn interpolations(code: Expression<'_>) -> Option<Vec<Expression<'_>>> {
    let ExprKind::Template(parts) = &code.expr.kind else {
        return None;
    };
    let inner = parts
        .iter()
        .filter(|part| !matches!(part, TemplatePart::Literal(_)))
        .map(|part| match part {
            TemplatePart::Interpolation(inner) => Some(code.with(inner)),
            _ => None,
        });
    inner.collect()
}
