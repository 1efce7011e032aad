// The moveset that is open in the playground.
//
// A stored project is an item of the content folder, so it is in the game's menus too. An example or a
// link is stored only once it is edited, under a new name, so opening one never replaces any work.

import type { Bytes, Files } from "../protocol.ts";
import type { Changes, Store } from "../store.ts";

const CONTENT = "content";
const MAX_NAME_LENGTH = 200;
/** Names that Windows keeps for devices, with any extension. */
const DEVICE_NAME = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

/** Whether a path is that of a source file, and is safe as a file's name on any system. */
export function isSourceName(path: string): boolean {
  const isSafe = (name: string): boolean =>
    /^[^.\p{C}<>:"\\|?*][^\p{C}<>:"\\|?*]*$/u.test(name) && !DEVICE_NAME.test(name);
  return (
    /\.(moves|rig)$/i.test(path) && path.length <= MAX_NAME_LENGTH && path.split("/").every(isSafe)
  );
}

export class Project {
  private constructor(
    private readonly store: Store,
    /** The name of the project's folder or file, or of the folder that it will get. */
    public name: string,
    readonly files: Files,
    public isStored: boolean,
  ) {}

  /** Lists the movesets in the content folder. */
  static listStored(store: Store): string[] {
    const sources = [...store.files.keys()].filter((path) => /^content\/.*\.moves$/i.test(path));
    return [...new Set(sources.map((path) => path.split("/")[1] ?? ""))].sort();
  }

  static stored(store: Store, name: string): Project | undefined {
    if (!Project.listStored(store).includes(name)) return undefined;
    const onlyFile = store.files.get(`${CONTENT}/${name}`);
    const files = onlyFile ? new Map([[name, onlyFile]]) : store.readFolder(`${CONTENT}/${name}`);
    return new Project(store, name, files, true);
  }

  static unstored(store: Store, files: Files): Project {
    const texts = [...files.values()].map((bytes) => new TextDecoder().decode(bytes));
    const fighter = /^entity +([\p{L}\p{N}_]{1,40}) *: *Fighter/mu.exec(texts.join("\n"))?.[1];
    const name = fighter && !DEVICE_NAME.test(fighter) ? fighter.toLowerCase() : "fighter";
    return new Project(store, name, files, false);
  }

  /** Lists the source files, with moves before rigs. */
  get sourceNames(): string[] {
    const names = [...this.files.keys()].filter((name) => /\.(moves|rig)$/i.test(name)).sort();
    const isRig = (name: string): boolean => /\.rig$/i.test(name);
    return [...names.filter((name) => !isRig(name)), ...names.filter(isRig)];
  }

  /** The name to give a download, without an extension. */
  get title(): string {
    return this.name.replace(/\.moves$/i, "");
  }

  text(file: string): string {
    return new TextDecoder().decode(this.files.get(file));
  }

  includes(storedPath: string): boolean {
    const path = `${CONTENT}/${this.name}`;
    return this.isStored && (storedPath === path || storedPath.startsWith(`${path}/`));
  }

  /** Changes, adds or removes a file, and stores the project. Returns whether the browser has kept it. */
  write(file: string, bytes: Bytes | undefined): Promise<boolean> {
    if (bytes) this.files.set(file, bytes);
    else this.files.delete(file);

    const changes: Changes = new Map();
    const path = `${CONTENT}/${this.name}`;
    const isOneFile = this.isStored && this.store.files.has(path);
    if (isOneFile && file === this.name) {
      changes.set(path, bytes);
    } else if (this.isStored && !isOneFile) {
      changes.set(`${path}/${file}`, bytes);
    } else {
      // A project of one file becomes a folder when it gains a second.
      if (isOneFile) changes.set(path, undefined);
      this.name = this.freeName();
      this.isStored = true;
      for (const [name, contents] of this.files)
        changes.set(`${CONTENT}/${this.name}/${name}`, contents);
    }
    return this.store.write(changes);
  }

  async delete(): Promise<void> {
    const paths = this.store.pathsAt(`${CONTENT}/${this.name}`);
    await this.store.write(new Map(paths.map((path) => [path, undefined])));
  }

  private freeName(): string {
    let name = this.title;
    for (let number = 2; this.store.pathsAt(`${CONTENT}/${name}`).length > 0; number++) {
      name = `${this.title} ${number}`;
    }
    return name;
  }
}
