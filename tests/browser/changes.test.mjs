// A pretended apply, and the changes that each edit shows after it.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { assertAccessible } from "./support/axe.mjs";
import { scratch } from "./support/hosts.mjs";
import { unpacked } from "./support/links.mjs";
import { usePlayground } from "./support/playground.mjs";
import { mockHosts } from "./support/site.mjs";

const rig = usePlayground();
let mock;
before(async () => (mock = await mockHosts()));
after(() => mock?.close());

const APPLIED = `resource "terraform_data" "network" {
  triggers_replace = "10.0.0.0/16"
}

resource "terraform_data" "server" {
  triggers_replace = terraform_data.network.id
}

resource "terraform_data" "record" {
  input = terraform_data.server.id
}
`;

async function applied(code = APPLIED, options) {
  const app = await rig.open(options);
  await app.start(code);
  await app.pretend();
  return app;
}

async function edited(options) {
  const app = await applied(APPLIED, options);
  await app.replace("10.0.0.0", "10.1.0.0");
  await app.change("replace", "terraform_data.network");
  return app;
}

const example = (name, options) => rig.open({ url: `${rig.site.url}#example=${name}`, ...options });
const headline = (app, text) => app.see(".verdict:not([data-busy]) h2", text);

/** Each listed change, after its depth in its tree. */
const outline = (app) =>
  app.page.locator(".change").evaluateAll((all) => all.map((it) => `${it.style.getPropertyValue("--depth")} ${it.dataset.address}`));

async function assertCascade(app) {
  await headline(app, "This replaces 2 instances");
  await app.change("update", "terraform_data.record");
  assert.deepEqual(await outline(app), ["0 terraform_data.network", "1 terraform_data.server", "2 terraform_data.record"]);
}

test("after a pretended apply an edit shows its changes, and a reload keeps them", async () => {
  const app = await applied();
  await app.see(".verdict", "It changes nothing");
  await app.see(".panel", "Nothing changes");
  await app.replace("10.0.0.0", "10.1.0.0");
  await assertCascade(app);
  await app.saved();
  await app.reload();
  await assertCascade(app);

  const argument = async (address) => (await app.change("replace", address)).locator(".argument").innerText();
  assert.match(await argument("terraform_data.network"), /forces replacement\s+really changes\s+"10.0.0.0\/16" → "10.1.0.0\/16"/);
  assert.match(await argument("terraform_data.server"), /→ \(known after apply\)/);
  assert.deepEqual(await app.page.locator(".margin .sign").allTextContents(), ["±", "±", "±", "±", "~", "~"]);
  const labels = await app.page.locator(".change-label").allTextContents();
  assert.deepEqual(labels, ["replaced", "forces replacement", "replaced", "forces replacement", "updated"]);
});

test("a sign in the margin leads to its change, whose chain leads back to the code", async () => {
  const app = await edited();
  await app.panel("Plan");
  await app.page.locator(".margin .sign.action-update").first().click();
  const record = await app.change("update", "terraform_data.record");
  await record.locator(".step.root", { hasText: "terraform_data.network" }).getByRole("button").click();
  await app.see(".highlight.chosen", "10.1.0.0/16");
});

test("applying, applying again and starting fresh are each one step, and are saved", async () => {
  const app = await edited();
  await app.button("See the edits").click();
  await app.see("dialog .removed", "10.0.0.0/16");
  await app.see("dialog .added", "10.1.0.0/16");
  await app.button("Close").click();

  await app.pretend();
  await app.see(".verdict", "It changes nothing");
  await app.button("Undo").click();
  await assertCascade(app);

  await app.button("Start fresh").click();
  await app.prior("none");
  await app.gone(".margin .sign");
  await app.gone(".panel-tabs button", "Changes");
  await app.saved();
  assert.ok((await app.storedParts()).every(([[, key]]) => !key.startsWith("before/")));
  await app.button("Undo").click();
  await app.saved();
  await app.reload();
  await assertCascade(app);
});

test("code that cannot be applied is refused, and nothing changes", async () => {
  const app = await rig.open();
  await app.start('resource "terraform_data" "a" { input = local.missing }\n');
  await app.verdict("fails");
  await app.button("Pretend to apply").click();
  await app.see(".notice.problem", "cannot be applied. It stops at “Reference to undeclared local value”");
  await app.prior("none");
});

test("what only a provider's facts could tell is undetermined, with the reason", async () => {
  const app = await applied('resource "acme_widget" "a" {\n  size = 1\n}\n');
  await app.replace("size = 1", "size = 2");
  await headline(app, "This may change 1 instance");
  assert.match(await (await app.change("undetermined", "acme_widget.a")).innerText(), /because there are no facts for acme_widget/);
});

test("a value that foreknown does not have is never said to really change", async () => {
  const app = await applied('variable "size" {}\nresource "terraform_data" "a" {\n  triggers_replace = var.size\n}\n');
  await app.replace("var.size", '"large"');
  const tags = (await app.change("undetermined", "terraform_data.a")).locator(".argument .tag");
  assert.deepEqual(await tags.allTextContents(), ["may be the same"]);
});

