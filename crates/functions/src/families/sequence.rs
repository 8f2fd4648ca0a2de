//! Functions that join, cut or turn lists and tuples.

use foreknown_value::{Marks, unify};

use super::prelude::*;

/// A longer slice of an opaque list does not get a member for each place.
const MAX_SPELT_OUT: usize = 256;
const SEQUENCE: Parameter = any("list").marks(Marking::Outer);

#[rustfmt::skip]
pub const FUNCTIONS: &[Definition] = &[
    generic("concat", &[], concat_type, concat).rest(SEQUENCE).reads_opaque(),
    function("flatten", &[SEQUENCE], Kind::Any, flatten).reads_opaque(),
    generic("slice", &[SEQUENCE, number("start"), number("end")], slice_type, slice).reads_opaque(),
    generic("reverse", &[SEQUENCE], reverse_type, reverse).reads_opaque().only_in(behaviour::FUNCTIONS_OF_0_12),
];

/// A list if that is the type of the result, and otherwise a tuple.
pub fn sequence(call: &Call, members: Vec<Value>) -> Value {
    match &call.ty {
        Type::List(element) => Value::list((**element).clone(), members),
        _ => Value::tuple(members),
    }
}

fn concat_type(call: &Call) -> Outcome<Type> {
    if call.arguments.is_empty() {
        return Err(Failure::call("it needs at least one list"));
    }
    let is_list =
        |list: &Value| !matches!(list.view(), View::Tuple(_)) && matches!(list.ty(), Type::List(_));
    if call.arguments.iter().all(is_list)
        && let Some(common) = unify(call.arguments.iter().map(Value::ty))
    {
        return Ok(common);
    }
    let mut types = Vec::new();
    for (index, list) in call.arguments.iter().enumerate() {
        match (list.ty(), list.member_count()) {
            (Type::Tuple(members), _) => types.extend(members.iter().cloned()),
            (Type::List(element), Some(length)) => {
                types.resize(types.len() + length, (**element).clone())
            }
            (Type::List(_), None) => return Ok(Type::Dynamic),
            _ => return Err(call.mismatch(index, "a list or tuple")),
        }
        Limit::ValueSize.check(types.len())?;
    }
    Ok(Type::tuple(types))
}

fn concat(call: &Call) -> Outcome {
    let is_opaque_list = |list: &Value| list.is_opaque() && !matches!(list.ty(), Type::Tuple(_));
    if call.arguments.iter().any(is_opaque_list)
        && call
            .arguments
            .iter()
            .all(|list| is_opaque_list(list) || list.member_count() == Some(0))
    {
        return Ok(call.opaque());
    }
    let lists: Vec<_> = call.arguments.iter().map(|list| list.as_sample()).collect();
    let mut members = Vec::new();
    for (index, list) in lists.iter().enumerate() {
        let list = match (list.view(), &call.ty) {
            (View::List(_), Type::List(_)) => &call
                .convert(list, &call.ty)
                .map_err(|failure| Failure::argument(index, failure.clause))?,
            (View::List(_) | View::Tuple(_), _) => list,
            _ => return Err(call.mismatch(index, "a list or tuple")),
        };
        members.extend(list.members().cloned());
    }
    Ok(sampled_like(sequence(call, members), &lists))
}

fn flatten(call: &Call) -> Outcome {
    let list = &call.arguments[0];
    if list.is_opaque() {
        return Ok(call.opaque());
    }
    // The engine checks the type only of a value that is wholly known.
    if !list.has_unknown() {
        call.items(0).map_err(Failure::of_call)?;
    }
    let mut flat = Flat::default();
    flat.add_members(call, list);
    Ok(if flat.has_unknown_length {
        call.unknown()
    } else {
        Value::tuple(flat.members)
    }
    .with_marks(&flat.marks))
}

#[derive(Default)]
struct Flat {
    members: Vec<Value>,
    /// Of the lists that were opened.
    marks: Marks,
    has_unknown_length: bool,
}

