//! Takes the edits between two workspaces to the disk, or to a patch for it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use foreknown_analysis::repair;
use foreknown_report::Workspace;
use foreknown_syntax::stray_bytes::to_bytes;

struct Change<'a> {
    /// As the workspace spells it.
    name: &'a str,
    old: Cow<'a, [u8]>,
    new: Cow<'a, [u8]>,
}

/// Writes all of the changes, or none.
///
/// Each file is written in place, as only that keeps its owner, access lists and links.
pub fn write(folder: &Path, before: &Workspace, after: &Workspace) -> Result<()> {
    check_aliases(folder, before, after)?;
    let failure = |change: &Change| {
        let path = folder.join(change.name);
        format!("cannot write {}, so nothing was changed", path.display())
    };
    let mut files = Vec::new();
    for change in changes(before, after) {
        let file =
            open(&folder.join(change.name), &change.old).with_context(|| failure(&change))?;
        files.push((file, change));
    }
    for (index, (file, change)) in files.iter().enumerate() {
        let Err(error) = overwrite(file, &change.new) else {
            continue;
        };
        undo(&files[..=index]).with_context(|| format!("cannot write {}: {error}", change.name))?;
        return Err(error).with_context(|| failure(change));
    }
    Ok(())
}

/// One unified diff of all the changes, for `git apply` or `patch -p1` in the current directory.
///
/// Neither takes a path that leads upwards, so a patch of files elsewhere starts by naming the
/// folder to apply it in. `folder` is `None` for a workspace that is not on the disk.
pub fn patch(folder: Option<&Path>, before: &Workspace, after: &Workspace) -> Result<Vec<u8>> {
    let mut patch = Vec::new();
    let Some(folder) = folder else {
        for change in changes(before, after) {
            patch.extend(file_patch(Path::new(change.name), &change));
        }
        return Ok(patch);
    };
    check_aliases(folder, before, after)?;
    let mut files = BTreeMap::new();
    for change in changes(before, after) {
        files.insert(real_path(&folder.join(change.name))?, change);
    }
    let current = real_path(Path::new("."))?;
    let (steps, base) = current
        .ancestors()
        .enumerate()
        .find(|(_, base)| files.keys().all(|path| path.starts_with(base)))
        .context("no patch can name files on another drive: run this in their folder")?;
    if steps > 0 {
        writeln!(patch, "# Apply this in {}", "../".repeat(steps))?;
    }
    for (path, change) in &files {
        patch.extend(file_patch(path.strip_prefix(base)?, change));
    }
    Ok(patch)
}

/// A file that only `after` has was read later, and is not a change.
fn changes<'a>(before: &'a Workspace, after: &'a Workspace) -> impl Iterator<Item = Change<'a>> {
    before.files.iter().filter_map(|(name, old)| {
        let new = after.files.get(name)?;
        if new == old || after.is_published(name) {
            return None;
        }
        Some(Change {
            name,
            old: to_bytes(old),
            new: to_bytes(new),
        })
    })
}

/// Through a link, an edit would also reach a name under which it has not been checked.
fn check_aliases(folder: &Path, before: &Workspace, after: &Workspace) -> Result<()> {
    let identify = |name: &str| identity(&folder.join(name)).ok();
    let changed: BTreeMap<_, _> = changes(before, after)
        .filter_map(|change| Some((identify(change.name)?, change.name)))
        .collect();
    for (name, text) in &after.files {
        let Some(&alias) = identify(name).and_then(|file| changed.get(&file)) else {
            continue;
        };
        ensure!(
            after.files[alias] == *text,
            "{alias} and {name} are links to one file, and the repair is not the same for both, so nothing was changed"
        );
    }
    Ok(())
}

#[cfg(unix)]
fn identity(path: &Path) -> io::Result<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(path).map(|metadata| (metadata.dev(), metadata.ino()))
}

#[cfg(not(unix))]
fn identity(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize()
}

fn real_path(path: &Path) -> Result<PathBuf> {
    path.canonicalize()
        .with_context(|| format!("cannot find {}", path.display()))
}

fn open(path: &Path, expected: &[u8]) -> Result<File> {
    // The system would let root write it all the same.
    ensure!(
        !fs::metadata(path)?.permissions().readonly(),
        "it is read-only"
    );
    let mut file = File::options().read(true).write(true).open(path)?;
    let mut found = Vec::new();
    file.read_to_end(&mut found)?;
    ensure!(found == expected, "it was edited meanwhile");
    Ok(file)
}

/// Cuts the file last, so that on a full disk the old contents still have their room.
fn overwrite(mut file: &File, bytes: &[u8]) -> io::Result<()> {
    file.rewind()?;
    file.write_all(bytes)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_all()
}

fn undo(files: &[(File, Change)]) -> Result<()> {
    let mut lost = Vec::new();
    for (file, change) in files.iter().rev() {
        if overwrite(file, &change.old).is_err() {
            lost.push(change.name);
        }
    }
    ensure!(
        lost.is_empty(),
        "only a part of the repair was written, and {} cannot be put back",
        lost.join(", ")
    );
    Ok(())
}

/// Has no `diff --git` line, with which git would take the path from the repository's top.
fn file_patch(path: &Path, change: &Change) -> Vec<u8> {
    let names = format!("--- {}\n+++ {}\n", label("a", path), label("b", path));
    [names.into_bytes(), repair::hunks(&change.old, &change.new)].concat()
}

/// A path as git writes it: in quotes if it needs an escape, and else ended by a tab if it has a space.
fn label(side: &str, path: &Path) -> String {
    let mut label = side.to_owned();
    for part in path {
        label.push('/');
        for &byte in part.as_encoded_bytes() {
            match byte {
                b'"' | b'\\' | ..b' ' | 0x7f.. => label += &format!("\\{byte:03o}"),
                _ => label.push(byte.into()),
            }
        }
    }
    if label.contains('\\') {
        return format!("\"{label}\"");
    }
    if label.contains(' ') {
        label.push('\t');
    }
    label
}
