//! What the user asks for and waits on, mostly behind a dialog: a contract, minimising.

use std::rc::Rc;

use foreknown_protocol::{Contract, Minimised, Question};
use foreknown_report::Diagnostic;

use crate::app::App;
use crate::glue;
use crate::model::{Copying, Dialog};
use crate::worker::Failure;

impl App {
    pub fn open_dialog(&self, dialog: Dialog) {
        self.change(|model| {
            model.dialog = Some(dialog);
            model.copying = None;
            model.announcement.clear();
        });
    }

    pub fn close_dialog(&self) {
        self.change(|model| model.dialog = None);
        self.job_worker.interrupt();
    }

    /// A refusal stays, with the text to copy by hand. "Copied" goes after a moment.
    pub fn copy(&self, text: &str) {
        let (copying, text) = (glue::copy_text(text), text.to_owned());
        self.spawn(move |app| async move {
            if glue::settle(copying).await.is_err() {
                return app.change(|model| model.copying = Some(Copying::Refused(text)));
            }
            let done = Copying::Done(text);
            app.change(|model| {
                model.copying = Some(done.clone());
                model.announcement = "Copied.".into();
            });
            gloo::timers::future::TimeoutFuture::new(3000).await;
            app.change(|model| model.copying.take_if(|copying| *copying == done));
        });
    }

    pub fn minimise(&self) {
        self.open_dialog(Dialog::Minimising);
        self.spawn(|app| async move {
            let (inputs, index) = (app.model().inputs(), app.model().finding);
            let is_error = (app.model().selected_finding()).is_some_and(Diagnostic::is_error);
            let finding = is_error.then_some(index);
            let outcome = app
                .job_worker
                .ask(inputs, Question::Minimise(finding))
                .await;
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
            // A contract is about a first plan.
            let mut inputs = app.model().inputs_without_prior();
            Rc::make_mut(&mut inputs.workspace).before = None;
            let contract = loop {
                let question = Question::Contract(call.clone());
                match app
                    .job_worker
                    .ask::<Contract>(inputs.clone(), question)
                    .await
                {
                    Ok(contract) if app.load_for_job(&mut inputs, &contract.needs).await => {}
                    Err(Failure::Interrupted) => return,
                    outcome => break outcome,
                }
            };
            app.change(|model| match &mut model.dialog {
                Some(Dialog::Contract(shown, slot)) if *shown == call => *slot = Some(contract),
                _ => {}
            });
        });
    }
}
