//! The output of `terraform providers schema -json`.

use std::collections::BTreeMap;
use std::rc::Rc;

use foreknown_base::ProviderAddress;
use serde_json::Value as Json;

use crate::facts::{About, Block, Field, Kind, Nesting, Shape, Syntax, TypeFacts};

/// Each provider's types by key, under its source in lower case and without the default host.
pub(crate) type Schemas = BTreeMap<String, BTreeMap<String, TypeFacts>>;

pub(crate) fn read(text: &str) -> Result<Schemas, String> {
    let text = text.trim_start_matches('\u{feff}');
    let json: Json =
        serde_json::from_str(text).map_err(|error| format!("it is not JSON: {error}"))?;
    let providers = json["provider_schemas"]
        .as_object()
        .ok_or("it has no `provider_schemas`")?;
    let sections = [
        ("resource_schemas", Kind::Resource),
        ("data_source_schemas", Kind::Data),
        ("ephemeral_resource_schemas", Kind::Ephemeral),
    ];
    let mut schemas = Schemas::new();
    for (address, provider) in providers {
        let own = (provider.get("provider")).map(|schema| (Kind::Settings.key(""), schema));
        let types = sections.iter().flat_map(|(section, kind)| {
            entries(&provider[section]).map(|(name, schema)| (kind.key(name), schema))
        });
        let mut facts = BTreeMap::new();
        for (key, schema) in own.into_iter().chain(types) {
            let block = block(&schema["block"]).map_err(|why| format!("in `{key}`, {why}"))?;
            let (legacy, block) = (block.has_implied_id(), Rc::new(block));
            facts.insert(key, TypeFacts { legacy, block });
        }
        schemas.insert(ProviderAddress::new(address).to_string(), facts);
    }
    Ok(schemas)
}

fn entries(json: &Json) -> impl Iterator<Item = (&String, &Json)> {
    json.as_object().into_iter().flatten()
}

fn block(json: &Json) -> Result<Block, String> {
    let attributes = entries(&json["attributes"]).map(|(name, json)| attribute(name, json));
    let blocks = entries(&json["block_types"]).map(|(name, json)| {
        let limit = |name| {
            json[name]
                .as_u64()
                .and_then(|n| n.try_into().ok())
                .unwrap_or(0)
        };
        let limits = (limit("min_items"), limit("max_items"));
        Ok(Field::blocks(
            name.clone(),
            nesting(json),
            limits,
            block(&json["block"])?,
        ))
    });
    Ok(Block::new(
        attributes.chain(blocks).collect::<Result<_, _>>()?,
    ))
}

fn attribute(name: &str, json: &Json) -> Result<Field, String> {
    let flag = |name| json[name].as_bool().unwrap_or(false);
    let about = About {
        name: name.into(),
        required: flag("required"),
        optional: flag("optional"),
        computed: flag("computed"),
        sensitive: flag("sensitive"),
        write_only: flag("write_only"),
        ..About::default()
    };
    if let Some(object) = json.get("nested_type") {
        return Ok(Field::nested(
            about,
            Syntax::Argument,
            nesting(object),
            block(object)?,
        ));
    }
    let shape = Shape::from_json(&json["type"]);
    Ok(Field::attribute(
        about,
        shape.ok_or_else(|| format!("`{name}` has no readable type"))?,
    ))
}

fn nesting(json: &Json) -> Nesting {
    match json["nesting_mode"].as_str() {
        Some("list") => Nesting::List,
        Some("set") => Nesting::Set,
        Some("map") => Nesting::Map,
        Some("group") => Nesting::Group,
        _ => Nesting::Single,
    }
}
