//! What one round of loading found out. The next only adds releases, so it need not ask again.

use std::rc::Rc;

use foreknown_report::{ModuleUse, PackageState, Repair, Workspace};

use crate::baseline::Baseline;
use crate::bisection::Outcome;

#[derive(Default)]
pub struct Memory(Vec<(Question, Remembered)>);

#[derive(Clone)]
pub(crate) enum Remembered {
    Edits(Vec<Repair>),
    Release(Outcome),
}

/// All that an answer about a diagnostic depends on.
#[derive(PartialEq)]
pub(crate) struct Question {
    diagnostic: usize,
    /// What is tried.
    topic: String,
    modules: Vec<ModuleUse>,
    /// Less those of the packages that nothing calls.
    files: Vec<(String, Rc<str>)>,
    settings: Workspace,
}

impl Question {
    pub fn new(baseline: Baseline, topic: String) -> Question {
        let mut settings = baseline.workspace.clone();
        let modules = baseline.analysis.summary.modules.clone();
        let mut uncalled = Vec::new();
        for package in std::mem::take(&mut settings.packages) {
            if let PackageState::Loaded { dir, .. } = package.state {
                let dir = dir + "/";
                let mut called = modules.iter().filter_map(|module| module.dir.as_ref());
                if package.constraint.is_some()
                    && !called.any(|called| format!("{called}/").starts_with(&dir))
                {
                    uncalled.push(dir);
                }
            }
        }
        let mut files = Vec::new();
        for all in [&mut settings.files, &mut settings.binary_files] {
            let all = std::mem::take(all).into_iter();
            files.extend(all.filter(|(path, _)| !uncalled.iter().any(|dir| path.starts_with(dir))));
        }
        settings.unfetched.clear();
        Question {
            diagnostic: baseline.position,
            topic,
            modules,
            files,
            settings,
        }
    }
}

impl Memory {
    pub(crate) fn keep(&mut self, question: Question, answer: Remembered) {
        self.0.push((question, answer));
    }

    pub(crate) fn take(&mut self, question: &Question) -> Option<Remembered> {
        let index = self.0.iter().position(|(asked, _)| asked == question)?;
        Some(self.0.remove(index).1)
    }
}
