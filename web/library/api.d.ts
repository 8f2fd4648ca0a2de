import type { Report, WorkspaceJson } from "./types.js";

export * from "./types.js";

/**
 * Says what a plan would do: a first one, or one against `state`, `plan` or a workspace's `before`.
 *
 * A configuration that is wrong gives a report; only input that cannot be read rejects. Published
 * modules are not fetched: they are listed in `needs`.
 */
export function analyze(input: Input, options?: Options): Promise<Report>;

/** A string is a paste, a share link or a copied report. Bytes are a zip. */
export type Input = Workspace | Folder | string | Uint8Array | ArrayBuffer;

/** Read as a zip of these files would be: links are followed, and the root module is found. */
export interface Folder {
  /** Text, bytes or a symbolic link's target, by relative path. */
  folder: Record<string, string | Uint8Array | { link: string }>;
}

export interface Options {
  /** The root module's folder, in place of the one that the input names or suggests. */
  root?: string;
  /** The address of the package's `site/` folder, if a bundler has moved the script away from it. */
  site?: string | URL;
  /** Puts secrets in the report as they are. By default each is `{ $sensitive: true }`, or hidden in prose. */
  showSensitive?: boolean;
  /** Plans against a state, as `terraform state pull` prints it. It wins over a workspace's `before`. */
  state?: PriorFile;
  /** Explains a saved plan, as `terraform show -json PLANFILE` prints it. Not with `state`. */
  plan?: PriorFile;
}

/** The text or the bytes of a file. Bytes are UTF-8, or UTF-16 with a byte order mark. */
export type PriorFile = string | Uint8Array | ArrayBuffer;

/** Only `files` is required. */
export type Workspace = Pick<WorkspaceJson, "files"> & Partial<WorkspaceJson>;
