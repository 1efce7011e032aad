// The dialog that lists what is stored, to add to it, download it and delete it.

import { button, byId, count, download, element } from "../dom.ts";
import { engine, messageOf } from "../engine.ts";
import type { Page } from "../page.ts";
import type { Bytes } from "../protocol.ts";
import { zipFolder } from "../zip.ts";
import { BACKUP_FOLDER, itemOf } from "./import.ts";
import { type PickedFile, filesOfInput } from "./picked_files.ts";

/** The folder of the art and sound that stored replays share. */
const REPLAY_MEDIA = "replays/media";

const SECTIONS = [
  { heading: "Fighters and stages", matches: (path: string) => path.startsWith("content/") },
  { heading: "Replays", matches: (path: string) => path.startsWith("replays/") },
  {
    heading: "Settings and progress",
    matches: (path: string) => !/^(content|replays)\//.test(path),
  },
];

export class FilesDialog {
  private readonly dialog = byId<HTMLDialogElement>("files");

  constructor(
    private readonly page: Page,
    add: (picked: Promise<PickedFile[]>) => Promise<void>,
    private readonly watchReplay: (path: string) => void,
  ) {
    for (const kind of ["files", "folder"]) {
      const input = byId<HTMLInputElement>(`${kind}-input`);
      byId(`add-${kind}`).onclick = () => input.click();
      input.onchange = () => {
        void add(filesOfInput([...(input.files ?? [])]));
        // Choosing the same file again must count as a change.
        input.value = "";
      };
    }
    byId("download-all").onclick = () =>
      download(`${BACKUP_FOLDER}.zip`, zipFolder(BACKUP_FOLDER, page.store.files));
    page.store.onChange(() => this.dialog.open && this.render());
  }

  show(): void {
    this.render();
    if (!this.dialog.open) this.dialog.showModal();
  }

  close(): void {
    this.dialog.close();
  }

  private render(): void {
    const items = new Map<string, string[]>();
    for (const path of [...this.page.store.files.keys()].sort()) {
      const paths = items.get(itemOf(path)) ?? [];
      paths.push(path);
      items.set(itemOf(path), paths);
    }
    const list = byId("file-list");
    list.replaceChildren();
    for (const { heading, matches } of SECTIONS) {
      const rows = [...items].filter(([item]) => matches(item)).map((entry) => this.row(...entry));
      // A replay's name starts with its date, so this puts the newest first.
      if (heading === "Replays") rows.reverse();
      if (rows.length === 0) rows.push(element("li", "empty", "None yet"));
      list.append(element("h3", "", heading), element("ul", "", ...rows));
    }
  }

  private row(item: string, paths: string[]): HTMLElement {
    const { store } = this.page;
    const name =
      item === REPLAY_MEDIA ? "Art and sound of replays" : (item.split("/").pop() ?? item);
    const file = store.files.get(item);
    const bytes = paths.reduce((sum, path) => sum + (store.files.get(path)?.length ?? 0), 0);
    const note = element("span", "note", `${Math.ceil(bytes / 1024)} KB`);
    if (paths.some((path) => store.unsaved.has(path))) {
      note.replaceChildren(element("strong", "error", "Not saved"));
    }

    const actions = element("span", "actions");
    if (file && item.startsWith("replays/")) {
      const watch = (): void => {
        this.close();
        this.watchReplay(item);
      };
      actions.append(
        button("Watch", watch),
        button("Verify", () => this.verify(file, note)),
      );
    } else if (item.startsWith("content/") && paths.some((path) => /\.moves$/i.test(path))) {
      const edit = element("a", "button", "Edit");
      edit.href = `playground.html#fighter=${encodeURIComponent(name)}`;
      actions.append(edit);
    }
    const save = (): void =>
      file
        ? download(name, item.startsWith("replays/") ? wholeReplay(item, file) : file)
        : download(`${name}.zip`, zipFolder(name, store.readFolder(item)));
    actions.append(
      button("Download", save),
      button("Delete", () => this.delete(name, paths)),
    );
    return element("li", "", element("span", "name", name), note, actions);
  }

  private async verify(replay: Bytes, note: HTMLElement): Promise<void> {
    note.textContent = "Playing…";
    try {
      const ticks = await this.page.worker.use((call) => call("verifyReplay", replay));
      note.textContent = `Plays as it was recorded, for ${count(ticks, "tick")}`;
    } catch (error) {
      note.replaceChildren(element("strong", "error", `Failed: ${messageOf(error)}`));
    }
  }

  private async delete(name: string, paths: string[]): Promise<void> {
    if (!confirm(`Delete ${name}? This cannot be undone.`)) return;
    await this.page.store.write(new Map(paths.map((path) => [path, undefined])));
    // Files that did not fit may have been saved now.
    this.render();
  }
}

/** Adds its shared art and sound to a replay. One that is damaged or lacks them is left as it is. */
function wholeReplay(path: string, stored: Bytes): Bytes {
  try {
    return engine.exportReplay(path) as Bytes;
  } catch {
    return stored;
  }
}
