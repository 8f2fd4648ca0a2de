// Nothing wedges the page.
import assert from "node:assert/strict";
import { test } from "node:test";

import { engineWorker, usePlayground } from "./support/playground.mjs";

const rig = usePlayground();
const output = (text) => `output "o" { value = "${text}" }\n`;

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
