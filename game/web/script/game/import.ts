// Decides where picked files belong, and stores them.

import type { Files } from "../protocol.ts";
import type { Changes, Store } from "../store.ts";
import type { PickedFile } from "./picked_files.ts";

/** The folder in which `Download all` puts the player's files, and by which they are known again. */
export const BACKUP_FOLDER = "Passframe files";

/** Files that mean something alone. Any other is a part of a moveset or a map. */
const WHOLE_ITEM = /\.(moves|pfpack|tmx|tmj|rules\.toml)$/i;
/** A browser may add a number to the name of a download, as in `settings (1).toml`. */
const HOME_FILES: [RegExp, string][] = [
  [/^settings( ?\(\d+\))?\.toml$/i, "settings.toml"],
  [/^profile( ?\(\d+\))?\.txt$/i, "profile.txt"],
];

/** Stores picked files, and returns the path of each item that was added. */
export async function importFiles(store: Store, picked: PickedFile[]): Promise<string[]> {
  const items = groupByItem(new Map(placeFiles(picked)));
  if (items.size === 0) throw new Error("there are no files in that");
  const clashes = [...items].filter(([path, files]) => wouldReplace(store, path, files));
  const names = clashes.map(([path]) => path.split("/").pop()).join(", ");
  if (clashes.length > 0 && !confirm(`Replace what is stored as ${names}?`)) {
    for (const [path] of clashes) items.delete(path);
  }

  const changes: Changes = new Map();
  for (const [path, files] of items) {
    for (const oldPath of store.pathsAt(path)) changes.set(oldPath, undefined);
    for (const [newPath, bytes] of files) changes.set(newPath, bytes);
  }
  await store.write(changes);
  // A browser may otherwise clear the store when its disk runs low.
  void navigator.storage?.persist?.();
  return [...items.keys()];
}

/** Returns the path of the folder or the file that a stored file is listed under. */
export function itemOf(path: string): string {
  return path.split("/").slice(0, 2).join("/");
}

function placeFiles(picked: PickedFile[]): [string, PickedFile["bytes"]][] {
  const loose = picked.filter(({ names }) => names.length === 1).map(({ names }) => names.join());
  const folder = folderForLooseFiles(loose.filter((name) => !homePath(name)));
  return picked.map(({ names, bytes }) => {
    const path = names.join("/");
    const name = names.at(-1) ?? "";
    if (names[0]?.startsWith(BACKUP_FOLDER) && names.length > 1) {
      return [names.slice(1).join("/"), bytes];
    }
    if (/\.pfreplay$/i.test(name)) return [`replays/${name}`, bytes];
    if (names.length > 1) return [`content/${path}`, bytes];
    return [homePath(name) ?? `content/${folder}${name}`, bytes];
  });
}

/** Returns where a file goes that is no content: a replay, the settings or the profile. */
function homePath(name: string): string | undefined {
  if (/\.pfreplay$/i.test(name)) return `replays/${name}`;
  return HOME_FILES.find(([pattern]) => pattern.test(name))?.[1];
}

/** Loose files that need each other, such as moves and a rig, get a folder. It ends in `/`. */
function folderForLooseFiles(names: string[]): string {
  const sourceCount = names.filter((name) => /\.moves$/i.test(name)).length;
  if (sourceCount <= 1 && names.every((name) => WHOLE_ITEM.test(name))) return "";
  const main = names.find((name) => /\.(moves|tmx|tmj)$/i.test(name));
  if (!main) {
    const stranger = names.find((name) => !WHOLE_ITEM.test(name));
    throw new Error(
      `${stranger} is not a package (.pfpack), a moveset (.moves, a folder or a .zip), a stage (.tmx) or a replay (.pfreplay)`,
    );
  }
  return `${main.replace(/\.[^.]*$/, "")}/`;
}

function groupByItem(files: Files): Map<string, Files> {
  const items = new Map<string, Files>();
  for (const [path, bytes] of files) {
    const item = items.get(itemOf(path)) ?? (new Map() as Files);
    items.set(itemOf(path), item.set(path, bytes));
  }
  return items;
}

/** Whether storing an item would change or remove a stored file. */
function wouldReplace(store: Store, item: string, files: Files): boolean {
  return store.pathsAt(item).some((path) => {
    const stored = store.files.get(path);
    const added = files.get(path);
    return (
      stored?.length !== added?.length || !stored?.every((byte, index) => byte === added?.[index])
    );
  });
}
