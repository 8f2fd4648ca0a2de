//! `fileset`, which lists only the folders that its pattern can reach.

use std::rc::Rc;

use super::prelude::*;
use super::regex::compiled;
use crate::ErrorKind;
use crate::notation::path::{clean, glob_to_pattern};
use crate::notation::pattern::Pattern;

/// The steps that opening a folder counts as.
const LISTING: usize = 16;

pub fn fileset(call: &Call) -> Outcome {
    let base = clean(call.text(0));
    let pattern = clean(call.text(1).trim_start_matches('/'));
    let literal = &pattern[..pattern
        .find(['*', '?', '[', '{', '\\'])
        .unwrap_or(pattern.len())];
    let (inner, glob) = pattern.split_at(literal.rfind('/').map_or(0, |slash| slash + 1));
    let folder = clean(&format!("{base}/{inner}"));
    let Some(files) = Glob::new(call, glob)?.files_under(call, &folder)? else {
        return Ok(call.opaque());
    };
    let from_base = |file: String| {
        let path = clean(&format!("{folder}/{file}"));
        call.host.borrow_mut().note_listed(&path);
        let inside = path
            .strip_prefix(&base)
            .and_then(|rest| rest.strip_prefix('/'));
        Value::from(inside.map_or_else(|| format!("{inner}{file}"), str::to_owned))
    };
    let paths = files.into_iter().map(from_base);
    Ok(Value::set(Type::String, paths.collect()))
}

struct Glob {
    whole: Rc<Pattern>,
    /// What the first folders of a path must be called.
    folders: Vec<Rc<Pattern>>,
    /// How many folders a path can have; `None` with `**`.
    depth: Option<usize>,
}

impl Glob {
    fn new(call: &Call, glob: &str) -> Outcome<Glob> {
        let whole = matcher(call, glob)?.ok_or_else(|| {
            Failure::call("the pattern has an unclosed or empty bracket or brace")
        })?;
        let slashes = glob.matches('/').count();
        let mut folders = Vec::new();
        let segments = glob.split('/').take(slashes);
        for segment in segments.take_while(|segment| !segment.contains("**")) {
            // A slash inside braces ends no segment.
            let Some(matcher) = matcher(call, segment)? else {
                break;
            };
            folders.push(matcher);
        }
        let depth = if glob.contains("**") {
            None
        } else {
            Some(slashes)
        };
        Ok(Glob {
            whole,
            folders,
            depth,
        })
    }

    /// Relative to `top`; `None` if a folder is hidden.
    fn files_under(&self, call: &Call, top: &str) -> Outcome<Option<Vec<String>>> {
        let mut found = Vec::new();
        let mut pending = vec![(String::new(), 0)];
        while let Some((prefix, depth)) = pending.pop() {
            call.charge(LISTING + prefix.len() / 4)?;
            let folder = clean(&format!("{top}/{prefix}"));
            let Some(listing) = call.host.borrow_mut().listing(&folder) else {
                return Ok(None);
            };
            // Above this depth no file's path can match.
            if depth >= self.folders.len() {
                for name in &listing.files {
                    let path = format!("{prefix}{name}");
                    if matches(call, &self.whole, &path)? {
                        found.push(path);
                    }
                }
                for name in &listing.unseen {
                    if matches(call, &self.whole, &format!("{prefix}{name}"))? {
                        // The host is asked, so that it can say why it cannot tell.
                        call.host
                            .borrow_mut()
                            .file(&clean(&format!("{folder}/{name}")));
                        return Ok(None);
                    }
                }
                for name in &listing.broken_links {
                    if matches(call, &self.whole, &format!("{prefix}{name}"))? {
                        let clause = "the pattern matches a symbolic link that leads nowhere";
                        return Err(Failure::call(clause));
                    }
                }
            }
            if Some(depth) == self.depth {
                continue;
            }
            for name in listing.folders.iter().chain(&listing.unseen) {
                if let Some(wanted) = self.folders.get(depth)
                    && !matches(call, wanted, name)?
                {
                    continue;
                }
                pending.push((format!("{prefix}{name}/"), depth + 1));
            }
        }
        Ok(Some(found))
    }
}

/// `None` if the glob is malformed.
fn matcher(call: &Call, glob: &str) -> Outcome<Option<Rc<Pattern>>> {
    let Some(pattern) = glob_to_pattern(glob, call.engine) else {
        return Ok(None);
    };
    match compiled(call, &pattern) {
        Ok(pattern) => Ok(Some(pattern)),
        Err(failure) if matches!(failure.kind, ErrorKind::Limit(_)) => Err(failure),
        Err(_) => Ok(None),
    }
}

fn matches(call: &Call, pattern: &Pattern, path: &str) -> Outcome<bool> {
    call.charge(1 + pattern.cost(path) / 256)?;
    Ok(pattern.first(path)?.is_some())
}
