//! A computed identifier, built in the caller from the arguments that decide it.

use foreknown_value::{Value, quoted};

use super::reading::{Reading, readings};
use super::{Candidate, Rank, identifiers};
use crate::expression::{Expression, unused};
use crate::module_file::{ModuleFile, Section, section_at};
use crate::patch::Patch;
use crate::trail::Trail;

pub(super) fn propose(trail: &Trail) -> Vec<Candidate> {
    let readings = readings(trail);
    let managed = readings
        .iter()
        .filter(|reading| reading.resource.split('.').count().is_multiple_of(2));
    // A provider that plans by calling its service needs that to exist, whether or not its address is known.
    let configures_a_client = |section: Section| {
        section.kind() == "provider"
            && !matches!(
                section.block.label(0),
                Some("aws" | "google" | "google-beta")
            )
    };
    let managed =
        managed.filter(|reading| !reading.code.section().is_some_and(configures_a_client));
    let (published, own): (Vec<_>, Vec<_>) =
        managed.partition(|reading| reading.code.at.is_published());
    [own, published]
        .iter()
        .filter_map(|readings| build_all(readings))
        .collect()
}

fn build_all(readings: &[&Reading]) -> Option<Candidate> {
    let explanation =
        "The provider forms it from the resource's arguments, and those are known during the plan.";
    let mut candidate = Candidate::new(
        "build-from-known-parts",
        Rank::KnownParts,
        "",
        explanation,
        Patch::default(),
    );
    for reading in readings {
        let Some(form) = identifiers::form(reading.type_name(), reading.attribute) else {
            continue;
        };
        let (holder, instance) = (
            reading.code.before(reading.step),
            reading.code.unused_name("instance"),
        );
        let text = match reading.is_splat() {
            true => format!(
                "[for {instance} in {holder} : {}]",
                filled(form, &instance, reading, &mut candidate)?
            ),
            false => filled(form, holder, reading, &mut candidate)?,
        };
        reading.replace(&mut candidate.patch, &text);
        let own = reading
            .resource
            .strip_prefix(reading.code.at.prefix())
            .unwrap_or(reading.resource);
        (candidate.kind, candidate.title) = match single_attribute(form) {
            Some(known) => (
                "known-attribute",
                format!(
                    "Use `{known}` of `{own}` in place of `{}`",
                    reading.attribute
                ),
            ),
            None => (
                "build-from-known-parts",
                format!("Build `{own}.{}` from its known parts", reading.attribute),
            ),
        };
        candidate = candidate.assuming(format!(
            "It assumes how the provider forms `{}`, which no apply has confirmed.",
            reading.attribute
        ));
        candidate = candidate.noting(format!(
            "It still refers to `{own}`, so it still waits for it to be created."
        ));
    }
    Some(candidate).filter(|candidate| !candidate.title.is_empty())
}

fn single_attribute(form: &str) -> Option<&str> {
    form.strip_prefix('{')?
        .strip_suffix('}')
        .filter(|name| !name.contains('{'))
}

/// A form as an expression, for the resource instance that `holder` gives.
fn filled(
    form: &str,
    holder: &str,
    reading: &Reading,
    candidate: &mut Candidate,
) -> Option<String> {
    if let Some(name) = single_attribute(form) {
        return Some(format!("{holder}.{name}"));
    }
    let mut pieces = form.split('{');
    let mut text = format!("\"{}", pieces.next()?);
    for (name, literal) in pieces.filter_map(|piece| piece.split_once('}')) {
        text += &match name.strip_prefix('@') {
            None => format!("${{{holder}.{name}}}"),
            Some("project") => project(holder, reading, candidate),
            Some(setting) => aws_setting(setting, reading, candidate)?,
        };
        text += literal;
    }
    Some(text + "\"")
}

