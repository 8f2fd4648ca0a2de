//! The files beside a configuration that say how it is run.

use std::rc::Rc;

use foreknown_base::paths;
use foreknown_plan::files::{Content, Files};
use foreknown_report::Workspace;

/// The files around a root module. What is read here stays out of links: `mise.toml` may hold secrets.
pub(super) struct Surroundings<'a> {
    pub workspace: &'a Workspace,
    pub host: Option<Rc<dyn Files>>,
}

impl Surroundings<'_> {
    pub fn text(&self, folder: &str, name: &str) -> Option<Rc<str>> {
        let path = paths::join(folder, name);
        if let Some(text) = self.workspace.files.get(&path) {
            return Some(text.clone());
        }
        match self.host.as_ref()?.read(&path) {
            Content::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn selected_workspace(&self) -> Option<String> {
        let text = self.text(&self.workspace.root, ".terraform/environment")?;
        let name = text.lines().next()?.trim();
        if name.is_empty() {
            return None;
        }
        Some(name.into())
    }

    /// Whether `init` was last run by OpenTofu.
    pub fn is_locked_by_opentofu(&self) -> bool {
        let lock_file = self.text(&self.workspace.root, ".terraform.lock.hcl");
        lock_file.is_some_and(|text| {
            text.contains("provider \"registry.opentofu.org/")
                && !text.contains("provider \"registry.terraform.io/")
        })
    }
}
