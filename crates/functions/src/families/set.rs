//! Functions of sets.

use foreknown_value::unify;

use super::list::Seen;
use super::prelude::*;

const SET: Parameter = parameter("set", Kind::Set(&Kind::Any));

#[rustfmt::skip]
pub const FUNCTIONS: &[Definition] = &[
    generic("setunion", &[SET], common_set_type, setunion).rest(SET).reads_opaque().only_in(behaviour::FUNCTIONS_OF_0_12),
    generic("setintersection", &[SET], common_set_type, setintersection)
        .rest(SET).only_in(behaviour::FUNCTIONS_OF_0_12),
    generic("setsubtract", &[SET, SET], common_set_type, setsubtract)
        .only_in(behaviour::FUNCTIONS_OF_0_12),
    generic("setproduct", &[], setproduct_type, setproduct)
        .rest(any("sets").or_refinable().marks(Marking::Outer)).reads_opaque().only_in(behaviour::FUNCTIONS_OF_0_12),
];

fn common_set_type(call: &Call) -> Outcome<Type> {
    let is_untyped_and_empty =
        |set: &&Value| set.member_count() == Some(0) && set.ty().element() == Some(&Type::Dynamic);
    let elements: Vec<_> = call
        .arguments
        .iter()
        .filter(|set| !is_untyped_and_empty(set))
        .filter_map(|set| set.ty().element())
        .collect();
    let element = if elements.is_empty() {
        Some(Type::Dynamic)
    } else {
        unify(elements)
    };
    element
        .map(Type::set)
        .ok_or_else(|| Failure::call("the members of the sets cannot have one type"))
}

fn converted_sets(call: &Call) -> Outcome<Vec<Value>> {
    let converted = |(index, set)| {
        call.convert(set, &call.ty)
            .map_err(|failure| Failure::argument(index, failure.clause))
    };
    call.arguments.iter().enumerate().map(converted).collect()
}

fn setunion(call: &Call) -> Outcome {
    if call.arguments.iter().all(Value::is_opaque) {
        return Ok(call.opaque());
    }
    let sets: Vec<_> = converted_sets(call)?
        .iter()
        .map(|set| set.as_sample())
        .collect();
    let members = sets.iter().flat_map(Value::members).cloned();
    Ok(sampled_like(
        Value::set(call.element(), members.collect()),
        &sets,
    ))
}

fn setintersection(call: &Call) -> Outcome {
    first_set_where(call, |other, member| {
        !member.has_unknown() && other.has(member)
    })
}

fn setsubtract(call: &Call) -> Outcome {
    first_set_where(call, |other, member| {
        member.has_unknown() || !other.has(member)
    })
}

/// The members of the first set that pass a test against each of the others.
fn first_set_where(call: &Call, passes: fn(&Seen, &Value) -> bool) -> Outcome {
    let sets = converted_sets(call)?;
    if call.has_unknown() && !call.has(behaviour::UNKNOWN_MEMBERS_ARE_DISTINCT) {
        return Ok(call.unknown());
    }
    let mut members: Vec<_> = sets[0].members().cloned().collect();
    for other in &sets[1..] {
        let other = Seen::of(other.members());
        members.retain(|member| passes(&other, member));
    }
    Ok(Value::set(call.element(), members))
}

fn factor_types(call: &Call) -> Outcome<Vec<Type>> {
    let element = |(index, factor): (usize, &Value)| match factor.ty() {
        Type::List(element) | Type::Set(element) => Ok((**element).clone()),
        Type::Tuple(types) if !types.is_empty() => match unify(types.iter()) {
            None if factor.has_opaque() && !factor.has_settled_type() => Ok(Type::Dynamic),
            element => {
                element.ok_or_else(|| Failure::argument(index, "its members cannot have one type"))
            }
        },
        Type::Tuple(_) | Type::Dynamic => Ok(Type::Dynamic),
        _ => Err(call.mismatch(index, "a list or set")),
    };
    match call.arguments.len() {
        ..2 => Err(Failure::call("it needs at least two arguments")),
        _ => call.arguments.iter().enumerate().map(element).collect(),
    }
}

fn setproduct_type(call: &Call) -> Outcome<Type> {
    let row = Type::tuple(factor_types(call)?);
    let has_set = call
        .arguments
        .iter()
        .any(|factor| matches!(factor.ty(), Type::Set(_)));
    Ok(if has_set {
        Type::set(row)
    } else {
        Type::list(row)
    })
}

fn setproduct(call: &Call) -> Outcome {
    let types = factor_types(call)?;
    if call
        .arguments
        .iter()
        .any(|factor| factor.is_unknown() || factor.has_unknown_length(call.engine))
    {
        return Ok(call
            .unknown()
            .refined(product_bounds(call).unwrap_or_default(), call.engine));
    }
    let factors: Vec<_> = call
        .arguments
        .iter()
        .map(|factor| factor.as_sample())
        .collect();
    let lengths = factors
        .iter()
        .map(|factor| factor.member_count().unwrap_or(0));
    let rows = lengths.fold(1, usize::saturating_mul);
    Limit::ValueSize.check(rows.saturating_mul(factors.len() + 1))?;

    let mut columns = Vec::new();
    // With no rows, no member is converted, and so none fails.
    let used = if rows > 0 { &factors[..] } else { &[] };
    for (factor, ty) in used.iter().zip(&types) {
        columns.push(
            factor
                .members()
                .map(|member| call.convert(member, ty))
                .collect::<Outcome<Vec<_>>>()?,
        );
    }
    let row_size = |column: &Vec<Value>| {
        column
            .iter()
            .map(|member| member.size() as usize)
            .sum::<usize>()
            .saturating_mul(rows / column.len())
    };
    Limit::ValueSize.check(columns.iter().map(row_size).fold(0, usize::saturating_add))?;
    let row = |index: usize| {
        let mut stride = rows;
        let members = columns.iter().map(|column| {
            stride /= column.len();
            column[index / stride % column.len()].clone()
        });
        Value::tuple(members.collect())
    };
    let product = match call.ty {
        Type::Set(_) => Value::set(call.element(), (0..rows).map(row).collect()),
        _ => Value::list(call.element(), (0..rows).map(row).collect()),
    };
    Ok(sampled_like(product, &factors))
}

/// The engine bounds the length only while that stays small.
fn product_bounds(call: &Call) -> Option<Refinements> {
    let mut most = 1;
    for factor in call.arguments {
        let length = match (factor.ty(), factor.as_pending()) {
            _ if is_sample(factor) || factor.has_unknown_length(call.engine) => None,
            (Type::Tuple(types), _) => Some(types.len()),
            (_, Some(pending)) => pending.refinements.max_length(),
            (_, None) => factor.member_count(),
        };
        most =
            Some(most * length.filter(|&length| length <= 1024)?).filter(|&most| most <= 2048)?;
    }
    Some(Refinements::NONE.at_least(most.min(1)).at_most(most))
}
