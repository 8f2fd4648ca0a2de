//! A workspace, and the loading of whatever its analysis asks for.

use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, anyhow, ensure};
use foreknown_analysis::{Analysis, Analyzer, Files, Options};
use foreknown_report::{Diagnostic, Need, Package, PackageState, Report, Severity, Workspace};
use foreknown_sources::Loader;
use pollster::block_on;

use crate::disk::{self, Disk};
use crate::input::Input;
use crate::network::Network;
use crate::output::Output;
use crate::settings::{Settings, split};

pub struct Session {
    pub workspace: Workspace,
    pub analyzer: Analyzer,
    pub finding: Option<usize>,
    pub show_sensitive: bool,
    notes: Vec<Diagnostic>,
    /// The names that `--assume` gave.
    assumed: Vec<String>,
    disk: Option<Rc<Disk>>,
    /// Folders that `--module` gives to a paste, by their place in the workspace.
    mounts: Vec<(String, PathBuf)>,
    loader: Loader,
    network: Network,
}

impl Session {
    pub fn open(name: &Path, settings: &Settings) -> Result<Self> {
        Session::new(Input::read(name, settings)?, settings)
    }

    pub fn new(mut input: Input, settings: &Settings) -> Result<Self> {
        let mount_folder = mount_folder(&input.workspace)?;
        settings.apply(&mut input.workspace, input.folder.as_deref())?;
        let disk = input.folder.map(|folder| Rc::new(Disk::new(&folder)));
        let mut session = Session {
            workspace: input.workspace,
            analyzer: disk
                .clone()
                .map_or_else(Analyzer::default, |disk| Analyzer::with_files(disk)),
            finding: input.finding,
            show_sensitive: settings.show_sensitive,
            notes: input.notes,
            assumed: settings
                .assume
                .iter()
                .filter_map(|text| Some(text.split_once('=')?.0.into()))
                .collect(),
            disk,
            mounts: Vec::new(),
            loader: Loader::new(settings.hosts()?),
            network: Network::new(settings.offline, settings.timeout),
        };
        for text in &settings.module {
            session.supply(text, &mount_folder)?;
        }
        Ok(session)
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
            if !self.load(&analysis.summary().needs)? {
                return Ok(analysis);
            }
        }
    }

    /// Whether anything came of it.
    pub fn load(&mut self, needs: &[Need]) -> Result<bool> {
        if needs.is_empty() {
            return Ok(false);
        }
        let mounted = self.read_mounted(needs)?;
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
            Diagnostic::new(Severity::Note, "An assumption was not used", detail)
        });
        self.notes.iter().cloned().chain(unused).collect()
    }

    fn supply(&mut self, text: &str, mount_folder: &str) -> Result<()> {
        let (source, folder) = split(
            text,
            '=',
            "--module",
            "terraform-aws-modules/vpc/aws=../vpc",
        )?;
        ensure!(
            !source.contains('?') && !source.replacen("://", "", 1).contains("//"),
            "--module takes a source without its sub-folder or ref, and the repository's root"
        );
        let package: foreknown_sources::Package =
            source.parse().map_err(|why| anyhow!("--module: {why}"))?;
        let folder = Path::new(folder);
        ensure!(
            folder.is_dir(),
            "--module: {} is not a folder",
            folder.display()
        );
        let dir = match self.folder() {
            Some(root) => disk::relative(folder, root)?,
            None => {
                let name = folder
                    .canonicalize()?
                    .file_name()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into_owned();
                let dir = format!("{mount_folder}-{}/{name}", self.mounts.len() + 1);
                let paths = Disk::new(folder).list("", true).into_iter();
                self.workspace
                    .unfetched
                    .extend(paths.map(|path| format!("{dir}/{path}")));
                self.mounts.push((dir.clone(), folder.into()));
                dir
            }
        };
        let address = package.to_string();
        self.workspace
            .packages
            .retain(|package| package.address != address);
        let state = PackageState::Loaded {
            dir,
            version: None,
            releases: Vec::new(),
        };
        self.workspace.packages.push(Package {
            address,
            constraint: None,
            state,
        });
        Ok(())
    }

    fn read_mounted(&mut self, needs: &[Need]) -> Result<bool> {
        let wanted = needs.iter().flat_map(|need| match need {
            Need::Files { paths } => &paths[..],
            _ => &[],
        });
        let mut any = false;
        for path in wanted {
            let mut mounts = self.mounts.iter();
            let on_disk = mounts.find_map(|(dir, folder)| {
                Some(folder.join(path.strip_prefix(dir)?.strip_prefix('/')?))
            });
            if let Some(on_disk) = on_disk.filter(|_| self.workspace.unfetched.contains(path)) {
                let bytes = disk::read(&on_disk, disk::MAX_FILE);
                let bytes = bytes.with_context(|| format!("cannot read {}", on_disk.display()))?;
                self.workspace.add_file(path.clone(), &bytes);
                any = true;
            }
        }
        Ok(any)
    }
}

/// Where supplied modules go in someone else's workspace. It is named after all that the workspace
/// holds, so nothing in that can name it, or put a file or a setting there.
fn mount_folder(workspace: &Workspace) -> Result<String> {
    let mut hasher = DefaultHasher::new();
    hasher.write(&serde_json::to_vec(workspace)?);
    Ok(format!(".modules/{:012x}", hasher.finish() >> 16))
}
