import { gzipSync, inflateRawSync } from "node:zlib";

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

const CENTRAL_HEADER = 0x02014b50;
const END_OF_DIRECTORY = 0x06054b50;
const MADE_ON_UNIX = 0x0314;
const UTF8_NAMES = 0x0800;

/** Little-endian numbers, each given as `[bytes, value]`. */
function packed(...fields) {
  return Buffer.concat(
    fields.map(([length, value]) => {
      const bytes = Buffer.alloc(length);
      bytes.writeUIntLE(value, 0, length);
      return bytes;
    }),
  );
}

/** A zip of texts, bytes and symbolic links (`{ link: "target" }`), by path. */
export function zipOf(entries) {
  const [files, directory] = [[], []];
  let offset = 0;
  for (const [path, entry] of Object.entries(entries)) {
    const isLink = typeof entry.link === "string";
    const [name, data] = [Buffer.from(path), Buffer.from(isLink ? entry.link : entry)];
    const mode = isLink ? 0o120777 : 0o100644;
    // A gzip ends with the same checksum that a zip wants, and then a length.
    const checksum = gzipSync(data).subarray(-8).readUInt32LE();
    const sizes = [[4, checksum], [4, data.length], [4, data.length], [2, name.length], [2, 0]];
    const shared = packed([2, 20], [2, UTF8_NAMES], [2, STORED], [2, 0], [2, 0x21], ...sizes);
    const place = packed([6, 0], [2, 0], [2, mode], [4, offset]);
    directory.push(Buffer.concat([packed([4, CENTRAL_HEADER], [2, MADE_ON_UNIX]), shared, place, name]));
    files.push(Buffer.concat([packed([4, FILE_HEADER]), shared, name, data]));
    offset += files.at(-1).length;
  }
  const listed = Buffer.concat(directory);
  const end = packed([4, END_OF_DIRECTORY], [4, 0], [2, files.length], [2, files.length], [4, listed.length], [4, offset], [2, 0]);
  return Buffer.concat([...files, listed, end]);
}
