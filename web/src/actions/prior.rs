//! What exists before the plan: a pretended apply, which is part of the workspace, or a state or
//! saved plan, which is not.

use std::rc::Rc;

use foreknown_base::Code;
use foreknown_folders::is_state_or_plan;
use foreknown_protocol::{Overview, PriorFile, Question};
use foreknown_report::{Before, PriorKind, Workspace};
use gloo::timers::future::TimeoutFuture;
use web_sys::HtmlElement;

use crate::app::App;
use crate::model::{ChangesView, Dialog, GivenPrior, NoticeKind, Panel};
use crate::storage::parts::without_fetched;
use crate::worker::{Failure, Inputs};

/// Every worker holds what it has read from one, which is several times as much.
pub const MAX_PRIOR_BYTES: usize = 128 << 20;

#[derive(Debug, thiserror::Error)]
pub enum PriorError {
    #[error(
        "it is over {} MB, the page's limit for a state or a plan; the command line reads more",
        MAX_PRIOR_BYTES >> 20
    )]
    TooLarge,
    #[error(transparent)]
    Engine(#[from] Failure),
    #[error("another workspace was opened meanwhile")]
    Overtaken,
}

impl App {
    /// Keeps the code as it is now for the prior, unless no apply could make anything of it.
    pub fn pretend_to_apply(&self) {
        let (mut trial, generation) = (self.model().inputs(), self.model().generation);
        let applied = Workspace {
            before: None,
            ..(*trial.workspace).clone()
        };
        let before = Some(Rc::new(Before {
            name: String::new(),
            workspace: without_fetched(applied),
        }));
        Rc::make_mut(&mut trial.workspace)
            .before
            .clone_from(&before);
        self.spawn(move |app| async move {
            let obstacle = app.obstacle_to_applying(trial).await;
            if app.model().generation != generation {
                return;
            }
            if let Some(obstacle) = obstacle {
                return app.warn(format!("This code cannot be applied. {obstacle}"));
            }
            app.configure(|workspace| workspace.before = before);
            app.change(|model| (model.panel, model.changes) = (Panel::Changes, Default::default()));
            app.notify(
                NoticeKind::Done,
                "Pretended to apply. Edit the code to see what the next plan would change.",
            );
        });
    }

    async fn obstacle_to_applying(&self, trial: Inputs) -> Option<String> {
        let answer = self.analysis_worker.ask(trial, Question::Analyse(None));
        let report = match answer.await {
            Ok(Overview { report, .. }) => report,
            Err(failure) => return Some(failure.to_string()),
        };
        let mut findings = report.diagnostics.into_iter();
        let obstacle = findings.find(|finding| finding.code == Code::EarlierCodeFails)?;
        Some(obstacle.detail)
    }

    pub fn forget_apply(&self) {
        self.configure(|workspace| workspace.before = None);
        self.notify(NoticeKind::Done, "The pretended apply is forgotten.");
        self.keep_focus();
    }

    /// The button that was pressed goes, and the keyboard should not have to start from the top.
    fn keep_focus(&self) {
        self.spawn(|app| async move {
            // Once the line is drawn.
            TimeoutFuture::new(0).await;
            if let Some(button) = app.prior_button.cast::<HtmlElement>() {
                _ = button.focus();
            }
        });
    }

    pub fn show_edits(&self) {
        self.open_dialog(Dialog::Edits(None));
        self.spawn(|app| async move {
            let inputs = app.model().inputs_without_prior();
            let diff = app.job_worker.ask(inputs, Question::Edits).await;
            app.change(|model| {
                if let Some(Dialog::Edits(slot)) = &mut model.dialog {
                    *slot = Some(diff);
                }
            });
        });
    }

    /// Puts a state or a saved plan in force, and gives the sentences that say so.
    pub async fn use_prior(&self, file: PriorFile) -> Result<String, PriorError> {
        if file.bytes.len() > MAX_PRIOR_BYTES {
            return Err(PriorError::TooLarge);
        }
        let (file, generation) = (Rc::new(file), self.model().generation);
        let trial = Inputs {
            prior: Some(file.clone()),
            ..self.model().inputs()
        };
        let kind = self.analysis_worker.ask(trial, Question::PriorKind).await?;
        if self.model().generation != generation {
            return Err(PriorError::Overtaken);
        }
        self.set_prior(Some(GivenPrior { file, kind }));
        let noun = match kind {
            PriorKind::SavedPlan => "saved plan",
            PriorKind::State | PriorKind::PretendedApply => "state",
        };
        Ok(format!(
            "The {noun} is in force. It is never saved or shared, so a reload drops it."
        ))
    }

    /// As [`App::use_prior`], and says what came of it after `opening`.
    pub async fn try_prior(&self, file: PriorFile, opening: &str) {
        let name = file.name.clone();
        match self.use_prior(file).await {
            Ok(said) => self.tell(format!("{opening} {said}").trim_start()),
            Err(reason) => {
                let reason = reason.to_string();
                let reason = reason.trim_end_matches('.');
                self.warn(format!("{opening} `{name}` was not taken: {reason}.").trim_start());
            }
        }
    }

    /// Takes a pasted text if it is a state or a saved plan, which must not become a file's text.
    pub fn take_pasted_prior(&self, text: &str) -> bool {
        if !is_state_or_plan("", text) {
            return false;
        }
        let file = PriorFile {
            name: String::new(),
            bytes: text.as_bytes().to_vec().into(),
        };
        self.spawn(|app| async move {
            match app.use_prior(file).await {
                Ok(said) => {
                    app.close_dialog();
                    app.tell(said);
                }
                Err(reason) => {
                    let reason = reason.to_string();
                    let reason = reason.trim_end_matches('.');
                    app.refuse_paste(format!("The pasted state or plan was not taken: {reason}."));
                }
            }
        });
        true
    }

    pub fn remove_prior(&self) {
        self.set_prior(None);
        self.change(|model| model.notice = None);
        // They start afresh when they are next asked, so nothing of it stays in their memory.
        self.repair_worker.stop();
        self.job_worker.stop();
        self.keep_focus();
    }

    fn set_prior(&self, prior: Option<GivenPrior>) {
        self.change(|model| {
            model.document.prior = prior;
            model.outdate();
            model.changes = ChangesView::default();
            (model.finding, model.seeks_changes) = (0, true);
        });
        self.refresh();
    }
}
