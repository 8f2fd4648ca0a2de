//! What a repair does to a real state, and the `moved` blocks with which it does nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use foreknown_base::prose::listed_code;
use foreknown_base::{InstanceAddress, behaviour, paths};
use foreknown_plan::{Change, Plan};
use foreknown_report::{Action, Edit, Workspace};

use crate::addresses::moved_block;
use crate::planner::{Against, Planner, Purpose};
use crate::{diff, format};

/// An instance that takes its arguments from one that moves can be paired only after that one.
const MAX_ROUNDS: usize = 12;

/// A repair, planned against the state.
pub(crate) struct SecondPlan {
    /// With the `moved` blocks, if it needs any.
    pub workspace: Workspace,
    pub moves: usize,
    /// The resources whose instances move.
    pub moved_blocks: BTreeSet<Rc<str>>,
    /// What it changes that the plan without it does not, as a sentence.
    pub harm: Option<String>,
    /// Everything exists and stays, so that every value was compared.
    pub is_conclusive: bool,
}

type Move = (InstanceAddress, InstanceAddress);

/// `before` is the plan of `original` against the state, and `repaired` has the repair's edits.
pub(crate) fn second_plan(
    planner: &mut dyn Planner,
    before: &Plan,
    original: &Workspace,
    repaired: &Workspace,
) -> SecondPlan {
    let mut plan_of = |workspace: &Workspace| {
        planner
            .analyze(workspace, Purpose::Comparison, Against::Prior)
            .plan
    };
    let (mut workspace, mut moves) = (repaired.clone(), Vec::new());
    let mut after = plan_of(&workspace);
    let file = file_for_moves(before, &diff::edits(original, repaired));
    for _ in 0..MAX_ROUNDS {
        let more = pairs(before, &after);
        let Some(file) = &file else {
            break;
        };
        if more.is_empty() {
            break;
        }
        moves.extend(more);
        workspace = with_moved_blocks(repaired, file, &moves);
        after = plan_of(&workspace);
    }
    let is_settled = |plan: &Plan| {
        let mut changes = plan.changes().all().iter();
        !plan
            .diagnostics
            .iter()
            .any(|each| each.is_error() || each.inconclusive)
            && changes.all(|change| change.action == Action::NoOp)
            && plan.guesses().is_empty()
            && plan.guessed_providers.is_empty()
    };
    SecondPlan {
        harm: harm(before, &after),
        is_conclusive: is_settled(before)
            && is_settled(&after)
            && before.outputs() == after.outputs(),
        moves: moves.len(),
        moved_blocks: moves
            .iter()
            .map(|(_, to)| to.without_keys().text().clone())
            .collect(),
        workspace,
    }
}

/// The root module's file that the repair edits anyway, or else its first.
fn file_for_moves(plan: &Plan, edits: &[Edit]) -> Option<String> {
    if !plan.engine().has(behaviour::NULLABLE_AND_MOVED) {
        return None;
    }
    let files = plan.nodes().first()?.module.files.iter();
    let native =
        files.filter(|file| !file.body.is_json && !paths::name(&file.path).contains("override."));
    let is_edited = |path: &str| edits.iter().any(|edit| edit.file == path);
    let file = native.min_by_key(|file| !is_edited(&file.path))?;
    Some(file.path.to_string())
}

fn with_moved_blocks(workspace: &Workspace, file: &str, moves: &[Move]) -> Workspace {
    let mut workspace = workspace.clone();
    if let Some(text) = workspace.files.get_mut(file) {
        let blocks = moves
            .iter()
            .map(|(from, to)| moved_block(from.as_str(), to.as_str()));
        *text = format::with_blocks_appended(text, blocks).into();
    }
    workspace
}

/// Whether the plan without the repair does the same to the same object.
fn is_expected(before: &Plan, change: &Change) -> bool {
    let mut addresses = [&change.address].into_iter().chain(&change.moved_from);
    let earlier = match change.deposed {
        Some(_) => before.changes().get(&change.label()),
        None => addresses.find_map(|address| before.changes().get(address.as_str())),
    };
    earlier.is_some_and(|earlier| earlier.action == change.action)
}

fn harm(before: &Plan, after: &Plan) -> Option<String> {
    // A plan that fails does not get as far as creating everything.
    let has_failed = before.diagnostics.iter().any(|each| each.is_error());
    let is_harm = |change: &&Change| match change.action {
        Action::NoOp => false,
        Action::Create | Action::Read if has_failed => false,
        _ => !is_expected(before, change),
    };
    let harmed = after.changes().all().iter().filter(is_harm);
    let names = listed_code(
        harmed
            .map(|change| change.address.without_keys().to_string())
            .collect::<BTreeSet<_>>(),
    )?;
    Some(format!(
        "Planned against the state, it changes {names}, or may."
    ))
}

/// Instances that the repair would destroy, each with the new one of its block that is the same object.
fn pairs(before: &Plan, after: &Plan) -> Vec<Move> {
    let new = after
        .changes()
        .all()
        .iter()
        .filter(|change| !is_expected(before, change));
    let mut deleted: BTreeMap<InstanceAddress, Vec<&Change>> = BTreeMap::new();
    for change in new.clone().filter(|change| change.action == Action::Delete) {
        deleted
            .entry(change.address.without_keys())
            .or_default()
            .push(change);
    }
    let mut moves = Vec::new();
    for created in new.filter(|change| change.action == Action::Create) {
        let block = created.address.without_keys();
        let Some(old) = deleted.get_mut(&block) else {
            continue;
        };
        // Nothing that the first block reads is still to move, so there any that fits will do.
        let is_first = (moves.first()).is_none_or(|(_, to): &Move| to.without_keys() == block);
        let mut fitting = (0..old.len()).filter(|&index| created.fits(old[index]));
        if let Some(index) = fitting.next()
            && (is_first || fitting.next().is_none())
        {
            moves.push((old.remove(index).address.clone(), created.address.clone()));
        }
    }
    moves
}
