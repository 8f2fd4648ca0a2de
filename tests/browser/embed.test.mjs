// The element and the iframe, in pages of another origin.
import assert from "node:assert/strict";
import { test } from "node:test";

import { assets, scratch, serveDuring } from "./support/hosts.mjs";
import { Playground, usePlayground } from "./support/playground.mjs";
import { mockHosts } from "./support/site.mjs";

const rig = usePlayground();

const FAILS = `resource "random_id" "a" {
  byte_length = 4
}

resource "random_pet" "b" {
  for_each = toset([random_id.a.hex])
}
`;
const PLANS = 'output "a" {\n  value = 1 + 1\n}\n';

const script = () => `<script type="module" src="${rig.site.url}embed.js"></script>`;
const element = (attributes, code = FAILS) => `<foreknown-playground ${attributes}><pre>${code}</pre></foreknown-playground>`;

/** Opens a page of another site. */
async function host(context, body, { files, head = script(), ...options } = {}) {
  const html = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Host</title>${head}<body>${body}`;
  const server = await serveDuring(context, scratch(context, { "index.html": html, ...files }));
  const page = await (await rig.newProfile({ serviceWorkers: "allow", ...options })).newPage();
  rig.site.requests.length = 0;
  await page.goto(server.url);
  return page;
}

/** One embedded playground, driven as the whole page is. */
async function embedded(page, selector = "foreknown-playground") {
  const playground = new Playground(page);
  const within = page.locator(selector);
  await within.scrollIntoViewIfNeeded();
  playground.editor = within.locator(".cm-content");
  playground.see = async (inner, hasText) => {
    const found = within.locator(inner, { hasText }).first();
    await found.waitFor();
    return found;
  };
  return playground;
}

/** All that an embed must leave alone. */
function hostState(page) {
  return page.evaluate(async () => ({
    url: location.href,
    history: history.length,
    local: { ...localStorage },
    session: { ...sessionStorage },
    cookie: document.cookie,
    databases: await indexedDB.databases(),
    caches: await caches.keys(),
    workers: (await navigator.serviceWorker.getRegistrations()).length,
    head: document.head.innerHTML,
    sheets: document.styleSheets.length + document.adoptedStyleSheets.length,
    children: document.body.childElementCount,
    button: getComputedStyle(document.querySelector("button")).font,
  }));
}

test("ten embeds start as they come into view, share one download, and leave the host alone", async (context) => {
  const gap = '<div style="height: 2000px"></div>';
  const ten = Array.from({ length: 10 }, (_, index) => gap + element(`id="e${index}"`, index % 2 ? PLANS : FAILS));
  const page = await host(context, `<button class="app button">Host</button>${ten.join("")}`);
  await page.evaluate(() => customElements.whenDefined("foreknown-playground"));
  const before = await hostState(page);
  assert.deepEqual(rig.site.requests, ["embed.js", "build.json", `${assets}element.js`]);

  for (let index = 0; index < 10; index++) {
    assert.equal(await page.locator(`#e${index} .stage`).count(), 0);
    await (await embedded(page, `#e${index}`)).verdict(index % 2 ? "plans" : "fails");
  }
  const first = await embedded(page, "#e0");
  await first.write(PLANS);
  await first.verdict("plans");
  await (await embedded(page, "#e2")).verdict("fails");

  assert.ok(rig.site.requests.includes(`${assets}engine_bg.wasm`));
  assert.deepEqual(rig.site.requests, [...new Set(rig.site.requests)]);
  assert.deepEqual(await hostState(page), before);
});

test("embeds that start at the same moment each have their editor", async (context) => {
  const codes = [0, 1, 2, 3].map((index) => `output "o" { value = ${index} }\n`);
  const page = await host(context, codes.map((code, index) => element(`id="e${index}" loading="eager"`, code)).join(""));
  for (const [index, code] of codes.entries()) {
    const app = await embedded(page, `#e${index}`);
    await app.verdict("plans");
    assert.equal(await app.text(), code);
  }
});

