// What `cargo xtask package` writes, used outside the checkout.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { scratch, serveDuring, target } from "./support/hosts.mjs";
import { require, usePlayground } from "./support/playground.mjs";
import { root } from "./support/site.mjs";
import { workspaceIn } from "./support/workspaces.mjs";
import { zipOf } from "./support/zip.mjs";

const rig = usePlayground();

const packages = join(target, "packages");
const archive = (ending) => join(packages, readdirSync(packages).find((name) => name.endsWith(ending)));
const twoPools = workspaceIn(join(root, "web/examples/two-node-pools"));

const SECRET = `resource "random_pet" "a" { prefix = sensitive("made-up-\${terraform.workspace}") }
output "o" {
  value     = random_pet.a.prefix
  sensitive = true
}`;

function emptyProjectWithTarball(context, files) {
  const cwd = scratch(context, { "package.json": '{ "private": true, "type": "module" }', ...files });
  execFileSync("npm", ["install", "--offline", "--no-audit", "--no-fund", archive(".tgz")], { cwd });
  return cwd;
}

function checkTypes(cwd, source) {
  writeFileSync(join(cwd, "typed.ts"), source);
  const options = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", "typed.ts"];
  execFileSync(process.execPath, [require.resolve("typescript/bin/tsc"), ...options], { cwd, stdio: "inherit" });
}

function assertTwoPoolFailure({ plans, diagnostics: [{ summary, file, cause }] }) {
  assert.deepEqual(
    [plans, summary, file, cause.origins, cause.through[0]],
    [false, "Invalid for_each argument", "modules/cluster/pools.tf", ["google_service_account.nodes.email"], "toset"],
  );
}

test("in Node the installed package finds the two-pool failure, and its types fit its reports", (context) => {
  const script = `
    import { analyze } from "foreknown";
    const workspace = ${JSON.stringify(twoPools)};
    const secret = { files: { "main.tf": ${JSON.stringify(SECRET)} }, selected_workspace: "prod" };
    const [revealed, hidden] = await Promise.all([analyze(secret, { showSensitive: true }), analyze(secret)]);
    const refusal = (input) => analyze(input).then(() => "no error", (error) => error.message);
    console.log(JSON.stringify({
      refusals: await Promise.all([{}, { files: { "./a.tf": "" } }, { files: {}, strict: 1 }].map(refusal)),
      revealed,
      hidden,
      failing: await analyze(workspace),
      planning: await analyze({ ...workspace, providers: { google: "6.13.0" } }),
      pasted: await analyze('Any idea?\\n\\n\`\`\`hcl\\noutput "o" { value = { __proto__ = 1 } }\\nmodule "m" { source = "a/b/c" }\\n\`\`\`'),
    }));`;
  const cwd = emptyProjectWithTarball(context, { "use.js": script });
  const { refusals, ...reports } = JSON.parse(execFileSync(process.execPath, ["use.js"], { cwd }));
  assertTwoPoolFailure(reports.failing);
  assert.deepEqual([reports.revealed.outputs, reports.hidden.outputs], [{ o: "made-up-prod" }, { o: { $sensitive: true } }]);
  assert.doesNotMatch(JSON.stringify(reports.hidden), /made-up/);
  assert.equal(reports.planning.plans, true);
  assert.equal(reports.pasted.needs[0].module.address.endsWith("a/b/c"), true);
  assert.deepEqual(Object.keys(reports.pasted.outputs.o), ["__proto__"]);
  [/takes text, bytes, a folder, or a workspace/, /\.\/a\.tf is not a relative path/, /expected a boolean/].forEach((words, index) =>
    assert.match(refusals[index], words),
  );

  // As literals, so that a field which the types lack is an error too.
  const typed = `
    import { analyze, type Report } from "foreknown";
    export const reports: Record<string, Report> = ${JSON.stringify(reports)};
    export const plans: boolean | null = (await analyze({ files: {} })).plans;
    // @ts-expect-error A workspace has files.
    await analyze({});`;
  checkTypes(cwd, typed);
});

