use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

pub const WORKSPACE_VERSION: u32 = 1;

/// Everything that an analysis depends on. File text is shared, so a clone is cheap.
///
/// Paths use `/`, are normalised, and have no leading `./`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Workspace {
    pub version: u32,
    pub files: BTreeMap<String, Rc<str>>,
    /// Files that are not text, in Base64, for `filebase64` and the file hashes.
    pub binary_files: BTreeMap<String, Rc<str>>,
    /// Files that exist but have not been fetched. Reading one adds a [`crate::Need::Files`].
    pub unfetched: BTreeSet<String>,
    /// The root module's folder; empty for the top.
    pub root: String,
    /// Module folders that are symbolic links, each with the folder that it leads to.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub linked_folders: BTreeMap<String, String>,
    /// Published modules that the host has loaded, or has failed to.
    pub packages: Vec<Package>,
    /// Releases of registry modules, by address, to load in preference to newer ones.
    pub pins: BTreeMap<String, BTreeSet<String>>,
    /// Such as `terraform@1.15.5`; the newest Terraform if absent.
    pub engine: Option<String>,
    /// The selected workspace, which `terraform.workspace` gives; `default` if absent.
    pub selected_workspace: Option<String>,
    /// Chosen releases by provider name, such as `google` to `6.13.0`.
    pub providers: BTreeMap<String, String>,
    /// Output of `terraform providers schema -json`, for providers without built-in facts.
    pub schemas: Vec<Rc<str>>,
    /// `--var` and `--var-file`, in the order given: the last wins.
    pub variables: Vec<VariableSetting>,
    /// The user's answers to assumptions, by name.
    pub assumptions: BTreeMap<String, Assumed>,
    /// In a paste, what is undeclared is an assumption and not an error.
    pub paste: bool,
    /// Addresses of module calls, such as `module.gke`, of which only some arguments were given.
    /// Their inputs that are required or default to null are opaque.
    pub partial_calls: BTreeSet<String>,
    /// The engine's error text, if the paste held any.
    pub pasted_error: Option<String>,
    /// Makes an unset required variable an error, as `plan -input=false` does.
    pub strict: bool,
    /// RFC 3339, for `plantimestamp()`, which is opaque without it.
    pub plan_time: Option<String>,
}

impl Default for Workspace {
    fn default() -> Self {
        Workspace {
            version: WORKSPACE_VERSION,
            files: BTreeMap::new(),
            binary_files: BTreeMap::new(),
            unfetched: BTreeSet::new(),
            root: String::new(),
            linked_folders: BTreeMap::new(),
            packages: Vec::new(),
            pins: BTreeMap::new(),
            engine: None,
            selected_workspace: None,
            providers: BTreeMap::new(),
            schemas: Vec::new(),
            variables: Vec::new(),
            assumptions: BTreeMap::new(),
            paste: false,
            partial_calls: BTreeSet::new(),
            pasted_error: None,
            strict: false,
            plan_time: None,
        }
    }
}

impl Workspace {
    /// A workspace of these paths and texts, with default settings.
    pub fn from_files<P: Into<String>, T: Into<Rc<str>>>(
        files: impl IntoIterator<Item = (P, T)>,
    ) -> Self {
        let files = files.into_iter();
        Workspace {
            files: files
                .map(|(path, text)| (path.into(), text.into()))
                .collect(),
            ..Workspace::default()
        }
    }

    /// Adds a file as text, or as a binary file if it is not UTF-8.
    pub fn add_file(&mut self, path: String, bytes: &[u8]) {
        self.unfetched.remove(&path);
        match str::from_utf8(bytes) {
            Ok(text) => self.files.insert(path, text.into()),
            Err(_) => self
                .binary_files
                .insert(path, STANDARD.encode(bytes).into()),
        };
    }

    /// The package that answers a call of `address` with this version constraint.
    pub fn package(&self, address: &str, constraint: &str) -> Option<&Package> {
        let at_address = || {
            self.packages
                .iter()
                .filter(|package| package.address == address)
        };
        at_address()
            .find(|package| package.constraint.is_none())
            .or_else(|| {
                at_address().find(|package| package.constraint.as_deref() == Some(constraint))
            })
    }

    /// Whether a file belongs to a published module, and so is not the user's to edit.
    pub fn is_published(&self, path: &str) -> bool {
        let in_package = |package: &Package| match &package.state {
            PackageState::Loaded { dir, .. } => path
                .strip_prefix(dir.as_str())
                .is_some_and(|rest| rest.starts_with('/')),
            PackageState::Failed { .. } => false,
        };
        path.starts_with(".terraform/")
            || path.contains("/.terraform/")
            || self.packages.iter().any(in_package)
    }
}

/// The host's answer to a [`crate::Need::Module`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Package {
    /// As in the need: the source without its sub-folder or ref.
    pub address: String,
    /// As in the need. `None` answers every call of this address, as `--module SOURCE=DIR` does.
    pub constraint: Option<String>,
    pub state: PackageState,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PackageState {
    Loaded {
        /// The workspace folder that holds the repository's root.
        dir: String,
        /// The exact release or ref that was loaded.
        version: Option<String>,
        /// Every release that the host knows of, for the picker and the search by release.
        #[serde(default)]
        releases: Vec<String>,
    },
    Failed {
        /// What was tried, and what each attempt met.
        reason: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum VariableSetting {
    /// `--var NAME=VALUE`.
    Value { name: String, value: String },
    /// `TF_VAR_NAME`, which every file and flag overrides.
    Environment { name: String, value: String },
    /// `--var-file`: a path in the workspace.
    File(String),
}

/// What to take for a value that foreknown cannot see.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Assumed {
    /// Known at plan time, whatever it is.
    Known,
    Unknown,
    /// A constant expression. Text that is not one is taken as a string.
    Value(String),
}
