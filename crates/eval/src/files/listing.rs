//! The names that a workspace has in one folder.

use std::collections::BTreeMap;

use foreknown_base::paths;
use foreknown_functions::Listing;
use foreknown_report::{Skipped, Workspace};

pub(super) fn of(workspace: &Workspace, folder: &str) -> Listing {
    let prefix = paths::prefix(folder);
    let read = below(&workspace.files, &prefix).chain(below(&workspace.binary_files, &prefix));
    let unfetched = workspace.unfetched.range(prefix.clone()..);
    let unfetched = unfetched.map_while(|path| path.strip_prefix(&prefix));
    let mut listing = Listing::of_paths(read.map(|(rest, _)| rest).chain(unfetched));
    for (rest, _) in below(&workspace.linked_folders, &prefix) {
        let name = rest.split('/').next().unwrap_or(rest);
        listing.folders.push(name.into());
    }
    for (rest, why) in below(&workspace.skipped, &prefix) {
        let (name, names) = match (rest.split_once('/'), why) {
            (Some((name, _)), _) => (name, &mut listing.folders),
            // The user has put a file in its place.
            _ if workspace.files.contains_key(&format!("{prefix}{rest}")) => continue,
            (_, Skipped::ToolFolder) => (rest, &mut listing.folders),
            (_, Skipped::TooLarge | Skipped::NoRoom) => (rest, &mut listing.files),
            (_, Skipped::BrokenLink) => (rest, &mut listing.broken_links),
            _ => (rest, &mut listing.unseen),
        };
        names.push(name.into());
    }
    // The top folder's prefix is also that of every path that leaves the workspace.
    let leaves = |name: &str| matches!(name, "" | ".." | "~");
    listing.folders.retain(|name| !leaves(name));
    listing
}

pub(super) fn merge(listing: &mut Listing, more: Listing) {
    listing.files.extend(more.files);
    listing.folders.extend(more.folders);
    listing.broken_links.extend(more.broken_links);
    listing.unseen.extend(more.unseen);
}

/// The entries whose paths start with `prefix`, by the rest of each path.
fn below<'a, T>(
    entries: &'a BTreeMap<String, T>,
    prefix: &'a str,
) -> impl Iterator<Item = (&'a str, &'a T)> {
    let from = entries.range(prefix.to_owned()..);
    from.map_while(move |(path, value)| Some((path.strip_prefix(prefix)?, value)))
}
