// The playground: which project and file are open, and what each button does.
//
// The address says what is open: `#example=ID`, `#source=…` for a shared link, or `#fighter=NAME` for a
// stored project.

import type { Game } from "../../generated/engine.js";
import { button, byId, download, element, toast, warn } from "../dom.ts";
import { engine, messageOf } from "../engine.ts";
import { listeners } from "../hooks.ts";
import { NO_WEBGL, type Page, attachGame, hasWebGl, showStatus } from "../page.ts";
import type { Bytes } from "../protocol.ts";
import { SEARCH_TIMEOUT_SECONDS, WorkerClient } from "../worker_client.ts";
import { zipFolder } from "../zip.ts";
import { Builder } from "./builder.ts";
import { Compiler } from "./compiler.ts";
import { Editor } from "./editor.ts";
import { EXAMPLES, type Example, STARTER } from "./examples.ts";
import { MovePlayer } from "./move_player.ts";
import { showCombos, showTestMessage, showTestResults } from "./panels.ts";
import { Project, isSourceName } from "./project.ts";
import { decodeSource, encodeSource } from "./share.ts";

/** The stored file that names the project which was open last. */
const LAST_PROJECT_FILE = "playground.txt";

const encode = (text: string): Bytes => new TextEncoder().encode(text);

export class Playground {
  private readonly compiler: Compiler;
  /** The search for combos has a worker of its own, so that editing need not wait for it. */
  private readonly searcher: WorkerClient;
  private readonly editor: Editor;
  private readonly player = new MovePlayer();
  private readonly builder: Builder;
  private readonly game: Game | undefined;
  private project: Project;
  /** Settles once the latest edit has been compiled. */
  private built: Promise<void> = Promise.resolve();

  constructor(private readonly page: Page) {
    this.project = Project.unstored(page.store, new Map());
    this.compiler = new Compiler(page.module);
    this.searcher = new WorkerClient(page.module, SEARCH_TIMEOUT_SECONDS);
    this.builder = new Builder(this.compiler, this.player, ({ file, line, column }) => {
      if (!this.project.files.has(file)) return;
      this.showFile(file);
      this.editor.goTo(line, column);
    });
    this.editor = new Editor(byId("editor"), this.compiler, {
      onEdit: (file, text) => this.write(file, encode(text)),
      onEnterMember: (name) => this.builder.chooseMove(name),
    });
    // Everything but the picture works without WebGL.
    this.game = hasWebGl() ? engine.Game.atPreview(Math.random(), this.player.preview) : undefined;
    if (this.game) attachGame(this.game);
    else showStatus(NO_WEBGL);

    this.connectButtons();
    page.store.onChange((changes, author) => {
      if (author !== "other tab") return;
      // Editing on from an old version would write over the other tab's work.
      if ([...changes.keys()].some((path) => this.project.includes(path))) void this.openAddress();
      else this.listProjects();
    });
  }

