//! The states and saved plans that lay in a folder. They hold secrets, and never enter a workspace.

use std::collections::BTreeMap;
use std::fmt;

use foreknown_base::paths;
use foreknown_report::Workspace;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::backend::{LocalBackend, recorded_workspace};

/// By their paths in the folder. It is serialised only to pass between the page and its worker.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct States(BTreeMap<String, ByteBuf>);

impl States {
    pub(crate) fn add(&mut self, path: &str, bytes: &[u8]) {
        self.0.insert(path.into(), ByteBuf::from(bytes));
    }

    /// Those in a folder, by their paths in it.
    pub(crate) fn inside(self, folder: &str) -> States {
        let within =
            |(path, bytes): (String, _)| Some((paths::inside(folder, &path)?.into(), bytes));
        States(self.0.into_iter().filter_map(within).collect())
    }

    /// The local state of the root module's selected workspace, with its path from that module.
    pub fn selected(mut self, opened: &Workspace) -> Option<(String, Vec<u8>)> {
        let read = |path: &str| {
            let path = paths::join(&opened.root, path);
            match self.0.get(&path) {
                Some(bytes) => Some(String::from_utf8_lossy(bytes).into()),
                None => Some(opened.files.get(&path)?.to_string()),
            }
        };
        let files = opened.files.keys();
        let in_root = files.filter(|path| paths::folder(path) == opened.root);
        let names = in_root.map(|path| paths::name(path).into()).collect();
        let workspace = (opened.selected_workspace.clone()).or_else(|| recorded_workspace(&read));
        let path = LocalBackend::of(names, &read)?.state_of(workspace.as_deref());
        let bytes = self.0.remove(&paths::join(&opened.root, &path))?;
        (!bytes.trim_ascii().is_empty()).then(|| (path, bytes.into_vec()))
    }
}

impl fmt::Debug for States {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_set().entries(self.0.keys()).finish()
    }
}

#[cfg(test)]
mod tests {
    use foreknown_report::Skipped;

    use crate::Gathering;

    const STATE: &str = r#"{"version": 4, "serial": 1, "lineage": "l"}"#;

    fn selected(files: &[(&str, &str)]) -> Option<String> {
        let mut gathering = Gathering::default();
        let usual = [("main.tf", ""), ("terraform.tfstate", STATE)];
        for (path, text) in usual.iter().chain(files) {
            gathering.add(&format!("top/env/{path}"), text.as_bytes());
        }
        let mut folder = gathering.finish();
        let states = std::mem::take(&mut folder.states);
        let opened = folder.open().unwrap();
        assert_eq!(
            opened.skipped["env/terraform.tfstate"],
            Skipped::StateOrPlan
        );
        assert!(opened.files.values().all(|text| !text.contains("lineage")));
        let (path, bytes) = states.selected(&opened)?;
        assert_eq!(bytes, STATE.as_bytes());
        Some(path)
    }

    #[test]
    fn a_state_is_set_aside_for_its_backend_and_workspace() {
        assert_eq!(selected(&[]).unwrap(), "terraform.tfstate");
        let dev = "terraform.tfstate.d/dev/terraform.tfstate";
        let files = [(".terraform/environment", "dev"), (dev, STATE)];
        assert_eq!(selected(&files).unwrap(), dev);
        let local = r#"{"terraform": {"backend": {"local": {"path": "s"}}}}"#;
        let files = [("b.tf.json", local), ("s", STATE)];
        assert_eq!(selected(&files).unwrap(), "s");
        let remote = r#"{"backend": {"type": "s3"}}"#;
        assert_eq!(selected(&[(".terraform/terraform.tfstate", remote)]), None);
        assert_eq!(selected(&[("terraform.tfstate", "")]), None);
    }

    #[test]
    fn one_is_known_after_a_line_of_other_output() {
        let logged = format!(
            "[command]terraform state pull\n{}",
            STATE.replace("serial", "terraform_version")
        );
        assert!(selected(&[("pulled.txt", &logged)]).is_some());
    }
}