test("the installed package reads a folder and its zip alike, and refuses a wrong root", (context) => {
  const folder = {
    "repo/shared/variables.tf": 'variable "n" { default = 2 }',
    "repo/env/main.tf": 'resource "terraform_data" "a" { count = var.n }',
    "repo/env/variables.tf": { link: "../shared/variables.tf" },
    "repo/node_modules/a.tf": "",
  };
  const script = `
    import { readFileSync } from "node:fs";
    import { analyze } from "foreknown";
    const inputs = [{ folder: ${JSON.stringify(folder)} }, readFileSync("repo.zip")];
    const read = (root) => Promise.all(inputs.map((input) => analyze(input, { root }).catch((error) => error.message)));
    console.log(JSON.stringify([await read("env"), await read("none")]));`;
  const cwd = emptyProjectWithTarball(context, { "use.js": script, "repo.zip": zipOf(folder) });
  const [[fromFolder, fromZip], refusals] = JSON.parse(execFileSync(process.execPath, ["use.js"], { cwd }));
  assert.deepEqual(fromFolder, fromZip);
  assert.equal(fromZip.verdict, "This plans, with 2 resource instances.");
  assert.match(fromZip.diagnostics[0].detail, /`node_modules`: it belongs to a tool/);
  for (const refusal of refusals) assert.match(refusal, /`none`, which has no `\.tf` file/);
});

test("the installed package plans against a state, a saved plan or earlier code, each in its own call", (context) => {
  const priors = join(root, "crates/cli/tests/program/priors");
  const script = `
    import { readFileSync } from "node:fs";
    import { analyze } from "foreknown";
    const read = (name) => readFileSync(${JSON.stringify(priors)} + "/" + name);
    const [applied, state, plan] = [read("applied.tf").toString(), read("state.json"), read("plan.json").toString()];
    const files = { "main.tf": applied.replace("zoné-a", "zone-b") };
    const refusal = (options) => analyze({ files }, options).then(() => "no error", (error) => error.message);
    const refusals = await Promise.all([{ state: plan }, { plan: plan.slice(0, 99) }, { state, plan }, { state: {} }].map(refusal));
    const reports = await Promise.all([
      analyze({ files }, { state }),
      analyze({ files }),
      analyze({ files }, { plan }),
      analyze({ files, before: { files: { "main.tf": applied } } }),
    ]);
    console.log(JSON.stringify({ refusals, reports }));`;
  const cwd = emptyProjectWithTarball(context, { "use.js": script });
  const { refusals, reports } = JSON.parse(execFileSync(process.execPath, ["use.js"], { cwd }));
  const subnet = (report) => report.changes?.['terraform_data.subnet["db"]'];
  assert.deepEqual(
    reports.map((report) => [report.prior?.kind, report.plans, subnet(report)?.action, subnet(report)?.cause.roots]),
    [
      ["state", true, "replace", ["terraform_data.network"]],
      [undefined, false, undefined, undefined],
      ["saved_plan", true, "replace", ["terraform_data.network"]],
      ["pretended_apply", true, "replace", ["terraform_data.network"]],
    ],
  );
  assert.doesNotMatch(JSON.stringify(reports), /made-up-password/);
  [/read the state: it is a saved plan/, /read the plan: it is cut short/, /not both/, /text or bytes/].forEach((words, index) =>
    assert.match(refusals[index], words),
  );

  const typed = `
    import { analyze, type Report } from "foreknown";
    export const reports: Report[] = ${JSON.stringify(reports)};
    await analyze({ files: {} }, { state: new Uint8Array(), plan: undefined });
    // @ts-expect-error A plan is not given parsed.
    await analyze({ files: {} }, { plan: {} });`;
  checkTypes(cwd, typed);
});

test("in a browser the installed package analyses, bundled or not, and its element runs", async (context) => {
  const cwd = emptyProjectWithTarball(context, {
    "use.js": 'export { analyze } from "foreknown";',
    "index.html": `<!doctype html><script type="module" src="node_modules/foreknown/site/embed.js"></script>
      <foreknown-playground><pre>output "a" { value = 1 }</pre></foreknown-playground>`,
  });
  require("esbuild").buildSync({ absWorkingDir: cwd, entryPoints: ["use.js"], bundle: true, format: "esm", outfile: "bundle.js" });
  const page = await (await rig.newProfile()).newPage();
  await page.goto((await serveDuring(context, cwd)).url);
  const analyze = (...given) =>
    page.evaluate(async ([script, ...rest]) => (await import(new URL(script, location.href))).analyze(...rest), given);

  assertTwoPoolFailure(await analyze("node_modules/foreknown/browser.js", twoPools));
  await assert.rejects(analyze("bundle.js", twoPools), /Is the option "site" right/);
  assertTwoPoolFailure(await analyze("bundle.js", twoPools, { site: "node_modules/foreknown/site" }));
  await page.locator('.verdict[data-verdict="plans"]').waitFor();
});

test("the site's archive, unpacked, is the playground", async (context) => {
  const folder = scratch(context);
  execFileSync("tar", ["-xzf", archive(".tar.gz"), "-C", folder]);
  const app = await rig.open({ url: `${(await serveDuring(context, folder)).url}site/` });
  await app.verdict("fails");
});
