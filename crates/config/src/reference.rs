//! What a reference names, before anything is looked up.

use std::rc::Rc;

use foreknown_base::{Engine, Mode, behaviour};
use foreknown_diagnostics::ReferenceMessage;
use foreknown_syntax::Step;

#[derive(Clone, Copy, Debug)]
pub enum Subject<'a> {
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
    SelfObject,
    PathModule,
    PathRoot,
    PathCwd,
    Workspace,
    Applying,
}

impl<'a> Subject<'a> {
    /// The subject of a reference, and how many of its steps name that.
    pub fn parse(
        root: &'a str,
        steps: &'a [Step],
        engine: Engine,
    ) -> Result<(Subject<'a>, usize), ReferenceMessage> {
        let name = |index: usize| {
            let name = steps.get(index).and_then(Step::as_attribute);
            name.ok_or_else(|| ReferenceMessage::Incomplete { root: root.into() })
        };
        let resource = |mode| {
            let (type_name, name) = (name(0)?, name(1)?);
            Ok((
                Subject::Resource {
                    mode,
                    type_name,
                    name,
                },
                2,
            ))
        };
        let subject = match root {
            "self" => return Ok((Subject::SelfObject, 0)),
            "data" => return resource(Mode::Data),
            "resource" => return resource(Mode::Managed),
            "ephemeral" if engine.has(behaviour::EPHEMERAL_VALUES) => {
                return resource(Mode::Ephemeral);
            }
            "action" if engine.has(behaviour::ACTIONS) => {
                return Err(ReferenceMessage::ActionAsValue);
            }
            "template" | "lazy" | "arg" => {
                return Err(ReferenceMessage::ReservedRoot { root: root.into() });
            }
            "var" => Subject::Variable(name(0)?),
            "local" => Subject::Local(name(0)?),
            "module" => Subject::Call(name(0)?),
            "count" | "each" | "path" | "terraform" => built_in(root, name(0)?, engine)?,
            "tofu" if engine.has(behaviour::TOFU_OBJECT) => built_in(root, name(0)?, engine)?,
            _ => Subject::Resource {
                mode: Mode::Managed,
                type_name: root,
                name: name(0)?,
            },
        };
        Ok((subject, 1))
    }
}

fn built_in(
    root: &str,
    name: &Rc<str>,
    engine: Engine,
) -> Result<Subject<'static>, ReferenceMessage> {
    Ok(match (root, &**name) {
        ("count", "index") => Subject::CountIndex,
        ("each", "key") => Subject::EachKey,
        ("each", "value") => Subject::EachValue,
        ("path", "module") => Subject::PathModule,
        ("path", "root") => Subject::PathRoot,
        ("path", "cwd") => Subject::PathCwd,
        ("terraform" | "tofu", "workspace") => Subject::Workspace,
        ("terraform", "env") if engine.has(behaviour::TERRAFORM_ENV) => Subject::Workspace,
        ("terraform" | "tofu", "applying") if engine.has(behaviour::EPHEMERAL_VALUES) => {
            Subject::Applying
        }
        _ => {
            return Err(ReferenceMessage::NoSuchBuiltIn {
                root: root.into(),
                name: name.clone(),
            });
        }
    })
}
