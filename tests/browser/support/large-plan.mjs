// A saved plan of many instances, in the shape that `terraform show -json` gives it.

/** One edit replaces a network, which replaces half of the instances and updates the others. */
export function largePlan(instances) {
  const half = instances / 2;
  const code = `resource "terraform_data" "network" {
  triggers_replace = "10.1.0.0/16"
}

resource "terraform_data" "server" {
  count = ${half}

  input            = "server-\${count.index}"
  triggers_replace = terraform_data.network.id
}

resource "terraform_data" "record" {
  count = ${half - 1}

  input = terraform_data.server[count.index].id
}
`;
  const id = (name, index = 0) => `${name}-0000-0000-0000-${String(index).padStart(12, "0")}`;
  const object = (id, input, triggers_replace) => ({ id, input, output: input, triggers_replace });
  const instance = (name, index, actions, before, after, after_unknown) => ({
    address: `terraform_data.${name}${index === undefined ? "" : `[${index}]`}`,
    mode: "managed",
    type: "terraform_data",
    name,
    index,
    provider_name: "terraform.io/builtin/terraform",
    change: { actions, before, after, after_unknown, before_sensitive: {}, after_sensitive: {} },
  });
  const replaced = (name, index, ...values) => {
    const { change, ...rest } = instance(name, index, ["delete", "create"], ...values);
    return { ...rest, change: { ...change, replace_paths: [["triggers_replace"]] }, action_reason: "replace_because_cannot_update" };
  };
  const network = { input: null, output: null, triggers_replace: "10.1.0.0/16" };
  const changes = [replaced("network", undefined, object(id("network"), null, "10.0.0.0/16"), network, { id: true })];
  for (let index = 0; index < half; index++) {
    const [input, server] = [`server-${index}`, id("server", index)];
    const unknown = { id: true, output: true, triggers_replace: true };
    changes.push(replaced("server", index, object(server, input, id("network")), { input }, unknown));
    if (index === half - 1) break;
    const record = object(id("record", index), server, null);
    changes.push(instance("record", index, ["update"], record, { id: record.id, triggers_replace: null }, { input: true, output: true }));
  }
  const values = (side) => {
    const resource = ({ change, ...rest }) => ({ ...rest, action_reason: undefined, schema_version: 0, values: change[side], sensitive_values: {} });
    return { root_module: { resources: changes.map(resource) } };
  };
  const version = { terraform_version: "1.15.5" };
  const plan = {
    format_version: "1.2",
    ...version,
    planned_values: values("after"),
    resource_changes: changes,
    prior_state: { format_version: "1.0", ...version, values: values("before") },
    applyable: true,
    complete: true,
    errored: false,
  };
  return { "main.tf": code, "plan.json": JSON.stringify(plan) };
}
