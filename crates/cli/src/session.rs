//! A workspace, and the loading of whatever its analysis asks for.

use std::path::Path;
use std::rc::Rc;

use anyhow::Result;
use foreknown_analysis::{Analysis, Analyzer, Options};
use foreknown_loader::Loader;
use foreknown_report::{Code, Diagnostic, Need, Report, Severity, Workspace};
use pollster::block_on;

use crate::disk::Disk;
use crate::flags::Flags;
use crate::network::Network;
use crate::output::Output;
use crate::supplies::Supplies;
use crate::target::Target;

pub struct Session {
    pub workspace: Workspace,
    pub analyzer: Analyzer,
    pub finding: Option<usize>,
    pub show_sensitive: bool,
    notes: Vec<Diagnostic>,
    /// The names that `--assume` gave.
    assumed: Vec<String>,
    disk: Option<Rc<Disk>>,
    supplies: Supplies,
    loader: Loader,
    network: Network,
}

impl Session {
    pub fn open(name: &Path, flags: &Flags) -> Result<Self> {
        Session::new(Target::read(name, flags)?, flags)
    }

    pub fn new(target: Target, flags: &Flags) -> Result<Self> {
        let mut session = Session::fresh(target, flags)?;
        session.analyzer.set_prior(flags.prior.read()?);
        if let Some(folder) = &flags.prior.before {
            let mut earlier = Session::fresh(Target::read(folder, flags)?, flags)?;
            let before = earlier
                .analyze(Options::TRIAL)?
                .as_before(&folder.display().to_string());
            session.workspace.before = Some(Rc::new(before));
        }
        Ok(session)
    }

    fn fresh(target: Target, flags: &Flags) -> Result<Self> {
        let Target { mut input, folder } = target;
        let mut supplies = Supplies::new(&input.workspace, folder.as_deref())?;
        flags.apply(&mut input.workspace, folder.as_deref())?;
        for text in &flags.module {
            supplies.add(text, &mut input.workspace)?;
        }
        let disk = folder.map(|folder| Rc::new(Disk::new(&folder)));
        Ok(Session {
            workspace: input.workspace,
            analyzer: disk
                .clone()
                .map_or_else(Analyzer::default, |disk| Analyzer::with_files(disk)),
            finding: input.finding,
            show_sensitive: flags.show_sensitive,
            notes: input.notes,
            assumed: flags
                .assume
                .iter()
                .filter_map(|text| Some(text.split_once('=')?.0.into()))
                .collect(),
            disk,
            supplies,
            loader: Loader::new(flags.hosts()?),
            network: Network::new(flags.network_timeout()),
        })
    }

    /// The root module's folder, if it is on disk.
    pub fn folder(&self) -> Option<&Path> {
        self.disk.as_deref().map(Disk::root)
    }

    /// Analyses, and loads modules, until nothing more can be had.
    pub fn analyze(&mut self, mut options: Options) -> Result<Analysis> {
        options.show_sensitive = self.show_sensitive;
        loop {
            let analysis = self.analyzer.analyze(&self.workspace, options);
            if let Some(disk) = &self.disk {
                disk.check_readable()?;
            }
            let report = analysis.summary();
            let has_moved = self.supplies.place(&report.modules, &mut self.workspace)?;
            if !has_moved && !self.load(&report.needs)? {
                return Ok(analysis);
            }
        }
    }

    /// Whether anything came of it.
    pub fn load(&mut self, needs: &[Need]) -> Result<bool> {
        if needs.is_empty() {
            return Ok(false);
        }
        let mounted = self.supplies.read(needs, &mut self.workspace)?;
        let delivery = block_on(self.loader.load(&self.network, &self.workspace, needs));
        self.network.clear_progress();
        let loaded = !delivery.is_empty();
        delivery.apply(&mut self.workspace);
        Ok(mounted || loaded)
    }

    /// Asks for the releases of the modules that were loaded without them. Whether any came.
    pub fn list_releases(&mut self) -> bool {
        let delivery = block_on(self.loader.list_releases(&self.network, &self.workspace));
        let listed = !delivery.is_empty();
        delivery.apply(&mut self.workspace);
        listed
    }

    /// As [`Session::analyze`], for a command whose output has no place for the notes.
    pub fn analyze_remarking(&mut self, options: Options, output: &Output) -> Result<Analysis> {
        let analysis = self.analyze(options)?;
        for note in self.notes(analysis.summary()) {
            output.remark(&format!("note: {}. {}", note.summary, note.detail));
        }
        Ok(analysis)
    }

    /// How the input was read, and which flags came to nothing.
    pub fn notes(&self, report: &Report) -> Vec<Diagnostic> {
        let is_unused = |name: &&String| report.assumptions.iter().all(|used| used.name != **name);
        let unused = self.assumed.iter().filter(is_unused).map(|name| {
            let detail =
                format!("Nothing is assumed about `{name}`, so `--assume` has no effect on it.");
            Diagnostic::new(
                Severity::Note,
                Code::UnmatchedSetting,
                "An assumption was not used",
                detail,
            )
        });
        self.notes.iter().cloned().chain(unused).collect()
    }
}
