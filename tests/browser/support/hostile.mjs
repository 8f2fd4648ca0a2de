// The inputs that pass foreknown's limits. See tests/README.md for their form.
import { runsIn } from "./fixtures.mjs";

export const hostileInputs = runsIn("limits", "--pieces");

/** Runs in an `enginePage`, since some inputs are too large to send to it. */
export async function analyseHostile({ files, engine: release }) {
  const repeated = ([text, times]) =>
    times > 1 && text.includes("{i}")
      ? Array.from({ length: times }, (_, i) => text.replaceAll("{i}", i).replaceAll("{j}", i + 1)).join("")
      : text.repeat(times);
  const textOf = (pieces) => pieces.map(repeated).join("");
  const engine = await window.startEngine();
  try {
    const texts = Object.entries(files).map(([path, pieces]) => [path, textOf(pieces)]);
    const start = performance.now();
    const { report, memory } = await engine.analyse({ files: Object.fromEntries(texts), engine: release });
    const milliseconds = performance.now() - start;
    const said = report.diagnostics.map((found) => `${found.get("summary")}: ${found.get("detail")}`);
    return { plans: report.plans ?? null, said, milliseconds, memory };
  } finally {
    engine.stop();
  }
}
