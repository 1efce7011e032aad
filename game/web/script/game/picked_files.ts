// Reads what a player has dropped or chosen: files, folders and zip archives.

import { unzipSync } from "fflate";
import type { Bytes } from "../protocol.ts";

/** The most that can be added at once. It is enough for the largest moveset, or hundreds of small ones. */
const MAX_FILES = 20_000;
const MAX_MEGABYTES = 256;

export interface PickedFile {
  /** The file's name, after the names of the picked folders that it is in. */
  names: string[];
  bytes: Bytes;
}

/** Counts files before they are read, and refuses too many. */
class Budget {
  private files = 0;
  private bytes = 0;

  spend(bytes: number): void {
    this.files += 1;
    this.bytes += bytes;
    if (this.files > MAX_FILES) throw new Error(`that is more than ${MAX_FILES} files`);
    if (this.bytes > MAX_MEGABYTES << 20) throw new Error(`that is more than ${MAX_MEGABYTES} MB`);
  }
}

/** Whether a name is one that editors, version control and archivers leave behind. */
function isHidden(name: string): boolean {
  return name.startsWith(".") || name.startsWith("~$") || name === "__MACOSX";
}

/** It must be called while the drop is being handled, since the browser empties `transfer` after that. */
export async function filesOfDrop(transfer: DataTransfer): Promise<PickedFile[]> {
  const items = [...transfer.items].map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
  const budget = new Budget();
  const found: [string[], File][] = [];
  const add = (names: string[], file: File): void => {
    budget.spend(file.size);
    found.push([names, file]);
  };
  const visit = async (entry: FileSystemEntry, parents: string[]): Promise<void> => {
    const names = [...parents, entry.name];
    if (isHidden(entry.name)) return;
    if (entry.isFile) {
      add(names, await new Promise((...settle) => (entry as FileSystemFileEntry).file(...settle)));
      return;
    }
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    // A reader gives a folder's entries in batches, and then an empty one.
    for (;;) {
      const batch = await new Promise<FileSystemEntry[]>((...settle) =>
        reader.readEntries(...settle),
      );
      if (batch.length === 0) return;
      for (const child of batch) await visit(child, names);
    }
  };
  for (const item of items) {
    if (item instanceof File) add([item.name], item);
    else if (item) await visit(item, []);
  }
  return read(found);
}

export async function filesOfInput(files: File[]): Promise<PickedFile[]> {
  const budget = new Budget();
  const found: [string[], File][] = [];
  for (const file of files) {
    const names = (file.webkitRelativePath || file.name).split("/");
    if (names.some(isHidden)) continue;
    budget.spend(file.size);
    found.push([names, file]);
  }
  return read(found);
}

async function read(found: [string[], File][]): Promise<PickedFile[]> {
  const picked: PickedFile[] = [];
  const unpacked = new Budget();
  for (const [names, file] of found) {
    const bytes = new Uint8Array(await file.arrayBuffer());
    const isArchive = names.length === 1 && /\.zip$/i.test(file.name);
    if (isArchive) picked.push(...unzip(file.name, bytes, unpacked));
    else picked.push({ names, bytes });
  }
  return picked;
}

/** An archive counts as the one folder in it, or else as a folder with the archive's name. */
function unzip(archiveName: string, archive: Bytes, budget: Budget): PickedFile[] {
  const namesOf = (path: string): string[] => path.split(/[\\/]/).filter((name) => name !== "");
  let entries;
  try {
    entries = unzipSync(archive, {
      filter({ name, originalSize }) {
        // `..` counts as hidden, so no entry can lead out of its folder.
        if (/[\\/]$/.test(name) || namesOf(name).some(isHidden)) return false;
        budget.spend(originalSize);
        return true;
      },
    });
  } catch (error) {
    // The library's errors have a code, and the budget's have none.
    const isDamaged = !(error instanceof Error) || "code" in error || error instanceof RangeError;
    throw isDamaged ? new Error(`${archiveName} is damaged, or is not a zip archive`) : error;
  }
  const files = Object.entries(entries).map(([path, bytes]) => ({ names: namesOf(path), bytes }));
  const top = files[0]?.names[0];
  if (files.every(({ names }) => names.length > 1 && names[0] === top)) return files;
  const folder = archiveName.replace(/\.zip$/i, "");
  return files.map(({ names, bytes }) => ({ names: [folder, ...names], bytes }));
}
