//! Tells which kind of file some bytes are.

use foreknown_base::{Engine, Product};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::error::{MAX_PRIOR_BYTES, PriorError};
use crate::model::Prior;
use crate::{saved_plan, state};

/// The fields by which the formats differ.
#[derive(Deserialize)]
struct Header {
    version: Option<u64>,
    format_version: Option<String>,
    terraform_version: Option<String>,
    planned_values: Option<IgnoredAny>,
    provider_schemas: Option<IgnoredAny>,
    lineage: Option<IgnoredAny>,
    backend: Option<IgnoredAny>,
    encrypted_data: Option<IgnoredAny>,
    #[serde(rename = "@level")]
    log_level: Option<IgnoredAny>,
}

impl Prior {
    /// Reads a state, or what `terraform show -json` prints for a state or a saved plan.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Prior, PriorError> {
        if bytes.len() > MAX_PRIOR_BYTES {
            return Err(PriorError::TooLarge);
        }
        if bytes.starts_with(b"PK\x03\x04") {
            return Err(PriorError::BinaryPlan);
        }
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let header = header(&text)?;
        let mut prior = match &header {
            Header {
                encrypted_data: Some(_),
                ..
            } => Err(PriorError::Encrypted),
            Header {
                log_level: Some(_), ..
            } => Err(PriorError::PlanLog),
            Header {
                backend: Some(_), ..
            } => Err(PriorError::BackendSettings),
            Header {
                provider_schemas: Some(_),
                ..
            } => Err(PriorError::Unrecognised),
            Header {
                format_version: Some(format),
                ..
            } => shown(name, &text, format, &header),
            Header {
                version: Some(4), ..
            } => state::read(name, &text),
            Header {
                version: Some(version),
                lineage: Some(_),
                ..
            } => Err(PriorError::StateVersion(*version)),
            _ => Err(PriorError::Unrecognised),
        }?;
        prior.engine = header
            .terraform_version
            .and_then(|version| engine(&version, &text));
        Ok(prior)
    }
}

/// That of the first JSON value, since a log has one on each line.
fn header(text: &str) -> Result<Header, PriorError> {
    let first = serde_json::Deserializer::from_str(text).into_iter().next();
    match first.ok_or(PriorError::Empty)?.map_err(PriorError::from) {
        Err(PriorError::Misshapen { .. }) => Err(PriorError::Unrecognised),
        other => other,
    }
}

fn shown(name: &str, text: &str, format: &str, header: &Header) -> Result<Prior, PriorError> {
    // A minor version only adds fields.
    if !matches!(format.split('.').next(), Some("0" | "1")) {
        let printable = format.chars().filter(char::is_ascii_graphic);
        return Err(PriorError::FormatVersion(printable.take(16).collect()));
    }
    match header.planned_values {
        Some(_) => saved_plan::read(name, text),
        None => state::read_shown(name, text),
    }
}

/// Both products call the field `terraform_version`. Only their providers' host tells them apart.
fn engine(version: &str, text: &str) -> Option<Engine> {
    let product = if text.contains("\"registry.opentofu.org/") {
        Product::OpenTofu
    } else {
        Product::Terraform
    };
    format!("{}@{version}", product.id()).parse().ok()
}
