// What the browser keeps: across reloads, between tabs, from version 1, and when it cannot.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { scratch } from "./support/hosts.mjs";
import { usePlayground } from "./support/playground.mjs";

const rig = usePlayground();
const output = (text) => `output "o" { value = "${text}" }\n`;

/** What release 0.1.0 stored after a folder and a schema were opened, and two choices made. */
const DRAFT = JSON.parse(readFileSync(new URL("samples/draft-1.json", import.meta.url), "utf8"));

/** Has every write fail as in a full store, while `window.isFull`. It runs in the page. */
function fillStorage() {
  window.isFull = true;
  const put = IDBObjectStore.prototype.put;
  IDBObjectStore.prototype.put = function (...values) {
    if (window.isFull) throw new DOMException("", "QuotaExceededError");
    return put.apply(this, values);
  };
}

/** Keeps the page's writes waiting until it closes. */
function stallWrites(app) {
  return app.page.evaluate(async () => {
    const request = indexedDB.open("foreknown.workspaces");
    await new Promise((opened) => (request.onsuccess = opened));
    const entries = request.result.transaction("entries", "readwrite").objectStore("entries");
    const hold = () => (entries.count().onsuccess = hold);
    hold();
  });
}

/** As if the tab were in the background, where it does not follow the others. */
const hide = (app) => app.page.evaluate(() => Object.defineProperty(document, "hidden", { value: true }));

async function profileWith(stored) {
  const profile = await rig.newProfile();
  const page = await profile.newPage();
  await page.goto(`${rig.site.url}build.json`);
  await page.evaluate(async (stored) => {
    Object.assign(localStorage, stored.localStorage);
    const request = indexedDB.open("foreknown", 1);
    request.onupgradeneeded = () => request.result.createObjectStore("values").put(stored.indexedDB?.draft, "draft");
    await new Promise((opened) => (request.onsuccess = opened));
  }, stored);
  await page.close();
  return profile;
}

/** The two halves of a version 1 draft. */
function draftIn(app) {
  return app.page.evaluate(async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await done(indexedDB.open("foreknown"));
    const bulk = await done(database.transaction("values").objectStore("values").get("draft"));
    return [localStorage.getItem("foreknown.draft"), bulk];
  });
}

async function assertDraftIsWhole(app) {
  await app.see(".tab.current", "outputs.tf");
  await app.see(".finding .link", "db/main.tf:4");
  assert.equal(await app.page.getByLabel("Engine").inputValue(), "opentofu@1.9.1");
  await app.panel("Plan");
  await app.see(".instance", /acme_box\.a[^]*"example"/);
  await app.see(".instance", '"iVAA/w=="');
  await app.panel("Modules");
  await app.see(".panel", "Provider schemas added: 1");
  await app.page.locator(".tab", { hasText: /^main\.tf/ }).click();
  assert.equal(await app.text(), JSON.parse(DRAFT.localStorage["foreknown.draft"]).workspace.files["main.tf"]);
  await app.page.locator(".tab", { hasText: "outputs.tf" }).click();
}

test("a reload keeps a change, even straight after the key", async () => {
  const app = await rig.open();
  await app.page.getByLabel("Engine").selectOption({ label: "OpenTofu 1.9" });
  await app.replace('"batch"', '"kept"');
  await app.reload();
  await app.see(".cm-line", '"kept"');
  assert.match(await app.page.getByLabel("Engine").inputValue(), /^opentofu@1\.9/);
});

test("changes that storage has not taken when the page closes are there at the next start", async () => {
  const app = await rig.open();
  await app.start(output("saved"));
  await app.saved("saved");
  await stallWrites(app);
  await app.write(output("on its way"));
  await app.write(output("last"));
  await app.reload();
  assert.equal(await app.text(), output("last"));
  assert.deepEqual(await app.workspaces(), ["Untitled"]);
  assert.deepEqual(await app.page.evaluate(() => Object.keys(localStorage)), ["foreknown.settings"]);
});

test("the last changes of a closing tab go into a copy, if another tab has saved since", async () => {
  const profile = await rig.newProfile();
  const first = await rig.open({ profile });
  await first.start(output("both"));
  await first.saved("both");
  await hide(first);
  const second = await rig.open({ profile });
  await second.write(output("second"));
  await second.saved("second");
  await stallWrites(first);
  await first.write(output("first"));
  await first.reload();
  assert.equal(await first.text(), output("second"));
  await first.see(".notice", "your last changes are in “Untitled (recovered)”");
  await first.openWorkspace("Untitled (recovered)");
  assert.equal(await first.text(), output("first"));
});

test("a folder of nearly 64 MB is saved, and edited", async (context) => {
  const padding = "# Nothing but room.\n".repeat(50_000);
  const files = { "main.tf": output("large") };
  for (let index = 0; index < 66; index++) files[`unused/${index}/main.tf`] = `# File ${index}\n${padding}`;
  const app = await rig.open();
  await app.drop(scratch(context, files));
  await app.see(".cm-line", "large");
  await app.write(output("edited"));
  await app.saved();
  await app.reload();
  assert.equal(await app.text(), output("edited"));
  await app.page.getByLabel("Root module").selectOption("unused/65");
  await app.see(".cm-line", "# File 65");
});

