//! Which workspace is shown. Nothing replaces one: the page only turns to another.

use foreknown_protocol::{Pasted, Question};
use foreknown_report::Workspace;
use gloo::utils::{history, window};
use wasm_bindgen::JsValue;

use super::examples;
use crate::app::App;
use crate::glue;
use crate::model::{Document, Route, WorkspaceId};
use crate::storage::{StorageError, workspaces};
use crate::worker::{Failure, Inputs};

#[derive(Debug, thiserror::Error)]
enum OpenError {
    #[error(
        "This address names a workspace that was deleted, or that another browser keeps. To \
         send someone a workspace, use Share."
    )]
    NoSuchWorkspace,
    #[error("This workspace could not be read: {0}.")]
    Storage(#[from] StorageError),
}

impl App {
    /// Adds a workspace to the user's own, and shows it.
    pub fn open_new(&self, name: &str, workspace: Workspace) {
        self.open_document(Document::new(name, workspace));
    }

    pub fn open_document(&self, mut document: Document) {
        // A state that was dropped on an example came ahead of its configuration.
        if self.model().document.is_example() {
            document.prior.clone_from(&self.model().document.prior);
        }
        self.show(document);
        push_route(&self.adopt());
        self.save();
    }

    pub fn open_empty(&self) {
        self.open_new("Untitled", Workspace::from_files([("main.tf", "")]));
        self.tell("This is an empty workspace.");
        self.show_offset("main.tf", 0);
    }

    /// Goes to a saved workspace or an example, in a way that Back undoes.
    pub fn visit(&self, route: &Route) {
        if current_route().as_ref() != Some(route) {
            push_route(route);
        }
        self.spawn(App::follow_route);
    }

    /// Shows what the address names. A bare one gets the latest workspace, or the first example.
    pub async fn follow_route(self) {
        let route = current_route().unwrap_or_else(|| self.model().latest_route());
        replace_route(&route);
        // Asked again after each reading, during which the user may have gone elsewhere.
        let is_wanted = || {
            current_route().as_ref() == Some(&route)
                && self.model().document.route.as_ref() != Some(&route)
        };
        if !is_wanted() {
            return;
        }
        match &route {
            Route::Workspace(id) => match self.read_workspace(id).await {
                _ if !is_wanted() => {}
                Ok(document) => self.show_saved(document),
                Err(problem) => self.show_unopened(problem),
            },
            Route::Example(folder) => match examples::in_folder(folder).await {
                _ if !is_wanted() => {}
                Ok(document) => self.show(document),
                Err(problem) => self.show_unopened(problem),
            },
            Route::Code(code) => match examples::of_code(code) {
                Ok(document) => self.show(document),
                Err(problem) => self.show_unopened(problem),
            },
            Route::Link(link) => match self.read_link(link.clone()).await {
                _ if !is_wanted() => {}
                Ok(shared) => self.show_shared(Some(route.clone()), shared),
                Err(failure) => self.show_unopened(failure),
            },
        }
    }

    /// A parked document comes back at once, so that it is never in neither place.
    async fn read_workspace(&self, id: &WorkspaceId) -> Result<Document, OpenError> {
        if let Some(parked) = self.change(|model| model.shelf.unpark(id)) {
            return Ok(parked);
        }
        workspaces::read(id)
            .await?
            .ok_or(OpenError::NoSuchWorkspace)
    }

    pub async fn read_link(&self, link: String) -> Result<Pasted, Failure> {
        let question = Question::OpenLink(link);
        self.analysis_worker.ask(Inputs::default(), question).await
    }

    fn show_saved(&self, document: Document) {
        self.show(document);
        self.follow_other_tabs();
    }

    pub fn show_shared(&self, route: Option<Route>, shared: Pasted) {
        self.show(Document {
            route,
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
        self.job_worker.interrupt();
        self.editor.forget();
        self.refresh();
    }

    /// Makes the document that is shown a new workspace of the user's, and gives its route.
    pub fn adopt(&self) -> Route {
        let id = WorkspaceId(workspaces::random_name());
        let route = Route::Workspace(id);
        self.change(|model| {
            model.document.name = model.shelf.free_name(&model.document.name);
            model.document.route = Some(route.clone());
        });
        route
    }

    /// The address that share links start with.
    pub fn page_address(&self) -> String {
        if self.model().embedded {
            return glue::page_url("./");
        }
        let address = window().location().href().unwrap_or_default();
        address.split('#').next().unwrap_or_default().into()
    }
}

fn current_route() -> Option<Route> {
    Route::parse(&window().location().hash().ok()?)
}

fn push_route(route: &Route) {
    _ = history().push_state_with_url(&JsValue::NULL, "", Some(&route.to_string()));
}

pub(super) fn replace_route(route: &Route) {
    _ = history().replace_state_with_url(&JsValue::NULL, "", Some(&route.to_string()));
}
