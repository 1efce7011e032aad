// What both pages do: load the module, give it the player's files, and run the game in the canvas.

import type { Game } from "../generated/engine.js";
import { isCachePath } from "./cache_store.ts";
import { button, byId, download, element, warn } from "./dom.ts";
import { engine, instantiate, isFatal, messageOf } from "./engine.ts";
import { followFrames } from "./frames.ts";
import { listeners, panicMessage } from "./hooks.ts";
import { learnKeyLabels } from "./key_labels.ts";
import { Store } from "./store.ts";
import { addTouchControls } from "./touch.ts";
import { SEARCH_TIMEOUT_SECONDS, WorkerClient } from "./worker_client.ts";

export const NO_WEBGL =
  "This browser cannot draw the game, because it has no WebGL 2. Turn on hardware acceleration in " +
  "its settings, or try another browser.";

/** The loaded module, and the player's files. */
export interface Page {
  module: WebAssembly.Module;
  store: Store;
  /** The worker for the game's own background work. */
  worker: WorkerClient;
}

/** Covers the canvas with a message. */
export function showStatus(message: string, ...more: Node[]): void {
  const status = byId("status");
  status.replaceChildren(element("p", "", message), ...more);
  status.hidden = false;
}

export function hasWebGl(): boolean {
  const context = document.createElement("canvas").getContext("webgl2");
  context?.getExtension("WEBGL_lose_context")?.loseContext();
  return context !== null;
}

/** Runs a page's `main`, and shows why if that fails. */
export function runPage(main: () => Promise<void>): void {
  addEventListener("error", ({ error }) => showIfCrash(error));
  addEventListener("unhandledrejection", ({ reason }) => showIfCrash(reason));
  main().catch((error: unknown) => {
    if (!showIfCrash(error)) showStatus(`The game could not be loaded: ${messageOf(error)}.`);
  });
}

export let hasCrashed = false;

function showIfCrash(error: unknown): boolean {
  if (!isFatal(error)) return false;
  if (hasCrashed) return true;
  hasCrashed = true;
  const log = [navigator.userAgent, BUILD_ID, panicMessage, (error as Error).stack].join("\n\n");
  showStatus(
    "Passframe has crashed. This is a bug in Passframe, and your files are safe.",
    button("Download the log", () =>
      download("passframe crash.txt", new TextEncoder().encode(log)),
    ),
    button("Reload", () => location.reload()),
  );
  return true;
}

export async function loadPage(): Promise<Page> {
  const [module, store] = await Promise.all([fetchModule(), Store.open(warn)]);
  globalThis.wasm_exports = await instantiate(module, importObject.env);
  globalThis.wasm_memory = wasm_exports.memory as WebAssembly.Memory;

  for (const [path, bytes] of store.files) engine.setFile(path, bytes);
  store.onChange((changes, author) => {
    if (author === "game" || hasCrashed) return;
    for (const [path, bytes] of changes) engine.setFile(path, bytes);
  });
  listeners.fileChanged = (path, bytes) => {
    if (isCachePath(path)) void store.cache.write(path, bytes);
    else void store.write(new Map([[path, bytes]]), "game");
  };

  addEventListener("beforeunload", (event) => {
    // This makes the browser ask before it closes a page with work that it could not save.
    if ([...store.unsaved].some((path) => /\.(moves|rig)$/i.test(path))) event.preventDefault();
  });

  const worker = new WorkerClient(module);
  // A search has a worker of its own, so that music and fighters need not wait for it.
  const searcher = new WorkerClient(module, SEARCH_TIMEOUT_SECONDS);
  listeners.startJob = (id, name, input) => {
    (name === "find combos" ? searcher : worker)
      .use((call) => call("runJob", name, input))
      .then(
        (output) => engine.finishJob(id, output),
        (error: unknown) => {
          console.warn(`${name}: ${messageOf(error)}`);
          engine.failJob(id, messageOf(error));
        },
      );
  };
  return { module, store, worker };
}

/** Downloads and compiles the module, and shows how much has come. */
async function fetchModule(): Promise<WebAssembly.Module> {
  if (location.protocol === "file:") {
    throw new Error("a browser runs it only from a web address, and not from a folder on the disk");
  }
  const response = await fetch(`passframe.wasm?${BUILD_ID}`);
  if (!response.ok || !response.body) throw new Error("passframe.wasm is missing from the site");
  const progress = byId<HTMLProgressElement>("progress");
  let receivedBytes = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      receivedBytes += chunk.length;
      progress.value = receivedBytes / WASM_BYTES;
      output.enqueue(chunk);
    },
  });
  // The type is set here, since some hosts do not know it.
  const headers = { "Content-Type": "application/wasm" };
  return WebAssembly.compileStreaming(
    new Response(response.body.pipeThrough(counter), { headers }),
  );
}

/** Connects a game that has just been started to the page's sound, size, visibility and touches. */
export function attachGame(game: Game): void {
  const canvas = byId("glcanvas");
  // gl.js would take every paste and every dropped file for the game, which wants neither.
  document.addEventListener("paste", (event) => event.stopPropagation());
  window.ondrop = (event) => event.preventDefault();
  // gl.js follows only the window's size, and the canvas can change without it.
  const resize = (): boolean => dispatchEvent(new Event("resize"));
  new ResizeObserver(resize).observe(canvas);
  onPixelRatioChange(resize);
  canvas.addEventListener("webglcontextlost", () => {
    game.returnToFirstScreen();
    const reload = button("Reload", () => location.reload());
    showStatus("The browser has taken away the game's graphics. Your files are saved.", reload);
  });
  canvas.addEventListener("blur", () => (wasm_exports.focus as (hasFocus: number) => void)(0));

  document.addEventListener("visibilitychange", () => document.hidden && game.pause());
  addEventListener("pagehide", () => game.returnToFirstScreen());
  learnKeyLabels();
  addTouchControls(game);
  followFrames(game, () => hasCrashed);
  // The game has asked for its first frame already, so this runs once that is drawn.
  requestAnimationFrame(() => {
    if (hasCrashed) return;
    byId("status").hidden = true;
    performance.mark("first frame");
  });
}

/** Moving the window to another screen may change the ratio and nothing else. */
function onPixelRatioChange(listener: () => void): void {
  const onChange = (): void => {
    listener();
    onPixelRatioChange(listener);
  };
  matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", onChange, {
    once: true,
  });
}
