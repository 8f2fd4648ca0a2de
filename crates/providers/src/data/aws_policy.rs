//! `aws_iam_policy_document`, which renders its arguments as JSON.

use std::collections::BTreeSet;

use foreknown_value::Value;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use super::{Attributes, members, text, texts};
use crate::Instance;
use crate::go_json::escape_markup;

/// From this release on, an empty `Sid` is left out.
const OMITS_EMPTY_SID: [u64; 3] = [5, 0, 0];

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase", deny_unknown_fields)]
struct Document {
    #[serde(skip_serializing_if = "String::is_empty")]
    version: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    id: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    statement: Vec<Statement>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase", deny_unknown_fields)]
struct Statement {
    #[serde(skip_serializing_if = "Option::is_none")]
    sid: Option<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    effect: String,
    #[serde(skip_serializing_if = "Json::is_null")]
    action: Json,
    #[serde(skip_serializing_if = "Json::is_null")]
    not_action: Json,
    #[serde(skip_serializing_if = "Json::is_null")]
    resource: Json,
    #[serde(skip_serializing_if = "Json::is_null")]
    not_resource: Json,
    #[serde(skip_serializing_if = "Json::is_null")]
    principal: Json,
    #[serde(skip_serializing_if = "Json::is_null")]
    not_principal: Json,
    #[serde(skip_serializing_if = "Json::is_null")]
    condition: Json,
}

pub(super) fn document(instance: &Instance) -> Attributes {
    let document = merged(instance);
    let render = |name, write: fn(&Document) -> serde_json::Result<String>| {
        let json = document.as_ref().and_then(|document| write(document).ok());
        (
            name,
            json.map_or_else(
                || instance.opaque_json(name),
                |json| escape_markup(&json).into(),
            ),
        )
    };
    vec![
        render("json", serde_json::to_string_pretty),
        render("minified_json", serde_json::to_string),
    ]
}

/// `None` where the result hangs on something opaque, or on an order that only the provider knows.
fn merged(instance: &Instance) -> Option<Document> {
    let config = instance.config;
    let others = |old_name, name| -> Option<Vec<Document>> {
        let all = std::iter::once(text(config.get(old_name))?).chain(texts(config.get(name))?);
        all.filter(|json| !json.is_empty()).map(parsed).collect()
    };
    let version = text(config.get("version"))?;
    let own = Document {
        version: if version.is_empty() {
            "2012-10-17"
        } else {
            version
        }
        .into(),
        id: text(config.get("policy_id"))?.into(),
        statement: members(config.get("statement"))?
            .iter()
            .map(statement)
            .collect::<Option<_>>()?,
    };
    let sources = others("source_json", "source_policy_documents")?;
    let overrides = others("override_json", "override_policy_documents")?;
    let mut merged = Document::default();
    for document in sources.into_iter().chain([own]).chain(overrides) {
        merged.version = merged.version.max(document.version);
        if !document.id.is_empty() {
            merged.id = document.id;
        }
        for mut new in document.statement {
            new.sid = new.sid.filter(|sid| !sid.is_empty());
            match merged
                .statement
                .iter_mut()
                .find(|old| new.sid.is_some() && old.sid == new.sid)
            {
                Some(old) => *old = new,
                None => merged.statement.push(new),
            }
        }
    }
    if instance.release.is_within([0; 3], OMITS_EMPTY_SID) {
        for statement in &mut merged.statement {
            statement.sid.get_or_insert_default();
        }
    }
    Some(merged)
}

/// Another document, if reading it and writing it again leaves its statements as they are.
fn parsed(json: &str) -> Option<Document> {
    let document: Document = serde_json::from_str(json).ok()?;
    let is_plain = |json: &Json| match json {
        Json::Array(members) => {
            members.len() > 1
                && members
                    .windows(2)
                    .all(|pair| pair[0].as_str() > pair[1].as_str())
        }
        other => other.is_string(),
    };
    let is_kept = |statement: &Statement| {
        let principals = [&statement.principal, &statement.not_principal].into_iter();
        let principals = principals
            .filter_map(Json::as_object)
            .flat_map(|map| map.values());
        let tests = statement
            .condition
            .as_object()
            .into_iter()
            .flat_map(|map| map.values());
        let mut values = tests
            .filter_map(Json::as_object)
            .flat_map(|map| map.values());
        principals.into_iter().all(is_plain)
            && values.all(|json| json.is_string() || is_plain(json))
    };
    document.statement.iter().all(is_kept).then_some(document)
}

fn statement(block: &Value) -> Option<Statement> {
    let set = |name| texts(block.get(name)).map(descending);
    let effect = text(block.get("effect"))?;
    Some(Statement {
        sid: Some(text(block.get("sid"))?.into()),
        effect: if effect.is_empty() { "Allow" } else { effect }.into(),
        action: set("actions")?,
        not_action: set("not_actions")?,
        resource: set("resources")?,
        not_resource: set("not_resources")?,
        principal: principals(members(block.get("principals"))?)?,
        not_principal: principals(members(block.get("not_principals"))?)?,
        condition: conditions(members(block.get("condition"))?)?,
    })
}

fn principals(blocks: &[Value]) -> Option<Json> {
    let mut by_type = Map::new();
    for block in blocks {
        let (kind, identifiers) = (text(block.get("type"))?, texts(block.get("identifiers"))?);
        if blocks.len() == 1 && kind == "*" && identifiers == ["*"] {
            return Some("*".into());
        }
        if identifiers.is_empty()
            || by_type
                .insert(kind.into(), descending(identifiers))
                .is_some()
        {
            return None;
        }
    }
    Some(object(by_type))
}

fn conditions(blocks: &[Value]) -> Option<Json> {
    let mut by_test = Map::new();
    for block in blocks {
        let values = Some(texts(block.get("values"))?).filter(|values| !values.is_empty())?;
        let test = by_test.entry(text(block.get("test"))?);
        let variables = test.or_insert(Map::new().into()).as_object_mut()?;
        if variables
            .insert(text(block.get("variable"))?.into(), one_or_many(values))
            .is_some()
        {
            return None;
        }
    }
    Some(object(by_test))
}

fn object(entries: Map<String, Json>) -> Json {
    if entries.is_empty() {
        Json::Null
    } else {
        entries.into()
    }
}

/// The members of a set, as the provider orders them.
fn descending(texts: Vec<&str>) -> Json {
    let mut sorted = BTreeSet::new();
    sorted.extend(texts);
    one_or_many(sorted.into_iter().rev().collect())
}

/// `&{` is how a configuration writes a policy variable without starting an interpolation.
fn one_or_many(texts: Vec<&str>) -> Json {
    let mut texts: Vec<Json> = texts
        .iter()
        .map(|text| text.replace("&{", "${").into())
        .collect();
    match texts.len() {
        0 | 1 => texts.pop().unwrap_or_default(),
        _ => Json::Array(texts),
    }
}
