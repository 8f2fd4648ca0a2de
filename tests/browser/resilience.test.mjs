// Nothing wedges the page, and no draft is lost silently.
import assert from "node:assert/strict";
import { test } from "node:test";

import { usePlayground } from "./support/playground.mjs";

const rig = usePlayground();
const output = (text) => `output "o" { value = "${text}" }\n`;

async function engineWorker(page) {
  for (const worker of page.workers()) {
    if ((await worker.evaluate(() => self.name).catch(() => "")) === "engine") return worker;
  }
  throw new Error("the page has no engine worker");
}

test("a worker that throws is replaced, and the text is kept", async () => {
  const app = await rig.open({ expectedError: /on purpose/ });
  await app.start(output("before"));
  await app.verdict("plans");
  await (
    await engineWorker(app.page)
  ).evaluate(() => {
    self.onmessage = () => {
      throw new Error("on purpose");
    };
  });
  await app.write(output("fatal"));
  assert.match(await (await app.verdict("stopped")).innerText(), /on purpose/);
  assert.equal(await app.text(), output("fatal"));
  await app.write(output("after"));
  await app.verdict("plans");
  await app.see(".cm-line .is-known", "after");
});

test("a worker that gives no answer is ended and replaced", async () => {
  const profile = await rig.newProfile();
  await profile.clock.install();
  const app = await rig.open({ profile });
  await app.start(output("before"));
  await app.verdict("plans");
  const worker = await engineWorker(app.page);
  await worker.evaluate(() => (self.onmessage = null));
  const ended = worker.waitForEvent("close");
  await app.write(output("stuck"));
  await app.see(".verdict[data-busy]");
  await profile.clock.fastForward(60_000);
  await app.see(".verdict", "gave no answer");
  await ended;
  await app.button("Try again").click();
  await app.verdict("plans");
});

test("input past a limit gets a message that names it, and stays in the editor", async () => {
  const app = await rig.open();
  await app.start('resource "terraform_data" "a" { count = 1e12 }\n');
  await app.see(".finding", /limit/i);
  await app.write(`locals { a = ${"[".repeat(100_000)} }\n`);
  await app.see(".finding", /nest/i);
  await app.write(output("fine"));
  await app.verdict("plans");
});

test("a reload keeps the draft, even straight after a key", async () => {
  const app = await rig.open();
  await app.page.getByLabel("Engine").selectOption({ label: "OpenTofu 1.9" });
  await app.replace('"batch"', '"kept"');
  await app.page.reload();
  await app.see(".cm-line", '"kept"');
  await app.verdict("fails");
  assert.match(await app.page.getByLabel("Engine").inputValue(), /^opentofu@1\.9/);
});

test("undoing from one example to another leaves the draft alone", async () => {
  const app = await rig.open();
  await app.write(output("mine"));
  await app.saved("mine");
  const example = async (index) => {
    const before = await app.text();
    await app.button("Examples").click();
    await app.page.locator(".menu-item:visible").nth(index).click();
    while ((await app.text()) === before) await app.page.waitForTimeout(50);
    return app.text();
  };
  const first = await example(1);
  await example(2);
  await app.page.locator(".cm-content").press("ControlOrMeta+z");
  await app.see(".notice", "Undone");
  assert.equal(await app.text(), first);
  await app.page.reload();
  await app.see(".cm-line", "mine");
});

async function profileWithDraft(text) {
  const profile = await rig.newProfile();
  await profile.addInitScript(
    (text) => location.host && localStorage.setItem("foreknown.draft", text),
    text,
  );
  return profile;
}

test("a draft in format 1 opens", async () => {
  const draft = '{"version":1,"workspace":{"version":1,"files":{"a.tf":"locals { frozen = 1 }"}}}';
  const app = await rig.open({ profile: await profileWithDraft(draft) });
  await app.see(".cm-line", "frozen");
});

test("a draft in a later format is left as it is", async () => {
  const draft = '{"version":99,"workspace":{}}';
  const app = await rig.open({ profile: await profileWithDraft(draft) });
  await app.write(output("new"));
  await app.verdict("plans");
  await app.page.evaluate(() => dispatchEvent(new Event("pagehide")));
  await app.see(".notice.problem", "a newer foreknown wrote it");
  assert.equal(await app.page.evaluate(() => localStorage.getItem("foreknown.draft")), draft);
});

test("a full store is reported, and the zip that stands in for the draft keeps its secrets", async () => {
  const app = await rig.open();
  await app.page.evaluate(() => {
    for (let size = 1 << 22; size > 0; size >>= 1) {
      try {
        localStorage.setItem(`filler ${size}`, "x".repeat(size));
      } catch {
        // Half as much may still fit.
      }
    }
  });
  await app.replace(/$/, 'locals { db_password = sensitive("made-up-9f3k") }\n');
  await app.see(".notice.problem", "storage is full");
  assert.match((await app.zip())["main.tf"].toString(), /made-up-9f3k/);
});

test("with storage switched off the page works, and says that it cannot save", async () => {
  const profile = await rig.newProfile();
  await profile.addInitScript(() => {
    const get = () => {
      throw new DOMException("denied", "SecurityError");
    };
    for (const name of ["localStorage", "indexedDB"]) Object.defineProperty(window, name, { get });
  });
  const app = await rig.open({ profile });
  await app.write(output("unsaved"));
  await app.verdict("plans");
  await app.see(".notice.problem", "switched off");
});

test("of two tabs, neither writes over the other's draft unasked", async () => {
  const profile = await rig.newProfile();
  const first = await rig.open({ profile });
  await first.write(output("first"));
  await first.saved("first");
  const second = await rig.open({ profile });
  await second.write(output("second"));
  await second.saved("second");

  await first.see(".notice.problem", "Another tab");
  await first.write(output("first again"));
  await first.page.evaluate(() => dispatchEvent(new Event("pagehide")));
  await first.saved("second");
  await first.button("Keep this one").click();
  await first.saved("first again");
  await second.button("Load that draft").click();
  await second.see(".cm-line", "first again");
});
