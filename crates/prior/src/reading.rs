//! Tells which kind of file some bytes are.

use std::collections::BTreeMap;

use foreknown_base::{Engine, Product, Version};
use foreknown_report::PriorKind;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::error::{MAX_PRIOR_BYTES, PriorError};
use crate::model::Prior;
use crate::{json, saved_plan, state};

/// The fields by which the formats differ.
#[derive(Deserialize)]
struct Header {
    version: Option<u64>,
    format_version: Option<String>,
    terraform_version: Option<String>,
    planned_values: Option<IgnoredAny>,
    resource_changes: Option<IgnoredAny>,
    errored: Option<IgnoredAny>,
    applyable: Option<IgnoredAny>,
    values: Option<IgnoredAny>,
    serial: Option<IgnoredAny>,
    resources: Option<IgnoredAny>,
    backend: Option<IgnoredAny>,
    encrypted_data: Option<IgnoredAny>,
    #[serde(rename = "@level")]
    log_level: Option<IgnoredAny>,
}

#[derive(Clone, Copy)]
enum Format {
    State,
    /// What `terraform show -json` prints for a state.
    ShownState,
    SavedPlan,
}

impl Prior {
    /// Reads a state, or what `terraform show -json` prints for a state or a saved plan.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Prior, PriorError> {
        read(None, name, bytes)
    }

    /// As [`Prior::read`], where the user has said which of the two it is.
    pub fn read_as(kind: PriorKind, name: &str, bytes: &[u8]) -> Result<Prior, PriorError> {
        read(Some(kind), name, bytes)
    }
}

fn read(wanted: Option<PriorKind>, name: &str, bytes: &[u8]) -> Result<Prior, PriorError> {
    if bytes.len() > MAX_PRIOR_BYTES {
        return Err(PriorError::TooLarge);
    }
    if bytes.starts_with(b"PK\x03\x04") {
        return Err(PriorError::BinaryPlan);
    }
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    // A cut may fall inside a character, and is then the better thing to report.
    let header = header(&text)?;
    if is_malformed {
        return Err(PriorError::OtherEncoding);
    }
    let read = match (header.format(&text)?, wanted) {
        (Format::State, Some(PriorKind::SavedPlan)) => Err(PriorError::StateForPlan),
        (Format::ShownState, Some(PriorKind::SavedPlan)) => Err(PriorError::ShownStateForPlan),
        (Format::SavedPlan, Some(PriorKind::State)) => Err(PriorError::PlanForState),
        (Format::State, _) => state::read(name, &text),
        (Format::ShownState, _) => state::read_shown(name, &text),
        (Format::SavedPlan, _) => saved_plan::read(name, &text),
    };
    json::forget_names();
    let mut prior = read?;
    prior.engine = engine(&header, &text);
    Ok(prior)
}

impl Header {
    fn format(&self, text: &str) -> Result<Format, PriorError> {
        if self.encrypted_data.is_some() {
            return Err(PriorError::Encrypted);
        }
        if self.log_level.is_some() {
            return Err(PriorError::PlanLog);
        }
        if self.backend.is_some() {
            return Err(PriorError::BackendSettings);
        }
        if let Some(version) = &self.format_version {
            return self.shown_format(version, text);
        }
        match self.version {
            _ if self.serial.is_none() && self.resources.is_none() => Err(PriorError::Unrecognised),
            Some(4) => Ok(Format::State),
            Some(version) => Err(PriorError::StateVersion(version)),
            None => Err(PriorError::Unrecognised),
        }
    }

    fn shown_format(&self, version: &str, text: &str) -> Result<Format, PriorError> {
        // A minor version only adds fields.
        if !matches!(version.split('.').next(), Some("0" | "1")) {
            let printable = version.chars().filter(char::is_ascii_graphic);
            return Err(PriorError::FormatVersion(printable.take(16).collect()));
        }
        let of_plans = [&self.planned_values, &self.resource_changes, &self.errored];
        if of_plans.iter().any(|field| field.is_some()) {
            return Ok(Format::SavedPlan);
        }
        // An empty state has no other field. What `validate -json` and its like print does.
        if self.values.is_some() || has_one_field(text) {
            return Ok(Format::ShownState);
        }
        Err(PriorError::Unrecognised)
    }
}

fn has_one_field(text: &str) -> bool {
    let fields = serde_json::from_str::<BTreeMap<String, IgnoredAny>>(text);
    fields.is_ok_and(|fields| fields.len() == 1)
}

/// That of the first JSON value, since a log has one on each line.
fn header(text: &str) -> Result<Header, PriorError> {
    let first = serde_json::Deserializer::from_str(text).into_iter().next();
    match first.ok_or(PriorError::Empty)?.map_err(PriorError::from) {
        Err(PriorError::Misshapen { .. }) => Err(PriorError::Unrecognised),
        other => other,
    }
}

/// Both products call the field `terraform_version`. Their providers' host tells them apart, and so
/// does `applyable`, which Terraform has written in every plan since 1.8.
fn engine(header: &Header, text: &str) -> Option<Engine> {
    let version = header.terraform_version.as_ref()?;
    let release = |product: Product| format!("{}@{version}", product.id()).parse::<Engine>().ok();
    let lacks_applyable = header.errored.is_some()
        && header.applyable.is_none()
        && Version::from_tag(version)? >= Version::new(1, 8, 0);
    if lacks_applyable || text.contains("\"registry.opentofu.org/") {
        return release(Product::OpenTofu);
    }
    release(Product::Terraform)
}
