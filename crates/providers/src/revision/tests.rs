//! Edits of existing objects, against the stored facts.

use std::path::Path;

use foreknown_base::{Engine, InstanceAddress, Mode, ModuleAddress, ResourceAddress};
use foreknown_value::{Site, Value, convert};
use serde_json::{Value as Json, json};

use crate::data::remote_state::value_of;
use crate::facts::Kind;
use crate::{Effect, Instance, Lookup, Origins, ReleaseRequest, Revision, Schema, Settings, Store};

/// `"?"` is unknown, and `"opaque"` is opaque.
fn object(schema: &Schema, json: &Json) -> Value {
    let values = schema.slots.iter().map(|slot| {
        Some(match json.get(&*slot.name)? {
            given if given == "?" => Value::unknown(slot.ty.clone()),
            given if given == "opaque" => Value::opaque(slot.ty.clone(), &slot.name),
            Json::Array(blocks) if let Some(nested) = &slot.nested => {
                let blocks = blocks.iter().map(|it| (None, object(&nested.schema, it)));
                nested.collect(blocks.collect())
            }
            given => convert(&value_of(given), &slot.ty, Engine::default()).unwrap(),
        })
    });
    schema.object(values.collect())
}

fn merged(base: &Json, more: Json) -> Json {
    let mut all = base.as_object().unwrap().clone();
    all.extend(more.as_object().unwrap().clone());
    all.into()
}

fn revise_with(type_name: &str, settings: Json, prior: &Json, config: &Json) -> Revision {
    let (provider, _) = type_name.split_once('_').unwrap();
    let mut store = Store::default();
    let release = store.release(&format!("hashicorp/{provider}"), &ReleaseRequest::default());
    let engine = Engine::default();
    let schema = loop {
        match store.schema(&release, Kind::Resource, type_name, engine) {
            Lookup::Found(schema) => break schema,
            Lookup::Needs(file) => {
                let path = Path::new(env!("CARGO_MANIFEST_DIR"))
                    .join("facts")
                    .join(&file);
                store
                    .add_file(&file, Some(&std::fs::read(path).unwrap()))
                    .unwrap();
            }
            other => panic!("{other:?}"),
        }
    };
    let resource = ResourceAddress::new(Mode::Managed, type_name.into(), "this".into());
    let address = InstanceAddress::new(ModuleAddress::default(), resource, None);
    let instance = Instance {
        engine,
        release: &release,
        settings: &Settings(Some(value_of(&settings))),
        kind: Kind::Resource,
        type_name,
        schema: &schema,
        config: &object(&schema, config),
        origins: &Origins::new(address, Site::default()),
        address: type_name,
        import_id: None,
        deferral: None,
    };
    instance.revise(&object(&schema, prior), None)
}

/// The effect in a word, the arguments that it is owed to, and the attributes that are unknown.
fn outcome(revision: &Revision) -> String {
    let (word, arguments) = match &revision.effect {
        Effect::NoOp => ("no-op", &revision.changed),
        Effect::Update => ("update", &revision.changed),
        Effect::Replace { forced_by } => return format!("replace {}", forced_by.join(" ")),
        Effect::Undetermined { .. } => ("undetermined", &revision.changed),
    };
    let entries = revision.value.entries().unwrap().iter();
    let unknown = entries.filter(|(_, value)| value.has_certain_unknown());
    let words: Vec<String> = [word.to_owned()]
        .into_iter()
        .chain(arguments.iter().map(|name| name.to_string()))
        .chain(unknown.map(|(name, _)| format!("?{name}")))
        .collect();
    words.join(" ")
}

/// `config` made the object, and `computed` is what the provider added. Each edit is put on `config`.
fn check(type_name: &str, config: Json, computed: Json, edits: &[(Json, &str)]) {
    let prior = merged(&config, computed);
    let unedited = [(json!({}), "no-op")];
    for (edit, wanted) in unedited.iter().chain(edits) {
        let revision = revise_with(type_name, json!({}), &prior, &merged(&config, edit.clone()));
        assert_eq!(outcome(&revision), *wanted, "{edit}");
    }
}

#[test]
fn terraform_data_updates_its_output_and_is_replaced_by_a_trigger() {
    check(
        "terraform_data",
        json!({"input": 1}),
        json!({"id": "a", "output": 1}),
        &[
            (json!({"input": "1"}), "update input ?output"),
            (json!({"input": null}), "update input"),
            (json!({"input": "?"}), "update input ?input ?output"),
            (json!({"input": "opaque"}), "undetermined input"),
            (json!({"triggers_replace": 1}), "replace triggers_replace"),
        ],
    );
}