test("the focus stays in the line of the prior when its buttons change", async () => {
  const app = await applied();
  await app.button("Start fresh").press("Enter");
  await app.prior("none");
  await app.see(".prior button:focus", "Pretend to apply");
});

test("a needless replacement is only unknown, and its repair removes it", async () => {
  const app = await example("lookup-replaces");
  await headline(app, "This replaces 1 instance");
  const table = await app.change("replace", "aws_route_table.app");
  await table.locator(".tag", { hasText: "only unknown" }).waitFor();
  await app.see(".line-label", "Replaced only because a value is unknown");
  await table.getByRole("button", { name: "How to avoid this" }).click();
  await app.see(".repair", "Checked: this warning goes away");
  await app.apply(await app.see(".repair", "through a local"));
  await app.see(".verdict:not([data-busy])", "It updates 1 instance");
  await app.saved();
  await app.reload();
  await app.change("update", "aws_subnet.app");
  assert.deepEqual(await outline(app), ["0 aws_subnet.app"]);
});

test("what plans only because its source exists says that a fresh workspace fails", async () => {
  const app = await example("source-exists");
  await app.verdict("plans");
  await app.page.locator(".verdict .aside", { hasText: "In a fresh workspace it would fail" }).getByRole("button").click();
  await app.see(".finding.warning", "This would fail in a fresh workspace");
  await app.see(".repair");
  await app.button("Start fresh").click();
  await app.verdict("fails");
});

test("the counts filter the list, and a change in a module marks its call", async (context) => {
  const module = 'variable "n" {}\nresource "terraform_data" "a" {\n  count = var.n\n  input = var.n\n}\n';
  const app = await rig.open();
  await app.drop(scratch(context, { "main.tf": 'module "m" {\n  source = "./m"\n  n      = 3\n}\n', "m/main.tf": module }));
  await app.see(".notice", "Opened 2 files");
  await app.pretend();
  await app.replace("= 3", "= 2");
  await app.see(".change-label", "inside: 1 destroyed, 2 updated");
  await app.button("1 destroyed").click();
  await app.gone(".change.action-update");
  assert.deepEqual(await outline(app), ["0 module.m.terraform_data.a[2]"]);
});

test("the applied release of a published module is loaded again beside the new one", async () => {
  const call = 'module "pools" {\n  source  = "example/pools/null"\n  version = "1.0.0"\n  pools   = [{ name = "web", account = "a" }]\n}\n';
  const app = await rig.open({ hosts: mock.hosts });
  await app.start(call);
  await app.verdict("plans");
  await app.pretend();
  await app.write(call.replace("1.0.0", "1.1.0").replace("web", "api"));
  await headline(app, "This destroys 1 instance");
  await app.saved();
  assert.ok((await app.storedParts()).every(([[, key]]) => !/file\/(?!main\.tf$)/.test(key)));
  await app.reload();
  await headline(app, "This destroys 1 instance");
});

test("a link and a copied report carry the pretended apply", async () => {
  const app = await edited();
  await app.button("Share").click();
  await app.see("dialog", "The code of the pretended apply goes too");
  const link = await app.copied("Copy link");
  await app.button("Copy link").waitFor();
  const report = await app.copied("Copy as issue");

  const reader = await rig.open({ url: link });
  await assertCascade(reader);
  await reader.reload();
  await assertCascade(reader);

  const other = await rig.open();
  await other.paste(report);
  await assertCascade(other);
  await other.saved();
  await other.reload();
  await assertCascade(other);
});

test("Minimise keeps a replacement, and the pretended apply that it needs", async () => {
  const app = await edited();
  await app.button("Share").click();
  await app.button("Minimise").click();
  await app.see(".notice", "Minimised from");
  await app.saved();
  await app.reload();
  await app.change("replace", "terraform_data.network");
  assert.doesNotMatch(await app.text(), /record/);
});

test("a secret that only the applied code had is hidden, and is not shared", async () => {
  const code = (password) => `variable "password" {
  default   = "${password}"
  sensitive = true
}
resource "terraform_data" "login" {
  input = var.password
}
`;
  const app = await applied(code("made-up-old-password"));
  await app.write(code("made-up-new-password"));
  assert.doesNotMatch(await (await app.change("update", "terraform_data.login")).innerText(), /made-up/);
  await app.page.getByRole("switch", { name: "Show sensitive" }).click();
  await app.see(".argument .before", "made-up-old-password");
  await app.button("Share").click();
  assert.doesNotMatch(unpacked(await app.copied("Copy as issue")), /made-up-(old|new)/);
});

for (const [colorScheme, width] of [["light", 1400], ["dark", 1400], ["light", 380], ["dark", 380]]) {
  test(`axe finds nothing in the changes, in ${colorScheme} at ${width} px`, async () => {
    const app = await example("lookup-replaces", { colorScheme, viewport: { width, height: 800 } });
    const table = await app.change("replace", "aws_route_table.app");
    await table.getByRole("button", { name: "Why?" }).click();
    await app.see(".change .step.replaces");
    await app.button("1 replaced").click();
    await assertAccessible(app.page, "the Changes panel");
    await app.button("See the edits").click();
    await app.see("dialog .diff");
    await assertAccessible(app.page, "the edits");
  });
}
