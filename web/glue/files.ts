// Files and text into and out of the page. Nothing dropped is read until the page asks for it.

/** A file or a folder. Browsers leave out symbolic links. */
export type Entry = FileEntry | FolderEntry;

interface FileEntry {
  isFolder: false;
  path: string;
  size: number;
  /** The first `length` bytes. */
  bytes(length: number): Promise<Uint8Array>;
  /** The same as UTF-8, or as UTF-16 if they start with its byte order mark. */
  text(length: number): Promise<string>;
}

interface FolderEntry {
  isFolder: true;
  path: string;
  list(): Promise<Entry[]>;
}

function fileEntry(path: string, file: File): FileEntry {
  return {
    isFolder: false,
    path,
    size: file.size,
    bytes: async (length) => new Uint8Array(await file.slice(0, length).arrayBuffer()),
    text: (length) =>
      new Promise((resolve, reject) => {
        const reader = new FileReader();
        reader.onload = () => resolve(reader.result as string);
        reader.onerror = () => reject(reader.error);
        reader.readAsText(file.slice(0, length));
      }),
  };
}

async function droppedEntry(item: FileSystemEntry): Promise<Entry> {
  const path = item.fullPath.slice(1);
  if (item.isDirectory) return { isFolder: true, path, list: () => list(item as FileSystemDirectoryEntry) };
  const file = new Promise<File>((resolve, reject) => (item as FileSystemFileEntry).file(resolve, reject));
  return file.then(
    (file) => fileEntry(path, file),
    // It is listed all the same, so that the page can name it as unreadable.
    (error) => ({ isFolder: false, path, size: 0, bytes: () => Promise.reject(error), text: () => Promise.reject(error) }),
  );
}

async function list(folder: FileSystemDirectoryEntry): Promise<Entry[]> {
  const reader = folder.createReader();
  const entries: Promise<Entry>[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return Promise.all(entries);
    entries.push(...batch.map(droppedEntry));
  }
}

/** Only files: a folder that was chosen gives all that is in it. */
export async function chosenEntries(input: HTMLInputElement): Promise<Entry[]> {
  const entries = Array.from(input.files ?? [], (file) => fileEntry(file.webkitRelativePath || file.name, file));
  // So that choosing the same files again is a change too.
  input.value = "";
  return entries;
}

/** Must be called during the drop event, after which the items are gone. */
export function droppedEntries(transfer: DataTransfer): Promise<Entry[]> {
  const entries = Array.from(transfer.items).flatMap((item): (Entry | Promise<Entry>)[] => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) return [droppedEntry(entry)];
    return file ? [fileEntry(file.name, file)] : [];
  });
  return Promise.all(entries);
}

export function saveFile(name: string, bytes: Uint8Array): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes.slice()]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Rejects where there is no clipboard, as on a page served without HTTPS. */
export async function copyText(text: string): Promise<void> {
  await navigator.clipboard.writeText(text);
}
