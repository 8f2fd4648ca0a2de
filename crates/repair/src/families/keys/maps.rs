//! Maps with an unknown in a key.

use foreknown_syntax::{ExprKind, For, ObjectItem};
use foreknown_value::path_step;

use super::{Key, interpolations, keyed, loop_keys, name_for};
use crate::expression::Expression;
use crate::families::Candidate;
use crate::families::rekeying::Rekeying;
use crate::patch::{Patch, rewritten};
use crate::trail::Trail;

pub(super) fn with_known_keys<'a>(trail: &Trail<'a>, code: Expression<'a>) -> Vec<Candidate> {
    let rekeying = || Rekeying::of(trail, code);
    let found = match (&code.expr.kind, code.as_call()) {
        (ExprKind::For(each), _) if !each.groups => {
            rekeying().and_then(|rekeying| of_loop(&rekeying, code, each))
        }
        (ExprKind::Object(items), _) => {
            rekeying().and_then(|rekeying| Some(vec![of_literal(&rekeying, code, items)?]))
        }
        (_, Some(("zipmap", lists))) => {
            rekeying().and_then(|rekeying| Some(vec![of_zipmap(&rekeying, code, &lists)?]))
        }
        _ => None,
    };
    found.unwrap_or_default()
}

fn of_loop(rekeying: &Rekeying, code: Expression, each: &For) -> Option<Vec<Candidate>> {
    let (old, value) = (code.with(each.key.as_ref()?), code.with(&each.value));
    old.has_unknown().then_some(())?;
    let own = loop_keys(code, each);
    let mut keys: Vec<Key> = known_part_of(old, each, own.last()).into_iter().collect();
    // The unknown part may be all that tells the turns of an outer loop apart.
    if let Some(key) = keys
        .first_mut()
        .filter(|key| rekeying.is_merged && !names_outer_loops(code, &key.text))
    {
        key.text = set_apart(code, each, &key.text);
    }
    // Keys of the loop alone could equal those of the maps that it is merged with.
    for key in own {
        keys.push(if rekeying.is_merged {
            Key {
                text: set_apart(code, each, &key.text),
                ..key
            }
        } else {
            key
        });
    }
    let candidates = keys.into_iter().filter_map(|key| {
        let mut patch = Patch::default();
        key.bind(&mut patch, code, each);
        if rekeying.is_merged {
            bind_outer_keys(&mut patch, code, &key.text);
        }
        patch.replace(old, &key.text);
        // Entries from elsewhere have keys that their values need not hold.
        let is_derivable = !(rekeying.needs_old_key() && rekeying.has_other_sources());
        match key_from_value(old, value, each).filter(|_| is_derivable) {
            None if rekeying.needs_old_key() => {
                rekeying.may_wrap_values().then_some(())?;
                patch.surround(value, &format!("{{ key = {}, value = ", old.text()), " }");
                rekeying.finish(
                    key.candidate(patch),
                    Some("each.value.key"),
                    "each.value.value",
                    old.brief(),
                )
            }
            // The members of the other maps keep their keys, which this would not give.
            Some(_)
                if rekeying.is_merged && rekeying.needs_old_key() && code.loops().is_empty() =>
            {
                None
            }
            old_key => rekeying.finish(
                key.candidate(patch),
                old_key.as_deref(),
                "each.value",
                old.brief(),
            ),
        }
    });
    Some(candidates.collect())
}

/// A template without its unknown parts. Where one tells the members apart, the loop's key stands in.
fn known_part_of(key: Expression, each: &For, own: Option<&Key>) -> Option<Key> {
    let (unknown, known): (Vec<Expression>, Vec<Expression>) = interpolations(key)?
        .into_iter()
        .partition(|part| part.has_unknown());
    let varies = |part: &Expression| !part.uses_of(&each.value_variable.text).is_empty();
    known.first()?;
    if let Some(own) = own.filter(|_| unknown.iter().any(varies)) {
        let text = rewritten(
            key,
            unknown
                .iter()
                .map(|part| (part.expr.span, own.text.clone())),
        );
        return Some(Key {
            text,
            binds: own.binds.clone(),
            name: own.name.clone(),
        });
    }
    let text = match &known[..] {
        [only] => only.text().into(),
        _ => format!(
            "\"{}\"",
            known
                .iter()
                .map(|part| format!("${{{}}}", part.text()))
                .collect::<Vec<_>>()
                .join("-")
        ),
    };
    let name = Some("the known part of their keys".into());
    Some(Key {
        text,
        binds: None,
        name,
    })
    .filter(|_| !unknown.iter().any(varies))
}

fn outer_key(code: Expression, depth: usize, each: &For) -> String {
    let unnamed = || {
        code.unused_name(&format!(
            "outer{}",
            if depth == 0 {
                String::new()
            } else {
                depth.to_string()
            }
        ))
    };
    each.key_variable
        .as_ref()
        .map_or_else(unnamed, |name| name.text.to_string())
}

