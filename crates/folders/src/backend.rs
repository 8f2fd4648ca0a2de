//! Where the `local` backend keeps a root module's states.

use foreknown_base::paths;
use foreknown_syntax::{Block, ExprKind, JsonKind, ParseOptions, parse_file, parse_json_file};
use serde_json::Value as Json;

const STATE_FILE: &str = "terraform.tfstate";
const WORKSPACE_DIR: &str = "terraform.tfstate.d";
/// The blocks in `terraform` that say where states are kept.
const STORES: [&str; 3] = ["backend", "cloud", "state_store"];

/// The text of a file, by its path from the root module.
pub type ReadText<'a> = &'a dyn Fn(&str) -> Option<String>;

/// Its paths are relative to the root module, or absolute.
pub struct LocalBackend {
    /// The default workspace's state.
    path: String,
    /// It has a folder for each other workspace.
    pub workspace_dir: String,
}

impl LocalBackend {
    /// `None` if the states are kept elsewhere, so that any file here is a leftover. `names` are
    /// those of the root module's files.
    pub fn of(names: Vec<String>, read: ReadText) -> Option<LocalBackend> {
        let block = backend_block(names, read);
        if block.as_ref().is_some_and(|block| !is_local(block)) {
            return None;
        }
        // What `init` recorded includes its `-backend-config`.
        let recorded = recorded_backend(read);
        let setting = |name: &str, default: &str| match (&recorded, &block) {
            (Some(backend), _) if backend["type"] != "local" => None,
            (Some(backend), _) => Some(backend["config"][name].as_str().unwrap_or(default).into()),
            (None, Some(block)) => constant(block, name, default),
            (None, None) => Some(default.into()),
        };
        Some(LocalBackend {
            path: setting("path", STATE_FILE)?,
            workspace_dir: setting("workspace_dir", WORKSPACE_DIR)?,
        })
    }

    /// The path of a workspace's state, which may not exist. `None` is the default workspace.
    pub fn state_of(&self, workspace: Option<&str>) -> String {
        match workspace {
            None | Some("default") => self.path.clone(),
            Some(name) => format!("{}/{name}/{STATE_FILE}", self.workspace_dir),
        }
    }
}

/// What `terraform workspace select` chose.
pub fn recorded_workspace(read: ReadText) -> Option<String> {
    let text = read(".terraform/environment")?;
    let name = text.lines().next().map(str::trim);
    name.filter(|name| !name.is_empty()).map(String::from)
}

fn recorded_backend(read: ReadText) -> Option<Json> {
    let text = read(".terraform/terraform.tfstate")?;
    let mut record: Json = serde_json::from_str(&text).ok()?;
    let backend = record.get_mut("backend")?.take();
    backend["type"].is_string().then_some(backend)
}

/// The one in force: an override file's replaces any other.
fn backend_block(mut names: Vec<String>, read: ReadText) -> Option<Block> {
    names.retain(|name| paths::is_configuration(name));
    names.sort_by_cached_key(|name| (is_override(name), name.clone()));
    names.iter().rev().find_map(|name| {
        let text = read(name)?;
        // Parsing every file twice would slow each run.
        if !STORES.iter().any(|kind| text.contains(kind)) {
            return None;
        }
        let file = if name.ends_with(".json") {
            parse_json_file(&text, JsonKind::Configuration)
        } else {
            parse_file(&text, ParseOptions::default())
        };
        let blocks = file.body.blocks.into_iter();
        blocks
            .filter(|block| &*block.kind.text == "terraform")
            .flat_map(|settings| settings.body.blocks)
            .find(|block| STORES.contains(&&*block.kind.text))
    })
}

fn is_override(name: &str) -> bool {
    let name = name.trim_end_matches(".json");
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem == "override" || stem.ends_with("_override")
}

fn is_local(block: &Block) -> bool {
    let label = block.labels.first();
    &*block.kind.text == "backend" && label.is_some_and(|label| &*label.text == "local")
}

/// `None` for an expression, which OpenTofu allows here. Its `init` records the result.
fn constant(block: &Block, name: &str, default: &str) -> Option<String> {
    let mut arguments = block.body.attributes.iter();
    let argument = arguments.find(|argument| &*argument.name.text == name);
    match argument.map(|argument| &argument.value.kind) {
        None | Some(ExprKind::Null) => Some(default.into()),
        Some(ExprKind::String(text)) => Some(text.to_string()),
        Some(_) => None,
    }
}
