// `analyze()`, but for how files are read.
import init, { Existing, Library, Opened } from "../generated/whole-engine.js";
import type * as Api from "./api";

/** The build's folder in the site; the bundler fills it in. */
declare const ASSETS: string;

/** Not a literal in `new URL`, which a bundler would try to resolve as one file. */
const BESIDE_THIS_SCRIPT = "site/";

type Read = (url: URL) => Promise<Uint8Array>;

export function analyzeWith(read: Read): typeof Api.analyze {
  let engine: Promise<unknown> | undefined;
  let library: Library | undefined;

  /** The engine throws a string for input that it refuses. After anything else, its state is not to be trusted. */
  function call<T>(what: string, act: (library: Library) => T): T {
    try {
      return act((library ??= new Library()));
    } catch (error) {
      if (typeof error === "string") throw new Error(`foreknown cannot read ${what}: ${error}`);
      library = undefined;
      throw error;
    }
  }

  return async (input, options = {}) => {
    const open = opener(input, options.root);
    const [priorName, readPrior] = priorReader(options);
    const { showSensitive = false } = options;
    if (typeof showSensitive !== "boolean") throw new TypeError('The option "showSensitive" is true or false');
    const site = options.site
      ? new URL(String(options.site).replace(/\/?$/, "/"), globalThis.location?.href ?? import.meta.url)
      : new URL(BESIDE_THIS_SCRIPT, import.meta.url);
    const load = (path: string) => {
      const url = new URL(ASSETS + path, site);
      return read(url).catch((cause: unknown) => {
        throw new Error(`foreknown cannot load ${url.href}. Is the option "site" right?`, { cause });
      });
    };

    if (!engine) {
      engine = load("whole-engine_bg.wasm").then((bytes) => init({ module_or_path: bytes }));
      engine.catch(() => (engine = undefined));
    }
    await engine;
    const opened = call("the input", open);
    let existing: Existing | undefined;
    try {
      const prior = (existing = call(priorName, readPrior));
      for (;;) {
        const json = call("the input", (library) => library.analyze(opened, prior, showSensitive));
        const report = JSON.parse(json) as Api.Report;
        const files = report.needs.flatMap((need) => ("facts" in need ? [need.facts.file] : []));
        if (files.length === 0) return report;
        const add = async (file: string) => {
          const bytes = await load(`facts/${file}`);
          call(file, (library) => library.addFacts(file, bytes));
        };
        await Promise.all(files.map(add));
      }
    } finally {
      // After a panic the engine still holds them, and the panic is the error to pass on.
      if (library) {
        opened.free();
        existing?.free();
      }
    }
  };
}

/** Checks the input's form at once. What it gives reads the input, and needs the engine. */
function opener(input: Api.Input, root: string | undefined): () => Opened {
  if (typeof input === "string") return () => Opened.text(input, root);
  if (input instanceof Uint8Array) return () => Opened.zip(input, root);
  if (input instanceof ArrayBuffer) return () => Opened.zip(new Uint8Array(input), root);
  if (isFolder(input)) {
    const entries = Object.entries(input.folder).map(([path, entry]) => [path, entryOf(path, entry)]);
    return () => Opened.folder(entries, root);
  }
  const json = workspaceJson(input);
  return () => Opened.workspace(json, root);
}

/** As `opener`, for the state or the saved plan, with what to call it. */
function priorReader({ state, plan }: Api.Options): [string, () => Existing] {
  if (state !== undefined && plan !== undefined) throw new TypeError('Give the option "state" or "plan", and not both');
  if (state !== undefined) {
    const bytes = bytesOf("state", state);
    return ["the state", () => Existing.state(bytes)];
  }
  if (plan !== undefined) {
    const bytes = bytesOf("plan", plan);
    return ["the plan", () => Existing.plan(bytes)];
  }
  return ["the input", () => Existing.nothing()];
}

function bytesOf(option: string, file: Api.PriorFile): Uint8Array {
  if (typeof file === "string") return new TextEncoder().encode(file);
  if (file instanceof Uint8Array) return file;
  if (file instanceof ArrayBuffer) return new Uint8Array(file);
  throw new TypeError(`The option "${option}" is a file's text or bytes`);
}

function isRecord(value: unknown): boolean {
  return Object.prototype.toString.call(value) === "[object Object]";
}

function isFolder(input: Api.Folder | Api.Workspace): input is Api.Folder {
  return isRecord(input) && "folder" in input && isRecord(input.folder);
}

function entryOf(path: string, entry: Api.Folder["folder"][string]): { file: Uint8Array } | { link: string } {
  if (typeof entry === "string") return { file: new TextEncoder().encode(entry) };
  if (entry instanceof Uint8Array) return { file: entry };
  if (typeof entry?.link === "string") return { link: entry.link };
  throw new TypeError(`${path} is not text, bytes or { link: "…" }`);
}

function workspaceJson(workspace: Api.Workspace): string {
  if (!isRecord(workspace?.files)) {
    throw new TypeError('analyze() takes text, bytes, a folder, or a workspace such as { files: { "main.tf": "…" } }');
  }
  for (const [path, text] of Object.entries(workspace.files)) {
    if (typeof text !== "string") throw new TypeError(`The text of ${path} is not a string`);
    if (path.includes("\\") || path.split("/").some((part) => part === "" || part === ".")) {
      throw new TypeError(`${path} is not a relative path such as modules/network/main.tf`);
    }
  }
  return JSON.stringify(workspace);
}

export async function download(url: URL): Promise<Uint8Array> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}
