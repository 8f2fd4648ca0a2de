//! What new keys do to instances: where each moves, and whether two come to share a key.

use std::collections::BTreeSet;

use foreknown_base::behaviour;
use foreknown_base::prose::listed_code;
use foreknown_plan::Plan;
use foreknown_syntax::ExprKind;
use foreknown_value::{Value, quoted};

use crate::build::{self, Built, for_entries, name, string};
use crate::candidate::Rekeyed;
use crate::effects::shell_word;
use crate::expression::Expression;
use crate::module_file::{Block, block_at};

const MAX_MOVES: usize = 200;
/// Expressions looked at on the way back from one `for_each`.
const MAX_SOURCES: usize = 200;

/// The instances that get new addresses.
#[derive(Default)]
struct Moves {
    /// Each one's old address and its new one.
    pairs: Vec<(String, String)>,
    blocks: Vec<String>,
    /// Some old key is only in the state.
    has_gaps: bool,
}

/// `moved` blocks for the blocks that have new keys, and what to say about them.
pub(crate) fn moves<'a>(
    before: &Plan,
    after: &Plan,
    rekeyed: impl Iterator<Item = &'a Rekeyed>,
) -> (Option<String>, Vec<String>) {
    let mut moves = Moves::default();
    for rekeyed in rekeyed {
        // The edit is to a folder, so it reaches the calls that planned already too.
        for block in in_every_call(after, &rekeyed.block) {
            let old = block_at(before, &block.full_address());
            let old = old.and_then(|block| block.argument("for_each"));
            moves.add(block, rekeyed, &old.map(known_keys).unwrap_or_default());
        }
    }
    let Moves {
        pairs,
        blocks,
        has_gaps,
    } = moves;
    let Some(blocks) = listed_code(blocks) else {
        return (None, Vec::new());
    };
    let first = pairs.iter().take(MAX_MOVES);
    let (text, means) = if after.engine().has(behaviour::NULLABLE_AND_MOVED) {
        let blocks: Vec<String> = first.map(|(from, to)| moved_block(from, to)).collect();
        (
            blocks.join("\n\n"),
            "add the `moved` blocks to the root module",
        )
    } else {
        let commands: Vec<String> = first.map(state_mv).collect();
        (commands.join("\n"), "run the `state mv` commands")
    };
    let mut sentences = vec![format!(
        "To keep the instances of {blocks} that exist already, {means} first."
    )];
    if has_gaps {
        sentences.push(
            "Some old keys are only in the state: fill in each `<…>` from `state list`.".into(),
        );
    }
    if pairs.len() > MAX_MOVES {
        sentences.push(format!("Only the first {MAX_MOVES} moves are written out."));
    }
    (Some(text + "\n"), sentences)
}

pub(crate) fn moved_block(from: &str, to: &str) -> String {
    build::block("moved", &[], vec![("from", name(from)), ("to", name(to))])
}

fn state_mv((from, to): &(String, String)) -> String {
    format!("terraform state mv {} {}", shell_word(from), shell_word(to))
}

fn in_every_call<'a>(plan: &'a Plan, block: &str) -> Vec<Block<'a>> {
    let Some(block) = block_at(plan, block) else {
        return Vec::new();
    };
    block.at.calls().map(|at| Block { at, ..block }).collect()
}

impl Moves {
    /// An instance with one of the `kept` keys stays where it is.
    fn add(&mut self, block: Block, rekeyed: &Rekeyed, kept: &BTreeSet<String>) {
        let Some(for_each) = block.argument("for_each") else {
            return;
        };
        if self.pairs.len() > MAX_MOVES {
            return;
        }
        let old_keys = old_keys_by_new(for_each, rekeyed);
        let modules = block.at.evaluate_in_first(MAX_MOVES + 1, &old_keys);
        let hint = rekeyed.old_key_hint.replace(['"', '$', '{', '}'], "");
        let gap = quoted(&format!("<{hint}>"));
        for address in [block.address()].iter().chain(&rekeyed.followers) {
            let count = self.pairs.len();
            for (module, keys) in &modules {
                let dot = if module.is_empty() { "" } else { "." };
                let instance = |key: &str| format!("{module}{dot}{address}[{key}]");
                for (new, old) in keys.entries().unwrap_or_default() {
                    if kept.contains(&**new) {
                        continue;
                    }
                    let (old, new) = (literal(old), quoted(new));
                    self.has_gaps |= old.is_none();
                    let old = old.as_ref().unwrap_or(&gap);
                    if *old != new {
                        self.pairs.push((instance(old), instance(&new)));
                    }
                }
            }
            if self.pairs.len() > count {
                self.blocks.push(format!("{}{address}", block.at.prefix()));
            }
        }
    }
}

