//! Hiding a known part of a call may hide its result, but never makes it wrong.

use foreknown_base::Engine;
use foreknown_functions::Function;
use foreknown_syntax::{ExprKind, parse_expression};
use foreknown_value::{Marks, Type, Value, View, convert, symbol};

use crate::inputs::{Fixtures, value};
use crate::{rows, shown, tables};

/// Known only by a coincidence that an opaque value is assumed not to bring about.
const COINCIDENCES: [&str; 3] = [
    r#"startswith(unknown.string, "")"#,
    r#"index([unknown.number, "a"], "a")"#,
    r#"formatlist("%v:%d", [unknown.string, "b"], [2, 1])"#,
];

/// The value with one known part hidden, in each way that this can be done.
fn hidings(given: &Value) -> Vec<Value> {
    let mut found = Vec::new();
    if given.is_concrete() && !given.is_null() {
        let opaque = |ty: Type| Value::opaque(ty, "hidden").with_marks(given.marks());
        found.extend([opaque(given.ty().clone()), opaque(Type::Dynamic)]);
    }
    if given.member_count().is_some_and(|count| count > 0) {
        found.push(given.clone().with_marks(&Marks::sample("count".into())));
    }
    // An opaque member of a set is assumed to differ from the others and to come after them.
    if matches!(given.view(), View::Set(_)) {
        return found;
    }
    for (index, member) in given.members().enumerate() {
        for hidden in hidings(member) {
            let mut members: Vec<_> = given.members().cloned().collect();
            let keeps_type = hidden.ty() == member.ty();
            members[index] = hidden;
            let element = given.ty().element().cloned().unwrap_or(Type::Dynamic);
            let keyed = |members| {
                given
                    .entries()
                    .unwrap()
                    .iter()
                    .map(|(key, _)| key.clone())
                    .zip(members)
                    .collect()
            };
            let whole = match given.view() {
                View::Tuple(_) => Value::tuple(members),
                View::Object(_) => Value::object(keyed(members)),
                _ if !keeps_type => continue,
                View::List(_) => Value::list(element, members),

                _ => Value::map(element, keyed(members)),
            };
            found.push(whole.with_marks(given.marks()));
        }
    }
    found
}

/// Whether all that is claimed of `hidden` holds for `real`.
fn admits(hidden: &Value, real: &Value) -> bool {
    let has_open_layout = |value: &Value| {
        let mut keys = value.entries().unwrap_or_default().iter();
        value.marks().is_sample()
            || keys.any(|(key, _)| symbol::has_symbol(key))
            || (matches!(value.view(), View::Set(_)) && value.has_opaque())
    };
    match hidden.view() {
        _ if hidden.has_unknown_if() && hidden.is_unknown() => true,
        _ if hidden.is_unknown() => real.is_unknown(),
        View::Symbolic(text) if symbol::lone_name(text).is_none() => real
            .as_key()
            .is_some_and(|real| symbol::could_equal(text, real)),
        _ if hidden.is_opaque() => !real.has_unknown(),
        _ if has_open_layout(hidden) => hidden.has_unknown() == real.has_unknown(),
        _ if hidden.member_count().is_some() => {
            hidden.member_count() == real.member_count()
                && hidden
                    .members()
                    .zip(real.members())
                    .all(|(hidden, real)| admits(hidden, real))
        }
        // An opaque value of no type is assumed to have the type of its neighbours.
        _ => {
            convert(hidden, real.ty(), Engine::default())
                .is_ok_and(|hidden| hidden.unmarked() == real.clone().unmarked())
                || (hidden.is_null() && real.is_null())
        }
    }
}

#[test]
fn an_opaque_argument_adds_no_error_and_no_false_claim() {
    let (mut tried, mut faults) = (0, Vec::new());
    for row in tables("recorded")
        .iter()
        .flat_map(|table| rows(table))
        .filter(|row| !COINCIDENCES.contains(&row.call))
    {
        let ExprKind::Call(call) = parse_expression(row.call).expr.kind else {
            continue;
        };
        for engine in [Engine::default(), "tofu".parse().unwrap()] {
            let Some(function) = Function::find(&call.name.text, engine) else {
                continue;
            };
            let Ok(arguments) = call
                .arguments
                .iter()
                .map(|argument| value(argument, engine))
                .collect::<Result<Vec<_>, _>>()
            else {
                continue;
            };
            let real = function.call(&arguments, &mut Fixtures);
            for (index, argument) in arguments.iter().enumerate() {
                for hidden in hidings(argument) {
                    let mut arguments = arguments.clone();
                    arguments[index] = hidden;
                    let given = function.call(&arguments, &mut Fixtures);
                    tried += 1;
                    if let Ok(real) = &real
                        && !given.as_ref().is_ok_and(|given| admits(given, real))
                    {
                        let given = shown::result(given.map_err(|errors| Some(errors[0].kind)));
                        faults.push(format!(
                            "{} with {:?} gives {given}",
                            row.call, arguments[index]
                        ));
                    }
                }
            }
        }
    }
    faults.dedup();
    assert!(tried > 5000, "{tried}");
    assert!(
        faults.is_empty(),
        "{} faults:\n{}",
        faults.len(),
        faults.join("\n")
    );
}
