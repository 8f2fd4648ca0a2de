//! What a reference names, before anything is looked up.

use std::rc::Rc;

use foreknown_base::{Engine, behaviour};
use foreknown_syntax::Step;

use crate::config::Mode;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Subject<'a> {
    Variable(&'a Rc<str>),
    Local(&'a Rc<str>),
    Call(&'a Rc<str>),
    Resource {
        mode: Mode,
        type_name: &'a str,
        name: &'a Rc<str>,
    },
    CountIndex,
    EachKey,
    EachValue,
    /// `self`.
    Own,
    ModulePath,
    RootPath,
    WorkingFolder,
    Workspace,
    Applying,
}

/// A headline and a detail.
pub(crate) type Refusal = (String, String);

/// The subject, and how many steps name it.
pub(crate) fn subject<'a>(
    root: &'a str,
    steps: &'a [Step],
    engine: Engine,
) -> Result<(Subject<'a>, usize), Refusal> {
    let name = |index: usize| {
        steps.get(index).and_then(Step::as_attribute).ok_or_else(|| {
            let detail = match root {
                "var" | "local" | "module" | "count" | "each" | "path" | "terraform" => format!("`{root}` must be followed by a dot and a name."),
                "data" | "resource" | "ephemeral" => format!("`{root}` must be followed by a type and a name: `{root}.TYPE.NAME`."),
                _ => format!("`{root}` alone names nothing. A resource is `TYPE.NAME`, a variable `var.{root}`, and text needs quotes."),
            };
            ("Invalid reference".to_string(), detail)
        })
    };
    let resource = |mode| {
        Ok((
            Subject::Resource {
                mode,
                type_name: name(0)?,
                name: name(1)?,
            },
            2,
        ))
    };
    let is_engine =
        root == "terraform" || (root == "tofu" && engine.has(behaviour::OPENTOFU_WORDING));
    let subject = match root {
        "var" => Subject::Variable(name(0)?),
        "local" => Subject::Local(name(0)?),
        "module" => Subject::Call(name(0)?),
        "self" => return Ok((Subject::Own, 0)),
        "data" => return resource(Mode::Data),
        "resource" => return resource(Mode::Managed),
        "ephemeral" if engine.has(behaviour::EPHEMERAL_VALUES) => return resource(Mode::Ephemeral),
        "template" | "lazy" | "arg" => {
            return Err((
                "Reserved symbol name".into(),
                format!("The language keeps `{root}` for later use."),
            ));
        }
        _ if is_engine || matches!(root, "count" | "each" | "path") => match (root, &**name(0)?) {
            ("count", "index") => Subject::CountIndex,
            ("each", "key") => Subject::EachKey,
            ("each", "value") => Subject::EachValue,
            ("path", "module") => Subject::ModulePath,
            ("path", "root") => Subject::RootPath,
            ("path", "cwd") => Subject::WorkingFolder,
            (_, "workspace") if is_engine => Subject::Workspace,
            (_, "env") if is_engine && engine.has(behaviour::LOOSE_LANGUAGE) => Subject::Workspace,
            (_, "applying") if is_engine && engine.has(behaviour::EPHEMERAL_VALUES) => {
                Subject::Applying
            }
            (_, other) => {
                return Err((
                    format!(r#"Invalid "{root}" attribute"#),
                    format!("`{root}` has no attribute `{other}`."),
                ));
            }
        },
        _ => Subject::Resource {
            mode: Mode::Managed,
            type_name: root,
            name: name(0)?,
        },
    };
    Ok((subject, 1))
}
