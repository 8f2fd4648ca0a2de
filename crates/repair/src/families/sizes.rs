//! Collections whose number of members can be had from something known.

use foreknown_providers::computed::{self, Size};
use foreknown_syntax::ExprKind;
use foreknown_value::{Type, Value, View};

use super::keys::telling_attribute;
use super::reading::{Reading, readings};
use super::{Candidate, Rank};
use crate::expression::Expression;
use crate::module_file::{Section, section_at};
use crate::patch::Patch;
use crate::trail::Trail;

pub(super) fn propose(trail: &Trail) -> Vec<Candidate> {
    let lengths = trail.operations().into_iter().filter_map(count_members);
    lengths
        .chain(trail.operations().into_iter().filter_map(loop_over_set))
        .chain(readings(trail).iter().filter_map(assume_size))
        .collect()
}

/// `length` of a set waits in case two members turn out equal, but a `for` goes through them all.
fn count_members(code: Expression) -> Option<Candidate> {
    let set = code.argument_of(&["length"])?;
    let set = set.argument_of(&["tolist"]).unwrap_or(set);
    let value = set
        .value()
        .filter(|value| matches!(value.view(), View::Set(_)))?;
    let member = code.unused_name("member");
    let counted = |each: &str| {
        Patch::replacing(
            code,
            &format!("length([for {member} in {} : {each}])", set.text()),
        )
    };
    let explanation = "`length` waits in case two members of the set turn out to be the same.";
    Some(match telling_attribute(&[value]) {
        Some(name) => {
            let explanation =
                format!("{explanation} They cannot, since each has its own `{name}`.");
            Candidate::new(
                "count-members",
                Rank::Simpler,
                format!("Count the members by their `{name}`"),
                explanation,
                counted(&format!("{member}.{name}")),
            )
            .noting("The addresses stay. Which member an instance gets is known only after apply.")
        }
        None => Candidate::new(
            "count-members",
            Rank::Assumed,
            "Count the members with a `for` expression",
            explanation,
            counted(&member),
        )
        .assuming("It assumes that no two members are the same, which only apply can tell."),
    })
}

/// A list made from a set waits for its order, which a map's `for` has no use for.
fn loop_over_set(code: Expression) -> Option<Candidate> {
    let set = code.argument_of(&["tolist"])?;
    set.value()
        .filter(|value| matches!(value.view(), View::Set(_)))?;
    let each = code
        .parent()?
        .as_loop()
        .filter(|each| each.collection.id == code.expr.id)?;
    (each.key.is_some() && each.key_variable.is_none() && !each.groups).then_some(())?;
    let explanation =
        "A `for` goes through the members of a set although their order is not known.";
    Some(Candidate::new(
        "loop-over-the-set",
        Rank::SameMeaning,
        "Go through the set itself",
        explanation,
        Patch::replacing(code, set.text()),
    ))
}

fn assume_size(reading: &Reading) -> Option<Candidate> {
    let code = reading.code;
    let value = code.value().filter(|value| {
        value.is_unknown() && reading.span() == code.expr.span && !reading.is_splat()
    })?;
    let is_set = match value.ty() {
        Type::Set(_) => true,
        Type::List(_) => false,
        _ => return None,
    };
    let resource = section_at(code.at.plan, reading.resource)
        .filter(|resource| resource.kind() == "resource")?;
    let (size, source) = size_of(reading, resource)?;
    let index = code.unused_name("index");
    let list = if is_set {
        format!("tolist({})", code.text())
    } else {
        code.text().into()
    };
    let members = format!("[for {index} in range({size}) : {list}[{index}]]");
    let patch = match code
        .taker()
        .filter(|parent| parent.argument_of(&["length"]).is_some())
    {
        Some(length) => Patch::replacing(length, &size),
        None if is_set && code.taker().is_none() && *value.ty().element()? == Type::String => {
            Patch::replacing(code, &format!("toset({members})"))
        }
        None => Patch::replacing(code, &members),
    };
    let title = format!("Take the number of `{}` from {source}", reading.attribute);
    let explanation = "The provider computes the whole collection, but its members can be taken by position once their number is known.";
    let candidate = Candidate::new("known-size", Rank::Assumed, title, explanation, patch);
    Some(candidate.assuming(format!(
        "It assumes that there are `{size}`, which only apply can tell."
    )))
}

/// An expression for the number, and where that comes from.
fn size_of(reading: &Reading, resource: Section) -> Option<(String, String)> {
    let holder = reading.code.before(reading.step);
    let argument = |name: &str| {
        let given = resource.argument(name)?;
        let is_at_hand = given.at.node == reading.code.at.node
            && given.is_movable()
            && !matches!(given.expr.kind, ExprKind::Tuple(_) if !given.has_unknown());
        Some(if is_at_hand {
            given.text().to_string()
        } else {
            format!("{holder}.{name}")
        })
    };
    let length_of =
        |name: &str| Some((format!("length({})", argument(name)?), format!("`{name}`")));
    let documented =
        computed::size(reading.type_name(), reading.attribute).and_then(|size| match size {
            Size::Always(count) => {
                Some((count.to_string(), "what the service always gives".into()))
            }
            Size::LengthOf(name) => length_of(name),
            Size::Argument(name) => Some((argument(name)?, format!("`{name}`"))),
        });
    documented.or_else(|| {
        // With several lists among the arguments, there is no telling which one counts.
        let is_list = |value: &Value| value.items().is_some_and(|members| !members.is_empty());
        let attributes = resource
            .block
            .body
            .attributes
            .iter()
            .filter(|attribute| !matches!(&*attribute.name.text, "for_each" | "depends_on"));
        let lists: Vec<_> = attributes
            .filter(|attribute| resource.at.code(&attribute.value).always(is_list))
            .collect();
        length_of(&lists.first().filter(|_| lists.len() == 1)?.name.text)
    })
}
