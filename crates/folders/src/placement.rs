//! Where the module that a call wants is, in whichever folder the user picked.

use std::fmt;

use foreknown_base::{PackageAddress, Source, paths};
use foreknown_report::{AddedModule, ModuleUse, Workspace};

use crate::error::FolderError;

/// The module that a call asks for.
#[derive(Clone, Debug, PartialEq)]
pub enum Called {
    /// By its folder in the workspace.
    Local(String),
    Published {
        package: PackageAddress,
        /// The call's `version` or ref; empty if it has none.
        constraint: String,
        subfolder: String,
    },
    /// In the user's copy of a published module, which is in the workspace folder `dir`.
    Copy {
        dir: String,
        package: PackageAddress,
        subfolder: String,
    },
}

/// How a picked folder lies in the called repository.
#[derive(Debug, Default, PartialEq)]
pub struct Placement {
    /// The folder to take, within the picked one.
    pub from: String,
    /// Its path in the repository; empty if it is the repository's root.
    pub to: String,
}

/// The module's source, or its folder.
impl fmt::Display for Called {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Called::Published {
                package, subfolder, ..
            } if !subfolder.is_empty() => write!(f, "{package}//{subfolder}"),
            Called::Published { package, .. } => package.fmt(f),
            Called::Local(dir) | Called::Copy { dir, .. } => dir.fmt(f),
        }
    }
}

impl Placement {
    /// The called module's folder, within the picked one.
    pub(crate) fn find(&self, called: &Called) -> String {
        let rest = paths::inside(&self.to, called.path()).unwrap_or_default();
        paths::join(&self.from, rest)
    }
}

impl Called {
    /// `None` if the call's `source` cannot be read.
    pub fn of(call: &ModuleUse, workspace: &Workspace) -> Option<Called> {
        let caller = paths::folder(&call.location.file);
        match call.source.parse().ok()? {
            Source::Local(path) => {
                let dir = workspace.unlinked(&paths::join(caller, &path));
                Some(Called::in_repository(caller, &dir, workspace).unwrap_or(Called::Local(dir)))
            }
            Source::Remote(remote) => Some(Called::Published {
                package: remote.package,
                constraint: call.constraint.clone().unwrap_or_default(),
                subfolder: remote.subfolder,
            }),
        }
    }

    /// A local call whose `module` is part of a repository that the user supplied or copied.
    fn in_repository(caller: &str, module: &str, workspace: &Workspace) -> Option<Called> {
        let (dir, added) = workspace.added_module(module)?;
        let subfolder = paths::inside(dir, module)?.into();
        match added {
            AddedModule::Supplied {
                constraint: Some(constraint),
                ..
            } => {
                let mut packages = workspace.packages.iter();
                let package = packages.find(|it| it.supplied_dir() == Some(dir))?;
                Some(Called::Published {
                    package: package.address.parse().ok()?,
                    constraint: constraint.clone(),
                    subfolder,
                })
            }
            // What a copy lacks is added to it: a whole repository would replace the user's edits.
            AddedModule::Copy { source, .. } if !paths::is_inside(dir, caller) => {
                Some(Called::Copy {
                    dir: dir.into(),
                    package: source.parse().ok()?,
                    subfolder,
                })
            }
            _ => None,
        }
    }

    /// The path of the module that is wanted, in its repository or workspace.
    fn path(&self) -> &str {
        match self {
            Called::Local(dir) => dir.trim_start_matches("../").trim_start_matches(".."),
            Called::Published { subfolder, .. } | Called::Copy { subfolder, .. } => subfolder,
        }
    }

    /// Whether a folder of this name is, by its name, the called repository.
    fn is_repository(&self, name: &str) -> bool {
        let (Called::Published { package, .. } | Called::Copy { package, .. }) = self else {
            return false;
        };
        let (repository, short) = match package {
            PackageAddress::Registry { name, provider, .. } => {
                (format!("terraform-{provider}-{name}"), name.as_str())
            }
            PackageAddress::Git { path, .. } | PackageAddress::Other(path) => {
                (paths::name(path).into(), paths::name(path))
            }
        };
        // GitHub's archives end with the release or branch.
        let is_archive = |rest: &str| {
            let release = rest.trim_start_matches('v');
            release.starts_with(|c: char| c.is_ascii_digit()) || matches!(rest, "main" | "master")
        };
        let name = name.to_lowercase();
        [repository.to_lowercase(), short.to_lowercase()]
            .iter()
            .filter_map(|wanted| name.strip_prefix(wanted))
            .any(|rest| rest.is_empty() || rest.strip_prefix(['-', '@']).is_some_and(is_archive))
    }

