//! Changes to the workspace, and undoing those that the editor's own history does not cover.

use std::rc::Rc;

use foreknown_report::Workspace;

use crate::app::App;
use crate::model::{Model, Origin, Panel, Snapshot, Tabs};

const MOST_UNDOS: usize = 30;

impl Model {
    /// Puts another workspace in place of this one, which Undo brings back.
    pub fn replace_workspace(&mut self, workspace: Workspace) {
        let after = Rc::new(workspace);
        if self.history.len() == MOST_UNDOS {
            self.history.remove(0);
        }
        self.history.push(Snapshot {
            workspace: std::mem::replace(&mut self.inputs.workspace, after.clone()),
            origin: self.origin,
            paste: self.paste.clone(),
            tabs: self.tabs.clone(),
            after,
        });
    }

    /// Drops all that was worked out about the workspace before.
    fn start_afresh(&mut self) {
        self.generation += 1;
        (self.answer, self.failure, self.loading) = (None, None, None);
        (self.inspected, self.chosen) = (None, None);
        (self.repairs, self.trial, self.plan) = Default::default();
        (self.finding, self.panel) = (0, Panel::Findings);
        self.inputs.show_sensitive = false;
        self.folders.clear();
        self.seeks_failure = true;
    }
}

impl App {
    /// Opens what was read as a workspace of its own.
    pub fn open_new(&self, _name: &str, workspace: Workspace) {
        // It says for itself which releases it runs with.
        self.change(|model| (model.picked_engine, model.picked_providers) = Default::default());
        self.open(workspace, Origin::Draft);
    }

    /// Shows another workspace altogether.
    pub fn open(&self, workspace: Workspace, origin: Origin) {
        self.save_now();
        self.change(|model| {
            model.replace_workspace(workspace);
            model.start_afresh();
            model.origin = match (model.origin, origin) {
                (Origin::Embedded, _) => Origin::Embedded,
                // The saved draft has not been on this page, so Undo could not bring it back.
                (Origin::Link, Origin::Draft) => Origin::Link,
                _ => origin,
            };
            (model.paste, model.tabs) = (None, Tabs::default());
        });
        if origin != Origin::Link {
            self.leave_link();
        }
        self.drafts.unsaved.set(false);
        self.editor.forget();
        match origin {
            Origin::Draft => self.edited(),
            _ => self.refresh(),
        }
    }

    /// Makes a change that can be undone, and says what it was.
    pub fn commit(&self, workspace: Workspace, notice: String) {
        self.change(|model| {
            model.replace_workspace(workspace);
            model.tell(notice);
        });
        self.edited();
    }

    pub fn undo(&self) -> bool {
        let Some(before) = self.change(|model| model.can_undo().then(|| model.history.pop())?)
        else {
            return false;
        };
        let was_saved = self.model().origin == Origin::Draft;
        self.change(|model| {
            model.inputs.workspace = before.workspace;
            (model.origin, model.paste, model.tabs) = (before.origin, before.paste, before.tabs);
            model.start_afresh();
            model.tell("Undone.");
        });
        // If the change had been saved as the draft, what came before it must be too.
        match before.origin {
            Origin::Link => self.refresh(),
            Origin::Example if !was_saved => self.refresh(),
            _ => self.edited(),
        }
        true
    }

    /// Follows every change by the user.
    pub fn edited(&self) {
        self.change(|model| {
            if model.origin == Origin::Example {
                model.origin = Origin::Draft;
            }
        });
        self.save_soon();
        self.refresh();
    }

    /// Follows every change to the workspace.
    pub fn refresh(&self) {
        self.change(|model| {
            model.tabs.reconcile(&model.inputs.workspace);
            (model.chosen, model.inspected) = (None, None);
        });
        self.searcher.interrupt();
        self.analyse();
    }
}
