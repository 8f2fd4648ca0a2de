use foreknown_report::Action;
use foreknown_value::{Type, Value};

use crate::{Encoding, Prior, PriorError, parse_instance_address, typed};

const STATE: &str = r#"{"version": 4, "terraform_version": "1.9.8", "lineage": "l", "resources": [
  {"module": "module.db[\"a.b\"]", "mode": "managed", "type": "terraform_data", "name": "x", "instances": [
    {"index_key": 0, "status": "tainted",
     "attributes": {"id": "i", "input": {"value": ["made-up-word"], "type": ["set", "string"]},
                    "output": "is made-up-word", "admin_password": "p", "secret_arn": "arn"},
     "sensitive_attributes": [[{"type": "get_attr", "value": "input"}]]},
    {"index_key": 0, "deposed": "00a1", "attributes": {}}]}]}"#;

fn error(bytes: impl AsRef<[u8]>) -> PriorError {
    Prior::read("f", bytes.as_ref()).err().unwrap()
}

#[test]
fn a_state_gives_its_objects_with_their_secrets_marked() {
    let prior = Prior::read("f", STATE.as_bytes()).unwrap();
    let address = parse_instance_address(r#"module.db["a.b"].terraform_data.x[0]"#).unwrap();
    let object = &prior.objects[&address];
    assert!(object.is_tainted);
    assert_eq!(prior.deposed[0].key, "00a1");
    assert_eq!(prior.engine.unwrap().to_string(), "terraform@1.9.8");
    let entries = object.value.entries().unwrap().iter();
    let secret = entries.filter(|(_, value)| value.marks().is_secret());
    let secret: Vec<&str> = secret.map(|(name, _)| &**name).collect();
    assert_eq!(secret, ["admin_password", "input", "output"]);
    let input = typed(
        object.value.get("input").unwrap(),
        &Type::Dynamic,
        Encoding::State,
    );
    assert_eq!(*input.ty(), Type::set(Type::String));
    assert!(input.marks().is_secret());
}

#[test]
fn what_powershell_writes_is_read() {
    let utf_16 = "\u{feff}".encode_utf16().chain(STATE.encode_utf16());
    let bytes: Vec<u8> = utf_16.flat_map(u16::to_le_bytes).collect();
    assert_eq!(Prior::read("f", &bytes).unwrap().objects.len(), 1);
}

#[test]
fn a_saved_plan_gives_its_unknowns() {
    let text = r#"{"format_version": "1.2", "planned_values": {}, "resource_changes": [
      {"mode": "managed", "type": "t", "name": "n", "previous_address": "t.old[1]", "action_reason": "new_reason",
       "change": {"actions": ["create", "delete"], "before": {"l": [0.1]}, "after": {"l": [0.1, null]},
                  "after_unknown": {"id": true, "l": [false, true]}, "replace_paths": [["l", 1], ["l", 0]]}}]}"#;
    let saved = Prior::read("f", text.as_bytes()).unwrap().saved.unwrap();
    let change = saved.changes.values().next().unwrap();
    assert_eq!(
        (change.action, change.reason, change.creates_first),
        (Action::Replace, None, true)
    );
    assert_eq!(change.forced_by, ["l".into()]);
    assert_eq!(change.moved_from.as_ref().unwrap().as_str(), "t.old[1]");
    assert!(change.after.get("id").unwrap().is_unknown());
    let list = change.after.get("l").unwrap().members();
    assert_eq!(Vec::from_iter(list.map(Value::is_unknown)), [false, true]);
}

#[test]
fn what_is_no_prior_is_named() {
    assert_eq!(error(" \n"), PriorError::Empty);
    assert_eq!(error(b"PK\x03\x04\x14"), PriorError::BinaryPlan);
    assert_eq!(error(&STATE[..200]), PriorError::CutShort { line: 3 });
    assert_eq!(
        error("Error: no state"),
        PriorError::NotJson { line: 1, column: 1 }
    );
    assert_eq!(
        error(r#"{"encrypted_data": "x", "lineage": "l"}"#),
        PriorError::Encrypted
    );
    assert_eq!(error("{\"@level\": \"info\"}\n{}"), PriorError::PlanLog);
    assert_eq!(
        error(r#"{"version": 3, "backend": {}}"#),
        PriorError::BackendSettings
    );
    assert_eq!(
        error(r#"{"version": 5, "serial": 1}"#),
        PriorError::StateVersion(5)
    );
    assert_eq!(
        error(r#"{"format_version": "2.0"}"#),
        PriorError::FormatVersion("2.0".into())
    );
    assert_eq!(
        error(r#"{"name": "x", "version": "1.0.0"}"#),
        PriorError::Unrecognised
    );
    assert_eq!(error(STATE.replace("module.db", "db")), PriorError::Address);
    let deep = format!(r#"{{"version": 4, "resources": {}"#, "[".repeat(100_000));
    assert!(matches!(error(deep), PriorError::CutShort { .. }));
    let deep = STATE.replace("\"i\"", &("[".repeat(10_000) + &"]".repeat(10_000)));
    assert!(matches!(error(deep), PriorError::Misshapen { line: 5, .. }));
}
