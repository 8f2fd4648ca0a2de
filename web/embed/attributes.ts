// Reads an element's attributes and content. These are a public format: see docs/embedding.md.
import type { Embedding } from "../glue/mount";

export const ATTRIBUTES = [
  "src",
  "files",
  "link",
  "before",
  "before-files",
  "applied",
  "show",
  "root",
  "paste",
  "engine",
  "providers",
  "readonly",
  "theme",
  "mirror",
  "loading",
];

/** A link holds these itself. */
const NOT_WITH_LINK = ["src", "files", "before", "before-files", "applied", "root", "paste", "engine", "providers"];
const FIRST_FILE = "main.tf";
const PATIENCE_MS = 30_000;

type File = [path: string, text: string];

export function themeOf(element: Element): Embedding["theme"] {
  const theme = element.getAttribute("theme");
  return theme === "light" || theme === "dark" ? theme : undefined;
}

export async function embeddingOf(element: Element): Promise<Embedding> {
  const value = (name: string) => element.getAttribute(name)?.trim() || undefined;
  const [link, src, show, mirror] = ["link", "src", "show", "mirror"].map(value);
  const view = {
    readOnly: element.hasAttribute("readonly"),
    theme: themeOf(element),
    mirror: mirror && new URL(mirror, document.baseURI).href,
  };
  if (link) {
    const clash = NOT_WITH_LINK.find((name) => element.hasAttribute(name));
    if (clash) throw new Error(`"${clash}" cannot go with "link", which holds its own files and releases.`);
    return { ...view, link, open: show };
  }

  const listed = words(value("files"));
  const files = src || listed.length > 0 ? await fetched(src ?? "./", listed) : inline(element);
  const paths = distinctPaths(files);
  if (show && !paths.includes(show)) throw new Error(`"show" names ${show}, which is not among the files.`);
  const workspace = {
    files: Object.fromEntries(files),
    root: plainPath(value("root") ?? ""),
    paste: element.hasAttribute("paste"),
    engine: value("engine"),
    providers: Object.fromEntries(words(value("providers")).map(release)),
  };
  const differing = await earlierFiles(element, paths);
  if (differing.length === 0 && !element.hasAttribute("applied")) return { ...view, workspace, open: show };
  distinctPaths(differing);
  const earlier = { ...workspace, files: Object.fromEntries([...files, ...differing]) };
  return { ...view, workspace: { ...workspace, before: { name: "", workspace: earlier } }, open: show };
}

function distinctPaths(files: File[]): string[] {
  const paths = files.map(([path]) => path);
  const twice = paths.find((path, index) => paths.indexOf(path) < index);
  if (twice) throw new Error(`two files are called ${twice}. Name each <pre> with data-file.`);
  return paths;
}

/** The files that were different when the code was applied. `paths` are those that it has now. */
async function earlierFiles(element: Element, paths: string[]): Promise<File[]> {
  const before = element.getAttribute("before")?.trim();
  const listed = words(element.getAttribute("before-files") ?? "");
  if (!before) {
    if (element.hasAttribute("before") || listed.length > 0) throw new Error(`"before" must name the earlier file or folder.`);
    return preBlocks(element).filter(isEarlier).map(fileIn);
  }
  if (before.endsWith("/") || listed.length > 0) return fetched(before, listed.length > 0 ? listed : paths);
  const [path, ...others] = paths;
  if (!path || others.length > 0) throw new Error(`with several files, "before" must name a folder, and end in "/".`);
  return [await download(path, new URL(before, document.baseURI))];
}

function words(list = ""): string[] {
  return list.split(/[\s,]+/).filter(Boolean);
}

function release(word: string): [string, string] {
  const [, name, version] = /^([^@]+)@([^@]+)$/.exec(word) ?? [];
  if (!name || !version) throw new Error(`"providers" takes releases such as google@6.12.0, not ${word}.`);
  return [name, version];
}

function plainPath(path: string): string {
  const parts = path.split("/").filter((part) => part !== "" && part !== ".");
  if (parts.includes("..")) throw new Error(`${path} leads out of the folder. Start from the folder above, and set "root".`);
  return parts.join("/");
}

/** `src` is one file, or the folder of those that are listed. */
function fetched(src: string, listed: string[]): Promise<File[]> {
  const url = new URL(src, document.baseURI);
  const name = decodeURIComponent(url.pathname.split("/").at(-1) ?? "");
  if (name && listed.length === 0) {
    return Promise.all([download(/\.(tf|tofu)(\.json)?$/.test(name) ? name : FIRST_FILE, url)]);
  }
  if (name) url.pathname += "/";
  const paths = listed.length > 0 ? listed.map(plainPath) : [FIRST_FILE];
  const urlOf = (path: string) => new URL(path.split("/").map(encodeURIComponent).join("/"), url);
  return Promise.all(paths.map((path) => download(path, urlOf(path))));
}

async function download(path: string, url: URL): Promise<File> {
  const response = await fetch(url, { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => {
    throw new Error(`${url.href} gave no answer, or does not allow this page to read it.`);
  });
  if (!response.ok) throw new Error(`${url.href} answered HTTP ${response.status}.`);
  return [path, await response.text()];
}

function preBlocks(element: Element): Element[] {
  return Array.from(element.querySelectorAll("pre"));
}

function isEarlier(block: Element): boolean {
  return block.closest("[data-before], foreknown-playground")?.hasAttribute("data-before") ?? false;
}

function fileIn(block: Element): File {
  const named = block.closest("[data-file], foreknown-playground");
  return [plainPath(named?.getAttribute("data-file") ?? "") || FIRST_FILE, codeIn(block)];
}

function inline(element: Element): File[] {
  const blocks = preBlocks(element);
  if (blocks.length === 0) {
    if (element.textContent?.trim()) return [[FIRST_FILE, codeIn(element)]];
    // The browser ends a paragraph, and so this element, at a <pre>.
    throw new Error("it holds no code. Give it a <pre>, and keep it out of any <p>.");
  }
  return blocks.filter((block) => !isEarlier(block)).map(fileIn);
}

/** The text without the markup of a highlighter, or the indentation of the HTML around it. */
function codeIn(block: Element): string {
  const walker = document.createTreeWalker(block.querySelector("code") ?? block);
  let text = "";
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node instanceof Text) text += node.data;
    else if (node instanceof HTMLBRElement) text += "\n";
  }
  const lines = text.replace(/^[ \t]*\n/, "").split("\n");
  if (!lines.at(-1)?.trim()) lines[lines.length - 1] = "";
  const margin = lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return lines.map((line) => line.slice(margin)).join("\n");
}
