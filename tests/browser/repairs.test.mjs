// A repair's class, and the question before one that is not safe.
import assert from "node:assert/strict";
import { test } from "node:test";

import { assertAccessible } from "./support/axe.mjs";
import { usePlayground } from "./support/playground.mjs";

const rig = usePlayground();

const MOVES = `resource "terraform_data" "subnet" {
  for_each = toset(["a", "b"])
}

resource "terraform_data" "database" {
  for_each = toset([for s in terraform_data.subnet : s.id])
  input    = each.value
}
`;

const UNSAFE = `variable "names" {
  default   = ["a"]
  sensitive = true
}

resource "terraform_data" "user" {
  for_each = toset(var.names)
}
`;

test("a safe repair shows its diff, is applied at once, and can be undone", async () => {
  const app = await rig.open();
  const before = await app.text();
  await app.see(".repair[open] .diff .added");
  await app.see(".repair[open] .safety", /^safe$/);
  await app.button("Apply").first().click();
  await app.verdict("plans");
  await app.button("Undo").click();
  await app.verdict("fails");
  assert.equal(await app.text(), before);
});

for (const [safety, text, risk] of [
  ["moves", MOVES, "terraform_data.database"],
  ["unsafe", UNSAFE, "sensitive"],
]) {
  test(`a repair of the class ${safety} first says what would change, and asks`, async () => {
    const app = await rig.open();
    await app.start(text);
    await app.see(".repair[open] .risks li", risk);
    assert.equal(await app.page.locator(".repair[open] .safety").textContent(), safety);

    await app.button("Apply").first().click();
    await app.see("dialog .risks li", risk);
    await assertAccessible(app.page, "the question");
    // The key that opened it must not also answer yes.
    await app.page.keyboard.press("Enter");
    await app.gone("dialog");
    await app.verdict("fails");
    assert.equal(await app.text(), text);

    await app.button("Apply").first().click();
    await app.button("Apply anyway").click();
    await app.verdict("plans");
    await app.button("Undo").click();
    await app.verdict("fails");
    assert.equal(await app.text(), text);
  });
}