impl Flat {
    fn add_members(&mut self, call: &Call, list: &Value) {
        self.marks.add(list.marks());
        if list.is_unknown() || list.has_unknown_length(call.engine) {
            self.has_unknown_length = true;
            return;
        }
        for member in list.members() {
            match member.view() {
                View::List(_) | View::Set(_) | View::Tuple(_) => self.add_members(call, member),
                View::Pending(pending) if pending.ty.is_sequence() => {
                    self.add_members(call, &member.as_sample())
                }
                View::Pending(pending) if pending.ty.is_dynamic() && member.is_opaque() => {
                    let sample = member.as_sample();
                    self.marks.add(sample.marks());
                    self.members.extend(sample.members().cloned());
                }
                // The engine overlooks an untyped unknown that is marked.
                View::Pending(pending)
                    if pending.ty.is_dynamic()
                        && !member.has_public_marks()
                        && !call.has(behaviour::UNTYPED_IS_NO_LIST) =>
                {
                    self.has_unknown_length = true
                }
                _ => self.members.push(member.clone()),
            }
        }
    }
}

/// Checks what can be checked, and gives the start and end if both are known.
fn slice_bounds(call: &Call) -> Outcome<Option<(usize, usize)>> {
    let list = &call.arguments[0];
    let length = match list.ty() {
        _ if is_sample(list) => None,
        Type::Tuple(types) => Some(types.len()),
        Type::List(_) => list.member_count(),
        Type::Dynamic => None,
        _ => return Err(call.mismatch(0, "a list or tuple")),
    };
    let bound = |index: usize| {
        if call.arguments[index].as_number().is_none() {
            return Ok(None);
        }
        match call.integer(index)? {
            ..0 => Err(Failure::argument(index, "it is negative")),
            bound if length.is_some_and(|length| bound > length as i64) => {
                Err(Failure::argument(index, "it is beyond the end of the list"))
            }
            bound => Ok(Some(usize::try_from(bound).unwrap_or(usize::MAX))),
        }
    };
    match bound(1)?.zip(bound(2)?) {
        Some((start, end)) if start > end => {
            Err(Failure::argument(1, "it is greater than the end"))
        }
        bounds => Ok(bounds),
    }
}

fn slice_type(call: &Call) -> Outcome<Type> {
    Ok(match (call.arguments[0].ty(), slice_bounds(call)?) {
        (Type::Tuple(types), Some((start, end))) => types
            .get(start..end)
            .map_or(Type::Dynamic, |cut| Type::tuple(cut.to_vec())),
        (Type::Tuple(_), None) => Type::Dynamic,
        (list, _) => list.clone(),
    })
}

fn slice(call: &Call) -> Outcome {
    let list = &call.arguments[0];
    let Some((start, end)) = slice_bounds(call)? else {
        let chooser = name_of(&Value::tuple(call.arguments[1..].to_vec()));
        return Ok(if list.has_unknown() {
            list.unknown_only_if(&chooser)
                .with_marks(&Marks::sample(chooser))
        } else {
            call.opaque()
        });
    };
    let members = match list.ty() {
        _ if !is_open(list) => call.items(0)?[start..end].to_vec(),
        Type::Tuple(_) if list.is_opaque() => list
            .as_sample()
            .members()
            .take(end)
            .skip(start)
            .cloned()
            .collect(),
        _ if end - start > MAX_SPELT_OUT => {
            return Ok(if list.has_unknown() {
                list.clone()
            } else {
                call.opaque()
            });
        }
        _ if list.has_unknown() => (0..end - start)
            .map(|index| call.pick_at(&format!("[{index}]"), list, list))
            .collect::<Outcome<_>>()?,
        _ => call.opaque_members(&call.element(), end - start),
    };
    Ok(sequence(call, members))
}

fn reverse_type(call: &Call) -> Outcome<Type> {
    match call.arguments[0].ty() {
        Type::Tuple(types) => Ok(Type::tuple(types.iter().rev().cloned())),
        Type::List(element) | Type::Set(element) => Ok(Type::List(element.clone())),
        _ => Err(call.mismatch(0, "a list, set or tuple")),
    }
}

fn reverse(call: &Call) -> Outcome {
    if call.arguments[0].is_opaque() {
        return Ok(call.opaque());
    }
    Ok(sampled_like(
        sequence(call, call.items(0)?.iter().rev().cloned().collect()),
        call.arguments,
    ))
}
