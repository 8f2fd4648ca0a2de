// Nothing replaces a workspace: what is opened is a new one, and what cannot be read changes nothing.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { assertAccessible } from "./support/axe.mjs";
import { scratch } from "./support/hosts.mjs";
import { usePlayground } from "./support/playground.mjs";

const rig = usePlayground();

const output = (name) => `output "${name}" { value = 1 }\n`;
const MINE = output("mine");

async function withMine(options) {
  const app = await rig.open(options);
  await app.start(MINE);
  await app.verdict("plans");
  return app;
}

/** What one of Share's buttons copies, in another browser, for the opening example. */
async function shared(label) {
  const author = await rig.open();
  await author.replace('"batch"', '"theirs"');
  await author.button("Share").click();
  return author.copied(label);
}

const files = (app) => app.page.locator(".tree-item:not([aria-expanded])").allTextContents();
const showFile = (app, name) => app.page.locator(".tree-item", { hasText: name }).click();

test("workspaces are listed, opened, renamed and deleted", async () => {
  const app = await withMine();
  await app.start(output("second"));
  assert.deepEqual(await app.workspaces(), ["Untitled (2)", "Untitled"]);

  await app.button(/^Workspaces:/).click();
  await app.button("Rename Untitled").click();
  await assertAccessible(app.page, "renaming");
  await app.page.keyboard.press("ControlOrMeta+a");
  await app.page.keyboard.type("<b>Network\n");
  await app.button("Delete Untitled (2)").click();
  await assertAccessible(app.page, "deleting");
  // The key that asked must not also answer yes.
  await app.page.keyboard.press("Enter");
  await app.button("Delete Untitled (2)").click();
  await app.button("Delete").click();
  await app.see(".cm-line", "mine");

  await app.reload();
  assert.equal(await app.text(), MINE);
  assert.equal(await app.page.title(), "<b>Network · foreknown");
  assert.deepEqual(await app.workspaces(), ["<b>Network"]);
  assert.doesNotMatch((await app.stored()).join(), /second/);
});

test("an example joins the list only when it is changed, and a bare address opens the latest", async () => {
  const app = await withMine();
  await app.button("Examples").click();
  await app.button(/^Ids in a set/).click();
  await app.see(".step", "aws_sqs_queue");
  await app.reload();
  await app.see(".step", "aws_sqs_queue");
  assert.deepEqual(await app.workspaces(), ["Untitled"]);
  await app.write(output("changed"));
  assert.deepEqual(await app.workspaces(), ["Ids in a set", "Untitled"]);
  await app.page.goto(rig.site.url);
  await app.see(".cm-line", "changed");
});

test("the address of a workspace that is not in this browser says so", async () => {
  const app = await withMine();
  const stranger = await rig.open({ url: app.page.url() });
  await stranger.see('.verdict[data-verdict="unopened"]', "use Share");
});

