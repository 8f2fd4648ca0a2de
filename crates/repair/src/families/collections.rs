//! Functions that lose the length or the order of a collection for one unknown member.

use foreknown_syntax::Span;
use foreknown_value::{Type, Value};

use super::{Candidate, Rank};
use crate::expression::Expression;
use crate::patch::{Patch, rewritten};
use crate::trail::Trail;

const CONVERSIONS: [&str; 3] = ["tolist", "toset", "distinct"];

pub(super) fn propose(trail: &Trail) -> Vec<Candidate> {
    let mut found: Vec<Candidate> = trail
        .operations()
        .into_iter()
        .filter_map(loop_for_zipmap)
        .collect();
    for code in trail.spreading() {
        found.extend(
            without_repeats_or_order(code)
                .or_else(|| concat_for_flatten(code))
                .or_else(|| concat_for_setunion(code)),
        );
    }
    let sets = trail
        .expressions()
        .iter()
        .filter(|code| code.argument_of(&["toset"]).is_some() && trail.involves(**code));
    found.extend(sets.filter_map(|code| without_toset(trail, *code)));
    found
}

/// Whether two known members are the same, so that a set of them would have fewer.
pub(super) fn has_repeats(list: Expression) -> bool {
    list.values().iter().any(|list| {
        let known = list.members().filter(|member| !member.has_unknown());
        has_equals(known.map(Value::spelling).collect())
    })
}

pub(super) fn has_equals(mut texts: Vec<String>) -> bool {
    texts.sort();
    texts.windows(2).any(|pair| pair[0] == pair[1])
}

/// The list under any conversions, and the locals on the way to it.
fn source_list<'a>(
    code: Expression<'a>,
    are_keys: bool,
    locals: &mut Vec<Expression<'a>>,
) -> Expression<'a> {
    let mut code = code.bare();
    while locals.len() < 8 {
        if let Some(inner) = code.argument_of(&CONVERSIONS) {
            code = inner.bare();
        } else if let Some(value) = code.name_in("local").and_then(|name| code.at.local(name))
            && (value.argument_of(&CONVERSIONS).is_some()
                || (are_keys && value.as_loop().is_some()))
        {
            locals.push(code);
            code = value.bare();
        } else {
            break;
        }
    }
    code
}

/// `zipmap([for p in toset(x) : p.name], tolist(toset(x)))` is `{ for p in x : p.name => p }`.
fn loop_for_zipmap(code: Expression) -> Option<Candidate> {
    let ("zipmap", [keys, values]) = code
        .as_call()
        .and_then(|(name, arguments)| Some((name, <[Expression; 2]>::try_from(arguments).ok()?)))?
    else {
        return None;
    };
    let mut locals = Vec::new();
    let keys = source_list(keys, true, &mut locals);
    let values = source_list(values, false, &mut locals);
    let is_plain = |each: &&foreknown_syntax::For| {
        each.key.is_none() && each.key_variable.is_none() && each.condition.is_none()
    };
    let each = keys.as_loop().filter(is_plain)?;
    let (list, member) = (
        source_list(keys.with(&each.collection), false, &mut locals),
        &each.value_variable.text,
    );
    let value = match values.as_loop().filter(is_plain) {
        _ if values.text() == list.text() => member.to_string(),
        Some(other)
            if source_list(values.with(&other.collection), false, &mut locals).text()
                == list.text() =>
        {
            let value = values.with(&other.value);
            let uses = value.uses_of(&other.value_variable.text).into_iter();
            rewritten(value, uses.map(|name| (name.expr.span, member.to_string())))
        }
        _ => return None,
    };
    let text = format!(
        "{{ for {member} in {} : {} => {value} }}",
        list.text(),
        keys.with(&each.value).text()
    );
    let mut patch = Patch::replacing(code, &text);
    for name in locals.iter().filter_map(|local| local.name_in("local")) {
        let readers = code.at.references_to(&format!("local.{name}"));
        let is_only_read_here = |reader: &Expression| locals.iter().any(|local| local.is(*reader));
        let is_kept = |reader: &Expression| {
            !code.expr.span.covers(reader.expr.span) && is_in_shared_local(*reader, &locals)
        };
        if let Some(value) = code.at.local(name).filter(|_| {
            readers
                .iter()
                .all(|reader| is_only_read_here(reader) && !is_kept(reader))
        }) {
            patch.remove_argument(value);
        }
    }
    let explanation = "A `for` expression needs only its keys to be known, and it keeps the unknown parts as values.";
    let candidate = Candidate::new(
        "for-expression",
        Rank::SameMeaning,
        "Build the map with a `for` expression",
        explanation,
        patch,
    );
    Some(
        candidate.noting(
            "The keys and the addresses stay. Two members with the same key are now an error.",
        ),
    )
}

/// Whether a reference is in a local that something other than `followed` reads too.
fn is_in_shared_local(reference: Expression, followed: &[Expression]) -> bool {
    reference.attribute().is_none_or(|(_, local)| {
        let readers = reference
            .at
            .references_to(&format!("local.{}", local.name.text));
        !readers
            .iter()
            .all(|reader| followed.iter().any(|other| other.is(*reader)))
    })
}

