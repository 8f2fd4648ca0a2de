//! Which of a plan's changes a rendering shows, and what it says of the rest. `Backticks` mark code.

use std::collections::{BTreeMap, HashMap, HashSet};

use foreknown_base::prose::{code, listed_code, without_keys};
use foreknown_report::{Action, ActionReason, ArgumentChange, Change, Report, Step, StepRole};

/// A plan with no more changes than this, once those that are alike count as one, is shown whole.
const MAX_WHOLE: usize = 20;
/// How many to show of a larger one.
const MAX_OF_LARGE: usize = 10;
/// From this many on, one change stands for those like it.
const MIN_ALIKE: usize = 4;
/// The most changes to show between one and its root.
const MAX_LEADING: usize = 6;
const MAX_ARGUMENTS: usize = 6;
/// The most resources to name among those that are destroyed and not shown.
const MAX_NAMED: usize = 30;

pub(super) struct Outline<'a> {
    pub heading: String,
    pub groups: Vec<Group<'a>>,
    /// Sentences about what is not shown.
    pub rest: Vec<String>,
}

pub(super) struct Group<'a> {
    pub root: Root<'a>,
    /// Each after the one that it follows.
    pub followers: Vec<Entry<'a>>,
}

pub(super) enum Root<'a> {
    Change(Entry<'a>),
    /// Such as `timestamp()`.
    Function(&'a str),
}

pub(super) struct Entry<'a> {
    pub address: &'a str,
    pub change: &'a Change,
    /// From the change that it follows, and without either.
    pub steps: &'a [Step],
    /// A sentence about the others that it stands for.
    pub likewise: Option<String>,
}

/// A change, in the order of the report's groups.
struct Listed<'a> {
    address: &'a str,
    change: &'a Change,
    root: &'a str,
}

/// What makes changes alike.
#[derive(PartialEq, Eq, Hash)]
struct Kind<'a> {
    action: &'static str,
    /// `None` where there is nothing to tell one resource's change from another's.
    resource: Option<String>,
    root: Option<String>,
    reason: Option<&'a str>,
    arguments: Vec<(&'a str, bool)>,
}

impl<'a> Outline<'a> {
    /// `None` if nothing changes.
    pub fn of(report: &'a Report) -> Option<Outline<'a>> {
        let listed = in_order(report);
        if listed.is_empty() {
            return None;
        }
        let alike = sets_of_alike(&listed);
        let mut is_told = choose(&listed, &alike);
        let shown = Vec::from_iter((0..listed.len()).filter(|&index| is_told[index]));
        let mut likewise = HashMap::new();
        for set in alike.iter().filter(|set| set.len() >= MIN_ALIKE) {
            if !is_told[set[0]] {
                continue;
            }
            let others = Vec::from_iter(set.iter().copied().filter(|&index| !is_told[index]));
            if let Some(names) = listed_code(others.iter().map(|&index| listed[index].address)) {
                likewise.insert(set[0], format!("Likewise {names}."));
            }
            others.into_iter().for_each(|index| is_told[index] = true);
        }
        let explained = explained_by_findings(report);
        let mut groups = Vec::new();
        for members in shown.chunk_by(|&a, &b| listed[a].root == listed[b].root) {
            let entry = |index: &usize| {
                let Listed {
                    address, change, ..
                } = listed[*index];
                let has_chain = is_grave(change.action) || leads_to_grave(*index, members, &listed);
                let is_new = has_chain && !explained.contains(address);
                Entry {
                    address,
                    change,
                    steps: if is_new {
                        own_steps(address, change)
                    } else {
                        &[]
                    },
                    likewise: likewise.remove(index),
                }
            };
            let mut followers = Vec::from_iter(members.iter().map(entry));
            let root = listed[members[0]].root;
            let root = match followers[0].address == root {
                true => Root::Change(followers.remove(0)),
                false => Root::Function(root),
            };
            groups.push(Group { root, followers });
        }
        let untold = listed.iter().zip(is_told).filter(|(_, is_told)| !is_told);
        let mut rest = about_the_rest(&Vec::from_iter(untold.map(|(change, _)| change)));
        if shown.len() < listed.len() {
            rest.push(
                "`foreknown why ADDRESS` explains any one, and `--format json` has them all."
                    .into(),
            );
        }
        let heading = heading(report, listed.len());
        Some(Outline {
            heading,
            groups,
            rest,
        })
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry<'a>> {
        self.groups.iter().flat_map(|group| {
            let root = match &group.root {
                Root::Change(entry) => Some(entry),
                Root::Function(_) => None,
            };
            root.into_iter().chain(&group.followers)
        })
    }
}

pub(super) fn is_grave(action: Action) -> bool {
    action.destroys() || action == Action::Undetermined
}

pub(super) fn has_grave_change(report: &Report) -> bool {
    report
        .changes
        .values()
        .any(|change| is_grave(change.action))
}

fn in_order(report: &Report) -> Vec<Listed<'_>> {
    let mut listed = Vec::new();
    for group in &report.change_groups {
        let addresses = std::iter::once(&group.root).chain(&group.followers);
        let changes = addresses.filter_map(|address| report.changes.get_key_value(address));
        listed.extend(changes.map(|(address, change)| Listed {
            address,
            change,
            root: &group.root,
        }));
    }
    listed
}

