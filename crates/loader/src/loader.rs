use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use foreknown_base::{Version, paths};
use foreknown_report::{Need, Package, PackageState, Workspace};
use futures_util::future::{join, join_all};

use crate::client::{Client, Progress, Transport, is_plain};
use crate::delivery::Delivery;
use crate::hosts::Hosts;
use crate::repository::{Repository, choose};
use crate::tree::{Tree, fetch};

/// Loads modules through a [`Transport`]. Analyse, load the report's needs, apply the delivery,
/// and repeat until the delivery is empty.
#[derive(Default)]
pub struct Loader {
    hosts: Hosts,
    /// By workspace folder.
    trees: RefCell<BTreeMap<String, Rc<Tree>>>,
}

impl Loader {
    pub fn new(hosts: Hosts) -> Self {
        Loader {
            hosts,
            trees: RefCell::default(),
        }
    }

    /// Every [`Need::Module`] gets a package, loaded or failed, with the configuration files of
    /// the folder that is called; the rest are listed as unfetched. A package of which a needed
    /// file cannot be had becomes a failed one.
    pub async fn load(
        &self,
        transport: &impl Transport,
        workspace: &Workspace,
        needs: &[Need],
    ) -> Delivery {
        let mut modules: BTreeMap<(&str, &str), BTreeSet<&str>> = BTreeMap::new();
        let mut files: BTreeMap<Option<&str>, BTreeSet<&str>> = BTreeMap::new();
        for need in needs {
            match need {
                Need::Module {
                    address,
                    constraint,
                    subfolder,
                } if workspace.package(address, constraint).is_none() => {
                    modules
                        .entry((address, constraint))
                        .or_default()
                        .insert(subfolder);
                }
                Need::Files { paths } => {
                    for path in paths
                        .iter()
                        .filter(|path| workspace.unfetched.contains(*path))
                    {
                        let mut dirs = workspace.packages.iter().filter_map(fetched_dir);
                        let dir = dirs.find(|dir| paths::is_inside(dir, path));
                        files.entry(dir).or_default().insert(path);
                    }
                }
                _ => {}
            }
        }
        let modules = modules.iter().map(|(&(address, constraint), folders)| {
            self.module(transport, workspace, address, constraint, folders)
        });
        let files = files
            .iter()
            .map(|(&dir, paths)| self.files(transport, workspace, dir, paths));
        let (modules, files) = join(join_all(modules), join_all(files)).await;
        modules
            .into_iter()
            .chain(files)
            .fold(Delivery::default(), Delivery::merge)
    }

    /// Fills in the releases of each loaded package that has none. A call that names one exact
    /// release is loaded without them, which saves a request.
    pub async fn list_releases(
        &self,
        transport: &impl Transport,
        workspace: &Workspace,
    ) -> Delivery {
        let list = async |package: &Package| {
            let mut package = package.clone();
            let reference = package.constraint.clone()?;
            let PackageState::Loaded { releases, .. } = &mut package.state else {
                return None;
            };
            if !releases.is_empty() {
                return None;
            }
            let repository = Repository::of(&package.address, &self.hosts).ok()?;
            let client = Client::new(transport, &self.hosts);
            let listed = repository
                .releases(&client, |listed| !listed.is_empty())
                .await;
            *releases = listed
                .filter(|listed| !listed.is_empty())?
                .iter()
                .map(Version::to_string)
                .collect();
            let is_git = repository.registry.is_none();
            // Lists drop a tag's `v`, and a git ref needs it back.
            if is_git && !reference.starts_with(|c: char| c.is_ascii_digit()) {
                releases
                    .iter_mut()
                    .for_each(|release| release.insert(0, 'v'));
            }
            Some(package)
        };
        let packages = join_all(workspace.packages.iter().map(list)).await;
        Delivery {
            packages: packages.into_iter().flatten().collect(),
            ..Delivery::default()
        }
    }