test("it grows with its content, and the host's styles, scrolling and shortcuts stay apart from it", async (context) => {
  const style = "<style>* { text-transform: uppercase; line-height: 5 } div, h2 { color: red !important }</style>";
  const page = await host(context, `<div style="height: 600px"></div>${element("", PLANS)}<div style="height: 2000px"></div>`, {
    head: style + script(),
    viewport: { width: 700, height: 640 },
  });
  await page.locator('.verdict[data-verdict="plans"]:not([data-busy])').waitFor();
  assert.equal(await page.evaluate(() => scrollY), 0);
  const app = await embedded(page);
  const look = await (await app.see("h2")).evaluate((heading) => {
    const { textTransform, color } = getComputedStyle(heading);
    return [textTransform, color === "rgb(255, 0, 0)"];
  });
  assert.deepEqual(look, ["none", false]);
  assert.ok(await page.locator("foreknown-playground > pre").isHidden());

  const height = async () => (await page.locator("foreknown-playground").boundingBox()).height;
  const short = await height();
  await app.write(FAILS);
  await app.verdict("fails");
  assert.ok((await height()) > short);

  await page.evaluate(() => addEventListener("keydown", () => (window.heardKey = true)));
  await app.editor.press("s");
  assert.equal(await page.evaluate(() => window.heardKey), undefined);
});

test("files beside the page, releases, read-only and a theme that the host can change", async (context) => {
  const files = {
    "pools/main.tf": 'resource "google_service_account" "a" {\n  project    = "p"\n  account_id = "node-pool"\n}\nmodule "m" {\n  source = "./m"\n  email  = google_service_account.a.email\n}\n',
    "pools/m/main.tf": 'variable "email" {}\nresource "terraform_data" "each" {\n  for_each = toset([var.email])\n}\n',
  };
  const attributes = 'src="pools/" files="main.tf m/main.tf" show="m/main.tf" providers="google@6.12.0" readonly theme="dark"';
  const page = await host(context, element(attributes, "only for readers without scripts"), { files });
  const app = await embedded(page);
  await app.verdict("fails");
  await app.editor.press("x");
  assert.equal(await app.text(), files["pools/m/main.tf"]);

  const set = (name, value) => page.locator("foreknown-playground").evaluate((it, pair) => it.setAttribute(...pair), [name, value]);
  await app.see('.app[data-theme="dark"]');
  await set("theme", "light");
  await app.see('.app[data-theme="light"]');
  await set("providers", "google@6.13.0");
  await app.verdict("plans");
  await set("engine", "terraform@1.3.9");
  await app.verdict("fails");
});

test("indented and highlighted code is read as it is shown", async (context) => {
  const body = `<foreknown-playground paste>
    <div data-file="main.tf"><pre><code>
      <b>output</b> "a" {<br>        value = "&lt;i>\${var.left_out}"
      }
    </code></pre></div>
  </foreknown-playground>`;
  const app = await embedded(await host(context, body));
  await app.verdict("plans");
  assert.equal(await app.text(), 'output "a" {\n  value = "<i>${var.left_out}"\n}\n');
});

test("a published module comes from the mirror", async (context) => {
  const mock = await mockHosts();
  context.after(() => mock.close());
  const call = 'module "m" {\n  source  = "example/pools/null"\n  version = "2.0.0"\n  pools   = [{ name = "a" }]\n}\n';
  const page = await host(context, element(`mirror="${mock.url}"`, call));
  await (await embedded(page)).verdict("plans");
  assert.deepEqual(await page.evaluate(() => indexedDB.databases()), []);
});

test("a wrong attribute is named, and the code still shows", async (context) => {
  const wrong = [
    ['src="gone.tf"', "gone.tf answered HTTP 404"],
    ['providers="google"', "not google"],
    ['show="other.tf"', "other.tf, which is not among the files"],
    ['link="v1.a.1" engine="terraform@1.5.7"', '"engine" cannot go with "link"'],
    ['files="../up.tf"', "leads out of the folder"],
    ['before="old.tf"', "old.tf answered HTTP 404"],
    ['before-files="main.tf"', '"before" must name the earlier file or folder'],
    ['link="v1.a.1" applied', '"applied" cannot go with "link"'],
  ];
  const elements = wrong.map(([attributes], index) => element(`id="e${index}" ${attributes}`));
  const page = await host(context, `${elements.join("")}<p>${element('id="cut" loading="eager"')}`);
  await page.locator("#cut .failure", { hasText: "keep it out of any <p>" }).waitFor();
  for (const [index, [, message]] of wrong.entries()) {
    await (await embedded(page, `#e${index}`)).see(".failure", message);
    assert.ok(await page.locator(`#e${index} > pre`).isVisible());
  }
});

test("a moved embed keeps its edits, and a removed one ends its workers", async (context) => {
  const page = await host(context, `${element("")}<aside></aside>`);
  const app = await embedded(page);
  await app.verdict("fails");
  await app.write(PLANS);
  await app.verdict("plans");
  await page.evaluate(() => document.querySelector("aside").append(document.querySelector("foreknown-playground")));
  assert.equal(await app.text(), PLANS);
  const ended = page.workers().map((worker) => worker.waitForEvent("close"));
  assert.ok(ended.length > 0);
  await page.evaluate(() => document.querySelector("aside").remove());
  await Promise.all(ended);
});