fn without_repeats_or_order(code: Expression) -> Option<Candidate> {
    let (name, arguments) = code.as_call()?;
    let (text, consequence) = match (name, &arguments[..]) {
        ("distinct", [list]) if !has_repeats(*list) => {
            (list.text(), "Repeats are no longer dropped.")
        }
        ("sort", [list]) => (
            list.text(),
            "The members stay in the order given, so instances that exist may swap their values.",
        ),
        _ => return None,
    };
    let explanation =
        format!("The list has a known length and order until `{name}` compares its members.");
    let kind = if name == "sort" {
        "remove-sort"
    } else {
        "remove-distinct"
    };
    Some(
        Candidate::new(
            kind,
            Rank::Simpler,
            format!("Remove `{name}`"),
            explanation,
            replacing_twins(code, text),
        )
        .noting(consequence),
    )
}

/// `flatten` cannot tell whether a member of unknown type is itself a list.
fn concat_for_flatten(code: Expression) -> Option<Candidate> {
    let lists = code.argument_of(&["flatten"])?;
    let is_flat = |list: &Value| {
        list.ty().is_sequence()
            && !list.is_unknown()
            && list.members().all(|member| member.items().is_none())
    };
    let value = lists
        .value()
        .filter(|value| value.ty().is_sequence() && !value.is_unknown())?;
    let text = match is_flat(&value)
        && value
            .members()
            .all(|member| !member.ty().is_sequence() && !member.ty().is_collection())
    {
        true => lists.text().into(),
        false if value.members().all(is_flat) => format!("concat([], {}...)", lists.operand()),
        false => return None,
    };
    let explanation = "`flatten` cannot tell whether an unknown member is itself a list.";
    let candidate = Candidate::new(
        "replace-flatten",
        Rank::Simpler,
        "Do without `flatten`",
        explanation,
        Patch::replacing(code, &text),
    );
    Some(candidate.noting("Members that turn out to be lists are no longer flattened."))
}

fn concat_for_setunion(code: Expression) -> Option<Candidate> {
    let (_, sets) = code.as_call().filter(|(name, _)| *name == "setunion")?;
    let as_list = |set: &Expression| match set.argument_of(&["toset"]).unwrap_or(*set) {
        list if list.value()?.ty().is_sequence() => Some(list.text().to_string()),
        set => Some(format!("tolist({})", set.text())),
    };
    let lists: Vec<String> = sets.iter().map(as_list).collect::<Option<_>>()?;
    let patch = Patch::replacing(code, &format!("toset(concat({}))", lists.join(", ")));
    let explanation =
        "`setunion` waits to compare the members; `concat` keeps those that are known.";
    Some(Candidate::new(
        "replace-setunion",
        Rank::SameMeaning,
        "Use `concat` in place of `setunion`",
        explanation,
        patch,
    ))
}

fn without_toset(trail: &Trail, code: Expression) -> Option<Candidate> {
    let list = code
        .argument_of(&["toset"])
        .filter(|list| !has_repeats(*list))?;
    let is_for_each = trail
        .for_each()
        .is_some_and(|for_each| for_each.resolved().is(code));
    list.value()
        .filter(|list| list.ty().is_sequence() && !list.is_unknown() && !is_for_each)?;
    let mut patch = Patch::default();
    for twin in twins(code) {
        let as_list = twin
            .taker()
            .filter(|parent| parent.argument_of(&["tolist"]).is_some());
        patch.replace(as_list.unwrap_or(twin), list.text());
    }
    keep_loop_keys(trail.expressions(), &mut patch);
    let explanation = "A list has a known length and order, whatever is unknown in its members.";
    let candidate = Candidate::new(
        "remove-toset",
        Rank::Simpler,
        "Remove `toset`",
        explanation,
        patch,
    );
    Some(
        candidate.noting("Repeats are no longer dropped, and the members stay in the order given."),
    )
}

/// The same call all over its module. Lists made from them may be paired by position, so they change together.
fn twins(code: Expression) -> Vec<Expression> {
    let is_twin =
        |other: &Expression| other.text() == code.text() && other.is_movable() && code.is_movable();
    let is_for_each = |other: &Expression| {
        other.taker().is_none()
            && other
                .section()
                .is_some_and(|section| section.kind() != "locals")
    };
    let mut all = code.at.everything();
    all.retain(|other| other.is(code) || (is_twin(other) && !is_for_each(other)));
    all
}

pub(super) fn replacing_twins(code: Expression, text: &str) -> Patch {
    let mut patch = Patch::default();
    twins(code)
        .into_iter()
        .for_each(|twin| patch.replace(twin, text));
    patch
}

/// Over a set, a loop's key is the member; over a list it would be the position.
pub(super) fn keep_loop_keys(expressions: &[Expression], patch: &mut Patch) {
    for (code, each) in expressions
        .iter()
        .filter_map(|code| Some((code, code.as_loop()?)))
    {
        let collection = code.with(&each.collection).value();
        let is_set =
            collection.is_some_and(|set| matches!(set.ty(), Type::Set(_)) && set.has_unknown());
        if let Some(key) = each.key_variable.as_ref().filter(|_| is_set) {
            patch.splice(
                code.at,
                Span {
                    end: each.value_variable.span.start,
                    ..key.span
                },
                "",
            );
            for name in code.uses_of(&key.text) {
                patch.splice(code.at, name.expr.span, &each.value_variable.text);
            }
        }
    }
}
