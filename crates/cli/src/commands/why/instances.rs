//! `foreknown why ADDRESS[.ATTRIBUTE]`: what happens to some instances, and why.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use foreknown_analysis::{Analysis, Options};
use foreknown_base::paths;
use foreknown_exchange::render::{Paint, Terminal};
use foreknown_report::{Action, Change, Diagnostic, PriorUse, Sample};
use serde::Serialize;

use super::address::Address;
use crate::arguments::{TextOrJson, Why};
use crate::output::{Output, Status};
use crate::session::Session;

/// In text. JSON has them all.
const MAX_SHOWN: usize = 10;

#[derive(Serialize)]
struct Answer<'a> {
    version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    prior: Option<&'a PriorUse>,
    /// The gravest change first.
    instances: Vec<Instance>,
}

#[derive(Serialize)]
struct Instance {
    address: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    attribute: Option<String>,
    /// Absent for a first plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    change: Option<Change>,
    /// The attribute as it is planned; without one and without a change, the whole instance.
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Sample>,
}

/// An instance's address, and the path that was asked for in it.
type Covered = (String, String);

pub fn run(address: &Address, arguments: &Why, output: &Output) -> Result<Status> {
    let input = arguments.input.as_deref().unwrap_or(Path::new("."));
    let mut session = Session::open(input, &arguments.prior, &arguments.flags)?;
    let analysis = session.analyze_remarking(Options::QUICK, output)?;
    session.name_local_state(output);
    let report = analysis.summary();
    if report.plans != Some(true) {
        output.remark(&format!("note: {}", report.verdict));
    }
    let scopes = Scopes::of(&analysis);
    let mut covered = covered(&analysis, address);
    let mut rest = Vec::new();
    if arguments.format == TextOrJson::Text {
        let changing = covered
            .iter()
            .filter(|(it, _)| report.changes.contains_key(it));
        let shown = match changing.count() {
            0 => covered.len(),
            count => count,
        };
        rest = covered.split_off(shown.min(MAX_SHOWN));
    }
    let instances = if covered.is_empty() {
        vec![other_value(&analysis, &scopes, address)?]
    } else {
        explain_all(&analysis, &scopes, covered)?
    };
    let answer = Answer {
        version: 1,
        prior: report.prior.as_ref(),
        instances,
    };
    if arguments.format == TextOrJson::Json {
        output.json(&answer)?;
        return Ok(Status::Fine);
    }
    let workspace = analysis.shown_workspace();
    let terminal = output.terminal(&workspace);
    let mut sections = Vec::from_iter(answer.instances.iter().map(|it| describe(it, &terminal)));
    sections.extend(summarise(&analysis, &rest));
    output.print(&sections.join("\n"))?;
    Ok(Status::Fine)
}

/// Every instance, with those that are deleted.
fn addresses(analysis: &Analysis) -> Vec<String> {
    let mut all = analysis.instance_addresses();
    all.extend(analysis.summary().changes.keys().cloned());
    all.sort();
    all.dedup();
    all
}

/// The gravest change first. An instance that moves answers to its old address too.
fn covered(analysis: &Analysis, address: &Address) -> Vec<Covered> {
    let changes = &analysis.summary().changes;
    let covered = addresses(analysis).into_iter().filter_map(|instance| {
        let as_it_was = || address.covers(changes.get(&instance)?.moved_from.as_ref()?);
        let path = address.covers(&instance).or_else(as_it_was)?;
        Some((instance, path))
    });
    let mut covered: Vec<Covered> = covered.collect();
    covered.sort_by_key(|(instance, _)| {
        let action = changes.get(instance).map(|change| change.action);
        (action.is_none(), action)
    });
    covered
}

