//! What differs between two workspaces, as edits and as a unified diff.

use std::fmt::Write;
use std::ops::Range;

use foreknown_report::{Edit, Workspace};
use similar::algorithms::{Capture, Replace, myers};
use similar::{DiffOp, DiffTag, group_diff_ops};

const CONTEXT: usize = 3;

struct Change<'a> {
    file: &'a str,
    old: Vec<&'a str>,
    new: Vec<&'a str>,
    operations: Vec<DiffOp>,
}

/// A file that only `after` has was read later, and is not a change.
fn changes<'a>(before: &'a Workspace, after: &'a Workspace) -> impl Iterator<Item = Change<'a>> {
    before.files.iter().filter_map(|(file, old)| {
        let new = after.files.get(file).filter(|new| *new != old)?;
        let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        let mut capture = Replace::new(Capture::new());
        let Ok(()) = myers::diff(&mut capture, &old, 0..old.len(), &new, 0..new.len());
        Some(Change {
            file,
            old,
            new,
            operations: capture.into_inner().into_ops(),
        })
    })
}

/// Each is a run of whole lines.
pub(super) fn edits(before: &Workspace, after: &Workspace) -> Vec<Edit> {
    let mut edits = Vec::new();
    for Change {
        file,
        old,
        new,
        operations,
    } in changes(before, after)
    {
        let mut start = 0;
        for (tag, removed, added) in operations.iter().map(DiffOp::as_tag_tuple) {
            let end = start
                + old[removed]
                    .iter()
                    .map(|line| line.len() as u32)
                    .sum::<u32>();
            if tag != DiffTag::Equal {
                edits.push(Edit {
                    file: file.into(),
                    start,
                    end,
                    text: new[added].concat(),
                });
            }
            start = end;
        }
    }
    edits
}

/// The unified diff of the files that both workspaces have.
pub(super) fn diff(before: &Workspace, after: &Workspace) -> String {
    diff_naming(before, after, |file| file)
}

pub(super) fn diff_naming<'a>(
    before: &'a Workspace,
    after: &'a Workspace,
    name: impl Fn(&'a str) -> &'a str,
) -> String {
    let mut text = String::new();
    for Change {
        file,
        old,
        new,
        operations,
    } in changes(before, after)
    {
        _ = writeln!(text, "--- a/{0}\n+++ b/{0}", name(file));
        for hunk in group_diff_ops(operations, CONTEXT) {
            let (Some(first), Some(last)) = (hunk.first(), hunk.last()) else {
                continue;
            };
            let removed = header(first.old_range().start..last.old_range().end);
            let added = header(first.new_range().start..last.new_range().end);
            _ = writeln!(text, "@@ -{removed} +{added} @@");
            for (tag, removed, added) in hunk.iter().map(DiffOp::as_tag_tuple) {
                if tag == DiffTag::Equal {
                    write_lines(&mut text, ' ', &old[removed]);
                } else {
                    write_lines(&mut text, '-', &old[removed]);
                    write_lines(&mut text, '+', &new[added]);
                }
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

fn write_lines(text: &mut String, sign: char, lines: &[&str]) {
    for line in lines {
        text.push(sign);
        text.push_str(line);
        if !line.ends_with('\n') {
            text.push_str("\n\\ No newline at end of file\n");
        }
    }
}