fn names_outer_loops(code: Expression, key: &str) -> bool {
    let is_named = |name: &str| {
        key.split(|c: char| !c.is_alphanumeric() && c != '_')
            .any(|word| word == name)
    };
    code.loops().iter().all(|(_, each)| {
        each.key_variable
            .iter()
            .chain([&each.value_variable])
            .any(|name| is_named(&name.text))
    })
}

fn set_apart(code: Expression, each: &For, key: &str) -> String {
    let outer = code.loops().into_iter().enumerate().rev();
    let mut start: String = outer
        .map(|(depth, (_, each))| format!("${{{}}}-", outer_key(code, depth, each)))
        .collect();
    if start.is_empty() {
        let mut words = code
            .with(&each.collection)
            .text()
            .split(|c: char| !c.is_alphanumeric() && c != '_');
        start = format!(
            "{}-",
            words.rfind(|word| !word.is_empty()).unwrap_or("member")
        );
    }
    match key.strip_prefix('"') {
        Some(template) => format!("\"{start}{template}"),
        None => format!("\"{start}${{{key}}}\""),
    }
}

fn bind_outer_keys(patch: &mut Patch, code: Expression, key: &str) {
    for (depth, (_, each)) in code.loops().into_iter().enumerate() {
        let name = outer_key(code, depth, each);
        if each.key_variable.is_none() && key.contains(&format!("${{{name}}}")) {
            patch.insert(
                code.at,
                each.value_variable.span.start,
                &format!("{name}, "),
            );
        }
    }
}

/// The old key in terms of `each.value`, if the value holds all that it was made of.
fn key_from_value(key: Expression, value: Expression, each: &For) -> Option<String> {
    let member = &each.value_variable.text;
    if key.bare().text() == value.bare().text() {
        return Some("each.value".into());
    }
    if let ExprKind::Object(items) = &value.expr.kind {
        let item = items
            .iter()
            .find(|item| value.with(&item.value).text() == key.bare().text())?;
        return Some(format!("each.value{}", path_step(item.key.as_string()?)));
    }
    let roots = key
        .parts()
        .into_iter()
        .filter(|part| part.expr.as_keyword().is_some());
    let roots: Vec<Expression> = roots.collect();
    (value.expr.as_keyword()? == &**member && roots.iter().all(|root| root.text() == &**member))
        .then_some(())?;
    Some(rewritten(
        key,
        roots
            .iter()
            .map(|root| (root.expr.span, "each.value".to_string())),
    ))
}

fn of_literal(rekeying: &Rekeying, code: Expression, items: &[ObjectItem]) -> Option<Candidate> {
    let wraps = rekeying.needs_old_key();
    (!wraps || rekeying.may_wrap_values()).then_some(())?;
    let mut taken: Vec<String> = items
        .iter()
        .filter_map(|item| Some(item.key.as_string()?.to_string()))
        .collect();
    let mut patch = Patch::default();
    for (key, value) in items
        .iter()
        .map(|item| (code.with(&item.key), code.with(&item.value)))
    {
        if key.has_unknown() {
            taken.push(name_for(key, &taken));
            patch.splice(code.at, key.expr.span, taken.last()?);
        }
        if wraps {
            let old = key
                .expr
                .as_string()
                .map_or(key.bare().text().into(), |text| {
                    foreknown_value::quoted(text)
                });
            patch.surround(value, &format!("{{ key = {old}, value = "), " }");
        }
    }
    let candidate = keyed(Some("names in the configuration"), patch);
    match wraps {
        true => rekeying.finish(
            candidate,
            Some("each.value.key"),
            "each.value.value",
            "its old key".into(),
        ),
        false => {
            let new = &taken[items
                .iter()
                .filter(|item| item.key.as_string().is_some())
                .count()..];
            let old_key = format!(
                "contains([\"{}\"], each.key) ? null : each.key",
                new.join("\", \"")
            );
            rekeying.finish(
                candidate,
                Some(&old_key),
                "each.value",
                "its old key".into(),
            )
        }
    }
}

fn of_zipmap(rekeying: &Rekeying, code: Expression, lists: &[Expression]) -> Option<Candidate> {
    let [keys, values] = lists else {
        return None;
    };
    keys.value()
        .filter(|keys| keys.has_unknown() && !keys.is_unknown() && !rekeying.is_merged)?;
    let (index, key) = (code.unused_name("index"), code.unused_name("key"));
    let map = |value: String| {
        keyed(
            None,
            Patch::replacing(
                code,
                &format!(
                    "{{ for {index}, {key} in {} : {index} => {value} }}",
                    keys.operand()
                ),
            ),
        )
    };
    let value = format!("{}[{index}]", values.operand());
    if !rekeying.needs_old_key() {
        return rekeying.finish(map(value), None, "each.value", "its old key".into());
    }
    rekeying.may_wrap_values().then_some(())?;
    rekeying.finish(
        map(format!("{{ key = {key}, value = {value} }}")),
        Some("each.value.key"),
        "each.value.value",
        "its old key".into(),
    )
}
