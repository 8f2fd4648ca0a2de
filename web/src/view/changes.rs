//! What the plan does to what exists: each root, with what follows from it.

use foreknown_ide::changes::{self, outcome, participle};
use foreknown_ide::outline::{Entry, FOLLOWERS_PER_PAGE, Outline, Query, ROOTS_PER_PAGE, Tree};
use foreknown_report::{Action, ArgumentChange, Change, PriorKind, PriorUse};
use yew::prelude::*;

use super::icons::{self, icon};
use super::parts::{self, button, flag, paragraph, span};
use super::{chain, widgets};
use crate::app::App;
use crate::model::{Answer, Model, OpenChange, Panel};

/// With more changes than this, there is a filter.
const FEW: usize = 8;
/// A longer cascade would leave no room for its text.
const DEEPEST_INDENT: usize = 4;

pub fn view(app: &App, model: &Model, answer: &Answer) -> Html {
    let Some(prior) = &answer.report.prior else {
        return Html::default();
    };
    let query = &model.changes.query;
    let oninput = app.on(|app, event: InputEvent| {
        app.query_changes(|query| (query.filter, query.more_pages) = (parts::typed(&event), 0));
    });
    html! {
        <>
            { failure(app, answer) }
            { counts(app, query, prior) }
            if answer.change_count > FEW || !query.filter.is_empty() {
                { widgets::live_field("filter", "Filter the changes", &query.filter, "Filter by address", oninput) }
            }
            if answer.change_count == 0 {
                { nothing(model, answer, prior) }
            } else if let Some(outline) = &model.changes.outline {
                { trees(app, model, outline) }
            }
        </>
    }
}

fn failure(app: &App, answer: &Answer) -> Html {
    let text = match answer.report.plans {
        Some(true) => return Html::default(),
        Some(false) => "The plan fails, so these are only the changes that could be worked out.",
        None => "foreknown cannot tell whether this plans, so there may be other changes.",
    };
    let show = app.click(|app| app.show_panel(Panel::Findings));
    html! { <p class="problem-text">{ text }{ " " }{ button("link", "See why", show) }</p> }
}

fn nothing(model: &Model, answer: &Answer, prior: &PriorUse) -> Html {
    match prior.kind {
        _ if answer.report.plans != Some(true) => Html::default(),
        PriorKind::PretendedApply if !model.read_only => paragraph(
            "muted",
            "Nothing changes. Edit the code, and see here what that would update, replace or \
             destroy, and why.",
        ),
        _ => paragraph("muted", "Nothing changes."),
    }
}

/// How many instances have each action. Each is a switch that lists only those.
fn counts(app: &App, query: &Query, prior: &PriorUse) -> Html {
    let count = |&(action, count): &(Action, usize)| {
        let text = format!("{count} {}", participle(action));
        if action == Action::NoOp {
            return span("muted", &text);
        }
        let is_chosen = query.action == Some(action);
        let choice = (!is_chosen).then_some(action);
        let onclick = app.click(move |app| {
            app.query_changes(|query| (query.action, query.more_pages) = (choice, 0));
        });
        html! {
            <button class={classes!("count", class(action))} aria-pressed={flag(is_chosen)} {onclick}>
                { text }
            </button>
        }
    };
    let mut counts = prior.counts.clone();
    // An edit may take away all that was chosen, and the switch must stay to be turned off.
    if let Some(chosen) = query.action
        && counts.iter().all(|(action, _)| *action != chosen)
    {
        counts.insert(0, (chosen, 0));
    }
    html! {
        <div class="row counts" role="group" aria-label="List only">{ for counts.iter().map(count) }</div>
    }
}

fn class(action: Action) -> String {
    format!("action-{}", action.name())
}

fn trees(app: &App, model: &Model, outline: &Outline) -> Html {
    let show_more = app.click(|app| app.query_changes(|query| query.more_pages += 1));
    let next = outline.more.min(ROOTS_PER_PAGE);
    html! {
        <>
            { for outline.trees.iter().map(|each| tree(app, model, each)) }
            if outline.trees.is_empty() && model.changes.query.is_filtered() {
                { paragraph("muted", "No change matches.") }
            }
            if outline.more > 0 {
                <p>{ button("button", &format!("Show {next} more of {} roots", outline.more), show_more) }</p>
            }
        </>
    }
}

fn tree(app: &App, model: &Model, tree: &Tree) -> Html {
    let root = tree.root.clone();
    let show_more = app.click(move |app| {
        app.query_changes(|query| *query.more_followers.entry(root.clone()).or_default() += 1);
    });
    let (next, more) = (tree.more.min(FOLLOWERS_PER_PAGE), tree.more);
    let entries = tree.own.iter().chain(&tree.followers);
    let depths: Vec<_> = entries.clone().map(indent).collect();
    let row = |(each, rails)| entry(app, model, each, rails);
    html! {
        <ul class="change-tree" aria-label={format!("From {}", tree.root)}>
            if tree.own.is_none() {
                <li class="change"><div class="change-head"><code>{ &tree.root }</code></div></li>
            }
            { for entries.zip(rails(&depths)).map(row) }
            if more > 0 {
                <li class="more">
                    { button("button", &format!("Show {next} more of {more} that follow"), show_more) }
                </li>
            }
        </ul>
    }
}

