// The saved workspaces: an entry for each by its id, and its texts by that id and a key.
import { Database, result } from "./indexed-db";

/** The fields of `WorkspaceEntry` in `src/model/document.rs` that matter here. */
interface Entry {
  id: string;
  name: string;
  revision: string;
}

/** As `Write` in `src/storage/workspaces.rs`. */
interface Write {
  entry: Entry;
  over: (string | null)[];
  parts: [key: string, text: string | null][];
}

const NAME = "foreknown.workspaces";
const database = new Database(NAME, ["entries", "parts"]);
let channel: BroadcastChannel | undefined;

/** Gives the channel on which other tabs say that they have changed a workspace. */
export function watchWorkspaces(): EventTarget {
  return (channel ??= new BroadcastChannel(NAME));
}

type Act<T> = (entries: IDBObjectStore, parts: IDBObjectStore) => Promise<T>;

function transact<T>(mode: IDBTransactionMode, act: Act<T>, options?: IDBTransactionOptions): Promise<T> {
  const withStores = (transaction: IDBTransaction) =>
    act(transaction.objectStore("entries"), transaction.objectStore("parts"));
  return database.transact(mode, withStores, options);
}

async function change<T>(act: Act<T>, options?: IDBTransactionOptions): Promise<T> {
  const value = await transact("readwrite", act, options);
  channel?.postMessage("changed");
  return value;
}

/** An array sorts after every string. */
function partsOf(id: string): IDBKeyRange {
  return IDBKeyRange.bound([id], [id, []]);
}

export function listWorkspaces(): Promise<Entry[]> {
  return transact("readonly", (entries) => result<Entry[]>(entries.getAll()));
}

export function readWorkspace(id: string): Promise<[Entry, Map<string, string>] | undefined> {
  return transact("readonly", async (entries, parts) => {
    const [entry, keys, texts] = await Promise.all([
      result<Entry | undefined>(entries.get(id)),
      result(parts.getAllKeys(partsOf(id))) as Promise<[id: string, key: string][]>,
      result<string[]>(parts.getAll(partsOf(id))),
    ]);
    if (!entry) return undefined;
    return [entry, new Map(keys.map(([, key], index) => [key, texts[index] ?? ""]))];
  });
}

export function writeWorkspace({ entry, over, parts: texts }: Write): Promise<"written" | "overtaken"> {
  // The source of a new workspace may be removed once this ends, so that waits for the disk.
  const durability = over.includes(null) ? "strict" : "default";
  return change(
    async (entries, parts) => {
      const stored = await result<Entry | undefined>(entries.get(entry.id));
      if (!over.includes(stored?.revision ?? null)) return "overtaken";
      entries.put({ ...entry, name: stored?.name ?? entry.name }, entry.id);
      for (const [key, text] of texts) {
        if (text === null) parts.delete([entry.id, key]);
        else parts.put(text, [entry.id, key]);
      }
      return "written";
    },
    { durability },
  );
}

export function amendWorkspace(id: string, field: string, value: unknown): Promise<void> {
  return change(async (entries) => {
    const stored = await result<Entry | undefined>(entries.get(id));
    if (stored) entries.put({ ...stored, [field]: value }, id);
  });
}

export function deleteWorkspace(id: string): Promise<void> {
  return change(async (entries, parts) => {
    entries.delete(id);
    parts.delete(partsOf(id));
  });
}
