// The worker, which runs its own copy of the module. `worker_client.ts` is the page's side of it.

import type * as lsp from "vscode-languageserver-types";
import type { Draft } from "../generated/engine.js";
import { engine, instantiate, isFatal, isStackOverflow, messageOf } from "./engine.ts";
import { panicMessage } from "./hooks.ts";
import type * as protocol from "./protocol.ts";
import type { Bytes, Files, MoveId } from "./protocol.ts";

const TOO_DEEP = "its calls or constants are nested too deeply for a browser";

let draft: Draft | undefined;

function currentDraft(): Draft {
  if (!draft) throw new Error("nothing has been compiled");
  return draft;
}

const operations = {
  start: async (module: WebAssembly.Module): Promise<void> => {
    // A worker draws nothing, so none of miniquad's imports is ever called.
    await instantiate(module, new Proxy({}, { get: () => () => undefined }));
  },

  runJob: (name: string, input: Bytes) => engine.runJob(name, input) as Bytes,

  verifyReplay: (bytes: Bytes) => engine.verifyReplay(bytes),

  /** Replaces the moveset that the operations below are about. */
  setFiles: (files: Files): void => {
    draft?.free();
    draft = new engine.Draft();
    for (const [name, bytes] of files) draft.add(name, bytes);
  },

  build: () => ({
    ...(JSON.parse(currentDraft().build()) as protocol.BuildSummary),
    package: currentDraft().package() as Bytes | undefined,
  }),

  moves: (entity: string) => JSON.parse(currentDraft().moves(entity)) as protocol.MoveEntry[],

  frameData: (entity: string, move: MoveId) =>
    JSON.parse(currentDraft().frameData(entity, JSON.stringify(move))) as protocol.FrameData | null,

  runTests: () => JSON.parse(currentDraft().runTests()) as protocol.TestResult[],

  findCombos: (entity: string) =>
    JSON.parse(currentDraft().findCombos(entity)) as protocol.ComboReport,

  annotate: (file: string) => JSON.parse(currentDraft().annotate(file)) as protocol.Annotations,

  complete: (file: string, { line, character }: lsp.Position) =>
    JSON.parse(currentDraft().complete(file, line, character)) as lsp.CompletionItem[] | null,

  hover: (file: string, { line, character }: lsp.Position) =>
    JSON.parse(currentDraft().hover(file, line, character)) as lsp.Hover | null,

  format: (file: string) => JSON.parse(currentDraft().format(file)) as lsp.TextEdit[] | null,
};

export type Operations = typeof operations;

export interface Request {
  name: keyof Operations;
  inputs: unknown[];
}

export type Reply = { output: unknown } | { error: string; isFatal: boolean };

async function answer({ name, inputs }: Request): Promise<Reply> {
  const operation = operations[name] as (...inputs: unknown[]) => unknown;
  try {
    return { output: await operation(...inputs) };
  } catch (error) {
    const message = isStackOverflow(error) ? TOO_DEEP : (panicMessage ?? messageOf(error));
    return { error: message, isFatal: isFatal(error) };
  }
}

onmessage = async ({ data }: MessageEvent<Request>) => {
  const reply = await answer(data);
  // A tune is tens of megabytes, so it is handed over and not copied.
  const output = "output" in reply ? reply.output : undefined;
  postMessage(reply, { transfer: output instanceof Uint8Array ? [output.buffer] : [] });
};
