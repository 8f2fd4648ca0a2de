//! What new keys do to instances: where each moves, and whether two come to share a key.

use std::fmt::Write;

use foreknown_base::behaviour;
use foreknown_plan::Plan;
use foreknown_syntax::ExprKind;
use foreknown_value::{Value, quoted};

use crate::effects::shell_word;
use crate::expression::Expression;
use crate::families::Rekeyed;
use crate::module_file::{Section, section_at};
use crate::prose::listed;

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
        for section in in_every_call(after, &rekeyed.block) {
            let block = format!("{}{}", section.at.prefix(), section.address());
            let old = section_at(before, &block).and_then(|section| section.argument("for_each"));
            moves.add(section, rekeyed, &old.map(known_keys).unwrap_or_default());
        }
    }
    let Moves {
        pairs,
        blocks,
        has_gaps,
    } = moves;
    let Some(blocks) = listed(blocks) else {
        return (None, Vec::new());
    };
    let has_moved = after.engine().has(behaviour::NULLABLE_AND_MOVED);
    let mut text = String::new();
    for (from, to) in pairs.iter().take(MAX_MOVES) {
        _ = match has_moved {
            true => writeln!(text, "moved {{\n  from = {from}\n  to   = {to}\n}}\n"),
            false => writeln!(
                text,
                "terraform state mv {} {}",
                shell_word(from),
                shell_word(to)
            ),
        };
    }
    let means = if has_moved {
        "add the `moved` blocks to the root module"
    } else {
        "run the `state mv` commands"
    };
    let mut sentences = vec![format!(
        "To keep the instances of {blocks} that exist already, {means} first."
    )];
    sentences.extend(has_gaps.then(|| {
        "Some old keys are only in the state: fill in each `<…>` from `state list`.".into()
    }));
    sentences.extend(
        (pairs.len() > MAX_MOVES)
            .then(|| format!("Only the first {MAX_MOVES} moves are written out.")),
    );
    (Some(text.trim_end().to_string() + "\n"), sentences)
}

fn in_every_call<'a>(plan: &'a Plan, block: &str) -> Vec<Section<'a>> {
    let Some(section) = section_at(plan, block) else {
        return Vec::new();
    };
    section
        .at
        .calls()
        .map(|at| Section { at, ..section })
        .collect()
}

impl Moves {
    /// An instance with one of the `kept` keys stays where it is.
    fn add(&mut self, section: Section, rekeyed: &Rekeyed, kept: &[String]) {
        let Some(for_each) = section
            .argument("for_each")
            .filter(|_| self.pairs.len() <= MAX_MOVES)
        else {
            return;
        };
        let old_keys = format!(
            "{{ for k, each in {{ for k, v in ({}) : k => {{ key = k, value = v }} }} : k => {} }}",
            for_each.text(),
            rekeyed.old_key.as_deref().unwrap_or("null")
        );
        let instances = section.at.evaluate_in_first(MAX_MOVES + 1, &old_keys);
        let gap = quoted(&format!(
            "<{}>",
            rekeyed.old_key_text.replace(['"', '$', '{', '}'], "")
        ));
        for address in [section.address()].iter().chain(&rekeyed.followers) {
            let count = self.pairs.len();
            for (module, keys) in &instances {
                let start = format!(
                    "{module}{}{address}",
                    if module.is_empty() { "" } else { "." }
                );
                let entries = keys.entries().unwrap_or_default().iter();
                for (new, old) in entries
                    .filter(|(new, _)| kept.binary_search_by(|key| (**key).cmp(new)).is_err())
                {
                    let (old, new) = (literal(old), quoted(new));
                    self.has_gaps |= old.is_none();
                    let old = old.as_ref().unwrap_or(&gap);
                    if *old != new {
                        self.pairs
                            .push((format!("{start}[{old}]"), format!("{start}[{new}]")));
                    }
                }
            }
            if self.pairs.len() > count {
                self.blocks
                    .push(format!("`{}{address}`", section.at.prefix()));
            }
        }
    }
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
        let sections = in_every_call(plan, &rekeyed.block).into_iter();
        sections
            .filter_map(|section| section.argument("for_each"))
            .map(overlaps_behind)
            .sum()
    };
    let now = overlaps(after);
    now > 0 && now > overlaps(before)
}

/// How many entries are replaced by the merges that a map is made with.
fn overlaps_behind(map: Expression) -> usize {
    let mut overlaps = 0;
    for mut keys in merges_behind(map, true).into_iter().flat_map(merged_keys) {
        keys.sort();
        overlaps += keys.windows(2).filter(|pair| pair[0] == pair[1]).count();
    }
    overlaps
}

/// The keys of a map that is known, or of the known maps that are merged into it. They are sorted.
fn known_keys(map: Expression) -> Vec<String> {
    let merged = merges_behind(map, false).into_iter().flat_map(merged_keys);
    let mut keys: Vec<String> = merged.flatten().collect();
    for (_, value) in map.at.evaluate(&format!("({})", map.text())) {
        keys.extend(keys_of(&value));
    }
    keys.sort();
    keys
}

/// The calls of `merge` that a map is made with. A loop may give their entries other keys.
fn merges_behind(map: Expression, through_loops: bool) -> Vec<Expression> {
    let (mut waiting, mut merges) = (vec![map], Vec::new());
    for _ in 0..MAX_SOURCES {
        let Some(code) = waiting.pop().map(Expression::resolved) else {
            break;
        };
        match &code.expr.kind {
            ExprKind::Conditional(choice) => {
                waiting.extend([code.with(&choice.then), code.with(&choice.otherwise)])
            }
            ExprKind::For(each) if through_loops => waiting.push(code.with(&each.collection)),
            ExprKind::Call(call) if matches!(&*call.name.text, "merge" | "tomap") => {
                merges.extend((&*call.name.text == "merge").then_some(code));
                waiting.extend(call.arguments.iter().map(|each| code.with(each)));
            }
            _ => waiting.extend(
                code.name_in("var")
                    .and_then(|input| code.at.caller()?.argument(input)),
            ),
        }
    }
    merges
}

/// For each module instance, the keys of all that a call is given, with their repeats.
fn merged_keys(merge: Expression) -> Vec<Vec<String>> {
    let ExprKind::Call(call) = &merge.expr.kind else {
        return Vec::new();
    };
    let texts: Vec<&str> = call
        .arguments
        .iter()
        .map(|argument| merge.with(argument).text())
        .collect();
    let given = merge.at.evaluate(&format!("[{}]", texts.join(", ")));
    let keys = given.iter().map(|(_, maps)| {
        let mut maps: Vec<&Value> = maps.members().collect();
        if let Some(last) = maps.pop_if(|_| call.expands_last) {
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
