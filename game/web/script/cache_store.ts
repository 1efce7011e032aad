// The game's cache of compiled fighters. It has a database of its own, since it is none of the player's
// files: it is not listed or backed up, and losing it only makes the game compile again.

import { type IDBPDatabase, openDB } from "idb";
import type { Bytes, Files } from "./protocol.ts";

const NAME = "passframe cache";
const TABLE = "files";

export function isCachePath(path: string): boolean {
  return path.startsWith("cache/");
}

export class CacheStore {
  private constructor(private readonly database: IDBPDatabase | undefined) {}

  static async open(): Promise<CacheStore> {
    try {
      const upgrade = (empty: IDBPDatabase): void => void empty.createObjectStore(TABLE);
      return new CacheStore(await openDB(NAME, 1, { upgrade }));
    } catch {
      return new CacheStore(undefined);
    }
  }

  async readAll(): Promise<Files> {
    return this.database ? readTable(this.database, TABLE).catch(() => new Map()) : new Map();
  }

  /** Stores a file, or removes it if there are no bytes. */
  async write(path: string, bytes: Bytes | undefined): Promise<void> {
    const request = bytes
      ? this.database?.put(TABLE, bytes, path)
      : this.database?.delete(TABLE, path);
    await request?.catch(() => undefined);
  }

  async clear(): Promise<void> {
    await this.database?.clear(TABLE).catch(() => undefined);
  }
}

/** Reads a table of files by their paths. */
export async function readTable(database: IDBPDatabase, name: string): Promise<Files> {
  const table = database.transaction(name).store;
  const [paths, contents] = await Promise.all([table.getAllKeys(), table.getAll()]);
  return new Map(paths.map((path, index) => [path as string, contents[index] as Bytes]));
}
