//! `ignore_changes`, which puts what exists in the place of what is written.

use foreknown_config::IgnoreChanges;
use foreknown_syntax::{Expr, ExprKind, StepKind};
use foreknown_value::{Key, Type, Value};

/// `is_settable` tells the arguments among a resource's attributes.
pub(crate) fn with_changes_ignored(
    config: &Value,
    prior: &Value,
    ignored: &IgnoreChanges,
    is_settable: impl Fn(&str) -> bool,
) -> Value {
    let mut paths: Vec<Vec<Key>> = ignored
        .paths
        .iter()
        .filter_map(|(_, expr)| path(expr))
        .collect();
    if ignored.all || paths.iter().any(|path| *path[0] == *"*") {
        let names = config.entries().unwrap_or_default().iter();
        paths = names.map(|(name, _)| vec![name.clone()]).collect();
    }
    paths.retain(|path| is_settable(&path[0]));
    paths.iter().fold(config.clone(), |config, path| {
        restored(&config, prior, path).unwrap_or(config)
    })
}

/// An index is a step by its digits.
fn path(expr: &Expr) -> Option<Vec<Key>> {
    // Terraform 0.11 wrote them in quotes, and later releases still read that.
    if let Some(quoted) = expr.as_string() {
        return Some(quoted.split('.').map(Key::from).collect());
    }
    let (root, steps) = expr.as_reference()?;
    let steps = steps.iter().map(|step| match &step.kind {
        StepKind::Attribute(name) => Some(name.clone()),
        StepKind::Index(key) => match &key.kind {
            ExprKind::String(key) | ExprKind::Number(key) => Some(key.clone()),
            _ => None,
        },
        StepKind::Splat(_) => None,
    });
    [Some(root.clone())].into_iter().chain(steps).collect()
}

/// `config` with the prior's part at `path`. `None` where one of them has no such place.
fn restored(config: &Value, prior: &Value, path: &[Key]) -> Option<Value> {
    let Some((step, rest)) = path.split_first() else {
        return Some(
            prior
                .clone()
                .with_marks(config.with_sensitive_as_private().marks()),
        );
    };
    if let (Type::Map(element), []) = (config.ty(), rest) {
        return restored_key(config, prior, step, element);
    }
    let (position, old) = match config.entries() {
        Some(entries) => (
            entries.iter().position(|(key, _)| key == step)?,
            prior.get(step)?,
        ),
        None if matches!(config.ty(), Type::Set(_)) => return None,
        None => {
            let index = step.parse().ok()?;
            (index, prior.items()?.get(index)?)
        }
    };
    let new = restored(config.members().nth(position)?, old, rest)?;
    let mut positions = 0..;
    Some(config.map_members(|member| {
        if positions.next() == Some(position) {
            return new.clone();
        }
        member.clone()
    }))
}

/// Unlike an attribute, a key may be absent from either map.
fn restored_key(config: &Value, prior: &Value, key: &Key, element: &Type) -> Option<Value> {
    if config.as_pending().is_some() || prior.as_pending().is_some() {
        return None;
    }
    let mut entries = config.entries().unwrap_or_default().to_vec();
    entries.retain(|(other, _)| other != key);
    entries.extend(prior.get(key).map(|old| (key.clone(), old.clone())));
    if entries.is_empty() && config.is_null() {
        return None;
    }
    Some(Value::map(element.clone(), entries).with_marks(config.marks()))
}
