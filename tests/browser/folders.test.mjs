// Whole repositories, as folders and zips: their links, and what is skipped.
import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { scratch } from "./support/hosts.mjs";
import { usePlayground } from "./support/playground.mjs";
import { zipOf } from "./support/zip.mjs";

const rig = usePlayground();

const COUNTED = 'resource "terraform_data" "a" { count = var.n }\n';
const SHARED = {
  "repo/shared/variables.tf": 'variable "n" { default = 2 }\n',
  "repo/shared/broken.txt": "locals { a = var.none }\n",
  "repo/good/main.tf": COUNTED,
};

async function openZip(entries) {
  const app = await rig.open();
  await app.choose(/^Files/, { name: "repo.zip", mimeType: "application/zip", buffer: zipOf(entries) });
  await app.see(".notice", "Opened");
  return app;
}

/** The verdict is this now, and again after a reload. */
async function keeps(app, kind, words) {
  await app.see(`.verdict[data-verdict="${kind}"]:not([data-busy])`, words);
  await app.saved();
  await app.reload();
  assert.equal(await app.page.locator(".verdict").getAttribute("data-verdict"), kind);
  assert.match(await app.page.locator(".verdict").textContent(), words);
}

const pickRoot = (app, root) => app.page.getByLabel("Root module", { exact: true }).selectOption(root);

test("a zip's links to files and folders are followed", async () => {
  const app = await openZip({
    ...SHARED,
    "repo/good/variables.tf": { link: "../shared/variables.tf" },
    "repo/bad/main.tf": "locals {}\n",
    "repo/bad/more.tf": { link: "../shared/broken.txt" },
    "repo/caller/main.tf": 'module "m" {\n  source = "./linked"\n  n      = 3\n}\n',
    "repo/caller/linked": { link: "../good" },
  });
  await pickRoot(app, "good");
  await keeps(app, "plans", /2 resource instances/);
  await pickRoot(app, "bad");
  await keeps(app, "fails", /undeclared input variable/);
  await pickRoot(app, "caller");
  await keeps(app, "plans", /3 resource instances/);
});

test("a folder's verdict says that the browser may have hidden its links", async (context) => {
  const folder = join(scratch(context, SHARED), "repo");
  symlinkSync("../shared/variables.tf", join(folder, "good/variables.tf"));
  for (const open of [(app) => app.drop(folder), (app) => app.choose(/^A folder/, folder)]) {
    const app = await rig.open();
    await open(app);
    await app.see(".notice", "Opened");
    await app.see(".verdict:not([data-busy])", /no symbolic links/);
    await app.saved();
    await app.reload();
    await app.see(".verdict", /no symbolic links, which a browser shows only in a zip/);
  }
});

test("what is skipped is named, and matters only once it is read", async () => {
  const app = await openZip({
    "main.tf": "locals { a = 1 }\n",
    "node_modules/x/main.tf": "",
    "outer.txt": { link: "../secret.txt" },
  });
  await app.see(".notice", /Skipped node_modules, outer\.txt/);
  await keeps(app, "plans", /This plans/);
  await app.see(".tree", /belongs to a tool:node_modules/);
  await app.see(".tree", /was not given:outer\.txt/);
  for (const text of ['locals { a = file("outer.txt") }\n', 'module "x" { source = "./node_modules/x" }\n']) {
    await app.write(text);
    await keeps(app, "cannot-tell", /symbolic link|module\.x is not loaded/);
  }
});

test("stray files of other systems do not stop a repository from opening", async (context) => {
  const files = {
    "repo/main.tf": 'resource "terraform_data" "a" {}\n',
    "repo/._main.tf": Buffer.from([0, 5, 0x16, 7, 0xff]),
    "repo/old/main.tf": Buffer.from('locals { a = "caf\xe9" }\n', "latin1"),
    "repo/old/wide.tf": Buffer.from("\ufefflocals {}\n", "utf16le"),
    "repo/node_modules/x/main.tf": "not HCL",
  };
  const dropped = await rig.open();
  await dropped.drop(join(scratch(context, files), "repo"));
  await dropped.see(".notice", "Skipped node_modules");
  const zipped = await openZip({ ...files, "__MACOSX/repo/._main.tf": "" });
  for (const app of [dropped, zipped]) {
    await keeps(app, "plans", /1 resource instance/);
    await pickRoot(app, "old");
    await keeps(app, "fails", /Invalid character/);
  }
});

test("a long list of files says how many more there are, and shows them", async () => {
  const names = Array.from({ length: 320 }, (_, index) => `f${String(index).padStart(3, "0")}.tf`);
  const app = await openZip(Object.fromEntries(names.map((name) => [name, "locals {}\n"])));
  await app.saved();
  await app.reload();
  await app.button("Show 20 more").click();
  await app.button("f319.tf").click();
  await app.see(".tab.current", "f319.tf");
});

test("a zip that cannot be opened changes nothing", async () => {
  const app = await openZip({ "main.tf": 'resource "terraform_data" "kept" {}\n' });
  const whole = zipOf({ "main.tf": "" });
  for (const [buffer, words] of [
    [whole.subarray(0, -10), "damaged or cut short"],
    [Buffer.from("<html>Sign in</html>"), "not a zip"],
    [zipOf({ "README.md": "" }), "no .tf"],
    [zipOf({ "../main.tf": "" }), "leads outside"],
  ]) {
    await app.choose(/^Files/, { name: "other.zip", mimeType: "application/zip", buffer });
    await app.see(".notice.problem", words);
  }
  await keeps(app, "plans", /1 resource instance/);
  assert.deepEqual(await app.workspaces(), ["repo"]);
});

test("a workspace whose root has no configuration shows that, and no verdict", async () => {
  const app = await openZip({ "a/main.tf": "locals {}\n", "b/main.tf": COUNTED });
  await app.button("Remove this file").click();
  await keeps(app, "unopened", /has no \.tf file, but b has/);
  await pickRoot(app, "b");
  await keeps(app, "fails", /undeclared/);
});

test("an empty file is not said to plan", async () => {
  const app = await rig.open();
  await app.start("# To do.\n");
  await keeps(app, "empty", /^Nothing to plan/);
});

test("a schema that PowerShell wrote as UTF-16 is read", async () => {
  const app = await rig.open();
  await app.start('resource "acme_box" "a" {\n  colur = "red"\n}\n');
  const block = { attributes: { colour: { type: "string", optional: true } } };
  const schemas = { "registry.terraform.io/hashicorp/acme": { resource_schemas: { acme_box: { block } } } };
  const buffer = Buffer.from(`\ufeff${JSON.stringify({ provider_schemas: schemas })}\r\n`, "utf16le");
  await app.choose(/^Files/, { name: "schema.json", mimeType: "application/json", buffer });
  await keeps(app, "fails", /Unsupported argument/);
});