fn indent(entry: &Entry) -> usize {
    entry.depth.min(DEEPEST_INDENT)
}

/// For each row of a tree, the depths of the later rows whose lines to their parents pass it.
fn rails(depths: &[usize]) -> Vec<Vec<usize>> {
    let (mut rails, mut open) = (Vec::new(), Vec::new());
    for &depth in depths.iter().rev() {
        rails.push(open.clone());
        open.retain(|&later| later < depth);
        open.extend((depth > 0).then_some(depth));
    }
    rails.reverse();
    rails
}

fn entry(app: &App, model: &Model, entry: &Entry, rails: Vec<usize>) -> Html {
    let change = &entry.change;
    let open = (model.changes.open.as_ref()).filter(|open| open.address == entry.address);
    let node = open.map(|_| app.open_change.clone()).unwrap_or_default();
    let arguments = change.arguments.iter();
    let is_root = entry.depth == 0 && !rails.is_empty();
    let rail = |depth: usize| {
        let class = classes!("rail", (depth > indent(entry)).then_some("own"));
        html! { <span {class} style={format!("--rail: {depth}")} /> }
    };
    html! {
        <li
            class={classes!("change", class(change.action), (entry.depth > 0).then_some("follows"))}
            style={format!("--depth: {}", indent(entry))}
            data-address={entry.address.clone()}
            tabindex="-1"
            ref={node}
        >
            { for rails.into_iter().map(rail) }
            <div class="change-head">
                <span class="sign" aria-hidden="true">{ changes::sign(change.action) }</span>
                <p>
                    <code>{ for entry.address.split_inclusive(['.', '[']).map(breakable) }</code>{ " " }
                    { span("outcome", outcome(change)) }{ " " }
                    if is_root { { span("tag", "root") } }
                </p>
                { parts::place_link(app, model, change.location.as_ref()) }
            </div>
            if change.action != Action::Create || change.moved_from.is_some() {
                { paragraph("change-text", &change.explanation) }
            }
            if !change.arguments.is_empty() {
                <ul class="arguments">{ for arguments.map(|each| argument(app, change, each)) }</ul>
            }
            { buttons(app, model, entry, open) }
            if let Some(open) = open.filter(|_| entry.has_chain) { { steps(app, model, open) } }
        </li>
    }
}

fn breakable(piece: &str) -> Html {
    html! { <>{ piece }<wbr /></> }
}

fn argument(app: &App, change: &Change, argument: &ArgumentChange) -> Html {
    let name = html! { <code>{ &argument.name }</code> };
    html! {
        <li class="argument">
            <div class="row">
                if let Some(place) = &argument.location {
                    <button class="link" onclick={parts::go_to(app, place)}>{ name }</button>
                } else {
                    { name }
                }
                if change.forced_by.contains(&argument.name) { { span("tag bad", "forces replacement") } }
                if argument.only_unknown {
                    { span("tag unknown", "only unknown") }
                } else if argument.may_be_same {
                    { span("tag", "may be the same") }
                } else {
                    { span("tag", "really changes") }
                }
            </div>
            <code class="values">
                <span class="before">{ parts::value(&argument.before) }</span>
                { " → " }
                <span class="after">{ parts::value(&argument.after) }</span>
            </code>
        </li>
    }
}

fn buttons(app: &App, model: &Model, entry: &Entry, open: Option<&OpenChange>) -> Html {
    let finding = (model.report()).and_then(|it| changes::needless_replacement(it, &entry.change));
    if !entry.has_chain && finding.is_none() {
        return Html::default();
    }
    let address = entry.address.clone();
    let toggle = app.click(move |app| app.toggle_chain(&address));
    let to_repairs = |index| {
        let go = app.click(move |app| {
            app.go_to_finding(index);
            app.go_to_repairs();
        });
        button("button", "How to avoid this", go)
    };
    html! {
        <div class="row">
            if entry.has_chain {
                <button class="disclosure" aria-expanded={flag(open.is_some())} onclick={toggle}>
                    { icon(icons::DOWN) }{ "Why?" }
                </button>
            }
            { for finding.map(to_repairs) }
        </div>
    }
}

fn steps(app: &App, model: &Model, open: &OpenChange) -> Html {
    match &open.steps {
        Some(steps) => chain::steps(app, model, steps),
        None => paragraph("busy", "Following it back…"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_runs_from_each_change_to_the_last_that_follows_it() {
        let expected: [&[usize]; 5] = [&[1], &[1, 2], &[1, 2], &[1], &[]];
        assert_eq!(rails(&[0, 1, 2, 2, 1]), expected);
    }
}