    /// Whether the names of its folders say that a folder holds this module, and is no project
    /// of its own. `modules` are the folders in it that hold configuration.
    pub(crate) fn is_named_by(&self, name: &str, modules: &[&str]) -> bool {
        self.place_by_name(name, modules).is_some_and(|placement| {
            !placement.to.is_empty()
                || self.is_named_repository(name, &placement)
                || !modules.contains(&&*placement.from)
        })
    }

    fn is_named_repository(&self, name: &str, placement: &Placement) -> bool {
        self.is_repository(paths::name(&paths::join(name, &placement.from)))
    }

    fn place_by_name(&self, name: &str, modules: &[&str]) -> Option<Placement> {
        let is_named = |placement: &Placement| self.is_named_repository(name, placement);
        // Any module could be the top of a repository, so it takes a name to tell.
        let is_possible = |placement: &Placement| {
            let is_outermost = placement.from.is_empty() || !modules.contains(&"");
            !self.path().is_empty() || (is_named(placement) && is_outermost)
        };
        let placed = modules.iter().filter_map(|it| self.place_at(name, it));
        placed.filter(is_possible).min_by_key(|placement| {
            let depth = paths::ancestors(&placement.from).count();
            (placement.to.len(), !is_named(placement), depth)
        })
    }

    /// Goes by the names of folders, and else takes the user's word that this is the module.
    pub fn place(&self, name: &str, modules: &[&str]) -> Result<Placement, FolderError> {
        if modules.is_empty() {
            return Err(FolderError::NoConfiguration);
        }
        if let Some(placement) = self.place_by_name(name, modules) {
            return Ok(placement);
        }
        let wanted = self.path();
        if let Some(from) = only_namesake(wanted, modules) {
            return Ok(Placement {
                from: from.into(),
                to: wanted.into(),
            });
        }
        // The top of a repository is no stand-in for a folder in it, nor the reverse.
        let is_candidate = |top: &str| match wanted {
            "" => !top
                .split('/')
                .any(|part| matches!(part, "modules" | "examples")),
            _ => top.is_empty() && !self.is_repository(name) && !has_neighbours(wanted, modules),
        };
        let top = modules.iter().min_by_key(|module| module.len());
        let holds_all = |top: &str| modules.iter().all(|it| paths::is_inside(top, it));
        match top {
            Some(top) if holds_all(top) && is_candidate(top) => Ok(Placement {
                from: (*top).into(),
                to: wanted.into(),
            }),
            _ if wanted.is_empty() => Err(FolderError::LacksTopModule),
            _ => Err(FolderError::LacksModule(wanted.into())),
        }
    }

    /// If the path of `module` ends as the wanted one does, or the reverse.
    fn place_at(&self, name: &str, module: &str) -> Option<Placement> {
        let wanted = self.path();
        if let Some(from) = paths::without_end(module, wanted) {
            return Some(Placement {
                from: from.into(),
                to: String::new(),
            });
        }
        // The picked folder is itself on the way to the module, or was zipped without its name.
        let to = paths::without_end(wanted, module)?;
        let is_on_the_way = match name {
            "" => !module.is_empty(),
            _ => paths::name(to) == name,
        };
        if !is_on_the_way {
            return None;
        }
        Some(Placement {
            from: String::new(),
            to: to.into(),
        })
    }
}

/// The one module that has the wanted one's name, though on another path.
fn only_namesake<'a>(wanted: &str, modules: &[&'a str]) -> Option<&'a str> {
    let is_namesake = |module: &&&str| {
        let is_example = module.split('/').any(|part| part == "examples");
        !module.is_empty() && !is_example && paths::name(module) == paths::name(wanted)
    };
    let mut namesakes = modules.iter().filter(is_namesake);
    match (namesakes.next(), namesakes.next()) {
        (Some(only), None) => Some(only),
        _ => None,
    }
}

/// Whether there are other modules where the wanted one would be in a whole repository.
fn has_neighbours(wanted: &str, modules: &[&str]) -> bool {
    let parent = paths::folder(wanted);
    !parent.is_empty() && modules.iter().any(|module| paths::folder(module) == parent)
}
