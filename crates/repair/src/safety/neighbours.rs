//! What else an edit can reach: other root modules, and other environments of this one.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;

use foreknown_base::paths::is_configuration;
use foreknown_base::prose::listed;
use foreknown_plan::files::{Content, Files, Listing};
use foreknown_plan::{Plan, paths};
use foreknown_report::{Edit, VariableSetting, Workspace};
use foreknown_syntax::{JsonKind, ParseOptions, parse_file, parse_json_file};

use super::environments::{self, Environment};

/// Far more than a repository of configurations has.
const MAX_FOLDERS: usize = 50_000;
/// How far above the root module the top of its repository is looked for.
const MAX_ASCENT: usize = 12;
/// Outside a repository only the root module's siblings count, and what is directly in them.
const DEPTH_BESIDE: usize = 2;

/// The surroundings of one root module.
#[derive(Default)]
pub(crate) struct Neighbours {
    /// By the real path of a module's folder or a file, the other folders that call it or link to it.
    users: BTreeMap<String, BTreeSet<String>>,
    pub environments: Vec<Environment>,
    is_cut_short: bool,
    host: Option<Rc<dyn Files>>,
}

impl Neighbours {
    pub fn of(plan: &Plan, workspace: &Workspace, host: Option<Rc<dyn Files>>) -> Neighbours {
        let mut neighbours = Neighbours {
            host,
            environments: environments::workspaces(plan),
            ..Neighbours::default()
        };
        let own: BTreeSet<String> = (plan.nodes().iter())
            .map(|node| neighbours.real(&node.module.folder))
            .collect();
        let mut waiting = VecDeque::from(neighbours.starts(workspace));
        let mut seen = BTreeSet::new();
        while let Some((folder, depth)) = waiting.pop_front() {
            let real = neighbours.real(&folder);
            if !seen.insert(real.clone()) || workspace.is_published(&format!("{folder}/")) {
                continue;
            }
            if seen.len() > MAX_FOLDERS {
                neighbours.is_cut_short = true;
                break;
            }
            let listing = neighbours.listing(workspace, &folder);
            let is_root = listing.files.iter().any(|name| is_configuration(name));
            for name in &listing.files {
                let path = paths::join(&folder, name);
                if is_configuration(name) && !own.contains(&real) {
                    neighbours.note_uses(workspace, &folder, &path);
                } else if is_spare_var_file(workspace, &path) && (!is_root || own.contains(&real)) {
                    neighbours
                        .environments
                        .push(Environment::VariableFile(path));
                }
            }
            let inner = listing.folders.iter();
            let inner = inner.filter(|name| !name.starts_with('.') && *name != "node_modules");
            if let Some(depth) = depth.checked_sub(1) {
                waiting.extend(inner.map(|name| (paths::join(&folder, name), depth)));
            }
        }
        neighbours
    }

    /// A sentence for each reason why these edits are not the root module's alone to make.
    pub fn risks(&self, plan: &Plan, edits: &[Edit]) -> Vec<String> {
        let files: BTreeSet<&str> = edits.iter().map(|edit| &*edit.file).collect();
        let (mut outside, mut users) = (Vec::new(), BTreeSet::new());
        for file in files {
            let real = self.real(file);
            if plan.workspace().is_published(file) || !is_inside(&plan.workspace().root, &real) {
                outside.push(format!("`{real}`"));
            }
            users.extend(self.users.get(&real).into_iter().flatten());
            for folder in folders_that_lead_to(plan, file) {
                users.extend(self.users.get(&self.real(folder)).into_iter().flatten());
            }
        }
        let outside = listed(outside).map(|files| {
            format!("It edits {files}, outside the root module's folder, which others may use too.")
        });
        let users = listed(users.iter().map(|user| format!("`{user}`")).collect());
        let users = users.map(|users| format!("It edits code that {users} also uses."));
        let cut = self.is_cut_short.then(|| {
            format!("Only {MAX_FOLDERS} folders were searched for other users of this code.")
        });
        outside.into_iter().chain(users).chain(cut).collect()
    }

