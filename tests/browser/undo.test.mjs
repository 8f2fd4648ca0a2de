// One history for typing, files, settings and repairs, which never leaves its workspace.
import assert from "node:assert/strict";
import { test } from "node:test";

import { scratch, serveDuring } from "./support/hosts.mjs";
import { Playground, usePlayground } from "./support/playground.mjs";

const rig = usePlayground();

const SNIPPET = 'output "pasted" { value = 1 }\n';
const UNDO = "ControlOrMeta+z";
const REDO = "ControlOrMeta+Shift+Z";

test("an undo after a cut gives back what was cut, and never the workspace before a paste", async () => {
  const app = await rig.open();
  await app.paste(SNIPPET);
  await app.see(".cm-line", "pasted");
  await app.editor.press("ControlOrMeta+End");
  await app.page.keyboard.insertText("#word");
  await app.editor.press("Shift+Home");
  await app.editor.press("ControlOrMeta+x");
  await app.gone(".cm-line", "#word");
  await app.editor.press(UNDO);
  await app.see(".cm-line", "#word");
  for (let presses = 0; presses < 4; presses++) await app.editor.press(UNDO);
  assert.equal(await app.text(), SNIPPET);
  await app.editor.press(REDO);
  await app.reload();
  assert.equal(await app.text(), `${SNIPPET}#word`);
});

test("typing, a new file, a setting and a removal are undone and redone in their order", async () => {
  const app = await rig.open();
  await app.start("locals { a = 1 }\n");
  const engine = app.page.getByLabel("Engine");
  const state = async () => {
    await app.answered();
    return [await app.page.locator(".tree-item").allTextContents(), await app.text(), await engine.inputValue()];
  };
  const changes = [
    async () => {
      await app.button("Add a file").click();
      await app.page.getByLabel("Path").fill("b.tf");
      await app.button("Add").click();
    },
    () => app.write("locals { b = 2 }\n"),
    () => engine.selectOption({ label: "OpenTofu 1.9" }),
    () => app.button("Remove this file").click(),
  ];
  const states = [await state()];
  for (const change of changes) {
    await change();
    states.push(await state());
  }

  // With the focus outside the editor.
  for (const before of states.slice(0, -1).reverse()) {
    await app.page.keyboard.press(UNDO);
    assert.deepEqual(await state(), before);
  }
  for (const after of states.slice(1, -1)) {
    await app.button("Redo the last change").click();
    assert.deepEqual(await state(), after);
  }
  await app.reload();
  assert.deepEqual(await state(), states.at(-2));
});

test("each workspace keeps its own history while another is open", async () => {
  const app = await rig.open();
  await app.start("locals { first = 1 }\n");
  await app.write("locals { second = 2 }\n");
  await app.paste(SNIPPET);
  await app.see(".cm-line", "pasted");
  await app.openWorkspace("Untitled");
  await app.editor.press(UNDO);
  await app.reload();
  assert.equal(await app.text(), "locals { first = 1 }\n");
});

for (const [kind, attribute] of [
  ["an embed", ""],
  ["a read-only embed", "readonly"],
]) {
  test(`with nothing to undo, Ctrl+Z leaves the code of ${kind} alone`, async (context) => {
    const html = `<!doctype html><script type="module" src="${rig.site.url}embed.js"></script>
      <foreknown-playground ${attribute}><pre data-file="main.tf">${SNIPPET}</pre></foreknown-playground>`;
    const host = await serveDuring(context, scratch(context, { "index.html": html }));
    const app = new Playground(await (await rig.newProfile()).newPage());
    await app.page.goto(host.url);
    await app.verdict("plans");
    const before = await app.text();
    await app.editor.press(UNDO);
    await app.verdict("plans");
    assert.equal(await app.text(), before);
    if (attribute === "") {
      await app.write("locals {}");
      await app.editor.press(UNDO);
      assert.equal(await app.text(), before);
      await app.editor.press(REDO);
      assert.equal(await app.text(), "locals {}");
    }
    await app.reload();
    assert.equal(await app.text(), before);
  });
}
