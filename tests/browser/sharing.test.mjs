// Links, Markdown and minimising.
import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync } from "node:zlib";

import { usePlayground } from "./support/playground.mjs";
import { HOST_NAMES } from "./support/site.mjs";

const rig = usePlayground();

/** Written by the first release. It must open for ever. */
const FROZEN =
  "#v1.eNp9zMEKwjAQhOFXCXNSKMHeNCD4Hq6U2G5qUDeyiQqWvLsUD-LF68zHP-GZ9Jxvvme4CQ_WHJPAtQ1CvHCex6uPYkuAg3JOd-3ZEAqr-pD02g2-eIIhBE0vFoKZKsl_epwViTEhace-P5mtKSlzWex_tf1EbRwOS5JKgtqAZYzCcN_yrrUbu56_EGWIMsKt6hugsk0c.200";

const TWO_ERRORS = `resource "terraform_data" "a" {}
resource "terraform_data" "b" { for_each = toset([terraform_data.a.id]) }
resource "terraform_data" "c" { count = length(terraform_data.a.id) }
`;

function linkTo(shared) {
  const data = deflateSync(JSON.stringify(shared), { level: 9 }).toString("base64url");
  return `${rig.site.url}#v1.${data}.${data.length}`;
}

test("a link restores files, releases and the selected finding in a clean profile", async () => {
  const app = await rig.open();
  await app.start(TWO_ERRORS);
  await app.page.getByLabel("Engine").selectOption({ label: "OpenTofu 1.9" });
  await app.button(/Invalid count argument/).click();
  await app.button("Share").click();

  const reader = await rig.open({ url: await app.copied("Copy link") });
  await reader.see(".finding:not(.closed) h3", "Invalid count argument");
  assert.equal(await reader.text(), TWO_ERRORS);
  assert.match(await reader.page.getByLabel("Engine").inputValue(), /^opentofu@1\.9/);
});

test("a version-1 link opens, and becomes a workspace of its own at its first change", async () => {
  const profile = await rig.newProfile();
  const app = await rig.open({ profile });
  await app.start("locals { mine = 1 }\n");
  await app.saved("mine");

  const reader = await rig.open({ profile, url: rig.site.url + FROZEN });
  await reader.see(".cm-line", "frozen");
  await reader.verdict("fails");
  assert.deepEqual(await reader.workspaces(), ["Untitled"]);
  await reader.write("locals { theirs = 1 }\n");
  await reader.saved("theirs");
  await reader.reload();
  await reader.see(".cm-line", "theirs");
  await reader.openWorkspace("Untitled");
  await reader.see(".cm-line", "mine");
});

test("a cut link and a damaged one show their problem, and no verdict", async () => {
  const cut = await rig.open({ url: rig.site.url + FROZEN.slice(0, 80) });
  await cut.see('.verdict[data-verdict="unopened"]', "cut short");
  const damaged = await rig.open({ url: rig.site.url + FROZEN.replace(/(?<=^.{40}).{4}/, "AAAA") });
  await damaged.see('.verdict[data-verdict="unopened"]', "damaged");
  await damaged.start("locals {}\n");
  await damaged.verdict("plans");
});

test("what Copy as issue writes restores the workspace when pasted", async () => {
  const app = await rig.open();
  await app.replace('"batch"', '"reported"');
  await app.button("Share").click();
  const issue = await app.copied("Copy as issue");
  assert.match(issue, /Invalid for\\?_each argument/);

  const reader = await rig.open();
  await reader.start("locals {}\n");
  await reader.paste(issue);
  await reader.see(".cm-line", '"reported"');
  await reader.see(".finding .step.spreads", "toset");
  assert.equal(await reader.text(), await app.text());
});

test("Minimise keeps the error and drops the rest", async () => {
  const app = await rig.open();
  await app.start(`${TWO_ERRORS}output "unrelated" { value = 1 }\n`);
  await app.see(".finding h3", "Invalid count argument");
  await app.button("Share").click();
  await app.button("Minimise").click();
  await app.see(".notice", "Minimised from 4 to 2 lines");
  await app.verdict("fails");
  assert.doesNotMatch(await app.text(), /unrelated/);
});

test("names, values and messages that hold HTML stay text", async () => {
  const html = "<img class=planted src=x>";
  const text = `variable "v" {
  default = "${html}"
  validation {
    condition     = var.v == ""
    error_message = "${html}"
  }
}
`;
  const app = await rig.open({ url: linkTo({ workspace: { files: { [`${html}.tf`]: text } } }) });
  await app.see(".tab", html);
  await app.see(".finding", html);
  await (await app.see(".cm-line .is-known", "var.v")).hover({ position: { x: 10, y: 8 } });
  await app.see(".hover-card", html);
  assert.equal(await app.page.locator(".planted").count(), 0);
});

test("the policy allows no inline script", async () => {
  const app = await rig.open();
  const policy = await app.page
    .locator('meta[http-equiv="Content-Security-Policy"]')
    .getAttribute("content");
  assert.match(policy, /script-src 'self' 'wasm-unsafe-eval';/);
  assert.equal(await app.page.locator("script:not([src])").count(), 0);
});

test("a link cannot make the page ask a host of its own choosing", async () => {
  const bait = `${rig.site.url}bait`;
  const sources = [`git::${bait}/a/b.git`, `${bait}/m.zip`, `${new URL(bait).host}/bait/b/c`];
  const calls = sources.map((source, index) => `module "m${index}" { source = "${source}" }\n`);
  const hosts = Object.fromEntries(HOST_NAMES.map((name) => [name, bait]));
  const workspace = { files: { "main.tf": calls.join("") }, hosts };
  const app = await rig.open({ url: linkTo({ workspace, hosts }) });
  await app.see(".load-failure");
  await app.verdict("cannot-tell");
  assert.deepEqual(
    rig.site.requests.filter((path) => path.includes("bait")),
    [],
  );
  assert.equal(
    await app.page.locator(".finding h3", { hasText: "not loaded" }).count(),
    sources.length,
  );
});