test("both snippets of the Embed dialog work, and the element's code shows without scripts", async (context) => {
  const text = `# </pre><img src=x> &amp;\n\n\n${FAILS}`;
  const app = await rig.open();
  await app.start(text);
  await app.verdict("fails");
  await app.button("Embed").click();
  const tags = await app.copied("Copy element");
  await app.button("Copy iframe").click();
  await app.button("Copy element").waitFor();
  const frame = await app.page.evaluate(() => navigator.clipboard.readText());

  const live = await embedded(await host(context, tags, { head: "" }));
  await live.verdict("fails");
  assert.equal(await live.text(), text);

  const still = await host(context, tags, { head: "", javaScriptEnabled: false });
  assert.equal(await still.locator("pre").innerText(), text);

  const listen = "<script>addEventListener('message', ({ data }) => (window.told = data))</script>";
  const framing = await host(context, frame.replace("embed.html", "embed.html?theme=dark&src=/bait"), { head: listen });
  const inside = framing.frameLocator("iframe");
  await inside.locator('.app[data-theme="dark"] .verdict[data-verdict="fails"]').waitFor();
  await framing.waitForFunction(() => window.told?.type === "foreknown:height" && window.told.height > 200);
  await framing.locator("iframe").evaluate((it) => (it.src = it.src.slice(0, -20)));
  await inside.locator(".verdict", { hasText: "link" }).waitFor();
});

const sized = (size) => `resource "terraform_data" "disk" {\n  triggers_replace = ${size}\n}\n`;

test("the earlier code of a pretended apply can be inline, a file, a folder, or the code itself", async (context) => {
  const other = '<pre data-file="other.tf">resource "terraform_data" "same" {}</pre>';
  const elements = [
    `<foreknown-playground id="e0"><pre>${sized(2)}</pre>${other}<pre data-before hidden>${sized(1)}</pre></foreknown-playground>`,
    element('id="e1" before="old.tf" readonly', sized(2)),
    element('id="e2" src="new/" files="main.tf other.tf" before="old/" before-files="main.tf"'),
    element('id="e3" applied', sized(1)),
  ];
  const files = { "old.tf": sized(1), "old/main.tf": sized(1), "new/main.tf": sized(2), "new/other.tf": 'resource "terraform_data" "same" {}' };
  const page = await host(context, elements.join(""), { files });
  const applied = await embedded(page, "#e3");
  await applied.see(".verdict", "It changes nothing");
  await applied.write(sized(2));
  await applied.see(".change-label", "forces replacement");
  for (const id of ["#e0", "#e1", "#e2"]) {
    const app = await embedded(page, id);
    await app.see(".verdict", "This plans, and replaces terraform_data.disk.");
    await app.see(".argument .values", "1 → 2");
  }
  assert.deepEqual(await page.locator("#e1 .prior button").allTextContents(), ["See the edits"]);
  assert.deepEqual(await page.evaluate(() => indexedDB.databases()), []);
});

test("the Embed dialog's snippets carry a pretended apply, and so does the way back", async (context) => {
  const app = await rig.open();
  await app.start(sized(1));
  await app.pretend();
  await app.write(sized(2));
  await app.change("replace", "terraform_data.disk");
  await app.button("Embed").click();
  const tags = await app.copied("Copy element");
  await app.button("Copy element").waitFor();
  const frame = await app.copied("Copy iframe");

  await (await host(context, frame, { head: "" })).frameLocator("iframe").locator(".change.action-replace").waitFor();
  const page = await host(context, tags, { head: "" });
  await (await embedded(page)).change("replace", "terraform_data.disk");
  const opened = page.context().waitForEvent("page");
  await page.getByRole("button", { name: "Open in foreknown" }).click();
  await new Playground(await opened).change("replace", "terraform_data.disk");
});

test("it runs under the documented content security policy", async (context) => {
  const site = new URL(rig.site.url).origin;
  const policy = `default-src 'none'; script-src ${site} 'wasm-unsafe-eval'; connect-src ${site}; worker-src blob:; style-src 'unsafe-inline'; img-src data:`;
  const head = `<meta http-equiv="Content-Security-Policy" content="${policy}">${script()}`;
  await (await embedded(await host(context, element(""), { head }))).verdict("fails");
});