    async fn module(
        &self,
        transport: &impl Transport,
        workspace: &Workspace,
        address: &str,
        constraint: &str,
        folders: &BTreeSet<&str>,
    ) -> Delivery {
        transport.progress(Progress {
            address: address.into(),
            done: 0,
            total: 0,
        });
        let client = Client::new(transport, &self.hosts);
        let package = |state| Package {
            address: address.into(),
            constraint: Some(constraint.into()),
            state,
        };
        let attempt = async {
            let repository = Repository::of(address, &self.hosts)?;
            let (version, releases) = match repository.registry {
                Some(_) => {
                    choose(
                        &client,
                        &repository,
                        constraint,
                        workspace.pins.get(address),
                    )
                    .await?
                }
                None if constraint.is_empty() => (None, Vec::new()),
                None if is_plain(constraint) => (Some(constraint.into()), Vec::new()),
                None => return Err(format!("`{constraint}` is no git ref.")),
            };
            let dir = folder_for(address, version.as_deref());
            let tree = self
                .tree(&client, address, &dir, version.as_deref())
                .await?;
            let is_called = |path: &&str| {
                paths::is_configuration(path) && folders.contains(paths::folder(path))
            };
            let called = tree.paths().filter(is_called).collect();
            let files = fetch(&client, address, &tree, &dir, called).await;
            if files.is_err() {
                self.relist(&client, address, &dir, version.as_deref())
                    .await;
            }
            Ok(Delivery {
                files: files?,
                listed: tree.paths().map(|path| format!("{dir}/{path}")).collect(),
                packages: vec![package(PackageState::Loaded {
                    dir,
                    version,
                    releases,
                })],
                lost: Vec::new(),
            })
        };
        attempt.await.unwrap_or_else(|reason| Delivery {
            packages: vec![package(PackageState::Failed { reason })],
            ..Delivery::default()
        })
    }

    async fn files(
        &self,
        transport: &impl Transport,
        workspace: &Workspace,
        dir: Option<&str>,
        paths: &BTreeSet<&str>,
    ) -> Delivery {
        let owners = workspace
            .packages
            .iter()
            .filter(|package| dir.is_some() && fetched_dir(package) == dir);
        let Some(Package {
            address,
            state: PackageState::Loaded { dir, version, .. },
            ..
        }) = owners.clone().next()
        else {
            return Delivery {
                lost: paths.iter().map(|&path| path.into()).collect(),
                ..Delivery::default()
            };
        };
        let client = Client::new(transport, &self.hosts);
        let attempt = async {
            let tree = self.tree(&client, address, dir, version.as_deref()).await?;
            let paths = paths.iter().filter_map(|path| paths::inside(dir, path));
            let files = fetch(&client, address, &tree, dir, paths.collect()).await;
            if files.is_err() {
                self.relist(&client, address, dir, version.as_deref()).await;
            }
            files
        };
        match attempt.await {
            Ok(files) => Delivery {
                files,
                ..Delivery::default()
            },
            Err(reason) => {
                let failed = |package: &Package| Package {
                    state: PackageState::Failed {
                        reason: reason.clone(),
                    },
                    ..package.clone()
                };
                Delivery {
                    packages: owners.map(failed).collect(),
                    ..Delivery::default()
                }
            }
        }
    }

    /// When a file fails, its list may be what is wrong, or the tag may have moved. A new list
    /// lets the next attempt succeed.
    async fn relist<T: Transport>(
        &self,
        client: &Client<'_, T>,
        address: &str,
        dir: &str,
        reference: Option<&str>,
    ) {
        self.trees.borrow_mut().remove(dir);
        client.doubt_cache();
        _ = self.tree(client, address, dir, reference).await;
    }

    async fn tree<T: Transport>(
        &self,
        client: &Client<'_, T>,
        address: &str,
        dir: &str,
        reference: Option<&str>,
    ) -> Result<Rc<Tree>, String> {
        if let Some(tree) = self.trees.borrow().get(dir) {
            return Ok(tree.clone());
        }
        let repository = Repository::of(address, &self.hosts)?;
        let tree = Tree::open(client, &repository, reference)
            .await
            .ok_or_else(|| {
                let at = reference
                    .map(|reference| format!(" at `{reference}`"))
                    .unwrap_or_default();
                client.failure(&format!(
                    "The files of `{}`{at} could not be listed",
                    repository.path
                ))
            })?;
        let tree = Rc::new(tree);
        self.trees.borrow_mut().insert(dir.into(), tree.clone());
        Ok(tree)
    }
}

fn folder_for(address: &str, version: Option<&str>) -> String {
    let name = address
        .trim_start_matches("git::https://")
        .replace(':', "+");
    format!(
        ".modules/{name}@{}",
        version.unwrap_or("HEAD").replace('/', "+")
    )
}

/// The folder of a package that a loader fetched, and the user did not supply.
fn fetched_dir(package: &Package) -> Option<&str> {
    match &package.state {
        PackageState::Loaded { dir, .. } if package.constraint.is_some() => Some(dir),
        _ => None,
    }
}
