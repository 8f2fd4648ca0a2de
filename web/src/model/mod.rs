//! Everything that the page shows, as data.

pub mod calls;
pub mod highlights;
pub mod import;
pub mod offsets;
pub mod paths;
mod tabs;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use foreknown_loader::Progress;
use foreknown_protocol::{Colours, Contract, Instances, Sharing};
use foreknown_report::{
    Diagnostic, Evaluation, Inspection, Location, Need, Repair, Report, Workspace,
};

use crate::actions::examples::Example;
use crate::storage::Settings;
use crate::worker::{Failure, Inputs};

pub use tabs::Tabs;

#[derive(Default)]
pub struct Model {
    pub inputs: Inputs,
    pub origin: Origin,
    pub paste: Option<Rc<Paste>>,
    /// What Undo goes back to, latest last.
    pub history: Vec<Snapshot>,
    pub settings: Settings,
    pub read_only: bool,
    pub stopped: bool,
    /// Counts the workspaces that have been opened, so that late answers can be told apart.
    pub generation: u32,
    /// What the user took from the pickers, which a paste does not override, though a folder does.
    pub picked_engine: Option<String>,
    pub picked_providers: BTreeMap<String, String>,

    pub answer: Option<Rc<Answer>>,
    pub failure: Option<Failure>,
    pub analysing: bool,
    pub loading: Option<Loading>,
    pub colouring: Option<Rc<Colouring>>,
    pub repairs: Repairs,

    pub tabs: Tabs,
    pub tree_shown: bool,
    /// Folders that the user has opened or closed.
    pub folders: BTreeMap<String, bool>,
    pub finding: usize,
    /// The place that the user last went to.
    pub chosen: Option<Location>,
    /// The next complete answer should bring its failure into view.
    pub seeks_failure: bool,
    pub hovered: Option<Inspection>,
    pub inspected: Option<Inspection>,
    pub trial: Trial,
    pub plan: PlanView,
    pub panel: Panel,
    pub dialog: Option<Dialog>,
    /// The secrets that the open dialog is to share all the same, by name.
    pub put_back: Vec<String>,
    pub notice: Option<Notice>,
    /// Said by screen readers, and not shown.
    pub announcement: String,
    /// The copy button that was just pressed, and whether it worked.
    pub copied: Option<(&'static str, bool)>,
    pub dragging: bool,
    pub examples: Vec<Example>,
}

/// Where the workspace came from, which decides whether it is saved.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Origin {
    #[default]
    Draft,
    /// It becomes the draft with its first edit.
    Example,
    /// It becomes the draft only if the user says so.
    Link,
    Embedded,
}

/// The text that the workspace was read from, for reading it another way.
pub struct Paste {
    pub text: Rc<str>,
    pub snippets: Vec<String>,
    pub snippet: usize,
    pub bare: bool,
    pub call: Option<String>,
}

pub struct Snapshot {
    pub workspace: Rc<Workspace>,
    pub origin: Origin,
    pub paste: Option<Rc<Paste>>,
    pub tabs: Tabs,
    /// The user's files right after the change. Undo is offered while they are still so.
    pub after: Rc<Workspace>,
}

pub struct Answer {
    /// What was analysed, which the report's offsets refer to.
    pub workspace: Rc<Workspace>,
    pub report: Report,
    pub instance_count: usize,
    pub scopes: Vec<String>,
}

/// Published modules that are on their way.
pub struct Loading {
    pub needs: Vec<Need>,
    pub progress: Option<Progress>,
}

pub struct Colouring {
    pub file: String,
    pub text: Rc<str>,
    pub colours: Colours,
}

#[derive(Default)]
pub struct Repairs {
    /// The answer that they belong to.
    pub answer: Option<Rc<Answer>>,
    pub found: Vec<Repair>,
    pub searching: bool,
    pub problem: Option<String>,
}

/// "Try an expression".
#[derive(Default)]
pub struct Trial {
    pub expression: String,
    pub scope: String,
    pub result: Option<Result<Evaluation, String>>,
}

#[derive(Default)]
pub struct PlanView {
    pub filter: String,
    pub more_pages: usize,
    pub instances: Instances,
    /// Addresses that are open where the default is closed, or the reverse.
    pub toggled: BTreeSet<String>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Panel {
    #[default]
    Findings,
    Plan,
    Inspect,
    Modules,
}

/// `None` while a worker is at it.
pub type Pending<T> = Option<Result<T, String>>;

pub enum Dialog {
    Paste,
    /// Names a new file, or renames this one.
    FileName {
        renaming: Option<String>,
        problem: Option<String>,
    },
    /// Asks before a repair that is not safe.
    Apply(Box<Repair>),
    Share(Pending<Sharing>),
    Embed(Pending<Sharing>),
    Contract(String, Pending<Contract>),
    Minimising,
    Settings(Option<String>),
}

/// A line under the header about what just happened.
pub struct Notice {
    pub text: String,
    pub is_problem: bool,
}

impl Model {
    pub fn workspace(&self) -> &Workspace {
        &self.inputs.workspace
    }

    pub fn workspace_mut(&mut self) -> &mut Workspace {
        Rc::make_mut(&mut self.inputs.workspace)
    }

    pub fn report(&self) -> Option<&Report> {
        Some(&self.answer.as_ref()?.report)
    }

    pub fn is_embedded(&self) -> bool {
        self.origin == Origin::Embedded
    }

    /// Whether nothing on the page is the user's own.
    pub fn is_untouched_example(&self) -> bool {
        self.origin == Origin::Example
    }

    pub fn can_edit(&self, path: &str) -> bool {
        !self.read_only && !self.workspace().is_published(path)
    }

    /// The answer, if it is about the workspace as it is now.
    pub fn fresh_answer(&self) -> Option<Rc<Answer>> {
        let is_fresh = |answer: &Rc<Answer>| Rc::ptr_eq(&answer.workspace, &self.inputs.workspace);
        self.answer.clone().filter(is_fresh)
    }

    /// The repairs, if their edits fit the workspace as it is now.
    pub fn current_repairs(&self) -> Option<&Repairs> {
        let fresh = self.fresh_answer()?;
        let searched = self.repairs.answer.as_ref()?;
        Rc::ptr_eq(searched, &fresh).then_some(&self.repairs)
    }

    pub fn selected_finding(&self) -> Option<&Diagnostic> {
        self.report()?.diagnostics.get(self.finding)
    }

    pub fn open_file(&self) -> Option<(&String, &Rc<str>)> {
        self.workspace().files.get_key_value(self.tabs.current()?)
    }

    /// Whether the last change to the whole workspace can be undone without losing an edit.
    pub fn can_undo(&self) -> bool {
        let own = |workspace| paths::own_files(workspace);
        (self.history.last()).is_some_and(|last| own(&last.after).eq(own(self.workspace())))
    }

    pub fn tell(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice {
            text: text.into(),
            is_problem: false,
        });
    }

    pub fn warn(&mut self, text: impl ToString) {
        self.notice = Some(Notice {
            text: text.to_string(),
            is_problem: true,
        });
    }
}
