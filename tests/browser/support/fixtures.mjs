// The cases under tests/, as crates/tools/fixtures reads them.
import { execFileSync } from "node:child_process";
import { join } from "node:path";

import { target } from "./hosts.mjs";

/** One object for each run of each case: `name`, `plans`, `says`, and `workspace` or (with --pieces) `files` and `engine`. */
export function runsIn(path, ...options) {
  const program = join(target, "debug/foreknown-fixtures");
  const lines = execFileSync(program, [path, ...options], { encoding: "utf8", maxBuffer: 1 << 28 });
  return lines.trim().split("\n").map((line) => JSON.parse(line));
}
