// Modules that the user supplies or copies.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, beforeEach, test } from "node:test";

import { scratch } from "./support/hosts.mjs";
import { usePlayground } from "./support/playground.mjs";
import { mockHosts, root } from "./support/site.mjs";
import { zipOf } from "./support/zip.mjs";

const rig = usePlayground();
let mock;
before(async () => (mock = await mockHosts()));
beforeEach(() => mock.control("fault/all/none"));
after(() => mock?.close());

const release = (tag) => join(root, "tests/modules/example+terraform-null-pools", tag);

/** A module that makes this many instances, so that a verdict tells which one was used. */
const making = (count) => `variable "size" {}\nresource "terraform_data" "a" { count = ${count} }\n`;
const callOf = (source, more = "") => `module "db" {\n  source = "${source}"\n${more}  size = 1\n}\n`;
const DB = callOf("acme/shop/aws//modules/db", '  version = "23.0.0"\n');

const POOLS = `resource "terraform_data" "key" {}
module "pools" {
  source  = "example/pools/null"
  version = "1.1.0"
  pools   = [{ name = "a", key = terraform_data.key.id }, { name = "b", key = terraform_data.key.id }]
}
`;

async function pasted(text, options) {
  const app = await rig.open(options);
  await app.paste(text);
  await app.see(".cm-line", text.match(/source.*/)[0].replace(/ +/g, " "));
  await app.gone("dialog");
  await app.answered();
  return app;
}

async function pick(app, button, files) {
  const chooser = app.page.waitForEvent("filechooser");
  await app.button(button).click();
  await (await chooser).setFiles(files);
}

/** The verdict is this now, and again after a reload. */
async function keeps(app, kind, words) {
  const verdict = () => app.see(`.verdict[data-verdict="${kind}"]:not([data-busy])`, words);
  await verdict();
  await app.saved();
  await app.reload();
  await verdict();
}

async function remove(app) {
  await app.panel("Modules");
  await app.button("Remove").click();
  await app.see(".notice", "Removed");
}

test("a module is found from any of its folders, and one without it is refused", async (context) => {
  await mock.control("fault/all/404");
  const top = scratch(context, { "repo/modules/db/main.tf": making(2), "docs/README.md": "" });
  const app = await pasted(DB, { hosts: mock.hosts });
  await pick(app, "Choose its folder…", join(top, "docs"));
  await app.see(".notice.problem", "no .tf");
  for (const folder of ["repo/modules/db", "repo/modules", "repo"]) {
    await pick(app, "Choose its folder…", join(top, folder));
    await keeps(app, "plans", /2 resource instances/);
    await remove(app);
    await keeps(app, "cannot-tell", /not loaded/);
    assert.doesNotMatch((await app.stored()).join(), /count = 2/);
  }
});

test("a missing local module can be supplied, in a paste or not", async (context) => {
  const folder = join(scratch(context, { "db/main.tf": making(3) }), "db");
  const inPaste = await pasted(callOf("../modules/db"));
  const typed = await rig.open();
  await typed.start(callOf("./modules/db"));
  await typed.verdict("fails");
  for (const app of [inPaste, typed]) {
    await pick(app, "Choose its folder…", folder);
    await keeps(app, "plans", /3 resource instances/);
    await app.see(".tree-item", /db\s*supplied/);
  }
});

test("what a supplied part calls beside it is asked for in its turn", async () => {
  const app = await pasted(POOLS.replace("pools/null", "pools/null//modules/cluster").replace("1.1.0", "2.0.0"));
  await pick(app, "Choose its folder…", join(release("v2.0.0"), "modules/cluster"));
  await app.see(".finding", /module\.pools\.module\.label is not loaded/);
  await pick(app, "Choose its folder…", release("v2.0.0"));
  await keeps(app, "plans", /3 resource instances/);
});

test("a supplied module is shown, answers only its own release, and can be replaced", async () => {
  const zip = (count) => ({ name: "m.zip", mimeType: "application/zip", buffer: zipOf({ "x/modules/db/main.tf": making(count) }) });
  const app = await pasted(DB);
  await pick(app, "Choose its zip…", zip(2));
  await keeps(app, "plans", /2 resource instances/);
  await app.see('[aria-label="Supplied modules"]', "acme/shop/aws");
  await app.panel("Modules");
  await app.see(".added-module", /ask for 23\.0\.0\. module\.db uses it/);
  await pick(app, "Replace with a zip…", zip(4));
  await keeps(app, "plans", /4 resource instances/);

  await app.replace("23.0.0", "35.0.0");
  await keeps(app, "cannot-tell", /not loaded/);
  await app.panel("Modules");
  await app.see(".added-module", "No call uses it");
  await pick(app, "Choose its zip…", zip(5));
  await keeps(app, "plans", /5 resource instances/);
  await app.replace("35.0.0", "23.0.0");
  await keeps(app, "plans", /4 resource instances/);
});

