// Seeded runs of random actions. After each, every text that the user did not delete is stored.
// `SEEDS=7,8,9` runs others.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { scratch } from "./support/hosts.mjs";
import { usePlayground } from "./support/playground.mjs";

const rig = usePlayground();

const SEEDS = (process.env.SEEDS ?? "1,2,3").split(",").map(Number);
/** How often a run takes each action. */
const ROUNDS = 3;

/** Each text that the user brings holds a mark of its own, by which it is found again. */
const marksIn = (text) => text.match(/mark\d+x/g) ?? [];
const without = (marks, others) => marks.filter((mark) => !others.includes(mark)).sort();
const code = (mark) => `locals { ${mark} = 1 }\n`;

/** The "minimal standard" generator. Gives a whole number below its argument. */
function generator(seed) {
  let state = seed * 7919;
  return (limit) => (state = (state * 48271) % 2147483647) % limit;
}

/** The marks of each stored workspace's files, by its address. With `before/`, those of its pretended apply. */
async function storedMarks(app, side = "") {
  const marks = new Map();
  for (const [[id, key], text] of await app.storedParts()) {
    const address = `#workspace=${id}`;
    if (key.startsWith(`${side}file/`)) marks.set(address, [...(marks.get(address) ?? []), ...marksIn(text)]);
  }
  return marks;
}

const addressOf = (app) => app.page.evaluate(() => location.hash);

async function isPossible(app, verb) {
  return (await app.button(`${verb} the last change`).getAttribute("aria-disabled")) === "false";
}

async function toEnd(app) {
  await app.editor.press("ControlOrMeta+End");
}

async function type({ app, mark }) {
  await toEnd(app);
  await app.page.keyboard.insertText(`\n# ${mark}`);
}

/** Does what opens a new workspace, and waits until that is shown. */
async function opening({ app, mark }, act) {
  await act();
  await app.see(".cm-line", mark);
  return { adds: [mark] };
}

/** Each gives the marks that it `adds` and `removes`, whether it is a `step` of the history, and whether it `applies`. */
const ACTIONS = {
  async type(turn) {
    await type(turn);
    return { adds: [turn.mark], step: true };
  },
  async "type, and reload at once"(turn) {
    await type(turn);
    await turn.app.reload();
    return { adds: [turn.mark] };
  },
  async cut({ app }) {
    await toEnd(app);
    const removes = marksIn((await app.text()).split("\n").at(-1));
    if (removes.length === 0) return {};
    await app.editor.press("Shift+Home");
    await app.editor.press("ControlOrMeta+x");
    return { removes, step: true };
  },
  async "paste into a file"({ app, mark, pick }) {
    await toEnd(app);
    const report = `\nIt fails:\n\n\`\`\`hcl\nlocals { a = 1 }\n\`\`\`\nError: ${mark}`;
    await app.pressPaste(pick([`\n# ${mark}`, report, `\n${rig.site.url}#v1.${mark}`]));
    return { adds: [mark], step: true };
  },
  "paste on the page": (turn) =>
    opening(turn, async () => {
      await turn.app.panel("Findings");
      await turn.app.pressPaste(code(turn.mark));
    }),
  async "paste what cannot be read"({ app, pick }) {
    await app.paste(pick(["Remember the milk", `${rig.site.url}#v1.eNp9zMEKwjAQhOFX`]));
    await app.see("dialog .problem-text");
    await app.button("Close").click();
    return {};
  },
  async "drop a note"({ app, mark, context }) {
    await app.drop(join(scratch(context, { [`${mark}.md`]: `# ${mark}` }), `${mark}.md`));
    await app.see(".cm-line", mark);
    return { adds: [mark], step: true };
  },
  async "drop a main.tf"(turn) {
    const folder = scratch(turn.context, { "main.tf": code(turn.mark) });
    return opening(turn, () => turn.app.drop(join(folder, "main.tf")));
  },
  "drop a folder": (turn) => opening(turn, () => turn.app.drop(scratch(turn.context, { "main.tf": code(turn.mark) }))),
  async "open a workspace"({ app, pick }) {
    const names = await app.workspaces();
    if (names.length > 0) await app.openWorkspace(pick(names));
    return {};
  },
  async "open an example"({ app }) {
    await app.button("Examples").click();
    await app.button(/^Ids in a set/).click();
    await app.page.waitForFunction(() => location.hash === "#example=ids-in-a-set");
    await app.button("Workspaces: Ids in a set").waitFor();
    await app.gone(".cm-line", /mark\d+x/);
    return {};
  },
  async "pretend to apply"({ app }) {
    const notice = app.page.locator(".notice", { hasText: /Pretended to apply|cannot be applied/ });
    if (await notice.isVisible()) await notice.getByRole("button", { name: "Dismiss" }).click();
    await app.button(/^(Pretend to apply|Apply again)$/).click();
    const isApplied = (await notice.innerText()).includes("Pretended");
    return { step: isApplied, applies: isApplied };
  },
  async "start fresh"({ app }) {
    if (!(await app.button("Start fresh").isVisible())) return {};
    await app.button("Start fresh").click();
    await app.prior("none");
    return { step: true };
  },
  async undo({ app }) {
    await app.editor.press("ControlOrMeta+z");
    return { takes: ["past", "future"] };
  },
  async redo({ app }) {
    await app.editor.press("ControlOrMeta+Shift+Z");
    return { takes: ["future", "past"] };
  },
  async reload({ app }) {
    await app.reload();
    return {};
  },
  async "go to the other tab"({ tabs }) {
    tabs.reverse();
    await tabs[0].app.page.bringToFront();
    return {};
  },
};

