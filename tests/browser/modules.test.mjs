// Published modules, from a loopback stand-in for their hosts.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, beforeEach, test } from "node:test";

import { usePlayground } from "./support/playground.mjs";
import { mockHosts, root } from "./support/site.mjs";

const rig = usePlayground();
let mock;
before(async () => (mock = await mockHosts()));
beforeEach(() => mock.control("fault/all/none"));
after(() => mock?.close());

const POOLS = `pools = [
  { name = "web", account = terraform_data.hush.id },
  { name = "batch", account = terraform_data.hush.id },
]`;
const CALL = `resource "terraform_data" "hush" {}
module "pools" {
  source  = "example/pools/null"
  version = "~> 1.0"
  ${POOLS}
}
`;

async function openCall() {
  const app = await rig.open({ hosts: mock.hosts });
  await app.start(CALL);
  return app;
}

test("a registry module loads by itself, and only its address leaves the browser", async () => {
  await mock.control("requests");
  const app = await openCall();
  await app.see(".finding .step.spreads", "toset");
  await app.page.locator(".step.fails button").click();
  await app.see(".notice", "release 1.1.0");
  await app.see(".cm-line .is-unknown");
  assert.equal(await app.editor.getAttribute("aria-readonly"), "true");

  const requests = (await mock.control("requests")).trim().split("\n");
  assert.ok(
    requests.every((path) => path.includes("pools") && !path.includes("hush")),
    requests.join("\n"),
  );
});

test("the version picker on the call loads another release", async () => {
  const app = await openCall();
  await app.editor.getByLabel("Release of module.pools").selectOption("2.0.0");
  await app.verdict("plans");
  assert.match(await app.text(), /version = "2\.0\.0"/);
});

test("the search by release finds the upgrade", async () => {
  const app = await openCall();
  await app.see(".repair", "patch to send upstream");
  const upgrade = await app.see(".repair", /2\.0\.0.*another release/);
  await app.apply(upgrade);
  await app.verdict("plans");
});

test("a copy of a published module can be edited", async () => {
  const app = await openCall();
  await (await app.see(".step.fails button")).click();
  await app.button("Edit a copy").click();
  await app.see(".notice", "now uses a copy");
  await app.verdict("fails");
  await app.write('variable "pools" {}\n');
  await app.verdict("plans");
});

test("a module that was loaded once works with every host down", async () => {
  const app = await openCall();
  await app.see(".finding .step.spreads");
  await app.saved("example/pools/null");
  await mock.control("fault/all/drop");
  await app.page.reload();
  await app.see(".finding .step.spreads");
});

test("a failed load says what was tried, and takes the folder instead", async () => {
  await mock.control("fault/all/limit");
  const app = await openCall();
  await app.see(".finding:has(.load-failure)", /GitHub/);
  await app.verdict("cannot-tell");
  await app.see(".cm-line .is-unknown", "terraform_data.hush.id");

  const chooser = app.page.waitForEvent("filechooser");
  await app.button("Choose its folder…").click();
  await (await chooser).setFiles(join(root, "tests/modules/example+terraform-null-pools/v1.0.0"));
  await app.verdict("fails");
});

test("a sign-in page in place of a file is neither believed nor kept", async () => {
  await mock.control("fault/jsdelivr_data/404");
  await mock.control("fault/github_raw/garbage");
  const app = await openCall();
  await app.see(".finding:has(.load-failure)", "does not match its listed hash");
  await app.verdict("cannot-tell");
  await app.saved("example/pools/null");
  await mock.control("fault/github_raw/none");
  await app.page.reload();
  await app.see(".finding .step.spreads", "toset");
});

test("a stalled host shows progress, and does not hold up another workspace", async () => {
  await mock.control("fault/all/stall");
  const app = await openCall();
  await app.see('.verdict[data-verdict="loading"]', "example/pools/null");
  await app.write("locals {}\n");
  await app.verdict("plans");
});

test("a mirror is one address, and what is no address is refused", async () => {
  const app = await rig.open();
  await app.button("Settings").click();
  for (const [typed, problem] of [
    ["not a url", "is not the address of a host"],
    ["http://mirror.example.com", "only HTTPS hosts"],
  ]) {
    await app.page.getByLabel("Mirror").fill(typed);
    await app.button("Use this mirror").click();
    await app.see("dialog .problem-text", problem);
  }
  await app.page.getByLabel("Mirror").fill(mock.url);
  await app.button("Use this mirror").click();
  await app.see("dialog", "The hosts are saved");
  await app.page.reload();
  await app.verdict("fails");
  await app.start(CALL);
  await app.see(".finding .step.spreads");
});

test("bare arguments are coloured, and can be tried as a call", async () => {
  const app = await rig.open({ hosts: mock.hosts });
  await app.paste(POOLS);
  await app.page.getByLabel("Module to call").fill("example/pools/null@1.0.0");
  await app.see(".cm-line .is-known", '"web"');
  await app.button("Try as a call").click();
  await app.see(".finding .step.spreads", "toset");
});

test("a link names the exact release, and holds no published file", async () => {
  const app = await openCall();
  await app.see(".finding .step.spreads");
  await app.button("Share").click();
  const url = await app.copied("Copy link");

  await mock.control("requests");
  const reader = await rig.open({ url, hosts: mock.hosts });
  await reader.see(".finding .step.spreads");
  assert.match(await mock.control("requests"), /1\.1\.0\/main\.tf/);
});