  private connectButtons(): void {
    const projects = byId<HTMLSelectElement>("project");
    projects.onchange = () => (location.hash = projects.value);
    byId("fight").onclick = () => this.fight("CPU");
    byId("train").onclick = () => this.fight("dummy");
    byId("leave-fight").onclick = () => this.game?.returnToFirstScreen();
    listeners.fightEnded = () => setFighting(false);
    setFighting(false);
    byId("run-tests").onclick = () => this.runTests();
    byId("find-combos").onclick = () => this.findCombos();
    byId("share").onclick = () => this.share();
    byId("download-source").onclick = () => this.downloadSource();
    byId("download-package").onclick = () => this.downloadPackage();
    byId("format").onclick = async () => {
      const isFormatted = await this.editor.format().catch(() => false);
      if (!isFormatted) toast("Fix this file's syntax errors first.");
    };
    byId("delete-project").onclick = () => this.deleteProject();
    // A choice, or a click anywhere else, closes the menu.
    document.addEventListener("click", ({ target }) => {
      if (!(target as Element).closest("summary")) byId<HTMLDetailsElement>("more").open = false;
    });
    addEventListener("keydown", (event) => {
      if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "s") return;
      event.preventDefault();
      toast(
        "Each edit is saved in this browser as you type. For a file, choose More, then Download source.",
      );
    });
  }

  async openAddress(): Promise<void> {
    const { store } = this.page;
    const address = new URLSearchParams(location.hash.slice(1));
    const source = address.get("source");
    const example = EXAMPLES.find(({ id }) => id === address.get("example"));
    const lastName = new TextDecoder().decode(store.files.get(LAST_PROJECT_FILE));
    const stored = Project.stored(store, address.get("fighter") ?? lastName);
    if (source !== null) {
      try {
        return this.open(
          Project.unstored(store, await decodeSource(source, engine.maxSourceBytes())),
        );
      } catch (error) {
        warn(`This link cannot be opened: ${messageOf(error)}.`);
      }
    } else if (address.has("fighter") && !stored) {
      warn("That fighter is not stored in this browser. To send one to someone, use Share.");
    }
    if (stored && !example) return this.open(stored);
    const shown = example ?? STARTER;
    const files = Object.entries(shown.files).map(([name, text]) => [name, encode(text)] as const);
    this.open(Project.unstored(store, new Map(files)), shown);
  }

  private open(project: Project, example?: Example): void {
    const declaresFighter = (file: string): boolean =>
      /^entity .*Fighter/m.test(project.text(file));
    const { sourceNames } = project;
    const candidates = [
      project.name === this.project.name ? this.editor.file : undefined,
      sourceNames.find(declaresFighter),
      sourceNames[0],
    ];
    if (example) candidates.unshift(Object.keys(example.files)[0]);
    this.project = project;
    this.game?.returnToFirstScreen();
    this.editor.reset();
    this.builder.reset(example?.move ?? "");
    byId("tests").replaceChildren();

    const guide = byId<HTMLAnchorElement>("guide");
    guide.hidden = !example;
    guide.href = example?.page ?? "";
    this.listProjects(example);
    if (project.isStored) this.remember();
    this.showSaveState(
      project.isStored ? "Saved in this browser" : "Edit this to get your own copy",
    );
    this.rebuild();
    this.showFile(candidates.find((file) => file && project.files.has(file)) ?? "");
  }

  private write(file: string, bytes: Bytes | undefined): void {
    const { project } = this;
    const oldName = project.isStored ? project.name : undefined;
    void project.write(file, bytes).then((isSaved) => {
      this.showSaveState(isSaved ? "Saved in this browser" : "Not saved: download your work");
    });
    if (project.name !== oldName) {
      this.remember();
      this.listProjects();
    }
    this.rebuild();
  }

  /** Makes a reload, and a later visit, come back to this project. */
  private remember(): void {
    const { store } = this.page;
    const { name } = this.project;
    history.replaceState(null, "", `#fighter=${encodeURIComponent(name)}`);
    if (new TextDecoder().decode(store.files.get(LAST_PROJECT_FILE)) !== name) {
      void store.write(new Map([[LAST_PROJECT_FILE, encode(name)]]));
    }
  }

  private showSaveState(text: string): void {
    byId("save-state").textContent = text;
    byId("delete-project").hidden = !this.project.isStored;
  }

  /** The worker answers in order, so the picture comes first. It skips what a later edit has outdated. */
  private rebuild(): void {
    this.compiler.setFiles(this.project.files);
    const { version } = this.compiler;
    this.built = this.builder.build();
    void this.built.then(async () => {
      if (version !== this.compiler.version) return;
      await this.annotate();
      await this.builder.measure();
    });
  }

  private async annotate(): Promise<void> {
    // The build has said why, if the compiler has stopped.
    await this.editor.annotate().catch(() => undefined);
  }

  private showFile(shownFile: string): void {
    if (shownFile !== this.editor.file) {
      this.editor.show(shownFile, this.project.text(shownFile));
      void this.annotate();
    }
    const names = this.project.sourceNames;
    const tabs = names.map((file) => {
      const tab = element("span", file === shownFile ? "tab selected" : "tab");
      tab.append(button(file, () => this.showFile(file)));
      if (file === shownFile && names.length > 1) {
        tab.append(
          labelled(
            button("×", () => this.deleteFile(file)),
            `Delete ${file}`,
          ),
        );
      }
      return tab;
    });
    byId("tabs").replaceChildren(
      ...tabs,
      labelled(
        button("+", () => this.addFile()),
        "New file",
      ),
    );
    byId("tabs")
      .querySelector(".selected")
      ?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  private addFile(): void {
    const typed = prompt("Name the new file. End it in .rig for art and animations.")?.trim();
    if (!typed) return;
    const file = /\.(moves|rig)$/i.test(typed) ? typed : `${typed}.moves`;
    if (!isSourceName(file) || file.includes("/")) return warn(`A file cannot be called ${file}.`);
    if (!this.project.files.has(file)) this.write(file, encode(""));
    this.showFile(file);
  }

  private deleteFile(file: string): void {
    const others = this.project.sourceNames.filter((name) => name !== file);
    if (!others.some((name) => /\.moves$/i.test(name)))
      return warn("A moveset needs one .moves file.");
    if (!confirm(`Delete ${file}? This cannot be undone.`)) return;
    this.editor.forget(file);
    this.write(file, undefined);
    this.showFile(others[0] ?? "");
  }

  private async deleteProject(): Promise<void> {
    if (!confirm(`Delete ${this.project.name} from this browser? This cannot be undone.`)) return;
    await this.project.delete();
    location.hash = `example=${STARTER.id}`;
  }

  private listProjects(example?: Example): void {
    const select = byId<HTMLSelectElement>("project");
    const previous = select.value;
    const groups = new Map<string, HTMLOptGroupElement>();
    const add = (label: string, option: HTMLOptionElement): void => {
      const group = groups.get(label) ?? Object.assign(element("optgroup", ""), { label });
      groups.set(label, group);
      group.append(option);
    };
    const isLink = !this.project.isStored && !example && location.hash.startsWith("#source=");
    if (isLink) add("Shared with you", new Option(this.project.name, location.hash.slice(1)));
    for (const name of Project.listStored(this.page.store)) {
      add("Your fighters", new Option(name, `fighter=${encodeURIComponent(name)}`));
    }
    for (const { group, title, id } of EXAMPLES) add(group, new Option(title, `example=${id}`));
    select.replaceChildren(...groups.values());

    if (this.project.isStored) select.value = `fighter=${encodeURIComponent(this.project.name)}`;
    else if (example) select.value = `example=${example.id}`;
    else if (!isLink) select.value = previous;
  }

  private async fight(opponent: "CPU" | "dummy"): Promise<void> {
    await this.built;
    if (!this.game) return warn(NO_WEBGL);
    if (!this.builder.isUpToDate) return toast("Fix the errors first.");
    try {
      this.game.fight(this.player.preview, opponent === "dummy");
    } catch (error) {
      return warn(`The match cannot start: ${messageOf(error)}.`);
    }
    setFighting(true);
  }

  private async runTests(): Promise<void> {
    showTestMessage("Running the tests…");
    await this.built;
    if (!this.builder.package) return showTestMessage("Fix the errors first.");
    try {
      const results = await this.compiler.ask((call) => call("runTests"));
      if (results) showTestResults(results);
      else showTestMessage("The source has changed. Run the tests again.");
    } catch (error) {
      showTestMessage(`The tests had to stop: ${messageOf(error)}.`);
    }
  }

  private async findCombos(): Promise<void> {
    await this.built;
    const entity = this.builder.entity;
    if (!this.builder.package || !entity) return showTestMessage("Fix the errors first.");
    const files = new Map(this.project.files);
    const { version } = this.compiler;
    const searchButton = byId<HTMLButtonElement>("find-combos");
    searchButton.disabled = true;
    showTestMessage("Looking for combos and loops. You can go on editing…");
    try {
      const report = await this.searcher.use(async (call) => {
        await call("setFiles", files);
        return call("findCombos", entity);
      });
      showCombos(report, version !== this.compiler.version);
    } catch (error) {
      showTestMessage(`The search had to stop: ${messageOf(error)}.`);
    } finally {
      searchButton.disabled = false;
    }
  }

  private share(): void {
    const { files, sourceNames } = this.project;
    const link = byId<HTMLTextAreaElement>("share-link");
    link.value = new URL(`#source=${encodeSource(files)}`, location.href).href;
    const hasMedia = [...files.keys()].some((name) =>
      /\.(png|gif|ase|aseprite|wav|ogg|mp3|flac)$/i.test(name),
    );
    const notes = [`The link holds the text of ${sourceNames.join(", ")}. Nothing is uploaded.`];
    if (hasMedia)
      notes.push("It leaves out images and sounds, so send the package or the source instead.");
    byId("share-note").textContent = notes.join(" ");
    byId("copy-link").onclick = async () => {
      link.select();
      try {
        await navigator.clipboard.writeText(link.value);
        toast("The link is copied.");
        byId<HTMLDialogElement>("share-dialog").close();
      } catch {
        byId("share-note").textContent =
          "The browser would not copy the link. It is selected, to copy by hand.";
      }
    };
    byId<HTMLDialogElement>("share-dialog").showModal();
  }

  private downloadSource(): void {
    const { files, title } = this.project;
    const [onlyFile, ...others] = files.values();
    if (onlyFile && others.length === 0) download(`${title}.moves`, onlyFile);
    else download(`${title}.zip`, zipFolder(title, files));
  }

  private async downloadPackage(): Promise<void> {
    await this.built;
    if (this.builder.package) download(`${this.project.title}.pfpack`, this.builder.package);
    else toast("Fix the errors first.");
  }
}

/** The canvas swallows Tab and the function keys, so it has the focus only in a match. */
function setFighting(isFighting: boolean): void {
  const canvas = byId("glcanvas");
  document.body.classList.toggle("fighting", isFighting);
  canvas.tabIndex = isFighting ? 0 : -1;
  if (isFighting) canvas.focus();
  else canvas.blur();
}

/** Names a button that shows only a symbol. */
function labelled(symbolButton: HTMLButtonElement, label: string): HTMLButtonElement {
  symbolButton.title = label;
  symbolButton.ariaLabel = label;
  return symbolButton;
}