fn explain_all(
    analysis: &Analysis,
    scopes: &Scopes,
    covered: Vec<Covered>,
) -> Result<Vec<Instance>> {
    let (mut instances, mut failure) = (Vec::new(), None);
    for (address, path) in covered {
        let attribute = path.split(['.', '[']).nth(1);
        let narrowed = attribute.and_then(|name| analysis.change_to_attribute(&address, name));
        let change = narrowed.or_else(|| analysis.change(&address));
        let is_gone = |change: &Change| matches!(change.action, Action::Delete | Action::Forget);
        let has_value = change
            .as_ref()
            .is_none_or(|change| !path.is_empty() && !is_gone(change));
        let mut value = None;
        if has_value {
            match scopes.evaluate(analysis, &format!("{address}{path}")) {
                Ok(sample) => value = sample,
                Err(error) => _ = failure.get_or_insert(error),
            }
        }
        instances.push(Instance {
            address,
            attribute: path.strip_prefix('.').map(String::from),
            change,
            value,
        });
    }
    // A key of a map may well be in only some of the instances.
    if let Some(error) = failure
        && instances
            .iter()
            .all(|it| it.attribute.is_some() && it.value.is_none())
    {
        bail!("{}. {}", error.summary, error.detail);
    }
    Ok(instances)
}

/// What is no instance may still have a value: a local, a module's output, a data source that was read.
fn other_value(analysis: &Analysis, scopes: &Scopes, address: &Address) -> Result<Instance> {
    let text = address.as_str();
    if let Ok(Some(sample)) = scopes.evaluate(analysis, text) {
        return Ok(Instance {
            address: text.into(),
            attribute: None,
            change: None,
            value: Some(sample),
        });
    }
    ensure!(!paths::is_source(text), super::expected(text));
    match address.nearest(addresses(analysis).iter().map(String::as_str)) {
        Some(nearest) => bail!("the plan has no {text}. The nearest address is {nearest}"),
        None => bail!("the plan has no {text}"),
    }
}

/// The module instances, each with what the addresses in it start with.
struct Scopes(BTreeMap<String, String>);

impl Scopes {
    fn of(analysis: &Analysis) -> Scopes {
        let modules = analysis.module_instances().into_iter();
        Scopes(modules.map(|it| (format!("{it}."), it)).collect())
    }

    /// Evaluates a whole address in the innermost module instance that can.
    fn evaluate(&self, analysis: &Analysis, text: &str) -> Result<Option<Sample>, Box<Diagnostic>> {
        let splits = text.rmatch_indices('.').filter_map(|(dot, _)| {
            let (start, rest) = text.split_at(dot + 1);
            Some((self.0.get(start)?.as_str(), rest))
        });
        let mut failure = None;
        for (scope, expression) in splits.chain([("", text)]) {
            let evaluation = analysis.evaluate(expression, scope);
            let mut diagnostics = evaluation.diagnostics.into_iter();
            match diagnostics.find(Diagnostic::is_error) {
                Some(error) => _ = failure.get_or_insert(Box::new(error)),
                None => return Ok(evaluation.result),
            }
        }
        failure.map_or(Ok(None), Err)
    }
}

fn describe(instance: &Instance, terminal: &Terminal) -> String {
    let address = &instance.address;
    let mut parts = Vec::new();
    parts.extend(
        instance
            .change
            .iter()
            .map(|it| terminal.change(address, it)),
    );
    if let Some(sample) = &instance.value {
        let mut heading = address.clone();
        if let Some(attribute) = &instance.attribute {
            heading += &format!(".{attribute}");
        }
        heading.push(':');
        let heading = terminal.paint(Paint::Strong, &heading);
        let mut sample = sample.clone();
        // The change has told that chain.
        if instance
            .change
            .as_ref()
            .is_some_and(|it| it.cause.is_some())
        {
            sample.cause = None;
        }
        parts.push(format!("{heading}\n{}", terminal.sample(&sample)));
    }
    if parts.is_empty() {
        parts.push(
            terminal.paint(Paint::Strong, &format!("{address} has no value to show.")) + "\n",
        );
    }
    parts.join("\n")
}

fn summarise(analysis: &Analysis, rest: &[Covered]) -> Option<String> {
    let report = analysis.summary();
    let changing = rest
        .iter()
        .filter(|(it, _)| report.changes.contains_key(it));
    let (changing, count) = (changing.count(), rest.len());
    let which = match report.prior {
        _ if count == 0 => return None,
        None => String::new(),
        Some(_) if changing == 0 => ", with no change".into(),
        Some(_) => format!(", {changing} with a change"),
    };
    Some(format!(
        "… and {count} more{which}. Name one by its key, or use --format json.\n"
    ))
}
