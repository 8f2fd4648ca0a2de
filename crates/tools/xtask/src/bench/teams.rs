//! `tests/bench/teams` at any size, with the state that applying it on its old network leaves.
//!
//! The state is written here, since a real apply saves all of it after each instance.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

pub const ROOT: &str = include_str!("../../../../../tests/bench/teams/main.tf");
pub const TEAM: &str = include_str!("../../../../../tests/bench/teams/team/main.tf");

#[derive(Clone, Copy)]
pub struct Size {
    pub teams: usize,
    pub members: usize,
}

impl Size {
    pub fn instances(self) -> usize {
        1 + self.teams * (1 + 3 * self.members)
    }

    /// The network, the subnets and the servers.
    pub fn replaced(self) -> usize {
        1 + self.teams * (1 + self.members)
    }

    /// The records.
    pub fn updated(self) -> usize {
        self.teams * self.members
    }
}

pub fn write(folder: &Path, size: Size) -> Result<()> {
    let Size { teams, members } = size;
    fs::create_dir_all(folder.join("team"))?;
    fs::write(folder.join("main.tf"), ROOT)?;
    fs::write(folder.join("team/main.tf"), TEAM)?;
    let variables = format!("teams   = {teams}\nmembers = {members}\n");
    fs::write(folder.join("terraform.tfvars"), variables)?;

    // Piece by piece: a child's peak memory is never less than its parent's.
    let mut state = BufWriter::new(File::create(folder.join("terraform.tfstate"))?);
    state.write_all(br#"{"version": 4, "terraform_version": "1.4.0", "serial": 1, "lineage": "teams", "resources": ["#)?;
    let network = instance(None, "network", Value::Null, string("old"));
    serde_json::to_writer_pretty(&mut state, &resource("", "network", vec![network]))?;
    for team in 0..teams {
        for resource in resources_of(team, members) {
            state.write_all(b",\n")?;
            serde_json::to_writer_pretty(&mut state, &resource)?;
        }
    }
    state.write_all(b"]}\n")?;
    Ok(state.flush()?)
}

fn resources_of(team: usize, members: usize) -> [Value; 4] {
    let module = format!("module.team[{team}]");
    let subnet = format!("subnet-{team}");
    let tags = |member: usize| {
        json!({
            "value": {"name": format!("team-{team}-{member}"), "network": "main", "team": format!("team-{team}")},
            "type": ["object", {"name": "string", "network": "string", "team": "string"}],
        })
    };
    let server = |member: usize| string(&format!("server/server-{team}-{member}"));
    let for_each_member = |name: &str, input: &dyn Fn(usize) -> Value, trigger: Value| {
        let instances = (0..members).map(|member| {
            let id = format!("{name}-{team}-{member}");
            instance(Some(member), &id, input(member), trigger.clone())
        });
        resource(&module, name, instances.collect())
    };
    let only_subnet = instance(None, &subnet, Value::Null, string("network"));
    [
        resource(&module, "subnet", vec![only_subnet]),
        for_each_member("account", &tags, Value::Null),
        for_each_member("server", &tags, string(&subnet)),
        for_each_member("record", &server, Value::Null),
    ]
}

fn resource(module: &str, name: &str, instances: Vec<Value>) -> Value {
    json!({
        "module": module, "mode": "managed", "type": "terraform_data", "name": name,
        "provider": "provider[\"terraform.io/builtin/terraform\"]", "instances": instances,
    })
}

fn instance(index: Option<usize>, id: &str, input: Value, trigger: Value) -> Value {
    json!({
        "index_key": index, "schema_version": 0,
        "attributes": {"id": id, "input": input, "output": input, "triggers_replace": trigger},
    })
}

fn string(text: &str) -> Value {
    json!({"value": text, "type": "string"})
}