/// A map from each new key to the old one. Its loop binds `each`, as the block would.
fn old_keys_by_new(for_each: Expression, rekeyed: &Rekeyed) -> Built {
    let each = build::object([(string("key"), name("k")), (string("value"), name("v"))]);
    let instances = for_entries("k", "v", for_each).map_of(name("k"), each);
    let old_key = rekeyed.old_key.clone().unwrap_or_else(build::null);
    for_entries("k", "each", instances).map_of(name("k"), old_key)
}

/// A key as an address has it. Even a number is a string there, since `for_each` made it.
fn literal(key: &Value) -> Option<String> {
    match key.as_number() {
        _ if key.has_marks() => None,
        Some(number) => Some(quoted(&number.to_string())),
        None => key.as_str().map(quoted),
    }
}

/// Whether a `merge` on the way to a block now drops an entry, and so an instance, in silence.
pub(crate) fn keys_collide(before: &Plan, after: &Plan, rekeyed: &Rekeyed) -> bool {
    let overlaps = |plan| -> usize {
        let blocks = in_every_call(plan, &rekeyed.block).into_iter();
        blocks
            .filter_map(|block| block.argument("for_each"))
            .map(overlaps_behind)
            .sum()
    };
    let now = overlaps(after);
    now > 0 && now > overlaps(before)
}

/// How many entries are replaced by the merges that a map is made with.
fn overlaps_behind(map: Expression) -> usize {
    let merges = merges_behind(map, Loops::Enter).into_iter();
    let repeats = |keys: Vec<String>| keys.len() - BTreeSet::from_iter(&keys).len();
    merges.flat_map(merged_keys).map(repeats).sum()
}

/// The keys of a map that is known, or of the known maps that are merged into it.
fn known_keys(map: Expression) -> BTreeSet<String> {
    let merges = merges_behind(map, Loops::Stop).into_iter();
    let mut keys: BTreeSet<String> = merges.flat_map(merged_keys).flatten().collect();
    for (_, value) in map.at.evaluate(&map.built()) {
        keys.extend(keys_of(&value));
    }
    keys
}

/// What to do at a `for` expression, which may give its entries other keys.
#[derive(Clone, Copy, PartialEq)]
enum Loops {
    Enter,
    Stop,
}

/// The calls of `merge` that a map is made with.
fn merges_behind(map: Expression, loops: Loops) -> Vec<Expression> {
    let (mut waiting, mut merges) = (vec![map], Vec::new());
    for _ in 0..MAX_SOURCES {
        let Some(code) = waiting.pop().map(Expression::resolved) else {
            break;
        };
        match &code.expr.kind {
            ExprKind::Conditional(choice) => {
                waiting.extend([code.with(&choice.then), code.with(&choice.otherwise)])
            }
            ExprKind::For(each) if loops == Loops::Enter => {
                waiting.push(code.with(&each.collection))
            }
            ExprKind::Call(call) if matches!(code.function(), Some("merge" | "tomap")) => {
                if code.function() == Some("merge") {
                    merges.push(code);
                }
                waiting.extend(call.arguments.iter().map(|each| code.with(each)));
            }
            _ => {
                let input = code.name_in("var");
                waiting.extend(input.and_then(|input| code.at.caller()?.argument(input)));
            }
        }
    }
    merges
}

/// For each module instance, the keys of all that a call is given, with their repeats.
fn merged_keys(merge: Expression) -> Vec<Vec<String>> {
    let ExprKind::Call(call) = &merge.expr.kind else {
        return Vec::new();
    };
    let arguments = call.arguments.iter().map(|each| merge.with(each).built());
    let given = merge.at.evaluate(&build::tuple(arguments));
    let keys = given.iter().map(|(_, maps)| {
        let mut maps: Vec<&Value> = maps.members().collect();
        if call.expands_last
            && let Some(last) = maps.pop()
        {
            maps.extend(last.members());
        }
        maps.into_iter().flat_map(keys_of).collect()
    });
    keys.collect()
}

fn keys_of(map: &Value) -> impl Iterator<Item = String> {
    let entries = map.entries().unwrap_or_default();
    entries.iter().map(|(key, _)| key.to_string())
}