/// The first of each set has its chain, if any of them has.
fn sets_of_alike(listed: &[Listed]) -> Vec<Vec<usize>> {
    let (mut sets, mut positions) = (Vec::<Vec<usize>>::new(), HashMap::new());
    for (index, change) in listed.iter().enumerate() {
        let position = *positions.entry(Kind::of(change)).or_insert(sets.len());
        if position == sets.len() {
            sets.push(Vec::new());
        }
        sets[position].push(index);
    }
    for set in &mut sets {
        let has_chain = |&index: &usize| !steps(listed[index].change).is_empty();
        let first = set.iter().position(has_chain).unwrap_or(0);
        set[..=first].rotate_right(1);
    }
    sets
}

impl<'a> Kind<'a> {
    fn of(listed: &Listed<'a>) -> Kind<'a> {
        let Listed {
            address,
            change,
            root,
        } = *listed;
        let is_plain = matches!(change.action, Action::Create | Action::Undetermined)
            && change.arguments.is_empty();
        let is_moved = change.moved_from.is_some();
        let has_reason = change.action == Action::Delete
            || change.reason == Some(ActionReason::ReplaceBecauseTainted);
        let arguments = change.arguments.iter();
        Kind {
            action: change.action.name(),
            resource: (!is_plain).then(|| without_keys(address)),
            root: (root != address).then(|| without_keys(root)),
            reason: ((is_plain || has_reason) && !is_moved).then_some(&change.explanation),
            arguments: arguments
                .map(|each| (&*each.name, each.only_unknown))
                .collect(),
        }
    }
}

/// Whether each is shown: the gravest are, with the changes that lead to them.
fn choose(listed: &[Listed], alike: &[Vec<usize>]) -> Vec<bool> {
    let standing = |set: &Vec<usize>| if set.len() < MIN_ALIKE { set.len() } else { 1 };
    let mut candidates = Vec::from_iter(alike.iter().flat_map(|set| &set[..standing(set)]));
    candidates.sort_by_key(|&&index| (listed[index].change.action, index));
    let indices: HashMap<&str, usize> = listed.iter().map(|it| it.address).zip(0..).collect();
    let leading = |index: &usize| indices.get(follows(listed[*index].change)?).copied();
    let (mut is_shown, mut count) = (vec![false; listed.len()], 0);
    let is_large = candidates.len() > MAX_WHOLE;
    for &candidate in candidates {
        if is_large && count >= MAX_OF_LARGE {
            break;
        }
        let way = std::iter::successors(Some(candidate), leading).take(MAX_LEADING + 1);
        for index in way.chain(indices.get(listed[candidate].root).copied()) {
            count += usize::from(!std::mem::replace(&mut is_shown[index], true));
        }
    }
    is_shown
}

fn follows(change: &Change) -> Option<&str> {
    change.cause.as_ref()?.follows.as_deref()
}

/// Among the few that a group shows, each of which comes after the one that it follows.
fn leads_to_grave(index: usize, members: &[usize], listed: &[Listed]) -> bool {
    let mut reached = vec![listed[index].address];
    for later in members.iter().filter(|&&member| member > index) {
        let Listed {
            address, change, ..
        } = listed[*later];
        if follows(change).is_some_and(|earlier| reached.contains(&earlier)) {
            if is_grave(change.action) {
                return true;
            }
            reached.push(address);
        }
    }
    false
}

/// The instances whose chain a finding has already given.
fn explained_by_findings(report: &Report) -> HashSet<&str> {
    use foreknown_report::Code::{NeedlessReplacement, PreventDestroy};
    let findings = report.diagnostics.iter();
    findings
        .filter(|finding| matches!(finding.code, NeedlessReplacement | PreventDestroy))
        .filter_map(|finding| Some((finding.addresses.first()?, finding.cause.as_ref()?)))
        .flat_map(|(address, cause)| cause.steps.iter().map(|step| &step.label).chain([address]))
        .map(String::as_str)
        .collect()
}

pub(super) fn steps(change: &Change) -> &[Step] {
    change.cause.as_ref().map_or(&[], |cause| &cause.steps)
}

fn own_steps<'a>(address: &str, change: &'a Change) -> &'a [Step] {
    let Some((_, mut way)) = steps(change).split_last() else {
        return &[];
    };
    let is_followed = |step: &Step| Some(step.label.as_str()) == follows(change);
    if let Some(followed) = way.iter().rposition(is_followed) {
        way = &way[followed + 1..];
    }
    // The last may only name the argument, which is listed anyway.
    let resource = without_keys(address);
    let is_argument = |step: &Step| {
        let mut names = step.label.match_indices('.').skip(1).take(2);
        step.role == StepRole::Carries
            && names.any(|(end, _)| resource.ends_with(&step.label[..end]))
    };
    match way.split_last() {
        Some((last, before)) if is_argument(last) => before,
        _ => way,
    }
}

