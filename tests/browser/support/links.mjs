import assert from "node:assert/strict";
import { inflateSync } from "node:zlib";

/** The text, followed by what each link in it holds. */
export function unpacked(text) {
  const links = Array.from(text.matchAll(/v\d\.([\w-]+)\.\d+/g), ([, data]) => inflateSync(Buffer.from(data, "base64url")));
  assert.notEqual(links.length, 0);
  return text + links.join("");
}
