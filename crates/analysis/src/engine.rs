//! Which engine a workspace is planned with.

use std::rc::Rc;

use foreknown_engines::Engine;
use foreknown_plan::{Plan, Session};
use foreknown_report::{Diagnostic, Severity, Workspace};

use crate::Options;

/// The plan, and what there is to say about the choice of its engine.
pub(crate) fn plan(
    session: &mut Session,
    workspace: &Workspace,
    options: Options,
) -> (Plan, Option<Diagnostic>) {
    let (engine, note) = choose_engine(workspace.engine.as_deref());
    let plan = session.plan(Rc::new(workspace.clone()), engine, options.trace);
    (plan, note)
}

fn choose_engine(setting: Option<&str>) -> (Engine, Option<Diagnostic>) {
    match setting.map_or(Ok(Engine::default()), str::parse::<Engine>) {
        Ok(engine) if engine.is_newer_than_table() => {
            let detail = format!(
                "{} is newer than any release that foreknown knows, and is treated as the newest.",
                engine.title()
            );
            (
                engine,
                Some(Diagnostic::new(
                    Severity::Note,
                    "A newer engine than foreknown knows",
                    detail,
                )),
            )
        }
        Ok(engine) => (engine, None),
        Err(fault) => {
            let detail = format!("{fault}. {} is used instead.", Engine::default().title());
            let warning = Diagnostic::new(Severity::Warning, "Unknown engine", detail);
            (
                Engine::default(),
                Some(Diagnostic {
                    inconclusive: true,
                    ..warning
                }),
            )
        }
    }
}
