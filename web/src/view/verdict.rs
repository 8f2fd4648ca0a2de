//! The answer, in a few words and then in one sentence.

use foreknown_report::{Need, Report};
use yew::prelude::*;

use super::icons::{self, icon};
use super::parts::{button, paragraph};
use crate::app::App;
use crate::model::{Loading, Model};
use crate::worker::Failure;

pub fn view(app: &App, model: &Model) -> Html {
    if let Some(problem) = &model.unopened {
        return unopened(problem);
    }
    let (kind, mark, headline, sentence) = match (&model.failure, &model.loading, model.report()) {
        (Some(failure), ..) => ("stopped", icons::WARNING, "No answer", stopped(failure)),
        (_, Some(loading), _) => (
            "loading",
            icons::DOTS,
            "Loading modules…",
            progress(loading),
        ),
        (_, _, None) => ("loading", icons::DOTS, "Analysing…", String::new()),
        (_, _, Some(report)) => {
            let (kind, mark, headline) = match report.plans {
                Some(true) => ("plans", icons::CHECK, "This plans"),
                Some(false) => ("fails", icons::CROSS, "This will not plan"),
                None => ("cannot-tell", icons::QUESTION, "Cannot tell"),
            };
            (kind, mark, headline, after_headline(&report.verdict))
        }
    };
    let is_settled = model.failure.is_none() && model.loading.is_none();
    let asides = model
        .report()
        .filter(|_| is_settled)
        .map(asides)
        .unwrap_or_default();
    html! {
        <div class="verdict" data-verdict={kind} data-busy={model.analysing.then_some("")}>
            { icon(mark) }
            <div class="headline">
                <div role="status">
                    <h2>{ headline }</h2>
                    { paragraph("sentence", &sentence) }
                </div>
                { to_repairs(app, model) }
                if model.analysing && model.answer.is_some() {
                    <span class="busy late" aria-hidden="true" />
                }
            </div>
            { for asides.iter().map(|aside| paragraph("aside", aside)) }
            if model.failure.is_some() {
                <p>{ button("button", "Try again", app.click(App::retry)) }</p>
            }
        </div>
    }
}

fn unopened(problem: &str) -> Html {
    html! {
        <div class="verdict" data-verdict="unopened">
            { icon(icons::WARNING) }
            <div class="headline">
                <div role="status">
                    <h2>{ "This could not be opened" }</h2>
                    { paragraph("sentence", problem) }
                </div>
            </div>
        </div>
    }
}

/// The repairs come after the chain, which is often out of sight.
fn to_repairs(app: &App, model: &Model) -> Html {
    let found = model
        .current_repairs()
        .map_or(&[][..], |repairs| &repairs.found);
    let label = match found
        .iter()
        .filter(|repair| repair.diagnostic == model.finding)
        .count()
    {
        0 => return Html::default(),
        1 => "See the repair".into(),
        count => format!("See {count} repairs"),
    };
    button("button to-repairs", &label, app.click(App::go_to_repairs))
}

/// The verdict without the opening that the headline has already said.
fn after_headline(verdict: &str) -> String {
    const OPENINGS: [&str; 3] = [
        "This will not plan: ",
        "foreknown cannot tell whether this plans: ",
        "This plans, ",
    ];
    let rest = OPENINGS
        .iter()
        .find_map(|opening| verdict.strip_prefix(opening));
    let rest = rest.unwrap_or(verdict);
    let mut characters = rest.chars();
    characters
        .next()
        .map(|first| first.to_ascii_uppercase())
        .into_iter()
        .chain(characters)
        .collect()
}

fn stopped(failure: &Failure) -> String {
    match failure {
        Failure::NotStarted(_) => failure.to_string(),
        _ => format!(
            "{failure} Your text is kept, and the engine starts afresh with your next edit."
        ),
    }
}

fn progress(loading: &Loading) -> String {
    let first = loading.needs.iter().find_map(|need| match need {
        Need::Module { address, .. } => Some(address),
        _ => None,
    });
    match (&loading.progress, first) {
        (Some(progress), _) if progress.total > 0 => {
            format!(
                "`{}`: {} of {} files.",
                progress.address, progress.done, progress.total
            )
        }
        (_, Some(address)) => format!("`{address}`. Only its address leaves this browser."),
        _ => String::new(),
    }
}

fn asides(report: &Report) -> Vec<String> {
    let mut asides = Vec::new();
    asides.extend(report.reproduces.map(|reproduces| match reproduces {
        true => "This reproduces the error in the paste.".to_owned(),
        false => "This does not reproduce the error in the paste.".to_owned(),
    }));
    let deciding = report
        .assumptions
        .iter()
        .filter(|assumption| assumption.decides);
    let names: Vec<_> = deciding
        .map(|assumption| format!("`{}`", assumption.name))
        .collect();
    let is_unsaid = |name: &String| !report.verdict.contains(name);
    if names.iter().any(is_unsaid) {
        let verb = if names.len() == 1 { "is" } else { "are" };
        asides.push(format!(
            "It depends on whether {} {verb} known at plan time: see the assumptions.",
            names.join(", ")
        ));
    }
    asides
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_headline_is_not_said_twice() {
        assert_eq!(
            after_headline("This will not plan: the keys are unknown."),
            "The keys are unknown."
        );
        assert_eq!(
            after_headline("This plans if `var.x` is known."),
            "This plans if `var.x` is known."
        );
    }
}
