// The guide, "Why is this known only after apply?".
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { assertAccessible } from "./support/axe.mjs";
import { usePlayground } from "./support/playground.mjs";
import { root } from "./support/site.mjs";

const rig = usePlayground();

const read = (path) => readFileSync(join(root, path), "utf8");
const examples = JSON.parse(read("web/examples/index.json"));
const shown = Array.from(read("web/guide/guide.html").matchAll(/<!-- example (\S+) -->/g), ([, folder]) => folder);

async function openGuide(options) {
  const page = await (await rig.newProfile(options)).newPage();
  await page.goto(`${rig.site.url}guide.html`);
  return page;
}

async function verdictOf(playground) {
  await playground.scrollIntoViewIfNeeded();
  const verdict = playground.locator('.verdict:not([data-verdict="loading"], [data-busy])');
  await verdict.waitFor();
  return verdict.getAttribute("data-verdict");
}

test("every example in the guide runs, and has the verdict of its entry", async () => {
  const page = await openGuide();
  for (const summary of await page.locator("main > details > summary").all()) await summary.click();
  const verdicts = [];
  for (const playground of await page.locator("foreknown-playground").all()) verdicts.push(await verdictOf(playground));
  const plans = (folder) => examples.find((example) => example.folder === folder).expect.plans;
  assert.deepEqual(verdicts, shown.map((folder) => (plans(folder) ? "plans" : "fails")));
});

test("without scripts the guide shows its code", async () => {
  const page = await openGuide({ javaScriptEnabled: false });
  const code = await page.locator("foreknown-playground pre").first().innerText();
  assert.equal(code, read(`web/examples/${shown[0]}/main.tf`));
});

for (const [colorScheme, width] of [["light", 1400], ["dark", 380]]) {
  test(`axe finds nothing in the guide, in ${colorScheme} at ${width} px`, async () => {
    const page = await openGuide({ colorScheme, viewport: { width, height: 800 } });
    for (const index of [0, 1]) await verdictOf(page.locator("foreknown-playground").nth(index));
    await assertAccessible(page, "the guide");
  });
}

test("the guide and its examples take the theme that was chosen in the playground", async () => {
  const app = await rig.open({ colorScheme: "light" });
  await app.button("Settings").click();
  await app.button("Dark").click();
  await app.page.goto(`${rig.site.url}guide.html`);
  const playground = app.page.locator("foreknown-playground").first();
  await verdictOf(playground);
  for (const element of [app.page.locator("html"), playground.locator(".app")]) {
    assert.equal(await element.evaluate((it) => getComputedStyle(it).colorScheme), "dark");
  }
});

test("on a phone an example is not much taller than the screen", async () => {
  const page = await openGuide({ viewport: { width: 380, height: 800 } });
  const playground = page.locator("foreknown-playground").first();
  await verdictOf(playground);
  await playground.locator(".repair").first().waitFor();
  assert.ok((await playground.boundingBox()).height < 1200);
});
