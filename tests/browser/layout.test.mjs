// What matters is in sight, on a laptop and on a phone.
import assert from "node:assert/strict";
import { test } from "node:test";

import { scratch } from "./support/hosts.mjs";
import { usePlayground } from "./support/playground.mjs";

const rig = usePlayground();
const at = (width) => rig.open({ viewport: { width, height: 800 } });

async function rightEdge(locator) {
  const { x, width } = await locator.boundingBox();
  return x + width;
}

test("the opening screen marks the call that fails, and at 1280 px no label is cut off", async () => {
  const app = await at(1280);
  await app.see(".line-encloses", /module "cluster".*fails inside, at cluster\/pools.tf:15/);
  for (const file of ["main.tf", "pools.tf"]) {
    await app.page.locator(".tab", { hasText: file }).click();
    await app.see(".line-label", file === "main.tf" ? "leads to the error" : "spreads");
    const limit = await rightEdge(app.page.locator(".editor"));
    for (const label of await app.page.locator(".line-label").all()) assert.ok((await rightEdge(label)) <= limit);
  }
});

test("a line that both spreads and fails is red", async () => {
  const app = await rig.open();
  const background = async (line) => (await line).evaluate((it) => getComputedStyle(it).backgroundColor);
  const red = await background(app.verdict("fails"));
  await app.start('resource "terraform_data" "a" {}\nresource "terraform_data" "b" {\n  for_each = toset(["x", terraform_data.a.id])\n}\n');
  assert.equal(await background(app.see(".line-spreads.line-fails")), red);
  assert.equal(await app.page.locator(".highlight.spreads").count(), 0);
});

test("with two providers the header keeps to one line", async () => {
  const app = await at(1400);
  const height = async () => (await app.page.locator(".top").boundingBox()).height;
  const oneLine = await height();
  await app.replace(/$/, 'resource "aws_sqs_queue" "a" {}\n');
  await app.page.getByLabel("Release of the aws provider").waitFor();
  assert.equal(await height(), oneLine);
  assert.ok((await rightEdge(app.button("Settings"))) <= 1400);
});

test("at 1150 px a repository opens with its tree and its root picker", async (context) => {
  const app = await at(1150);
  assert.equal(await app.page.locator(".tree").count(), 0);
  await app.drop(scratch(context, { "dev/main.tf": "locals {}\n", "prod/main.tf": "locals {}\n" }));
  await app.page.getByLabel("Root module").waitFor();
});

test("on a phone every column of a contract is on the screen", async () => {
  const app = await at(380);
  await app.panel("Modules");
  await app.button("Contract of module.cluster").click();
  await app.see("dialog td", "node_pools");
  for (const cell of await app.page.locator("dialog td").all()) assert.ok((await rightEdge(cell)) <= 380);
});