    /// The folders to search, each with how far down. The root module's own comes first.
    fn starts(&self, workspace: &Workspace) -> Vec<(String, usize)> {
        let root = (workspace.root.clone(), usize::MAX);
        let Some(host) = &self.host else {
            return vec![root, (String::new(), usize::MAX)];
        };
        let mut above = workspace.root.clone();
        for _ in 0..MAX_ASCENT {
            let listing = host.listing(&above);
            // In a submodule or a worktree it is a file.
            if listing
                .folders
                .iter()
                .chain(&listing.files)
                .any(|name| name == ".git")
            {
                return vec![root, (above, usize::MAX)];
            }
            above = paths::join(&above, "..");
        }
        vec![root, (paths::join(&workspace.root, ".."), DEPTH_BESIDE)]
    }

    fn note_uses(&mut self, workspace: &Workspace, folder: &str, file: &str) {
        let mut used = vec![self.real(file)];
        let text = match (workspace.files.get(file), &self.host) {
            (Some(text), _) => Content::Text(text.clone()),
            (None, Some(host)) => host.read(file),
            (None, None) => Content::Missing,
        };
        let text = match text {
            Content::Text(text) => text,
            Content::Binary(bytes) => String::from_utf8_lossy(&bytes).into(),
            _ => "".into(),
        };
        for source in local_sources(file, &text) {
            used.push(self.real(&paths::join(&self.real(folder), &source)));
        }
        for path in used {
            self.users.entry(path).or_default().insert(folder.into());
        }
    }

    fn listing(&self, workspace: &Workspace, folder: &str) -> Listing {
        match &self.host {
            Some(host) => host.listing(folder),
            None => {
                let files = workspace.files.keys();
                Listing::of_paths(files.filter_map(|path| paths::inside(folder, path)))
            }
        }
    }

    /// One spelling for each file or folder, whatever links or `..` lead to it.
    fn real(&self, path: &str) -> String {
        let target = self.host.as_ref().and_then(|host| host.real_path(path));
        target.unwrap_or_else(|| path.into())
    }
}

fn is_inside(root: &str, path: &str) -> bool {
    !paths::is_outside(path) && paths::inside(root, path).is_some()
}

fn is_spare_var_file(workspace: &Workspace, path: &str) -> bool {
    let name = paths::name(path);
    let Some(stem) = name.trim_end_matches(".json").strip_suffix(".tfvars") else {
        return false;
    };
    let is_at_root = paths::inside(&workspace.root, path) == Some(name);
    let is_automatic = is_at_root && (stem == "terraform" || stem.ends_with(".auto"));
    let is_given = (workspace.variables).contains(&VariableSetting::File(path.into()));
    is_inside(&workspace.root, path) && !is_automatic && !is_given
}

/// The folder of each module that holds the file, and of each module that calls one of those.
fn folders_that_lead_to<'a>(plan: &'a Plan, file: &str) -> BTreeSet<&'a str> {
    let nodes = plan.nodes();
    let holders = nodes.iter().filter(|node| {
        let mut files = node.module.files.iter();
        files.any(|own| *own.path == *file)
    });
    let with_callers = holders.flat_map(|holder| {
        std::iter::successors(Some(holder), |node| Some(&nodes[node.parent?.0]))
    });
    with_callers.map(|node| &*node.module.folder).collect()
}

fn local_sources(file: &str, text: &str) -> Vec<String> {
    if !text.contains("./") {
        return Vec::new();
    }
    let body = if file.ends_with(".json") {
        parse_json_file(text, JsonKind::Configuration).body
    } else {
        parse_file(text, ParseOptions::default()).body
    };
    let sources = body.blocks_of("module").filter_map(|call| {
        let source = call.body.attribute("source")?.value.as_string()?;
        source.starts_with('.').then(|| source.to_string())
    });
    sources.collect()
}
