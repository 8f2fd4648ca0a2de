use std::rc::Rc;

use foreknown_plan::Session;
use foreknown_plan::diagnostics::Rewording;
use foreknown_plan::files::Files;
use foreknown_repair::Memory;
use foreknown_report::Workspace;

use crate::Analysis;
use crate::assumptions;
use crate::engine;
use crate::options::Options;

/// Analyses workspaces, keeping parsed files and provider facts from one to the next.
#[derive(Default)]
pub struct Analyzer {
    pub(crate) session: Session,
    pub(crate) repairs: Memory,
}

impl Analyzer {
    /// An analyzer that reads from `files` what a workspace does not hold.
    pub fn with_files(files: Rc<dyn Files>) -> Analyzer {
        let mut analyzer = Analyzer::default();
        analyzer.session.files = Some(files);
        analyzer
    }

    /// An analyzer that rewords every diagnostic, to test that nothing else changes with that.
    #[doc(hidden)]
    pub fn with_rewording(rewording: Rewording) -> Analyzer {
        let mut analyzer = Analyzer::default();
        analyzer.session.rewording = Some(rewording);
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
        let trial_options = Options {
            trace: false,
            ..options
        };
        let outcome = assumptions::search(
            workspace,
            analysis.summary(),
            &|file| Some(analysis.plan.source_at(file)?.text.clone()),
            &mut |trial| self.analyze_once(trial, trial_options).summary,
        );
        if let Some(assuming) = outcome.workspace(workspace) {
            analysis = self.analyze_once(&assuming, options);
        }
        outcome.write_into(&mut analysis.summary);
        analysis
    }

    /// Runs `work` as on another machine, where only a workspace's own files can be read.
    pub(crate) fn without_host<T>(&mut self, work: impl FnOnce(&mut Analyzer) -> T) -> T {
        let host = self.session.files.take();
        let result = work(self);
        self.session.files = host;
        result
    }

    fn analyze_once(&mut self, workspace: &Workspace, options: Options) -> Analysis {
        self.session.shows_secrets = options.show_sensitive;
        let (plan, note) = engine::plan(&mut self.session, workspace, options);
        Analysis::new(plan, note, options)
    }
}
