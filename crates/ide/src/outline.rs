//! A plan's changes as a tree for each root, a page at a time.

use std::collections::{BTreeMap, HashMap};

use foreknown_report::{Action, Change, ChangeGroup, Report};
use serde::{Deserialize, Serialize};

pub const ROOTS_PER_PAGE: usize = 12;
/// What a root shows until the user asks for more.
const FIRST_FOLLOWERS: usize = 6;
pub const FOLLOWERS_PER_PAGE: usize = 25;

/// Which of the changes to list.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Query {
    /// A part of an address.
    pub filter: String,
    pub action: Option<Action>,
    pub more_pages: usize,
    /// The further pages of followers, by root.
    pub more_followers: BTreeMap<String, usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// The gravest first.
    pub trees: Vec<Tree>,
    /// The roots that match, and are on later pages.
    pub more: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tree {
    pub root: String,
    /// `None` for a function such as `timestamp()`.
    pub own: Option<Entry>,
    /// Each after the one that it follows, and the gravest branch first.
    pub followers: Vec<Entry>,
    /// The followers that match, and are on later pages.
    pub more: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub address: String,
    /// How many of the listed changes lead to it; 0 for a root.
    pub depth: usize,
    /// Without its steps, which are asked for one change at a time.
    pub change: Change,
    /// Whether those steps say more than the change itself.
    pub has_chain: bool,
}

impl Outline {
    pub fn has(&self, address: &str) -> bool {
        let mut entries = (self.trees.iter()).flat_map(|it| it.own.iter().chain(&it.followers));
        entries.any(|entry| entry.address == address)
    }
}

impl Query {
    pub fn is_filtered(&self) -> bool {
        !self.filter.trim().is_empty() || self.action.is_some()
    }

    fn matches(&self, report: &Report, address: &str) -> bool {
        let has_action = |change: &Change| self.action.is_none_or(|it| it == change.action);
        address.contains(self.filter.trim()) && report.changes.get(address).is_some_and(has_action)
    }
}

/// A root is listed, matching or not, if anything that follows from it matches.
pub fn of(report: &Report, query: &Query) -> Outline {
    let has_match = |group: &&ChangeGroup| {
        let mut addresses = std::iter::once(&group.root).chain(&group.followers);
        addresses.any(|address| query.matches(report, address))
    };
    let mut groups = report.change_groups.iter().filter(has_match);
    let shown = groups
        .by_ref()
        .take((query.more_pages + 1) * ROOTS_PER_PAGE);
    Outline {
        trees: shown.map(|group| tree(report, query, group)).collect(),
        more: groups.count(),
    }
}

fn tree(report: &Report, query: &Query, group: &ChangeGroup) -> Tree {
    let mut followers = in_tree_order(report, group);
    if query.is_filtered() {
        followers.retain(|(address, _)| query.matches(report, address));
        followers.iter_mut().for_each(|(_, depth)| *depth = 1);
    }
    let pages = query.more_followers.get(&group.root).unwrap_or(&0);
    let most = FIRST_FOLLOWERS + pages * FOLLOWERS_PER_PAGE;
    let shown = followers.iter().take(most);
    Tree {
        root: group.root.clone(),
        own: entry(report, &group.root, 0),
        followers: shown
            .filter_map(|(address, depth)| entry(report, address, *depth))
            .collect(),
        more: followers.len().saturating_sub(most),
    }
}

/// Each follower with its depth. One whose parent has another root hangs from this root.
fn in_tree_order<'a>(report: &Report, group: &'a ChangeGroup) -> Vec<(&'a str, usize)> {
    // The root is number 0. A parent's number is below its children's.
    let mut numbers = HashMap::new();
    let (mut parents, mut gravest) = (vec![0], vec![Action::NoOp]);
    for address in &group.followers {
        let change = report.changes.get(address);
        let follows = change.and_then(|it| it.cause.as_ref()?.follows.as_ref());
        parents.push(follows.and_then(|it| numbers.get(it).copied()).unwrap_or(0));
        gravest.push(change.map_or(Action::NoOp, |change| change.action));
        numbers.insert(address, parents.len() - 1);
    }
    let mut children = vec![Vec::new(); parents.len()];
    for (number, &parent) in parents.iter().enumerate().skip(1).rev() {
        gravest[parent] = gravest[parent].min(gravest[number]);
        children[parent].push(number);
    }
    let (mut ordered, mut pending) = (Vec::new(), vec![(0, 0)]);
    while let Some((number, depth)) = pending.pop() {
        if number > 0 {
            ordered.push((group.followers[number - 1].as_str(), depth));
        }
        children[number].sort_by_key(|&child| std::cmp::Reverse(gravest[child]));
        pending.extend(children[number].iter().map(|&child| (child, depth + 1)));
    }
    ordered
}

fn entry(report: &Report, address: &str, depth: usize) -> Option<Entry> {
    let mut change = report.changes.get(address)?.clone();
    let steps = (change.cause.as_mut()).map(|cause| std::mem::take(&mut cause.steps));
    Some(Entry {
        address: address.into(),
        depth,
        change,
        // A large report has no steps for most changes, and so does not say.
        has_chain: steps.is_some_and(|steps| steps.len() != 1),
    })
}
