import { inflateRawSync } from "node:zlib";

const FILE_HEADER = 0x04034b50;
const STORED = 0;

/** The bytes of each file, by path, in a zip that has each file's size before it. */
export function unzip(zip) {
  const files = {};
  for (let at = 0; zip.readUInt32LE(at) === FILE_HEADER; ) {
    const nameEnd = at + 30 + zip.readUInt16LE(at + 26);
    const start = nameEnd + zip.readUInt16LE(at + 28);
    const data = zip.subarray(start, start + zip.readUInt32LE(at + 18));
    files[zip.toString("utf8", at + 30, nameEnd)] = zip.readUInt16LE(at + 8) === STORED ? data : inflateRawSync(data);
    at = start + data.length;
  }
  return files;
}