/** Edits and undos come more often, so that they meet. */
const DECK = [...Object.keys(ACTIONS), "type", "cut", "undo", "undo", "redo", "pretend to apply"];

function shuffled(items, below) {
  const left = [...items];
  return items.map(() => left.splice(below(left.length), 1)[0]);
}

/**
 * What an undo or a redo may do is to take back one step that this tab made in this workspace.
 * It may also do nothing, since a reload or another tab's change ends a history.
 */
function expectedOf(outcome, history, couldTake) {
  const { adds = [], removes = [], step, takes } = outcome;
  if (step) {
    history.past.push({ adds, removes });
    history.future = [];
  }
  if (!takes || !couldTake[takes[0]]) return { adds, removes };
  const taken = history[takes[0]].pop();
  assert.ok(taken, "there was nothing to take back");
  const reverse = { adds: taken.removes, removes: taken.adds };
  history[takes[1]].push(reverse);
  return reverse;
}

for (const seed of SEEDS) {
  test(`no text is lost in a random run of actions, with seed ${seed}`, async (context) => {
    const below = generator(seed);
    const pick = (items) => items[below(items.length)];
    const profile = await rig.newProfile();
    const newTab = async () => ({ app: await rig.open({ profile }), histories: new Map() });
    const tabs = [await newTab(), await newTab()];
    const names = shuffled(Array(ROUNDS).fill(DECK).flat(), below);

    let [before, applied] = [new Map(), new Map()];
    for (const [index, name] of names.entries()) {
      const { app, histories } = tabs[0];
      const left = await addressOf(app);
      const couldTake = { past: await isPossible(app, "Undo"), future: await isPossible(app, "Redo") };
      const outcome = await ACTIONS[name]({ app, tabs, context, pick, mark: `mark${index}x` });
      await app.answered();
      await app.saved();
      const [address, after] = [await addressOf(app), await storedMarks(app)];

      // An example that is changed, or a tab that has fallen behind, goes on under a new address.
      const isEdit = outcome.step || outcome.takes;
      const history = histories.get(isEdit ? left : address) ?? { past: [], future: [] };
      if (isEdit) histories.delete(left);
      histories.set(address, history);

      const story = `after ${names.slice(0, index + 1).join(", ")}`;
      const { adds, removes } = expectedOf(outcome, history, couldTake);
      for (const [stored, marks] of before) {
        const kept = without(marks, stored === address ? removes : []);
        assert.deepEqual(without(kept, after.get(stored) ?? []), [], `lost ${story}`);
      }
      assert.deepEqual(without(adds, [...after.values()].flat()), [], `not stored ${story}`);
      before = after;

      // A pretended apply has the text of its moment, and no edit touches it.
      const nowApplied = await storedMarks(app, "before/");
      if (outcome.applies) assert.deepEqual(nowApplied.get(address), after.get(address), `not applied ${story}`);
      for (const [stored, marks] of applied) {
        const mayChange = stored === address && (outcome.applies || outcome.takes || name === "start fresh");
        if (!mayChange) assert.deepEqual(nowApplied.get(stored), marks, `the prior changed ${story}`);
      }
      applied = nowApplied;
    }

    // What is stored is also what the user gets back.
    const { app } = tabs[0];
    await app.reload();
    const shown = [];
    for (const name of await app.workspaces()) {
      await app.openWorkspace(name);
      for (const file of await app.page.locator(".tree-item:not([aria-expanded])").all()) {
        await file.click();
        await file.and(app.page.locator('[aria-current="true"]')).waitFor();
        await toEnd(app);
        shown.push(...marksIn(await app.text()));
      }
    }
    assert.deepEqual(without([...before.values()].flat(), shown), []);
  });
}
