//! Made-up settings that let each provider plan offline.

use std::path::Path;

use foreknown_providers::facts::{Block, Form, Shape};

use crate::datum::{Datum, Object};
use crate::placeholder::{self, Fill, MARK};
use crate::plugin::CLOSED_PORT;

/// The settings that resources are known to copy, each with a value that can be recognised.
pub fn tokens(provider: &str) -> &'static [(&'static str, &'static str)] {
    match provider {
        "aws" => &[("region", "eu-north-1"), ("default_tags.tags", "qzx-tags")],
        "google" | "google-beta" => &[
            ("project", "qzx-project"),
            ("region", "europe-north1"),
            ("zone", "asia-south1-c"),
            ("default_labels", "qzx-labels"),
        ],
        _ => &[],
    }
}

/// The setting whose entries every resource inherits, with its token.
pub fn inherited(provider: &str) -> Option<(&'static str, &'static str)> {
    let mut tokens = tokens(provider).iter().copied();
    tokens.find(|(name, _)| name.starts_with("default_"))
}

/// `None` for a provider that cannot be configured offline. It is asked to plan without.
pub fn offline(provider: &str, schema: &Block, with_inherited: bool) -> Option<Datum> {
    let made_up = || Datum::text("made-up");
    let mut settings = match provider {
        "azurerm" => return None,
        "aws" => vec![
            ("access_key", made_up()),
            ("secret_key", made_up()),
            ("max_retries", Datum::Number("1".into())),
            ("skip_credentials_validation", Datum::Bool(true)),
            ("skip_get_ec2_platforms", Datum::Bool(true)),
            ("skip_requesting_account_id", Datum::Bool(true)),
            ("skip_metadata_api_check", Datum::Bool(true)),
        ],
        "google" | "google-beta" => vec![("access_token", made_up())],
        "kubernetes" => vec![
            ("host", Datum::Text(format!("http://{CLOSED_PORT}"))),
            ("load_config_file", Datum::Bool(false)),
        ],
        _ => Vec::new(),
    };
    for &(name, token) in tokens(provider) {
        if inherited(provider) != Some((name, token)) {
            settings.push((name, Datum::text(token)));
        } else if with_inherited {
            settings.push((name, Datum::Entries([(token.into(), made_up())].into())));
        }
    }
    let mut object = placeholder::object(schema, Fill::Others, 0);
    for (path, value) in settings {
        set(&mut object, schema, path, value);
    }
    Some(Datum::Entries(object))
}

/// Leaves out a setting that this release lacks.
fn set(object: &mut Object, schema: &Block, path: &str, value: Datum) {
    let (name, rest) = path.split_once('.').unwrap_or((path, ""));
    let Some(field) = schema.fields.iter().find(|field| field.about.name == name) else {
        return;
    };
    let value = match (&field.body, &field.about.form, value) {
        (Some(body), _, value) => {
            let mut inner = placeholder::object(body, Fill::Others, 0);
            set(&mut inner, body, rest, value);
            placeholder::wrap(field, inner)
        }
        (_, Form::Plain(Shape::String), Datum::Bool(flag)) => Datum::Text(flag.to_string()),
        (_, _, value) => value,
    };
    object.insert(name.into(), value);
}

/// Writes the files that planning reads. helm wants a chart, whose every detail is a token.
pub fn prepare(type_name: &str, block: &Block, scratch: &Path) -> std::io::Result<()> {
    let chart = block
        .fields
        .iter()
        .position(|field| field.about.name == "chart");
    let Some(position) = chart.filter(|_| type_name == "helm_release") else {
        return Ok(());
    };
    let folder = scratch.join(placeholder::token(position, 'a'));
    std::fs::create_dir(&folder)?;
    let chart = format!("apiVersion: v2\nname: {MARK}\nversion: 1.0.0-{MARK}\n");
    std::fs::write(folder.join("Chart.yaml"), chart)
}
