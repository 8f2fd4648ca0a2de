//! A `for_each` that is sensitive, not unknown.

use foreknown_value::Type;

use super::{Candidate, Rank};
use crate::expression::Expression;
use crate::module_file::Section;
use crate::patch::Patch;
use crate::trail::Trail;

const NO_SECRET: &str = "It assumes that the keys are no secret.";

pub(super) fn propose(trail: &Trail) -> Vec<Candidate> {
    let found = trail.failing.and_then(|code| {
        let (block, _) = code
            .attribute()
            .filter(|(_, attribute)| &*attribute.name.text == "for_each")?;
        let iterator = match block.kind() {
            "dynamic" => block
                .argument("iterator")
                .map_or(block.block.label(0), |name| Some(name.text()))?,
            _ => "each",
        };
        Some(match code.value()?.ty() {
            ty if ty.is_mapping() => vec![by_keys(code, block, iterator)],
            Type::Set(_) if iterator == "each" => vec![by_position(code, block), revealed(code)],
            _ if iterator != "each" => vec![revealed(code)],
            _ => Vec::new(),
        })
    });
    found.unwrap_or_default()
}

/// Writes `text` for each `each.value`, or the like, of a block.
fn replace_uses(patch: &mut Patch, block: Section, name: &str, text: &str) {
    let parts = match block.kind() {
        "dynamic" => block.parts(),
        _ => block.parts_with_overrides(),
    };
    for (code, span) in parts
        .into_iter()
        .filter_map(|code| Some((code, code.span_of(name)?)))
    {
        patch.splice(code.at, span, text);
    }
}

fn by_keys(map: Expression, block: Section, iterator: &str) -> Candidate {
    let mut patch = Patch::default();
    patch.surround(map, "toset(nonsensitive(keys(", ")))");
    replace_uses(
        &mut patch,
        block,
        &format!("{iterator}.value"),
        &format!("{}[{iterator}.key]", map.operand()),
    );
    let explanation =
        "Only the keys decide the instances; the values are read from the map, and stay sensitive.";
    Candidate::new(
        "nonsensitive-keys",
        Rank::Simpler,
        "Go through the keys alone, with `nonsensitive`",
        explanation,
        patch,
    )
    .assuming(NO_SECRET)
}

/// A set of a map's keys is no more secret than those; any other set may be the secret itself.
fn revealed(set: Expression) -> Candidate {
    let mut patch = Patch::default();
    patch.surround(set, "nonsensitive(", ")");
    let are_keys = set
        .resolved()
        .argument_of(&["toset"])
        .is_some_and(|list| list.resolved().argument_of(&["keys"]).is_some());
    let rank = if are_keys {
        Rank::Simpler
    } else {
        Rank::Assumed
    };
    let explanation = "A set's members are its keys, and keys cannot be hidden.";
    Candidate::new(
        "nonsensitive-keys",
        rank,
        "Declare the keys `nonsensitive`",
        explanation,
        patch,
    )
    .assuming(NO_SECRET)
}

fn by_position(set: Expression, block: Section) -> Candidate {
    let (mut patch, index) = (Patch::default(), set.unused_name("index"));
    patch.surround(
        set,
        &format!("toset([for {index} in range(nonsensitive(length("),
        &format!("))) : tostring({index})])"),
    );
    for name in ["each.key", "each.value"] {
        replace_uses(
            &mut patch,
            block,
            name,
            &format!("tolist({})[each.key]", set.text()),
        );
    }
    let explanation = "Only the number of members is shown; the members stay sensitive.";
    Candidate::new(
        "key-by-position",
        Rank::PositionalKeys,
        "Key the instances by position",
        explanation,
        patch,
    )
    .noting(
        "Adding or removing a member shifts those that sort after it, and their instances change.",
    )
}