#[test]
fn a_default_is_put_back_when_its_argument_goes() {
    check(
        "random_pet",
        json!({"length": 3}),
        json!({"id": "a-b-c", "separator": "-"}),
        &[
            (json!({"separator": "-"}), "no-op"),
            (json!({"length": null}), "replace length"),
            (json!({"keepers": {"a": "b"}}), "replace keepers"),
        ],
    );
}

#[test]
fn a_computed_argument_that_goes_keeps_its_value() {
    check(
        "aws_subnet",
        json!({"vpc_id": "vpc-1", "cidr_block": "10.0.1.0/24", "availability_zone": "a"}),
        json!({"id": "subnet-1", "region": "eu-west-1", "tags_all": {}, "ipv6_native": false, "outpost_arn": ""}),
        &[
            (json!({"availability_zone": null}), "no-op"),
            (
                json!({"availability_zone": "b"}),
                "replace availability_zone",
            ),
            (json!({"vpc_id": "?"}), "replace vpc_id"),
            (json!({"vpc_id": "opaque"}), "undetermined vpc_id"),
            (
                json!({"vpc_id": "opaque", "cidr_block": "10.0.2.0/24"}),
                "replace cidr_block",
            ),
            (json!({"tags": {"a": "b"}}), "update tags"),
            (json!({"tags": "?"}), "update tags ?tags ?tags_all"),
        ],
    );
}

#[test]
fn a_policy_that_is_only_respelt_is_no_change() {
    let policy = |text: &str| json!({"assume_role_policy": text});
    check(
        "aws_iam_role",
        policy(r#"{"Statement":[{"Action":"a","Principal":["b","c"]}]}"#),
        json!({"id": "r", "name": "r", "path": "/", "max_session_duration": 3600}),
        &[
            (
                policy(r#"{ "Statement": [{"Principal": ["c", "b"], "Action": ["a"]}] }"#),
                "no-op",
            ),
            (
                policy(r#"{"Statement":[{"Action":"d"}]}"#),
                "update assume_role_policy",
            ),
        ],
    );
}

#[test]
fn a_switch_can_make_an_update_recompute_or_replace() {
    check(
        "aws_launch_template",
        json!({"name": "t", "instance_type": "small"}),
        json!({"id": "lt-1", "latest_version": 1, "default_version": 1}),
        &[
            (json!({"description": "d"}), "update description"),
            (
                json!({"instance_type": "large"}),
                "update instance_type ?latest_version",
            ),
            (
                json!({"instance_type": "large", "update_default_version": true}),
                "update instance_type update_default_version ?default_version ?latest_version",
            ),
        ],
    );
    check(
        "aws_instance",
        json!({"ami": "a", "user_data": "b", "user_data_replace_on_change": true}),
        json!({"id": "i-1", "source_dest_check": true}),
        &[(json!({"user_data": "c"}), "replace user_data")],
    );
}

#[test]
fn blocks_are_paired_by_place_in_a_list_and_by_content_in_a_set() {
    let disk = |size, is_encrypted| json!({"root_block_device": [{"volume_size": size, "encrypted": is_encrypted, "delete_on_termination": true}]});
    check(
        "aws_instance",
        disk(8, false),
        json!({"id": "i-1", "source_dest_check": true}),
        &[
            (disk(9, false), "update root_block_device"),
            (disk(8, true), "replace root_block_device"),
            (json!({"root_block_device": []}), "no-op"),
        ],
    );
    let rules = |ports: &[u32]| {
        let rule = |port| json!({"from_port": port, "to_port": port, "protocol": "tcp"});
        json!({"ingress": ports.iter().map(rule).collect::<Json>()})
    };
    check(
        "aws_security_group",
        rules(&[80, 443]),
        json!({"id": "sg-1", "description": "Managed by Terraform"}),
        &[
            (rules(&[443, 80]), "no-op"),
            (rules(&[443]), "update ingress"),
        ],
    );
}

#[test]
fn default_tags_change_what_inherits_them() {
    let prior = json!({"id": "t", "name": "t", "tags_all": {"team": "a"}});
    for (team, wanted) in [("a", "no-op"), ("b", "update tags_all")] {
        let mut settings = json!({"default_tags": [{"tags": {"team": team}}]});
        settings["region"] = "eu-west-1".into();
        let revision = revise_with("aws_sns_topic", settings, &prior, &json!({"name": "t"}));
        assert_eq!(outcome(&revision), wanted);
        let planned = revision.value.get("tags_all").unwrap().get("team");
        assert_eq!(planned.unwrap().as_str(), Some(team));
    }
}

#[test]
fn a_change_that_replaces_only_between_some_values_is_undetermined() {
    check(
        "aws_ssm_parameter",
        json!({"name": "p", "type": "String", "value": "a", "tier": "Advanced"}),
        json!({"id": "p", "version": 1}),
        &[
            (json!({"value": "b"}), "update value ?version"),
            (json!({"tier": "Standard"}), "undetermined tier"),
        ],
    );
}
