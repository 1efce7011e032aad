// The player's files, kept in the browser's IndexedDB and in step between tabs.
//
// Paths are those of a desktop's home folder: `settings.toml`, `profile.txt`, `replays/…` and
// `content/…`. Every file is also in memory, since the game reads without waiting.

import { type IDBPDatabase, openDB } from "idb";
import { CacheStore, readTable } from "./cache_store.ts";
import type { Bytes, Files } from "./protocol.ts";

const NAME = "passframe";
const TABLE = "files";

/** New contents for some paths. `undefined` removes the file. */
export type Changes = Map<string, Bytes | undefined>;

/** Who has changed the files: this page's script, its game, or another tab. */
export type Author = "script" | "game" | "other tab";

const FORBIDDEN =
  "This browser does not let the page store anything, so what you do here will be gone when you " +
  "close it. You can still download your work.";
const FULL =
  "The browser's storage is full, so your latest changes are not saved. What was saved before is " +
  "safe. In the game's Files, download what is marked as not saved, or delete something.";

export class Store {
  /** The paths whose latest change the browser has refused. */
  readonly unsaved = new Set<string>();
  private readonly listeners: ((changes: Changes, author: Author) => void)[] = [];
  private readonly otherTabs = new BroadcastChannel(NAME);

  private constructor(
    readonly files: Files,
    readonly cache: CacheStore,
    private readonly database: IDBPDatabase | undefined,
    private readonly warn: (message: string) => void,
  ) {
    this.otherTabs.onmessage = ({ data }: MessageEvent<Changes>) => this.apply(data, "other tab");
  }

  static async open(warn: (message: string) => void): Promise<Store> {
    const cache = await CacheStore.open();
    try {
      const database = await openDB(NAME, 1, {
        upgrade: (empty) => empty.createObjectStore(TABLE),
      });
      return new Store(await readTable(database, TABLE), cache, database, warn);
    } catch {
      // What could not be read is never written over either.
      warn(FORBIDDEN);
      return new Store(new Map(), cache, undefined, warn);
    }
  }

  onChange(listener: (changes: Changes, author: Author) => void): void {
    this.listeners.push(listener);
  }

  /** Lists the file at a path, or the files in the folder there. */
  pathsAt(path: string): string[] {
    return [...this.files.keys()].filter((file) => file === path || file.startsWith(`${path}/`));
  }

  /** Returns the files in a folder, by their paths from it. */
  readFolder(folder: string): Files {
    const inside = [...this.files].filter(([path]) => path.startsWith(`${folder}/`));
    return new Map(inside.map(([path, bytes]) => [path.slice(folder.length + 1), bytes]));
  }

  /** Makes changes at once, and saves all of them or none. Returns whether they were saved. */
  async write(changes: Changes, author: Author = "script"): Promise<boolean> {
    this.apply(changes, author);
    const isSaved = await this.save([...changes.keys()]);
    const hasFreedSpace = isSaved && [...changes.values()].includes(undefined);
    if (hasFreedSpace && this.unsaved.size > 0) await this.save([...this.unsaved]);
    return isSaved;
  }

  private apply(changes: Changes, author: Author): void {
    for (const [path, bytes] of changes) {
      if (bytes) this.files.set(path, bytes);
      else this.files.delete(path);
    }
    for (const listener of this.listeners) listener(changes, author);
  }

  private async save(paths: string[]): Promise<boolean> {
    const changes = this.latest(paths);
    try {
      if (!this.database) throw new Error("there is no database");
      await this.commitMakingRoom(this.database, changes);
    } catch (error) {
      for (const path of paths) this.unsaved.add(path);
      if (this.database) this.warn(isFull(error) ? FULL : FORBIDDEN);
      return false;
    }
    for (const path of paths) this.unsaved.delete(path);
    this.otherTabs.postMessage(changes);
    return true;
  }

  /** The cache gives way if the player's own files need its space. */
  private async commitMakingRoom(database: IDBPDatabase, changes: Changes): Promise<void> {
    try {
      await commit(database, changes);
    } catch (error) {
      if (!isFull(error)) throw error;
      await this.cache.clear();
      // The files may have changed again meanwhile, and the newer contents must not be overwritten.
      await commit(database, this.latest([...changes.keys()]));
    }
  }

  private latest(paths: string[]): Changes {
    return new Map(paths.map((path) => [path, this.files.get(path)]));
  }
}

function isFull(error: unknown): boolean {
  return error instanceof DOMException && error.name === "QuotaExceededError";
}

/** Writes in one transaction, which leaves the database as it was if any part fails. */
async function commit(database: IDBPDatabase, changes: Changes): Promise<void> {
  const transaction = database.transaction(TABLE, "readwrite");
  for (const [path, bytes] of changes) {
    const request = bytes ? transaction.store.put(bytes, path) : transaction.store.delete(path);
    // The transaction's own error says why.
    request.catch(() => undefined);
  }
  // A page that is closing cannot wait for the requests' answers.
  transaction.commit();
  await transaction.done;
}