/// A part of a template that gives the resource's Google project.
fn project(holder: &str, reading: &Reading, candidate: &mut Candidate) -> String {
    let (at, resource) = (
        reading.code.at,
        section_at(reading.code.at.plan, reading.resource),
    );
    if resource.is_some_and(|resource| {
        resource.argument("project").is_some() || planned_project_is_known(resource)
    }) {
        return format!("${{{holder}.project}}");
    }
    let alias = resource
        .and_then(|resource| resource.argument("provider"))
        .map_or("google", Expression::text);
    let root = ModuleFile::all(at.plan, 0)
        .next()
        .into_iter()
        .flat_map(ModuleFile::sections);
    let settings =
        root.filter(|section| section.kind() == "provider" && provider_name(*section) == alias);
    let configured = settings
        .filter_map(|settings| settings.argument("project"))
        .map(|code| (code, "the provider's"));
    let nearby = reading.code.section().into_iter().chain(at.sections());
    let given = nearby.filter_map(|section| {
        section
            .argument("project_id")
            .or(section.argument("project"))
    });
    let given = given
        .filter(|code| code.is_movable() && !code.has_unknown())
        .map(|code| (code, "as the code around it is"));
    let found = configured.chain(given).find_map(|(code, whose)| {
        Some((
            in_template(code, at)?,
            code.brief().trim_matches('"').to_string(),
            whose,
        ))
    });
    let Some((text, project, whose)) = found else {
        candidate.assumptions.push("It assumes that the resource is in the provider's project, which a data source reads during the plan.".into());
        return format!(
            "${{{}.project}}",
            data_source(reading, "google_client_config", candidate)
        );
    };
    candidate.assumptions.push(format!(
        "It assumes that the resource is in the project `{project}`, {whose}."
    ));
    text
}

fn planned_project_is_known(resource: Section) -> bool {
    let is_known = |instance: &Value| {
        instance
            .get("project")
            .is_some_and(|project| project.as_key().is_some())
    };
    let planned = resource.at.evaluate(&resource.address());
    planned
        .iter()
        .any(|(_, value)| is_known(value) || value.members().any(is_known))
}

fn provider_name(settings: Section) -> String {
    let alias = settings
        .argument("alias")
        .and_then(|alias| alias.expr.as_string());
    settings
        .block
        .label(0)
        .into_iter()
        .chain(alias.map(|alias| &**alias))
        .collect::<Vec<_>>()
        .join(".")
}

/// An expression as a part of a template at `place`: in another module, only its value will do.
fn in_template(code: Expression, place: ModuleFile) -> Option<String> {
    let literal = |text: &str| quoted(text).trim_matches('"').to_string();
    match code.expr.as_string() {
        Some(text) => Some(literal(text)),
        None if code.at.node == place.node => Some(format!("${{{}}}", code.bare().text())),
        None => code
            .value()
            .filter(|value| !value.has_marks())?
            .as_str()
            .map(literal),
    }
}

fn aws_setting(name: &str, reading: &Reading, candidate: &mut Candidate) -> Option<String> {
    let (type_name, attribute) = identifiers::aws_setting(name)?;
    let resource = section_at(reading.code.at.plan, reading.resource);
    resource
        .is_none_or(|resource| {
            resource
                .argument("provider")
                .or(resource.argument("region"))
                .is_none()
        })
        .then_some(())?;
    let address = data_source(reading, type_name, candidate);
    candidate.rank = Rank::NewDataSource;
    candidate.assumptions.push("It assumes the account and the region of the default `aws` provider, which data sources read during the plan.".into());
    Some(format!("${{{address}.{attribute}}}"))
}

/// The address of a data source without arguments, which is added if the module has none.
fn data_source(reading: &Reading, type_name: &str, candidate: &mut Candidate) -> String {
    let at = reading.code.at;
    let is_plain = |section: &Section| {
        section.kind() == "data"
            && section.block.label(0) == Some(type_name)
            && section.block.body.attributes.is_empty()
    };
    if let Some(section) = at.sections().find(is_plain) {
        return section.address();
    }
    let name = unused("current", |name| {
        at.section(&format!("data.{type_name}.{name}")).is_some()
    });
    let block = format!("data \"{type_name}\" \"{name}\" {{}}");
    let is_added = candidate.patch.edits.iter().any(|edit| {
        edit.text.contains(&block) && at.module().files.iter().any(|file| *file.path == edit.file)
    });
    if let Some(section) = reading.code.section().filter(|_| !is_added) {
        candidate.patch.add_block_before(section, &block);
    }
    format!("data.{type_name}.{name}")
}
