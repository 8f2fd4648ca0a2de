//! Which keys a collection could have.

use foreknown_providers::identifiers::naming_order;
use foreknown_syntax::For;
use foreknown_value::{Type, Value};

use crate::build::{Built, name};
use crate::candidate::{Candidate, Rank};
use crate::expression::{Expression, unused};
use crate::families::naming::{differ_in, telling_attribute};
use crate::kind::Kind;
use crate::patch::Patch;

/// What the instances are keyed by.
#[derive(Clone)]
pub(super) enum Basis {
    Position,
    /// A phrase to follow "by".
    Named(String),
}

impl Basis {
    pub fn names_in_configuration() -> Basis {
        Basis::Named("names in the configuration".into())
    }

    pub fn keys_of(map: Expression) -> Basis {
        Basis::Named(format!("the keys of `{}`", map.brief()))
    }

    pub fn candidate(&self, patch: Patch) -> Candidate {
        let why = "`for_each` needs only its keys to be known; the values may wait for apply.";
        match self {
            Basis::Named(phrase) => {
                let title = format!("Key the instances by {phrase}");
                Candidate::new(Kind::KnownKeys, Rank::NamedKeys, title, why, patch)
            }
            Basis::Position => {
                let title = "Key the instances by position";
                Candidate::new(Kind::KeyByPosition, Rank::PositionalKeys, title, why, patch).noting(
                    "Adding or removing a member shifts those after it, and their instances change.",
                )
            }
        }
    }
}

/// A known key for each turn of a loop.
#[derive(Clone)]
pub(super) struct LoopKey {
    pub key: Built,
    /// The name of the loop's own key or position, if `key` uses that.
    pub key_variable: Option<String>,
    pub basis: Basis,
}

impl LoopKey {
    /// Gives the loop the variable that the key needs.
    pub fn bind(&self, patch: &mut Patch, code: Expression, each: &For) {
        if let Some(variable) = &self.key_variable {
            patch.bind_key(code.at, each, variable);
        }
    }
}

/// The keys that a loop could have, best first. The last is its own key or position, if it has one.
pub(super) fn loop_keys(code: Expression, each: &For) -> Vec<LoopKey> {
    let collection = code.with(&each.collection).bare();
    let mut values = collection.values();
    values.retain(|value| !value.is_unknown());
    let is = |test: fn(&Type) -> bool| values.iter().any(|value: &Value| test(value.ty()));
    let own_key = |wanted: &str, basis| {
        let variable = match &each.key_variable {
            Some(variable) => variable.text.to_string(),
            None => code.unused_name(wanted),
        };
        LoopKey {
            key: name(&variable),
            key_variable: Some(variable),
            basis,
        }
    };
    let from_member = |key, basis| LoopKey {
        key,
        key_variable: None,
        basis,
    };
    let member = || name(&each.value_variable.text);

    if is(Type::is_mapping) {
        return vec![own_key("key", Basis::keys_of(collection))];
    }
    if collection.function() == Some("range") {
        return vec![from_member(member(), Basis::Position)];
    }
    let mut keys = Vec::new();
    if differ_in(&values, |member| Some(member)) {
        let basis = Basis::Named(format!("the members of `{}`", collection.brief()));
        keys.push(from_member(member(), basis));
    }
    // In a list, the position is better than an attribute that differs by chance.
    if let Some(attribute) = telling_attribute(&values)
        && (!is(Type::is_sequence) || naming_order(&attribute).is_some())
    {
        let basis = Basis::Named(format!("`{attribute}`"));
        keys.push(from_member(member().attribute(&attribute), basis));
    }
    if is(Type::is_sequence) {
        keys.push(own_key("index", Basis::Position));
    }
    keys
}

/// A key for a member of a literal: what its unknown is called, such as `logs` for `aws_iam_policy.logs.arn`.
pub(super) fn name_for(member: Expression, taken: &[String]) -> String {
    let unknown = member.parts().into_iter().filter(|part| part.has_unknown());
    let wanted = match unknown.filter_map(|part| part.expr.as_reference()).next() {
        Some((root, steps)) => {
            let mut names = steps.iter().filter_map(|step| step.as_attribute());
            &**names.nth(usize::from(&**root == "data")).unwrap_or(root)
        }
        None => "member",
    };
    unused(wanted, |name| taken.iter().any(|other| other == name))
}
