// Secrets: hidden on the screen, left out of what is shared, and kept in the workspace.
import assert from "node:assert/strict";
import { test } from "node:test";

import { assertAccessible } from "./support/axe.mjs";
import { scratch } from "./support/hosts.mjs";
import { unpacked } from "./support/links.mjs";
import { usePlayground } from "./support/playground.mjs";

const rig = usePlayground();

const PASSWORD = "made-up-password-7q2";
const TOKEN = "made-up-token-4k9";
const ANY_SECRET = /made-up-(password|token)/i;

const FILES = {
  "main.tf": `variable "password" {
  type      = string
  sensitive = true
}

resource "terraform_data" "login" {
  input = upper(var.password)
}

resource "terraform_data" "each" {
  for_each = toset(["\${var.password}-a"])
}

output "login" {
  value     = "admin:\${var.password}"
  sensitive = true
}
`,
  "terraform.tfvars": `password = "${PASSWORD}"\n`,
  ".env": `TOKEN=${TOKEN}\n`,
};

async function openFolder(context, options) {
  const app = await rig.open(options);
  await app.choose(/^A folder/, scratch(context, FILES));
  await app.see(".notice", "Opened 3 files");
  await app.verdict("fails");
  return app;
}

const reveal = (app) => app.page.getByRole("switch", { name: "Show sensitive" });
const putBack = (app, name) => app.page.getByRole("checkbox", { name: `Put back ${name}` });

const zipped = async (app) => Object.values(await app.zip()).join("");

/** Goes through all that shows values, and gives the text of each. */
async function tour(app, value) {
  const texts = {};
  const look = async (name, selector) => (texts[name] = await app.page.locator(selector).textContent());
  await app.verdict("fails");
  await app.panel("Findings");
  await app.see(".repair");
  await look("findings", ".panel");
  await app.panel("Plan");
  await app.see(".instance .value", value);
  await look("plan", ".panel");
  await app.panel("Inspect");
  await app.page.getByLabel("Expression").fill("upper(var.password)");
  await app.see(".trial .value", value);
  await look("trial", ".trial");
  const call = await app.see(".cm-line .is-known", "upper");
  await call.hover({ position: { x: 10, y: 8 } });
  await app.see(".hover-card .value", value);
  await look("hover", ".hover-card");
  await call.click({ position: { x: 10, y: 8 } });
  await app.editor.press("ControlOrMeta+i");
  await app.see(".inspected .value", value);
  await look("inspected", ".inspected");
  return texts;
}

test("no panel and no hover shows a secret until the switch is on, and a reload turns it off", async (context) => {
  const app = await openFolder(context);
  for (const [name, text] of Object.entries(await tour(app, "sensitive value"))) assert.doesNotMatch(text, ANY_SECRET, name);

  await reveal(app).click();
  const { plan } = await tour(app, PASSWORD.toUpperCase());
  assert.match(plan, new RegExp(`admin:${PASSWORD}`));
  await reveal(app).click();
  await app.see(".trial .value", "sensitive value");
  assert.doesNotMatch(await app.page.locator(".app").textContent(), ANY_SECRET);

  await reveal(app).click();
  await app.saved(PASSWORD);
  await app.page.reload();
  await app.verdict("fails");
  assert.equal(await reveal(app).isChecked(), false);
});

test("every way of sharing leaves secrets out, with the switch on too, and keeps the finding", async (context) => {
  const app = await openFolder(context);
  await reveal(app).click();
  await app.button("Share").click();
  await app.see(".going", "main.tf");
  await app.see(".left-out li", "var.password");
  await app.see(".left-out li", ".env");
  await assertAccessible(app.page, "Share");
  const link = await app.copied("Copy link");
  const shared = { link: unpacked(link), issue: unpacked(await app.copied("Copy as issue")), zip: await zipped(app) };
  await app.button("Close").click();
  await app.button("Embed").click();
  await app.see(".left-out li", "var.password");
  shared.element = await app.copied("Copy element");
  shared.embed = unpacked(await app.page.locator("dialog").textContent());
  for (const [name, text] of Object.entries(shared)) {
    assert.match(text, /terraform_data/, name);
    assert.doesNotMatch(text, ANY_SECRET, name);
  }

  for (const url of [link, link.replace("#", "embed.html#")]) {
    const reader = await rig.open({ url });
    await reader.see(".finding:not(.closed)", /Invalid for_each argument[^]*sensitive/);
    assert.equal(await reveal(reader).isChecked(), false);
  }
  await app.saved(PASSWORD);
  await app.saved(TOKEN);
});

test("what is put back goes, and only until it is taken out or the dialog is closed", async (context) => {
  const app = await openFolder(context);
  await app.button("Share").click();
  await putBack(app, "var.password").check();
  for (const text of [unpacked(await app.copied("Copy link")), await zipped(app)]) {
    assert.deepEqual([text.includes(PASSWORD), text.includes(TOKEN)], [true, false]);
  }
  await putBack(app, "var.password").uncheck();
  assert.doesNotMatch(unpacked(await app.copied("Copy as issue")), ANY_SECRET);

  await putBack(app, "var.password").check();
  await app.button("Close").click();
  await app.button("Share").click();
  assert.equal(await putBack(app, "var.password").isChecked(), false);
  assert.doesNotMatch(await zipped(app), ANY_SECRET);
});

test("what only looks like a secret is left out too", async () => {
  const app = await rig.open();
  await app.start('locals {\n  db_password = "hunter2-made-up-9f3k"\n}\n');
  await app.button("Share").click();
  await app.see(".left-out li", "main.tf:2");
  assert.doesNotMatch(unpacked(await app.copied("Copy link")), /hunter2/);
});

test("a repair's diff hides a secret, and Apply keeps it in the file", async () => {
  const app = await rig.open();
  await app.start(`resource "terraform_data" "a" { for_each = toset(["a"]) }
resource "terraform_data" "b" {
  for_each = toset([for a in terraform_data.a : a.id])
  input    = sensitive("${PASSWORD}")
}
`);
  const diff = await app.see(".repair[open] .diff", "sensitive(");
  assert.doesNotMatch(await diff.textContent(), ANY_SECRET);
  await app.apply(await app.see(".repair[open]"));
  await app.verdict("plans");
  assert.match(await app.text(), ANY_SECRET);
});

test("Minimise keeps a secret that the error needs in the workspace, and its link leaves it out", async () => {
  const app = await rig.open();
  await app.start(`variable "names" {
  default   = "${PASSWORD}"
  sensitive = true
}
resource "terraform_data" "each" { for_each = toset(split(",", var.names)) }
output "unrelated" { value = 1 }
`);
  await app.see(".finding h3", "Invalid for_each argument");
  await app.button("Share").click();
  await app.button("Minimise").click();
  await app.see(".notice", "Minimised");
  await app.verdict("fails");
  assert.match(await app.text(), ANY_SECRET);
  await app.button("Share").click();
  assert.doesNotMatch(unpacked(await app.copied("Copy as issue")), ANY_SECRET);
});