test("a missing module that is dropped answers its call, and another project does not", async (context) => {
  const top = scratch(context, {
    "db/main.tf": making(2),
    "download.zip": zipOf({ "main.tf": making(3) }),
    "project/main.tf": 'resource "terraform_data" "mine" {}\n',
  });
  const app = await pasted(DB);
  for (const [dropped, words] of [["db", /2 resource/], ["download.zip", /3 resource/]]) {
    await app.drop(join(top, dropped));
    await keeps(app, "plans", words);
    assert.match(await app.text(), /module "db"/);
    await remove(app);
    await app.verdict("cannot-tell");
  }
  await app.drop(join(top, "project"));
  await keeps(app, "plans", /1 resource instance/);
  assert.equal((await app.workspaces()).length, 2);
});

test("a paste's leniency stops at a copy, and removing the copy restores the call", async () => {
  const app = await pasted(POOLS, { hosts: mock.hosts });
  await (await app.see(".step.fails button")).click();
  await app.button("Edit a copy").click();
  await app.see(".notice", "now uses a copy");
  await app.write('variable "pools" {}\noutput "o" { value = var.regoin }\n');
  await keeps(app, "fails", /undeclared input variable/);
  await app.see(".tree-item", /pools\s*copy/);

  await remove(app);
  await keeps(app, "fails", /for_each/);
  await app.page.locator('.tree-item[title="main.tf"]').click();
  await app.see(".tab.current", /^main\.tf/);
  assert.match(await app.text(), /source {2}= "example\/pools\/null"\n {2}version = "1\.1\.0"\n/);
});

/** Hosts with a module whose template is read only after an edit, and one that calls it. */
async function hostsOfTemplate(context) {
  const hosts = await mockHosts([
    scratch(context, {
      "acme+terraform-null-inner/v1.0.0/main.tf":
        'locals { name = "quiet" }\nresource "terraform_data" "a" { count = tonumber(file("${path.module}/t/${local.name}.txt")) }\n',
      "acme+terraform-null-inner/v1.0.0/t/quiet.txt": "1",
      "acme+terraform-null-inner/v1.0.0/t/loud.txt": "6",
      "acme+terraform-null-outer/v1.0.0/main.tf": 'module "inner" {\n  source  = "acme/inner/null"\n  version = "1.0.0"\n}\n',
    }),
  ]);
  context.after(() => hosts.close());
  return hosts;
}

async function showInner(hosts, name) {
  const app = await pasted(`module "m" {\n  source  = "acme/${name}/null"\n  version = "1.0.0"\n}\n`, hosts);
  await app.verdict("plans");
  await app.button("inner/null@1.0.0").click();
  await app.page.locator('.tree-item[title$="inner/null@1.0.0/main.tf"]').click();
  await app.see(".tab.current", "inner/null@1.0.0/main.tf");
  return app;
}

test("a copy has the templates that nothing had read yet, in a nested module too", async (context) => {
  const hosts = await hostsOfTemplate(context);
  for (const name of ["inner", "outer"]) {
    const app = await showInner({ hosts: hosts.hosts }, name);
    await app.button("Edit a copy").click();
    await app.see(".notice", "now uses a copy");
    await app.replace("quiet", "loud");
    await keeps(app, "plans", /6 resource instances/);
  }
});

test("a copy that lacks a template cannot tell, and does not fail", async (context) => {
  const hosts = await hostsOfTemplate(context);
  const app = await showInner({ hosts: hosts.hosts }, "inner");
  await hosts.control("fault/all/404");
  await app.button("Edit a copy").click();
  await app.see(".notice", "now uses a copy");
  await app.replace("quiet", "loud");
  await keeps(app, "cannot-tell", /could not be read/);
});

test("loading can be cancelled, and tried again", async () => {
  await mock.control("fault/all/stall");
  const app = await rig.open({ hosts: mock.hosts });
  await app.paste(POOLS);
  await app.button("Cancel").click();
  await app.see(".finding:has(.load-failure)", "Loading was cancelled");
  await mock.control("fault/all/none");
  await app.button("Try again").click();
  await app.verdict("fails");
});

test("with every host off, a failure says so", async () => {
  const app = await pasted(POOLS);
  await app.see(".finding:has(.load-failure)", "turned off in the settings");
});
