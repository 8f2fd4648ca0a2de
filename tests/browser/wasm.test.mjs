// The WebAssembly build against the native one. It has a smaller stack, 32-bit sizes and no unwinding.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { enginePage } from "./support/engine.mjs";
import { analyseHostile, hostileInputs } from "./support/hostile.mjs";
import { assets, target } from "./support/hosts.mjs";
import { usePlayground } from "./support/playground.mjs";
import { root } from "./support/site.mjs";
import { workspaceIn } from "./support/workspaces.mjs";

const rig = usePlayground();
const library = () => import(pathToFileURL(join(target, "packages/npm/node.js")));

function nativeReports(workspaces) {
  const input = workspaces.map((workspace) => JSON.stringify(workspace)).join("\n");
  const lines = execFileSync(join(target, "debug/examples/reports"), { input, encoding: "utf8", maxBuffer: 1 << 28 });
  return lines.trim().split("\n").map((line) => JSON.parse(line));
}

test("every recorded case has the same report as in the native build", async (context) => {
  const { analyze } = await library();
  const folder = join(root, "tests/cases");
  const cases = readdirSync(folder, { recursive: true }).filter((path) => path.endsWith("case.json")).map(dirname);
  const workspaces = cases.map((name) => ({ ...workspaceIn(join(folder, name)), strict: true }));
  const native = nativeReports(workspaces);

  assert.ok(cases.length > 100, `only ${cases.length} cases were found`);
  for (const [index, name] of cases.entries()) {
    assert.deepEqual({ name, ...(await analyze(workspaces[index])) }, { name, ...native[index] });
  }
  context.diagnostic(`${cases.length} cases`);
});

test("JavaScript's Unicode tables give the answers of the native ones", async () => {
  const classes = ["L", "Lu", "Mn", "N", "P", "S", "Zs", "C", "Co", "Cs", "Greek", "Han", "Latn", "Unknown", "Cn"];
  const sample = "aÉ\\u0301 1٣—€\\u00a0\\u00ad\\ue000λ漢\\U0001f600\\U000f0001";
  const values = [
    ...classes.map((name) => `try(regexall("\\\\p{${name}}", "${sample}"), "refused")`),
    `provider::terraform::encode_expr("${sample}\\u2028\\u0378")`,
    // Each length moves the places where a long text is cut into pieces.
    ...[0, 1, 2, 3, 4, 5, 6].map((shift) => `"${"x".repeat(shift)}${"e\u0323\u0302\u1112\u1161\u11ab\u212b".repeat(100)}"`),
  ];
  const outputs = values.map((value, index) => `output "o${index}" { value = ${value} }\n`).join("");
  const builtIn = 'terraform {\n required_providers {\n terraform = { source = "terraform.io/builtin/terraform" }\n }\n}\n';
  const workspace = { files: { "main.tf": builtIn + outputs } };
  const [native] = nativeReports([workspace]);
  assert.equal(native.plans, true);
  assert.deepEqual([native.outputs.o10, native.outputs.o12], [["λ"], "refused"]);
  assert.deepEqual(await (await library()).analyze(workspace), native);
});

for (const { name, files, plans, says = "" } of hostileInputs) {
  test(`a worker survives ${name}`, async () => {
    const page = await enginePage(await rig.newProfile(), rig.site.url, assets);
    const outcome = await page.evaluate(analyseHostile, files);
    assert.equal(outcome.plans, plans);
    // What plans can only have a note on the values in a full report, which the page is never sent.
    if (plans !== true) assert.ok(outcome.said.join("\n").includes(says), outcome.said.slice(0, 3).join("\n"));
  });
}
