// Loopback servers: the built site, and the stand-in for the module hosts.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../../..", import.meta.url));

/** Not the top, so that every test shows that the site works under any path. */
const SUB_PATH = "/tools/foreknown/";
const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export const HOST_NAMES = [
  "jsdelivr_data",
  "jsdelivr_cdn",
  "opentofu",
  "github_api",
  "github_raw",
  "gitlab",
];

/** Serves a folder. `requests` holds every path that was asked for, relative to it. */
export async function serve(folder = join(root, "dist")) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const path = pathname.slice(SUB_PATH.length).replace(/(^|\/)$/, "$1index.html");
    requests.push(path);
    const body =
      pathname.startsWith(SUB_PATH) && (await readFile(join(folder, path)).catch(() => false));
    response.writeHead(body ? 200 : 404, {
      "Content-Type": TYPES[extname(path)] ?? "application/octet-stream",
      "Access-Control-Allow-Origin": "*",
    });
    response.end(body || "Not found");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}${SUB_PATH}`,
    requests,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

/** Starts `crates/tools/mock-hosts` on these folders of repositories. */
export async function mockHosts(folders = [join(root, "tests/modules")]) {
  const program = process.env.MOCK_HOSTS ?? join(root, "target/debug/mock-hosts");
  const child = spawn(program, folders, { stdio: ["ignore", "pipe", "inherit"] });
  await once(child, "spawn");
  const [url] = await once(createInterface(child.stdout), "line");
  return {
    url,
    /** As the page's settings hold them. */
    hosts: Object.fromEntries(HOST_NAMES.map((name) => [name, `${url}/${name}`])),
    control: async (path) => (await fetch(`${url}/control/${path}`)).text(),
    close: () => child.kill(),
  };
}
