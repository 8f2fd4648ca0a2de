use std::rc::Rc;

use foreknown_engines::Engine;
use foreknown_plan::Session;
use foreknown_plan::files::Files;
use foreknown_report::{Diagnostic, Severity, Workspace};

use crate::Analysis;
use crate::paste::search;
use crate::repair::Memory;

/// Analyses workspaces, keeping parsed files and provider facts from one to the next.
#[derive(Default)]
pub struct Analyzer {
    session: Session,
    pub(crate) repairs: Memory,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Keep every expression's values, which colours, inspection and `why` read.
    pub trace: bool,
    /// Skip the further analyses that find which assumptions decide, or reproduce a pasted error.
    pub once: bool,
}

impl Options {
    /// For a report alone.
    pub const QUICK: Options = Options {
        trace: false,
        once: false,
    };
    pub const TRACED: Options = Options {
        trace: true,
        once: false,
    };
    /// For trying out a change. Start from [`Analysis::workspace`], which holds the assumptions taken.
    pub const TRIAL: Options = Options {
        trace: false,
        once: true,
    };
}

impl Analyzer {
    /// An analyzer that reads from `files` what a workspace does not hold.
    pub fn with_files(files: Rc<dyn Files>) -> Analyzer {
        let mut analyzer = Analyzer::default();
        analyzer.session.files = Some(files);
        analyzer
    }

    /// Answers a [`foreknown_report::Need::Facts`]. `None` says that the file cannot be had.
    pub fn add_facts(&mut self, file: &str, bytes: Option<&[u8]>) -> Result<(), String> {
        self.session.facts.borrow_mut().add(file, bytes)
    }

    pub fn analyze(&mut self, workspace: &Workspace, options: Options) -> Analysis {
        let mut analysis = self.analyze_once(workspace, options);
        if options.once {
            return analysis;
        }
        let outcome = search::run(
            workspace,
            analysis.summary(),
            &|file| analysis.text(file),
            &mut |trial| self.analyze_once(trial, Options::TRIAL).summary,
        );
        if let Some(assuming) = outcome.workspace(workspace) {
            analysis = self.analyze_once(&assuming, options);
        }
        outcome.write_into(&mut analysis.summary);
        analysis
    }

    fn analyze_once(&mut self, workspace: &Workspace, options: Options) -> Analysis {
        let (engine, note) = choose_engine(workspace.engine.as_deref());
        let plan = self
            .session
            .plan(Rc::new(workspace.clone()), engine, options.trace);
        Analysis::new(plan, note)
    }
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
