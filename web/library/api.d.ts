/**
 * Says what a first plan would do.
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
}

export interface Workspace {
  /** Text by relative path, with `/`. It may include `.terraform/modules`, tfvars and the lock file. */
  files: Record<string, string>;
  /** Files that are not text, in Base64. */
  binary_files?: Record<string, string>;
  /** Module folders that are symbolic links, each with the folder that it leads to. */
  linked_folders?: Record<string, string>;
  /** The root module's folder; the top if absent. */
  root?: string;
  /** Such as `terraform@1.5.7` or `opentofu@1.11`; if absent, version files, `.tofu` files and `required_version` choose. */
  engine?: string;
  /** What `terraform.workspace` gives; if absent, what `.terraform/environment` names, or `default`. */
  selected_workspace?: string;
  /** Releases by name, such as `{ google: "6.12.0" }`. */
  providers?: Record<string, string>;
  /** Output of `terraform providers schema -json`, for providers without built-in facts. */
  schemas?: string[];
  /** As `-var` and `-var-file`: the last wins. */
  variables?: ({ value: { name: string; value: string } } | { file: string })[];
  /** Answers by the names in the report's `assumptions`. A value is a constant expression. */
  assumptions?: Record<string, "known" | "unknown" | { value: string }>;
  /** Makes what is undeclared an assumption, and not an error. */
  paste?: boolean;
  /** Makes an unset required variable an error. */
  strict?: boolean;
  /** RFC 3339, for `plantimestamp()`. */
  plan_time?: string;
}

/** Later releases may add fields. In all prose, backticks mark code. */
export interface Report {
  version: number;
  /** `null` when foreknown cannot tell. */
  plans: boolean | null;
  empty?: boolean;
  verdict: string;
  engine: string;
  providers: ProviderUse[];
  modules: ModuleUse[];
  /** Errors that the engine reaches, then masked errors, warnings and notes. */
  diagnostics: Diagnostic[];
  conditions: Condition[];
  assumptions: Assumption[];
  /** Whether a pasted error is among the findings; absent if none was pasted. */
  reproduces?: boolean;
  /** Every managed resource instance, and the data sources that are deferred to apply. */
  instances: Record<string, PlannedValue>;
  outputs: Record<string, PlannedValue>;
  needs: Need[];
}

/** Lines and columns count from 1, in characters. `start` and `end` are UTF-8 byte offsets. */
export interface Location {
  file: string;
  line: number;
  column: number;
  end_line: number;
  end_column: number;
  start: number;
  end: number;
}

export interface Diagnostic extends Partial<Location> {
  severity: "error" | "warning" | "note";
  /** Such as `unknown-for-each`. Unlike the prose, it stays the same. */
  code: string;
  /** The engine's own headline, where it has one. */
  summary: string;
  detail: string;
  /** Other places that take part. */
  labels?: (Location & { text: string })[];
  addresses?: string[];
  /** The engine would stop at another error first. */
  masked?: boolean;
  /** This is why `plans` is `null`. */
  inconclusive?: boolean;
  cause?: Cause;
}

export interface Cause {
  kind: "unknown" | "sensitive" | "ephemeral" | "undetermined";
  /** Where the value is born, with the module path. */
  origins: string[];
  /** The steps at which more became unknown than went in, in order. */
  through: string[];
  explanation: string;
  reason?: string;
  steps: Step[];
  /** The expression in your own files that leads to it. */
  entry?: Location;
  assumptions?: string[];
}

export interface Step {
  role: "defers" | "origin" | "carries" | "spreads" | "fails";
  label: string;
  operation?: string;
  value: string;
  text: string;
  location?: Location;
}

export interface Condition {
  kind: string;
  owner: string;
  status: "passes" | "assumed" | "undetermined" | "waits" | "fails";
  location: Location;
  cause?: Cause;
}

export interface Assumption {
  name: string;
  assumed: "known" | "unknown" | "value";
  value?: string;
  /** The verdict turns on it. */
  decides: boolean;
  doubtful: boolean;
  chosen: boolean;
  reason: string;
  location?: Location;
}

export interface ProviderUse {
  name: string;
  version: string | null;
  /** The release whose facts were used. */
  facts: string | null;
  chosen_by: string;
  constraints: string[];
  releases: string[];
}

export interface ModuleUse {
  address: string;
  source: string;
  constraint: string | null;
  version: string | null;
  /** `null` if it is not loaded. */
  dir: string | null;
  location: Location;
  source_location: Location | null;
  version_location: Location | null;
  engine_constraints: string[];
}

export type Need =
  | { module: { address: string; constraint: string; subfolder: string } }
  | { files: { paths: string[] } }
  | { facts: { file: string } };

export type PlannedValue =
  | null
  | boolean
  | number
  | string
  | PlannedValue[]
  | { $unknown: true }
  | { $sensitive: true }
  | { $opaque: true }
  | { $undetermined: true }
  | { $number: string }
  | { $map: { [name: string]: PlannedValue } }
  | { [name: string]: PlannedValue };
