//! Files and paths.

use super::prelude::*;
use super::regex::compiled;
use crate::notation::bytes::to_base64;
use crate::notation::path::{base_name, clean, folder_name, glob_to_pattern};
use crate::{ErrorKind, File};

pub const PATH: Parameter = string("path").marks(Marking::OuterEvenIfUnknown);

#[rustfmt::skip]
pub const FUNCTIONS: &[Definition] = &[
    function("file", &[PATH], Kind::String, |call| with_text(call, |text| Ok(text.into()))),
    function("filebase64", &[PATH], Kind::String, |call| with_content(call, |bytes| Ok(to_base64(bytes).into())))
        .only_in(behaviour::FUNCTIONS_OF_0_12),
    function("fileexists", &[PATH], Kind::Bool, fileexists).only_in(behaviour::FUNCTIONS_OF_0_12),
    function("fileset", &[PATH, string("pattern").marks(Marking::OuterEvenIfUnknown)], Kind::Set(&Kind::String), fileset)
        .only_in(behaviour::FUNCTIONS_OF_0_12),
    function("basename", &[string("path")], Kind::String, |call| Ok(base_name(call.text(0)).into())),
    function("dirname", &[string("path")], Kind::String, |call| Ok(folder_name(call.text(0)).into())),
    function("abspath", &[string("path")], Kind::String, abspath).only_in(behaviour::FUNCTIONS_OF_0_12),
    function("pathexpand", &[string("path")], Kind::String, pathexpand),
];

fn file_at_path(call: &Call) -> File {
    call.host.borrow_mut().file(&clean(call.text(0)))
}

/// For a file that is not at hand: if the function has unknown arguments, the file decides whether they matter.
pub fn unread(call: &Call) -> Value {
    match call.has_unknown() {
        true => call.unknown_if(format!("file({})", call.arguments[0].spelling()).into()),
        false => call.opaque(),
    }
}

/// Reads the file that the first argument names.
pub fn with_content(call: &Call, apply: impl FnOnce(&[u8]) -> Outcome) -> Outcome {
    match file_at_path(call) {
        File::Content(bytes) => {
            call.host.borrow_mut().charge(bytes.len() / 32);
            apply(&bytes)
        }
        File::Hidden => Ok(unread(call)),
        File::Unloaded(cause) => Ok(Value::undetermined(call.ty.clone(), cause)),
        File::Folder => Err(Failure::argument(
            0,
            format!("{} is a folder", call.shown(0)),
        )),
        File::Absent => Err(Failure::argument(
            0,
            format!(
                "there is no file at {}; one that a resource writes does not exist yet when the plan is made",
                call.shown(0)
            ),
        )),
    }
}

pub fn with_text(call: &Call, apply: impl FnOnce(&str) -> Outcome) -> Outcome {
    with_content(call, |bytes| match str::from_utf8(bytes) {
        Ok(text) => apply(text),
        Err(_) if call.has(behaviour::LOOSE_LANGUAGE) => Ok(call.opaque()),
        Err(_) => Err(Failure::call(
            "the file is not UTF-8; `filebase64` reads any bytes",
        )),
    })
}

fn fileexists(call: &Call) -> Outcome {
    match file_at_path(call) {
        File::Content(_) | File::Unloaded(_) => Ok(true.into()),
        File::Absent => Ok(false.into()),
        File::Hidden => Ok(call.opaque()),
        File::Folder => Err(Failure::call(format!("{} is a folder", call.shown(0)))),
    }
}

fn fileset(call: &Call) -> Outcome {
    let base = clean(call.text(0));
    // Only the folder before the first wildcard needs listing.
    let pattern = clean(call.text(1).trim_start_matches('/'));
    let literal = &pattern[..pattern
        .find(['*', '?', '[', '{', '\\'])
        .unwrap_or(pattern.len())];
    let (inner, glob) = pattern.split_at(literal.rfind('/').map_or(0, |slash| slash + 1));
    let malformed = || Failure::call("the pattern has an unclosed or empty bracket or brace");
    let matcher = compiled(
        call,
        &glob_to_pattern(glob, call.has(behaviour::NEWER_GLOB_SYNTAX)).ok_or_else(malformed)?,
    )
    .map_err(|failure| {
        if matches!(failure.kind, ErrorKind::Limit(_)) {
            failure
        } else {
            malformed()
        }
    })?;
    let folder = clean(&format!("{base}/{inner}"));
    let Some(files) = call.host.borrow_mut().files_under(&folder) else {
        return Ok(call.opaque());
    };
    let mut matches = Vec::new();
    for file in files {
        call.charge(matcher.cost(&file) / 64)?;
        if matcher.first(&file)?.is_some() {
            let path = clean(&format!("{folder}/{file}"));
            let inside = path
                .strip_prefix(&base)
                .and_then(|rest| rest.strip_prefix('/'));
            matches.push(
                inside
                    .map_or_else(|| format!("{inner}{file}"), str::to_owned)
                    .into(),
            );
        }
    }
    Ok(Value::set(Type::String, matches))
}

/// The working folder depends on the machine.
fn abspath(call: &Call) -> Outcome {
    Ok(if call.text(0).starts_with('/') {
        clean(call.text(0)).into()
    } else {
        call.opaque()
    })
}

/// So does the home folder.
fn pathexpand(call: &Call) -> Outcome {
    match call.text(0).strip_prefix('~') {
        None => Ok(call.arguments[0].clone()),
        Some(rest) if rest.is_empty() || rest.starts_with(['/', '\\']) => Ok(call.opaque()),
        Some(_) => Err(Failure::call(
            "only the current user's home folder can be expanded",
        )),
    }
}
