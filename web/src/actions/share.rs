//! The ways out of the page. The worker leaves secrets out of each, and the workspace keeps them.

use foreknown_protocol::{ByteBuf, Question, Selection, Sharing};
use gloo::utils::window;

use crate::app::App;
use crate::glue;
use crate::model::Dialog;
use crate::worker::Failure;

impl App {
    /// Opens [`Dialog::Share`] or [`Dialog::Embed`], and fills it in.
    pub fn share(&self, dialog: Dialog) {
        self.change(|model| model.put_back.clear());
        self.open_dialog(dialog);
        self.spawn(App::fill_dialog);
    }

    /// Puts back something that is left out, or leaves it out again.
    pub fn toggle_put_back(&self, name: &str) {
        self.change(
            |model| match model.put_back.iter().position(|other| other == name) {
                Some(index) => drop(model.put_back.remove(index)),
                None => model.put_back.push(name.into()),
            },
        );
        self.spawn(App::fill_dialog);
    }

    async fn fill_dialog(self) {
        let put_back = self.model().put_back.clone();
        let sharing = self.sharing(put_back.clone()).await;
        self.change(|model| {
            let is_wanted =
                model.put_back == put_back && !matches!(sharing, Err(Failure::Interrupted));
            if let Some(Dialog::Share(slot) | Dialog::Embed(slot)) = &mut model.dialog
                && is_wanted
            {
                *slot = Some(sharing.map_err(|failure| failure.to_string()));
            }
        });
    }

    async fn sharing(&self, put_back: Vec<String>) -> Result<Sharing, Failure> {
        let (inputs, selection) = {
            let model = self.model();
            let selection = Selection {
                finding: model.selected_finding().map(|_| model.finding),
                put_back,
                with_report: model.failure.is_none(),
            };
            (model.inputs(), selection)
        };
        let page = self.page_address();
        let question = Question::Share { page, selection };
        self.labourer.ask(inputs, question).await
    }

    /// From an embedded playground to the whole one, in a new tab.
    pub fn open_in_playground(&self) {
        self.spawn(|app| async move {
            let sharing = app.sharing(Vec::new()).await;
            let sharing = sharing.map_err(|failure| failure.to_string());
            match sharing.and_then(|sharing| sharing.link) {
                Ok(link) => {
                    _ = window().open_with_url_and_target_and_features(&link, "_blank", "noopener")
                }
                Err(problem) => app.warn(problem),
            }
        });
    }

    pub fn download_zip(&self, selection: Selection) {
        self.download("foreknown.zip", Question::Zip(selection));
    }

    /// For a workspace that cannot be saved, and so keeps its secrets.
    pub fn download_backup(&self) {
        let with_report = self.model().failure.is_none();
        self.download("foreknown-backup.zip", Question::Backup { with_report });
    }

    fn download(&self, name: &'static str, question: Question) {
        self.spawn(move |app| async move {
            let inputs = app.model().inputs();
            // Not the labourer, whose work ends when the dialog is closed.
            match app.engine.ask::<ByteBuf>(inputs, question).await {
                Ok(zip) => glue::save_file(name, &zip),
                Err(failure) => {
                    app.close_dialog();
                    app.warn(failure);
                }
            }
        });
    }
}
