// `index.html`: the game, with its list of files.

import { CacheStore } from "../cache_store.ts";
import { byId, toast, warn } from "../dom.ts";
import { engine, messageOf } from "../engine.ts";
import { listeners } from "../hooks.ts";
import { type Page, NO_WEBGL, attachGame, hasCrashed, hasWebGl } from "../page.ts";
import { loadPage, runPage, showStatus } from "../page.ts";
import type { Game } from "../../generated/engine.js";
import { FilesDialog } from "./files_dialog.ts";
import { importFiles } from "./import.ts";
import { fetchListedContent } from "./listed_content.ts";
import { setUpOnlinePlay } from "./online.ts";
import { type PickedFile, filesOfDrop } from "./picked_files.ts";

runPage(async () => {
  const page = await loadPageWithContent();

  // The dialog comes first, so that files can be rescued even if the game cannot start.
  let game: Game | undefined = undefined;
  const runningGame = (): Game | undefined => (hasCrashed ? undefined : game);
  const add = async (picked: Promise<PickedFile[]>): Promise<void> => {
    dialog.close();
    await addFiles(page, runningGame(), picked);
  };
  const dialog = new FilesDialog(page, add, (path) => watchReplay(runningGame(), path));
  const showFiles = (): void => {
    runningGame()?.pause();
    dialog.show();
  };
  listeners.showFiles = showFiles;
  byId("files-button").onclick = showFiles;
  acceptDrops((transfer) => void add(filesOfDrop(transfer)));
  if (!hasWebGl()) return showStatus(NO_WEBGL);

  game = engine.Game.atTitle(Math.random());
  attachGame(game);
  page.store.onChange((changes) => {
    const isContent = [...changes.keys()].some((path) => path.startsWith("content/"));
    if (isContent) runningGame()?.contentHasChanged();
  });
  setUpOnlinePlay(runningGame);
  setUpHeader();
});

/** Loads the page, and gives the game the site's own fighters and the cache too. */
async function loadPageWithContent(): Promise<Page> {
  const [page, listedContent, cache] = await Promise.all([
    loadPage(),
    fetchListedContent(),
    CacheStore.open().then((store) => store.readAll()),
  ]);
  for (const [path, bytes] of [...listedContent, ...cache]) engine.setFile(path, bytes);
  return page;
}

async function addFiles(
  page: Page,
  game: Game | undefined,
  picked: Promise<PickedFile[]>,
): Promise<void> {
  try {
    const added = await importFiles(page.store, await picked);
    if (added.length > 0) toast(`Added ${added.map((path) => path.split("/").pop()).join(", ")}.`);
    const content = added.find((path) => path.startsWith("content/"));
    const replay = added.find((path) => path.startsWith("replays/"));
    // The game reads its settings and its profile only as it starts. A reload loses what is not saved.
    const needsRestart = added.some((path) => !path.includes("/"));
    if (needsRestart && page.store.unsaved.size === 0) location.reload();
    else if (content) game?.showContent(content);
    else if (replay) watchReplay(game, replay);
  } catch (error) {
    warn(`Nothing was added: ${messageOf(error)}.`);
  }
}

function watchReplay(game: Game | undefined, path: string): void {
  try {
    game?.watchReplay(path);
  } catch (error) {
    warn(messageOf(error));
  }
}

function acceptDrops(onDrop: (transfer: DataTransfer) => void): void {
  const showTarget = (isShown: boolean): boolean =>
    document.body.classList.toggle("dropping", isShown);
  document.ondragover = (event) => {
    event.preventDefault();
    showTarget(event.dataTransfer?.types.includes("Files") ?? false);
  };
  document.ondragleave = () => showTarget(false);
  document.ondrop = (event) => {
    event.preventDefault();
    showTarget(false);
    if (event.dataTransfer) onDrop(event.dataTransfer);
  };
}

function setUpHeader(): void {
  const canvas = byId("glcanvas");
  const fullscreen = byId("fullscreen-button");
  fullscreen.hidden = !document.fullscreenEnabled;
  fullscreen.onclick = async () => {
    if (document.fullscreenElement) await document.exitFullscreen();
    else await document.documentElement.requestFullscreen();
  };
  byId("menu-button").onclick = () => document.body.classList.toggle("menu-open");
  // The game gets keys only while its canvas has the focus.
  document.addEventListener("click", () => {
    if (!document.querySelector("dialog[open]")) canvas.focus();
  });
  byId("files").addEventListener("close", () => canvas.focus());
  canvas.focus();
}
