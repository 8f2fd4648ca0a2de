//! What differs between two workspaces, as edits and as a unified diff.

use std::ops::Range;

use foreknown_report::{Edit, Workspace};
use similar::algorithms::{Capture, Replace, myers};
use similar::{DiffOp, DiffTag, group_diff_ops};

const CONTEXT: usize = 3;

/// Each file's path, old text and new text. A file that only `after` has was read later, and is
/// not a change.
fn changes<'a>(
    before: &'a Workspace,
    after: &'a Workspace,
) -> impl Iterator<Item = (&'a str, &'a [u8], &'a [u8])> {
    before.files.iter().filter_map(|(file, old)| {
        let new = after.files.get(file).filter(|new| *new != old)?;
        Some((file.as_str(), old.as_bytes(), new.as_bytes()))
    })
}

fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').collect()
}

fn compare(old: &[&[u8]], new: &[&[u8]]) -> Vec<DiffOp> {
    let mut capture = Replace::new(Capture::new());
    let Ok(()) = myers::diff(&mut capture, old, 0..old.len(), new, 0..new.len());
    capture.into_inner().into_ops()
}

/// Each replaces a run of whole lines. One that only adds lines takes in the line above them, by
/// which it can tell that the file has changed since.
pub(crate) fn edits(before: &Workspace, after: &Workspace) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (file, old, new) in changes(before, after) {
        let (old, new) = (lines(old), lines(new));
        let text_of = |lines: &[&[u8]]| String::from_utf8_lossy(&lines.concat()).into_owned();
        let (mut offset, mut counted) = (0, 0);
        for (tag, mut removed, mut added) in compare(&old, &new).iter().map(DiffOp::as_tag_tuple) {
            if tag == DiffTag::Equal {
                continue;
            }
            if removed.is_empty() && removed.start > counted {
                (removed.start, added.start) = (removed.start - 1, added.start - 1);
            }
            let start = offset + text_of(&old[counted..removed.start]).len() as u32;
            let replaced = text_of(&old[removed.clone()]);
            (offset, counted) = (start + replaced.len() as u32, removed.end);
            edits.push(Edit {
                file: file.into(),
                start,
                end: offset,
                old: replaced,
                text: text_of(&new[added]),
            });
        }
    }
    edits
}

/// The unified diff of the files that both workspaces have.
pub(crate) fn diff(before: &Workspace, after: &Workspace) -> String {
    diff_naming(before, after, |file| file)
}

pub(crate) fn diff_naming<'a>(
    before: &'a Workspace,
    after: &'a Workspace,
    name: impl Fn(&'a str) -> &'a str,
) -> String {
    let mut text = String::new();
    for (file, old, new) in changes(before, after) {
        text += &format!("--- a/{0}\n+++ b/{0}\n", name(file));
        text += &String::from_utf8_lossy(&hunks(old, new));
    }
    text
}

/// The unified diff of one file's contents, in any encoding, without the lines that name it.
pub fn hunks(old: &[u8], new: &[u8]) -> Vec<u8> {
    let (old, new) = (lines(old), lines(new));
    let mut text = Vec::new();
    for hunk in group_diff_ops(compare(&old, &new), CONTEXT) {
        let (Some(first), Some(last)) = (hunk.first(), hunk.last()) else {
            continue;
        };
        let removed = header(first.old_range().start..last.old_range().end);
        let added = header(first.new_range().start..last.new_range().end);
        text.extend(format!("@@ -{removed} +{added} @@\n").bytes());
        for (tag, removed, added) in hunk.iter().map(DiffOp::as_tag_tuple) {
            if tag == DiffTag::Equal {
                write_lines(&mut text, b' ', &old[removed]);
            } else {
                write_lines(&mut text, b'-', &old[removed]);
                write_lines(&mut text, b'+', &new[added]);
            }
        }
    }
    text
}

fn header(lines: Range<usize>) -> String {
    format!(
        "{},{}",
        lines.start + usize::from(!lines.is_empty()),
        lines.len()
    )
}

fn write_lines(text: &mut Vec<u8>, sign: u8, lines: &[&[u8]]) {
    for line in lines {
        text.push(sign);
        text.extend(*line);
        if !line.ends_with(b"\n") {
            text.extend(b"\n\\ No newline at end of file\n");
        }
    }
}
