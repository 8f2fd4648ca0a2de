// The WebAssembly build against the native one. It has a smaller stack, 32-bit sizes and no unwinding.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { enginePage } from "./support/engine.mjs";
import { runsIn } from "./support/fixtures.mjs";
import { analyseHostile, hostileInputs } from "./support/hostile.mjs";
import { assets, target } from "./support/hosts.mjs";
import { usePlayground } from "./support/playground.mjs";

const rig = usePlayground();
const library = () => import(pathToFileURL(join(target, "packages/npm/node.js")));

/** These fields are the host's, and `analyze()` refuses them. */
function forLibrary(workspace) {
  const hosts = ["packages", "pins", "unfetched", "partial_calls", "pasted_error"];
  return Object.fromEntries(Object.entries(workspace).filter(([field]) => !hosts.includes(field)));
}

function nativeReports(workspaces) {
  const input = workspaces.map((workspace) => JSON.stringify(workspace)).join("\n");
  const lines = execFileSync(join(target, "debug/examples/reports"), { input, encoding: "utf8", maxBuffer: 1 << 28 });
  return lines.trim().split("\n").map((line) => JSON.parse(line));
}

test("every recorded case has the same report as in the native build", async (context) => {
  const { analyze } = await library();
  const cases = runsIn("cases");
  const workspaces = cases.map(({ workspace }) => forLibrary(workspace));
  const native = nativeReports(workspaces);

  assert.ok(cases.length > 100, `only ${cases.length} cases were found`);
  for (const [index, { name }] of cases.entries()) {
    assert.deepEqual({ name, ...(await analyze(workspaces[index])) }, { name, ...native[index] });
  }
  context.diagnostic(`${cases.length} cases`);
});

for (const { name, files, engine, plans, says } of hostileInputs) {
  test(`a worker survives ${name}`, async () => {
    const page = await enginePage(await rig.newProfile(), rig.site.url, assets);
    const outcome = await page.evaluate(analyseHostile, { files, engine });
    assert.equal(outcome.plans, plans);
    // What plans can only have a note on the values in a full report, which the page is never sent.
    if (plans !== true) assert.ok(outcome.said.join("\n").includes(says ?? ""), outcome.said.slice(0, 3).join("\n"));
  });
}