test("a pasted link that is cut or damaged changes nothing, and stays in the dialog", async () => {
  const link = await shared("Copy link");
  const app = await withMine();
  for (const [text, problem] of [
    [link.slice(0, -60), "cut short"],
    [link.replace(/(?<=#.{40}).{4}/, "AAAA"), "damaged"],
  ]) {
    await app.paste(text);
    await app.see("dialog .problem-text", problem);
    assert.equal(await app.page.getByLabel("Text", { exact: true }).inputValue(), text);
    await app.button("Close").click();
  }
  await app.reload();
  assert.equal(await app.text(), MINE);
  assert.deepEqual(await app.workspaces(), ["Untitled"]);
});

test("a pasted link that is wrapped, or inside a sentence, opens beside the user's work", async () => {
  const link = await shared("Copy link");
  const app = await withMine();
  for (const text of [link.replace(/.{76}/g, "$&\n"), `Have a look at ${link}, please.`]) {
    await app.paste(text);
    await app.see(".cm-line", '"theirs"');
    await app.reload();
    await app.see(".cm-line", '"theirs"');
    await app.openWorkspace("Untitled");
    assert.equal(await app.text(), MINE);
  }
});

test("a dropped README or text file is added, and a stray Ctrl+V changes nothing", async (context) => {
  const notes = { "README.md": "# Notes\n\nNothing but prose.\n", "hosts.txt": "a\nb\n" };
  const folder = scratch(context, notes);
  const app = await withMine();
  for (const name of Object.keys(notes)) {
    await app.drop(join(folder, name));
    await app.see(".notice", `Added ${name}`);
  }
  await showFile(app, "main.tf");
  await app.pressPaste("Remember the milk");
  await app.see(".notice.problem", "could not be read");
  await app.reload();
  assert.deepEqual(await files(app), ["README.md", "hosts.txt", "main.tf"]);
  await showFile(app, "main.tf");
  assert.equal(await app.text(), MINE);
  assert.deepEqual(await app.workspaces(), ["Untitled"]);
});

test("a dropped bug report is offered as one", async (context) => {
  const folder = scratch(context, { "issue.md": `It fails:\n\n\`\`\`hcl\n${output("reported")}\`\`\`\n` });
  const app = await withMine();
  await app.drop(join(folder, "issue.md"));
  await app.button("Open as a report").click();
  await app.see(".notice", "new workspace");
  await app.reload();
  assert.equal(await app.text(), output("reported"));
  await app.openWorkspace("Untitled");
  assert.deepEqual(await files(app), ["main.tf"]);
});

test("dropped .tf and .tfvars files join the workspace, and overwrite nothing", async (context) => {
  const folder = scratch(context, {
    "variables.tf": 'variable "a" {}\nvariable "b" {}\n',
    "terraform.tfvars": "a = 1\n",
    "x.auto.tfvars": "b = 2\n",
    "y.auto.tfvars": "b = 3\n",
    "main.tf": output("dropped"),
  });
  const drop = (...names) => app.drop(...names.map((name) => join(folder, name)));
  const app = await withMine();
  await drop("variables.tf", "terraform.tfvars");
  await app.see(".tree-item", "terraform.tfvars");
  await drop("x.auto.tfvars", "y.auto.tfvars");
  await app.see(".tree-item", "y.auto.tfvars");
  await drop("main.tf");
  await app.see(".notice", "left as it was");

  await app.reload();
  assert.equal(await app.text(), output("dropped"));
  await app.openWorkspace("Untitled");
  assert.deepEqual(await files(app), ["main.tf", "terraform.tfvars", "variables.tf", "x.auto.tfvars", "y.auto.tfvars"]);
  await showFile(app, "main.tf");
  assert.equal(await app.text(), MINE);
});

test("text pasted into a file is only that file's text", async () => {
  const app = await rig.open();
  const before = await app.text();
  const code = 'locals { prefix = "Error: " }\n';
  await app.editor.press("ControlOrMeta+End");
  await app.pressPaste(code);
  await app.button("Add a file").click();
  await app.page.getByLabel("Path").fill("env.tf");
  await app.button("Add").click();
  await app.see(".tab.current", "env.tf");
  await app.pasteOver('env = "prod"');
  await app.see(".finding", "env.tf:1");

  await app.reload();
  assert.equal(await app.text(), 'env = "prod"');
  assert.deepEqual(await files(app), ["env.tf", "main.tf", "pools.tf", "variables.tf"]);
  await showFile(app, "main.tf");
  assert.equal(await app.text(), before + code);
});

test("a pasted issue survives a reload, and Back and Forward show what the address names", async () => {
  const issue = await shared("Copy as issue");
  const app = await withMine();
  await app.paste(issue);
  await app.see(".cm-line", '"theirs"');
  await app.reload();
  await app.see(".cm-line", '"theirs"');
  await app.page.goBack();
  await app.see(".cm-line", "mine");
  await app.page.goForward();
  await app.see(".cm-line", '"theirs"');
});

test("Back leaves a link, and a folder that is opened on a link's page is saved", async (context) => {
  const link = await shared("Copy link");
  const app = await withMine();
  await app.page.goto(link);
  await app.see(".cm-line", '"theirs"');
  await app.page.goBack();
  await app.see(".cm-line", "mine");
  await app.page.goForward();
  await app.see(".cm-line", '"theirs"');
  await app.choose(/^A folder/, scratch(context, { "main.tf": output("folder") }));
  await app.see(".cm-line", "folder");
  await app.reload();
  assert.equal(await app.text(), output("folder"));
});

test("picking another root shows that root's code", async (context) => {
  const app = await rig.open();
  await app.drop(scratch(context, { "dev/main.tf": output("dev"), "prod/main.tf": output("prod") }));
  await app.see(".cm-line", '"dev"');
  await app.page.getByLabel("Root module").selectOption("prod");
  await app.see(".cm-line", '"prod"');
  await app.reload();
  assert.equal(await app.text(), output("prod"));
  assert.deepEqual(await app.page.locator(".tab").allTextContents(), ["main.tf"]);
});
