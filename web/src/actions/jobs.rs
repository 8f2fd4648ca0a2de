//! What the user asks for and waits on, mostly behind a dialog: a contract, minimising.

use foreknown_protocol::{Contract, Minimised, Question};

use crate::app::App;
use crate::glue;
use crate::model::Dialog;
use crate::worker::Failure;

impl App {
    pub fn open_dialog(&self, dialog: Dialog) {
        self.change(|model| {
            model.dialog = Some(dialog);
            model.announcement.clear();
        });
    }

    pub fn close_dialog(&self) {
        self.change(|model| model.dialog = None);
        self.labourer.interrupt();
    }

    /// Copies text. [`crate::model::Model::copied`] then holds `what`, for its button to show.
    pub fn copy(&self, what: &'static str, text: &str) {
        let copying = glue::copy_text(text);
        self.spawn(move |app| async move {
            let is_copied = glue::settle(copying).await.is_ok();
            app.change(|model| {
                model.copied = Some((what, is_copied));
                model.announcement = if is_copied { "Copied." } else { "Not copied." }.into();
            });
            gloo::timers::future::TimeoutFuture::new(3000).await;
            app.change(|model| model.copied.take_if(|(copied, _)| *copied == what));
        });
    }

    pub fn minimise(&self) {
        self.open_dialog(Dialog::Minimising);
        self.spawn(|app| async move {
            let (inputs, finding) = (app.model().inputs(), app.model().finding);
            let outcome = app.labourer.ask(inputs, Question::Minimise(finding)).await;
            let is_awaited = matches!(app.model().dialog, Some(Dialog::Minimising));
            if is_awaited {
                app.close_dialog();
                match outcome {
                    Ok(minimised) => app.take_minimised(minimised),
                    Err(failure) => app.warn(failure),
                }
            }
        });
    }

    fn take_minimised(&self, minimised: Minimised) {
        let (before, after) = minimised.lines;
        let mut told = format!("Minimised from {before} to {after} lines, with the same cause.");
        if !minimised.is_minimal {
            told += " Minimising again may remove more.";
        }
        let name = format!("{}, minimised", self.model().document.name);
        self.open_new(&name, minimised.workspace);
        self.tell(told);
    }

    /// Of the module call at this address; the root's is empty.
    pub fn show_contract(&self, call: String) {
        self.open_dialog(Dialog::Contract(call.clone(), None));
        self.spawn(|app| async move {
            let mut inputs = app.model().inputs();
            let contract = loop {
                let question = Question::Contract(call.clone());
                match app.labourer.ask::<Contract>(inputs.clone(), question).await {
                    Ok(contract) if app.load_for_job(&mut inputs, &contract.needs).await => {}
                    Err(Failure::Interrupted) => return,
                    outcome => break outcome.map_err(|failure| failure.to_string()),
                }
            };
            app.change(|model| match &mut model.dialog {
                Some(Dialog::Contract(shown, slot)) if *shown == call => *slot = Some(contract),
                _ => {}
            });
        });
    }
}
