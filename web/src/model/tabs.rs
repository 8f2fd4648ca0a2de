use foreknown_report::Workspace;
use serde::{Deserialize, Serialize};

use super::files;

/// The open files, in order, and the one that is shown.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Tabs {
    open: Vec<String>,
    current: Option<String>,
}

impl Tabs {
    pub fn all(&self) -> &[String] {
        &self.open
    }

    pub fn current(&self) -> Option<&String> {
        self.current.as_ref()
    }

    pub fn add(&mut self, path: &str) {
        if !self.open.iter().any(|open| open == path) {
            self.open.push(path.into());
        }
    }

    pub fn show(&mut self, path: &str) {
        self.add(path);
        self.current = Some(path.into());
    }

    pub fn close(&mut self, path: &str) {
        let Some(index) = self.open.iter().position(|open| open == path) else {
            return;
        };
        self.open.remove(index);
        if self.current.as_deref() == Some(path) {
            self.current = self.open.get(index).or(self.open.last()).cloned();
        }
    }

    pub fn rename(&mut self, from: &str, to: &str) {
        for path in self.open.iter_mut().chain(&mut self.current) {
            if path == from {
                *path = to.into();
            }
        }
    }

    /// Closes files that are gone, and opens the main file if that leaves none.
    pub fn reconcile(&mut self, workspace: &Workspace) {
        for path in self.open.clone() {
            if !workspace.files.contains_key(&path) {
                self.close(&path);
            }
        }
        let is_open = |path: &String| self.open.contains(path);
        if !self.current.as_ref().is_some_and(is_open) {
            self.current = None;
            if let Some(path) = files::main_file(workspace) {
                self.show(path);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn closing_the_current_tab_shows_its_neighbour() {
        let mut tabs = Tabs::default();
        for path in ["a", "b", "c", "b"] {
            tabs.show(path);
        }
        tabs.close("b");
        assert_eq!(tabs.current().unwrap(), "c");
        tabs.close("c");
        assert_eq!(tabs.current().unwrap(), "a");
    }

    #[test]
    fn falls_back_to_the_main_file() {
        let mut tabs = Tabs::default();
        tabs.show("gone.tf");
        tabs.reconcile(&Workspace::from_files([("a.tf", ""), ("main.tf", "")]));
        assert_eq!(tabs.all(), ["main.tf"]);
    }
}
