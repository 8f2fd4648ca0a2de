//! A plan's changes by their first root.

use std::collections::HashMap;

use foreknown_plan::Change;
use foreknown_report::{Action, ChangeGroup};

use crate::secrets::Screen;

/// `changes` are each after those that they follow from. The group with the gravest change is first.
pub(super) fn by_root(changes: &[&Change], screen: &Screen) -> Vec<ChangeGroup> {
    let (mut groups, mut positions) = (Vec::<(Action, ChangeGroup)>::new(), HashMap::new());
    for change in changes {
        let own = screen.address(&change.label());
        let root = match change.roots.first() {
            Some(root) if change.deposed.is_none() => screen.address(&root.to_string()),
            _ => own.clone(),
        };
        let position = *positions.entry(root.clone()).or_insert(groups.len());
        if position == groups.len() {
            let followers = Vec::new();
            groups.push((change.action, ChangeGroup { root, followers }));
        }
        let (gravest, group) = &mut groups[position];
        *gravest = change.action.min(*gravest);
        if group.root != own {
            group.followers.push(own);
        }
    }
    groups.sort_by_key(|(gravest, group)| (*gravest, std::cmp::Reverse(group.followers.len())));
    groups.into_iter().map(|(_, group)| group).collect()
}
