//! The folders and zips that `--module` gives in place of published modules.

use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use foreknown_analysis::Files;
use foreknown_base::{PackageAddress, paths};
use foreknown_folders::{self as folders, Called, Folder, FolderError, Gathering, Placement};
use foreknown_report::{AddedModule, ModuleUse, Need, Package, Skipped, Workspace};

use crate::disk::{self, Disk};
use crate::flags::split;

pub struct Supplies {
    /// The root module's folder, if it is on disk.
    root: Option<PathBuf>,
    /// What the workspace folders of supplied modules start with.
    prefix: String,
    given: Vec<Supply>,
}

struct Supply {
    package: PackageAddress,
    path: PathBuf,
    zip: Option<Folder>,
    /// Whether a call has shown which folder of the repository this is.
    is_placed: bool,
    /// A folder of the workspace, and the one on disk from which its files are read when wanted.
    mount: Option<(String, PathBuf)>,
}

impl Supplies {
    /// The folders are named after all that the workspace holds. So nothing in someone else's
    /// workspace can name them, or put a file or a setting there.
    pub fn new(workspace: &Workspace, root: Option<&Path>) -> Result<Supplies> {
        let mut hasher = DefaultHasher::new();
        hasher.write(&serde_json::to_vec(workspace)?);
        Ok(Supplies {
            root: root.map(Path::to_owned),
            prefix: format!(".modules/{:012x}", hasher.finish() >> 16),
            given: Vec::new(),
        })
    }

    /// Takes `SOURCE=DIR` for the root of a repository, until a call shows otherwise.
    pub fn add(&mut self, text: &str, workspace: &mut Workspace) -> Result<()> {
        let example = "terraform-aws-modules/vpc/aws=../vpc";
        let (source, path) = split(text, '=', "--module", example)?;
        ensure!(
            !source.contains('?') && !source.replacen("://", "", 1).contains("//"),
            "--module takes a source without its sub-folder or ref"
        );
        let package = source.parse().map_err(|why| anyhow!("--module: {why}"))?;
        let path = Path::new(path);
        let zip = if path.is_dir() {
            None
        } else {
            let problem = || format!("--module: {} is not a folder or a zip", path.display());
            let bytes = disk::read(path, folders::limits::MAX_ZIP_BYTES).with_context(problem)?;
            Some(Folder::from_zip(&bytes).with_context(problem)?)
        };
        self.given.retain(|earlier| earlier.package != package);
        self.given.push(Supply {
            package,
            path: path.canonicalize()?,
            zip,
            is_placed: false,
            mount: None,
        });
        self.put(self.given.len() - 1, Placement::default(), workspace)
    }

    /// Looks further into each folder that a call did not find its module in. Whether any moved.
    pub fn place(&mut self, calls: &[ModuleUse], workspace: &mut Workspace) -> Result<bool> {
        let unloaded = calls.iter().filter(|call| call.dir.is_none());
        let mut has_moved = false;
        for call in unloaded {
            let called = Called::of(call, workspace);
            let Some(called @ Called::Published { package, .. }) = &called else {
                continue;
            };
            let is_for_it = |supply: &Supply| supply.package == *package && !supply.is_placed;
            let Some(index) = self.given.iter().position(is_for_it) else {
                continue;
            };
            let supply = &mut self.given[index];
            supply.is_placed = true;
            let placement = supply.find(called).map_err(|why| {
                anyhow!(
                    "--module: {} is not `{package}`: {why}",
                    supply.path.display()
                )
            })?;
            if placement != Placement::default() {
                self.put(index, placement, workspace)?;
                has_moved = true;
            }
        }
        Ok(has_moved)
    }

    fn put(&mut self, index: usize, at: Placement, workspace: &mut Workspace) -> Result<()> {
        let supply = &mut self.given[index];
        let address = supply.package.to_string();
        workspace
            .packages
            .retain(|package| package.address != address);
        let top = format!("{}-{}", self.prefix, index + 1);
        folders::remove_folder(workspace, &top);
        let picked = supply.path.join(&at.from);
        // The user's own configuration may read all of a checkout that it was given a folder of.
        if let (Some(root), None) = (&self.root, &supply.zip)
            && picked.ends_with(&at.to)
            && let Some(checkout) = picked.ancestors().nth(paths::ancestors(&at.to).count())
        {
            let dir = disk::relative(checkout, root)?;
            workspace.packages.push(Package::supplied(&address, &dir));
            supply.mount = None;
            return Ok(());
        }
        let dir = paths::join(&top, &supply.name());
        let part = paths::join(&dir, &at.to);
        if let Some(zip) = &supply.zip {
            folders::copy_files(&zip.contents, &at.from, workspace, &part);
        } else {
            let listed = Disk::new(&picked).all_files().into_iter();
            workspace
                .unfetched
                .extend(listed.map(|path| paths::join(&part, &path)));
            supply.mount = Some((part, picked));
        }
        workspace.packages.push(Package::supplied(&address, &dir));
        let added = AddedModule::Supplied {
            constraint: None,
            parts: vec![at.to],
        };
        workspace.added_modules.insert(dir, added);
        Ok(())
    }

    /// Reads those of the wanted files that are in a supplied folder. Whether there were any.
    pub fn read(&self, needs: &[Need], workspace: &mut Workspace) -> Result<bool> {
        let wanted = needs.iter().flat_map(|need| match need {
            Need::Files { paths } => &paths[..],
            _ => &[],
        });
        let mut any = false;
        for path in wanted {
            let mut mounts = self.given.iter().filter_map(|supply| supply.mount.as_ref());
            let on_disk =
                mounts.find_map(|(dir, folder)| Some(folder.join(paths::inside(dir, path)?)));
            if let Some(on_disk) = on_disk
                && workspace.unfetched.contains(path)
            {
                let bytes = disk::read(&on_disk, disk::MAX_FILE);
                let bytes = bytes.with_context(|| format!("cannot read {}", on_disk.display()))?;
                if folders::holds_state_or_plan(path, &bytes) {
                    workspace.unfetched.remove(path);
                    workspace.skipped.insert(path.clone(), Skipped::StateOrPlan);
                } else {
                    workspace.add_file(path.clone(), &bytes);
                }
                any = true;
            }
        }
        Ok(any)
    }
}

impl Supply {
    fn name(&self) -> String {
        let name = self.path.file_name().unwrap_or_default();
        name.to_string_lossy().into_owned()
    }

    fn find(&self, called: &Called) -> Result<Placement, FolderError> {
        if let Some(zip) = &self.zip {
            return zip.place(called);
        }
        let (disk, mut gathering) = (Disk::new(&self.path), Gathering::default());
        let mut modules = Vec::new();
        let mut pending = vec![String::new()];
        let mut room = folders::limits::MAX_FILES;
        while let Some(folder) = pending.pop() {
            room = room.checked_sub(1).ok_or(FolderError::TooManyFiles)?;
            let listing = disk.listing(&folder);
            let inner = listing.folders.iter().filter(|name| *name != ".terraform");
            let inner = inner.map(|name| paths::join(&folder, name));
            pending.extend(
                inner.filter(|path| gathering.enters(path) && !self.path.join(path).is_symlink()),
            );
            if listing
                .files
                .iter()
                .any(|name| paths::is_configuration(name))
            {
                modules.push(folder);
            }
        }
        modules.sort();
        called.place(
            &self.name(),
            &Vec::from_iter(modules.iter().map(String::as_str)),
        )
    }
}
