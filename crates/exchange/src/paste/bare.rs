//! Gives bare arguments a block to stand in.

use std::collections::BTreeSet;

use foreknown_base::Source;
use foreknown_syntax::{Body, Expr, ParseOptions, parse_file};

use super::error::PasteError;
use super::pasted::Paste;

pub(super) fn wrap(
    arguments: &str,
    call: Option<&str>,
    paste: &mut Paste,
) -> Result<(), PasteError> {
    let options = ParseOptions {
        legacy: false,
        elisions: true,
    };
    let body = parse_file(arguments, options).body;
    let has = |name: &str| body.attribute(name).is_some();
    let repetition = repetition(&body);
    let is_resource = !body.blocks.is_empty() || has("count") || has("for_each");
    let (text, place) = if call.is_some() || has("source") && body.blocks.is_empty() {
        let source = call.map(source_arguments).transpose()?.unwrap_or_default();
        let own = without(
            arguments,
            &body,
            if call.is_some() {
                &["source", "version"]
            } else {
                &[]
            },
        );
        paste.workspace.partial_calls.insert("module.pasted".into());
        let inside = format!("{source}{repetition}{own}");
        (block("module \"pasted\"", &inside), "a module call")
    } else if is_resource || !repetition.is_empty() {
        let inside = format!("{repetition}{arguments}...\n");
        (block("resource \"pasted\" \"this\"", &inside), "a resource")
    } else if refer_to_each_other(&body) {
        (block("locals", arguments), "a `locals` block")
    } else {
        // One level down, since `tags = local.tags` would otherwise refer to itself.
        (
            block("locals", &block("pasted =", arguments)),
            "a local value",
        )
    };
    paste
        .mends
        .push(format!("Put the bare arguments into {place}."));
    paste.workspace.files.insert("main.tf".into(), text.into());
    Ok(())
}

fn block(header: &str, inside: &str) -> String {
    // An indent would change what a heredoc says.
    let indent = if inside.contains("<<") { "" } else { "  " };
    let indented = |line: &str| format!("{indent}{line}").trim_end().to_owned() + "\n";
    let inside: String = inside.lines().map(indented).collect();
    format!("{header} {{\n{inside}}}\n")
}

fn without(arguments: &str, body: &Body, names: &[&str]) -> String {
    let mut text = arguments.to_owned();
    for attribute in body.attributes.iter().rev() {
        if names.contains(&&*attribute.name.text) {
            text.replace_range(attribute.span.range(), "");
        }
    }
    text
}

/// The argument that `each` or `count.index` needs, if it was left out.
fn repetition(body: &Body) -> &'static str {
    let uses = |name| {
        let mut is_used = false;
        body.walk(&mut |expr| is_used |= expr.as_keyword() == Some(name));
        is_used
    };
    if body
        .attribute("for_each")
        .or(body.attribute("count"))
        .is_some()
    {
        ""
    } else if uses("each") {
        "for_each = var.instances\n"
    } else if uses("count") {
        "count = var.instance_count\n"
    } else {
        ""
    }
}

fn refer_to_each_other(body: &Body) -> bool {
    let names: BTreeSet<&str> = body
        .attributes
        .iter()
        .map(|each| &*each.name.text)
        .collect();
    let (mut to_other, mut to_self) = (false, false);
    for attribute in &body.attributes {
        attribute.value.walk(&mut |expr: &Expr| {
            if let Some((root, [step, ..])) = expr.as_reference()
                && &**root == "local"
                && let Some(name) = step.as_attribute()
            {
                to_self |= *name == attribute.name.text;
                to_other |= names.contains(&**name);
            }
        });
    }
    to_other && !to_self
}

/// `source` and `version` for `SOURCE@VERSION`. A repository's version is its `ref`.
fn source_arguments(call: &str) -> Result<String, PasteError> {
    let call = call.trim();
    let (source, version) = match call.rsplit_once('@') {
        // The `@` of `git@host:path` starts no version.
        Some((source, version)) if !version.contains([':', '/']) => (source, version.trim()),
        _ => (call, ""),
    };
    let invalid = |reason: String| PasteError::InvalidCall {
        call: call.into(),
        reason,
    };
    if call.contains(['"', '\\', '{']) || call.contains(char::is_control) {
        return Err(invalid("write SOURCE or SOURCE@VERSION".into()));
    }
    Ok(
        match source
            .parse::<Source>()
            .map_err(|error| invalid(error.to_string()))?
        {
            _ if version.is_empty() => format!("source = \"{source}\"\n\n"),
            Source::Remote(remote) if remote.package.is_registry() => {
                let version = version.strip_prefix('v').unwrap_or(version);
                format!("source  = \"{source}\"\nversion = \"{version}\"\n\n")
            }
            Source::Remote(remote) if remote.reference.is_none() => {
                let separator = if source.contains('?') { '&' } else { '?' };
                format!("source = \"{source}{separator}ref={version}\"\n\n")
            }
            _ => {
                return Err(invalid(format!(
                    "{source:?} takes no version, so leave out `@{version}`"
                )));
            }
        },
    )
}