fn heading(report: &Report, changes: usize) -> String {
    let roots = report.change_groups.len();
    let heading = match (changes, roots) {
        (1, _) => "1 change".into(),
        _ if changes == roots => format!("{changes} changes"),
        (_, 1) => format!("{changes} changes follow from 1 root"),
        _ => format!("{changes} changes follow from {roots} roots"),
    };
    match report.plans {
        Some(true) => heading,
        Some(false) => format!("{heading}, as far as the plan gets"),
        None => format!("{heading}, as far as foreknown can tell"),
    }
}

/// However long the plan, what it destroys is named.
fn about_the_rest(untold: &[&Listed]) -> Vec<String> {
    let (mut counts, mut destroyed) = (BTreeMap::new(), BTreeMap::new());
    for Listed {
        address, change, ..
    } in untold
    {
        *counts.entry(change.action).or_insert(0) += 1;
        if change.action.destroys() {
            let instances = destroyed.entry(without_keys(address));
            instances.or_insert((*address, 0)).1 += 1;
        }
    }
    if untold.is_empty() {
        return Vec::new();
    }
    let count = |(action, count): (Action, usize)| format!("{count} {}", participle(action));
    let counts = Vec::from_iter(counts.into_iter().map(count));
    let mut sentences = vec![format!("Not shown: {}.", counts.join(", "))];
    let name = |(resource, instances): (&String, &(&str, usize))| match instances {
        (address, 1) => code(address),
        (_, count) => format!("{count} of {}", code(resource)),
    };
    let mut names = Vec::from_iter(destroyed.iter().take(MAX_NAMED).map(name));
    if destroyed.len() > MAX_NAMED {
        names.push(format!(
            "and {} more resources",
            destroyed.len() - MAX_NAMED
        ));
    }
    if !names.is_empty() {
        sentences.push(format!(
            "Of those, these are destroyed or replaced: {}.",
            names.join(", ")
        ));
    }
    sentences
}

fn participle(action: Action) -> &'static str {
    match action {
        Action::Delete => "destroyed",
        Action::Replace => "replaced",
        Action::Undetermined => "undetermined",
        Action::Forget => "forgotten",
        Action::Update => "updated",
        Action::Create => "created",
        Action::Read => "read during apply",
        Action::NoOp => "moved or imported",
    }
}

impl<'a> Entry<'a> {
    /// `None` where its action and arguments say it all.
    pub fn sentence(&self) -> Option<&'a str> {
        let change = self.change;
        let shows_difference = |each: &ArgumentChange| each.before != each.after;
        let is_plain = match change.action {
            Action::Create => true,
            Action::Update => {
                !change.arguments.is_empty() && change.arguments.iter().all(shows_difference)
            }
            _ => false,
        };
        (!is_plain || change.moved_from.is_some() || change.imported).then_some(&change.explanation)
    }

    /// Those that force a replacement come first. With a sentence about any that are left out.
    pub fn arguments(&self) -> (Vec<&'a ArgumentChange>, Option<String>) {
        let mut shown = Vec::from_iter(&self.change.arguments);
        shown.sort_by_key(|each| !self.change.forced_by.contains(&each.name));
        let others = shown.split_off(shown.len().min(MAX_ARGUMENTS));
        let names = listed_code(others.iter().map(|each| &each.name));
        (shown, names.map(|names| format!("Also {names}.")))
    }
}