test("a paste in a second tab leaves the first tab's files alone", async () => {
  const profile = await rig.newProfile();
  const first = await rig.open({ profile });
  await first.write(output("first"));
  await first.saved("first");
  const second = await rig.open({ profile });
  await second.paste(output("second"));
  await second.see(".cm-line", "second");
  for (const [tab, text] of [
    [first, "first"],
    [second, "second"],
  ]) {
    await tab.reload();
    assert.equal(await tab.text(), output(text));
  }
});

test("two tabs on one workspace follow each other", async () => {
  const profile = await rig.newProfile();
  const first = await rig.open({ profile });
  await first.start(output("one"));
  await first.saved("one");
  const second = await rig.open({ profile });
  await second.write(output("two"));
  await first.see(".cm-line", "two");
  await first.write(output("three"));
  await second.see(".cm-line", "three");
  await second.reload();
  assert.equal(await second.text(), output("three"));
  assert.deepEqual(await second.workspaces(), ["Untitled"]);
});

test("a tab that has fallen behind saves into a copy, and both texts are kept", async () => {
  const profile = await rig.newProfile();
  const first = await rig.open({ profile });
  await first.start(output("both"));
  await first.saved("both");
  await hide(first);
  const second = await rig.open({ profile });
  await second.write(output("second"));
  await second.saved("second");
  await first.write(output("first"));
  await first.see(".notice", "went into a copy");
  for (const [tab, text] of [
    [first, "first"],
    [second, "second"],
  ]) {
    await tab.reload();
    assert.equal(await tab.text(), output(text));
  }
  assert.deepEqual(await first.workspaces(), ["Untitled (2)", "Untitled"]);
});

test("a theme chosen in one tab keeps the hosts that another has saved", async () => {
  const profile = await rig.newProfile();
  const [first, second] = [await rig.open({ profile }), await rig.open({ profile })];
  await first.button("Settings").click();
  await first.page.getByLabel("GitLab").fill("https://gitlab.example.com");
  await first.button("Save hosts").click();
  await first.see("dialog", "The hosts are saved");
  await second.button("Settings").click();
  await second.button("Dark").click();
  await first.see('.app[data-theme="dark"]');
  await first.reload();
  await first.button("Settings").click();
  assert.equal(await first.page.getByLabel("GitLab").inputValue(), "https://gitlab.example.com");
});

test("a version 1 draft becomes the first workspace, whole and once", async () => {
  const profile = await profileWith(DRAFT);
  const [app] = await Promise.all([rig.open({ profile }), rig.open({ profile })]);
  await assertDraftIsWhole(app);
  assert.deepEqual(await draftIn(app), [null, undefined]);
  await app.saved();
  await app.reload();
  await assertDraftIsWhole(app);
  assert.deepEqual(await app.workspaces(), ["Draft"]);
});

test("a version 1 draft that cannot be copied is shown, and none of it is removed", async () => {
  const profile = await profileWith(DRAFT);
  await profile.addInitScript(fillStorage);
  const app = await rig.open({ profile });
  await app.see(".notice.problem", "storage is full");
  await assertDraftIsWhole(app);
  assert.deepEqual(await draftIn(app), [DRAFT.localStorage["foreknown.draft"], DRAFT.indexedDB.draft]);
});

test("a draft in a later format is left as it is", async () => {
  const draft = '{"version":99,"workspace":{}}';
  const app = await rig.open({ profile: await profileWith({ localStorage: { "foreknown.draft": draft } }) });
  await app.see(".notice.problem", "a newer foreknown wrote it");
  await app.write(output("new"));
  await app.saved("new");
  assert.equal((await draftIn(app))[0], draft);
});

test("a full store is reported, its zip keeps secrets, and deleting a workspace saves the rest", async () => {
  const app = await rig.open();
  await app.start(output("old"));
  await app.saved("old");
  await app.page.evaluate(fillStorage);
  await app.start('locals { db_password = sensitive("made-up-9f3k") }\n');
  await app.see(".notice.problem", "storage is full");
  assert.match((await app.zip())["main.tf"].toString(), /made-up-9f3k/);

  await app.page.evaluate(() => (window.isFull = false));
  await app.button("Workspaces").click();
  await app.button("Delete Untitled").click();
  await app.button("Delete").click();
  await app.saved("made-up-9f3k");
});

test("with storage switched off, workspaces last as long as the page, which says so", async () => {
  const profile = await rig.newProfile();
  await profile.addInitScript(() => {
    const get = () => {
      throw new DOMException("denied", "SecurityError");
    };
    for (const name of ["localStorage", "indexedDB"]) Object.defineProperty(window, name, { get });
  });
  const app = await rig.open({ profile });
  await app.write(output("unsaved"));
  await app.see(".notice.problem", "switched off");
  await app.start(output("another"));
  await app.openWorkspace("Two node pools");
  assert.equal(await app.text(), output("unsaved"));

  const question = app.page.waitForEvent("dialog");
  await app.page.close({ runBeforeUnload: true });
  assert.equal((await question).type(), "beforeunload");
  await (await question).accept();
});
