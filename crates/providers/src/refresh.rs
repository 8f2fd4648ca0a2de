//! Where a cloud reports something other than what was applied, so that the next plan differs.

use foreknown_value::Value;

use crate::checks::DEFAULT_POOL_SETTINGS;

/// What GKE gives a pool that names no service account.
const DEFAULT_SERVICE_ACCOUNT: &str = "default";

/// An applied object as a refresh reads it, if that is not as it was applied. `of_type` gives the
/// other objects of a type.
pub fn refreshed(
    type_name: &str,
    object: &Value,
    of_type: &dyn Fn(&str) -> Vec<Value>,
) -> Option<Value> {
    match type_name {
        "google_container_cluster" => {
            without_default_pool(object, &of_type("google_container_node_pool"))
        }
        _ => None,
    }
}

/// GKE reports the settings of a cluster's first pool as the cluster's. With the default pool
/// removed, they are another pool's, or none.
fn without_default_pool(cluster: &Value, pools: &[Value]) -> Option<Value> {
    if !cluster.get("remove_default_node_pool")?.as_bool()? {
        return None;
    }
    let written = cluster.get(DEFAULT_POOL_SETTINGS)?;
    let own = written.items()?.first()?;
    let names = [cluster.get("id"), cluster.get("name")];
    let mut pools = pools.iter();
    let Some(pool) = pools.find(|pool| names.contains(&pool.get("cluster"))) else {
        let none = Value::list(own.ty().clone(), Vec::new());
        return Some(with_attribute(cluster, DEFAULT_POOL_SETTINGS, &none));
    };
    let settings = pool.get(DEFAULT_POOL_SETTINGS).and_then(Value::items);
    let account = match settings.and_then(<[Value]>::first) {
        Some(settings) => settings.get("service_account")?.clone(),
        None => DEFAULT_SERVICE_ACCOUNT.into(),
    };
    let reported = written.map_members(|own| with_attribute(own, "service_account", &account));
    Some(with_attribute(cluster, DEFAULT_POOL_SETTINGS, &reported))
}

fn with_attribute(object: &Value, name: &str, value: &Value) -> Value {
    let mut entries = object.entries().unwrap_or_default().to_vec();
    for (_, old) in entries.iter_mut().filter(|(key, _)| **key == *name) {
        *old = value.clone();
    }
    Value::object(entries)
}
