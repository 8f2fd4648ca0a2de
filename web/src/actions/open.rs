//! Which workspace is shown. Nothing replaces one: the page only turns to another.

use foreknown_protocol::{Pasted, Question};
use foreknown_report::Workspace;
use gloo::utils::{history, window};
use wasm_bindgen::JsValue;

use crate::app::App;
use crate::glue;
use crate::model::{Address, Document, WorkspaceId};
use crate::storage::workspaces;
use crate::worker::{Failure, Inputs};

const NO_SUCH_WORKSPACE: &str = "This address names a workspace that was deleted, or that another \
    browser keeps. To send someone a workspace, use Share.";

impl App {
    /// Adds a workspace to the user's own, and shows it.
    pub fn open_new(&self, name: &str, workspace: Workspace) {
        self.open_document(Document::new(name, workspace));
    }

    pub fn open_document(&self, document: Document) {
        self.show(document);
        push_address(&self.adopt());
        self.save();
    }

    pub fn open_empty(&self) {
        self.open_new("Untitled", Workspace::from_files([("main.tf", "")]));
        self.tell("This is an empty workspace.");
        self.show_offset("main.tf", 0);
    }

    /// Goes to a saved workspace or an example, in a way that Back undoes.
    pub fn visit(&self, address: &Address) {
        if current_address().as_ref() != Some(address) {
            push_address(address);
        }
        self.spawn(App::follow_address);
    }

    /// Shows what the address names. A bare one gets the latest workspace, or the first example.
    pub async fn follow_address(self) {
        let address = current_address().unwrap_or_else(|| self.model().latest_address());
        replace_address(&address);
        // Asked again after each reading, during which the user may have gone elsewhere.
        let is_wanted = || {
            current_address().as_ref() == Some(&address)
                && self.model().document.address.as_ref() != Some(&address)
        };
        if !is_wanted() {
            return;
        }
        match &address {
            Address::Workspace(id) => match self.read_workspace(id).await {
                _ if !is_wanted() => {}
                Ok(document) => self.show_saved(document),
                Err(problem) => self.show_unopened(problem),
            },
            Address::Example(folder) => match self.read_example(folder).await {
                _ if !is_wanted() => {}
                Ok(document) => self.show(document),
                Err(problem) => self.show_unopened(problem),
            },
            Address::Link(link) => match self.read_link(link.clone()).await {
                _ if !is_wanted() => {}
                Ok(shared) => self.show_shared(Some(address.clone()), shared),
                Err(failure) => self.show_unopened(failure),
            },
        }
    }

    /// A parked document comes back at once, so that it is never in neither place.
    async fn read_workspace(&self, id: &WorkspaceId) -> Result<Document, String> {
        if let Some(parked) = self.change(|model| model.shelf.unpark(id)) {
            return Ok(parked);
        }
        match workspaces::read(id).await {
            Ok(document) => document.ok_or_else(|| NO_SUCH_WORKSPACE.into()),
            Err(error) => Err(format!("This workspace could not be read: {error}.")),
        }
    }

    pub async fn read_link(&self, link: String) -> Result<Pasted, Failure> {
        let question = Question::OpenLink(link);
        self.engine.ask(Inputs::default(), question).await
    }

    fn show_saved(&self, document: Document) {
        self.show(document);
        self.follow_other_tabs();
    }

    pub fn show_shared(&self, address: Option<Address>, shared: Pasted) {
        self.show(Document {
            address,
            ..Document::new("Shared link", shared.workspace)
        });
        self.change(|model| model.finding = shared.finding.unwrap_or(0));
        if !shared.mends.is_empty() {
            self.tell(shared.mends.join(" "));
        }
    }

    /// Shows why an input could not be opened, where its verdict would have been.
    pub fn show_unopened(&self, problem: impl ToString) {
        self.show(Document::new("Untitled", Workspace::default()));
        self.change(|model| model.unopened = Some(problem.to_string()));
    }

    pub fn show(&self, document: Document) {
        self.change(|model| model.turn_to(document));
        self.labourer.interrupt();
        self.editor.forget();
        self.refresh();
    }

    /// Makes the document that is shown a new workspace of the user's, and gives its address.
    pub fn adopt(&self) -> Address {
        let id = WorkspaceId(workspaces::random_name());
        let address = Address::Workspace(id);
        self.change(|model| {
            model.document.name = model.shelf.free_name(&model.document.name);
            model.document.address = Some(address.clone());
        });
        address
    }

    /// The address that share links start with.
    pub fn page_address(&self) -> String {
        if self.model().is_embedded() {
            return glue::page_url("./");
        }
        let address = window().location().href().unwrap_or_default();
        address.split('#').next().unwrap_or_default().into()
    }
}

fn current_address() -> Option<Address> {
    Address::parse(&window().location().hash().ok()?)
}

fn push_address(address: &Address) {
    _ = history().push_state_with_url(&JsValue::NULL, "", Some(&address.to_string()));
}

pub(super) fn replace_address(address: &Address) {
    _ = history().replace_state_with_url(&JsValue::NULL, "", Some(&address.to_string()));
}
