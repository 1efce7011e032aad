// The game compiles source in the page, which has less stack than a desktop and cannot be stopped. So a
// worker tries each moveset first.

import { messageOf } from "../engine.ts";
import type { Files } from "../protocol.ts";
import type { WorkerClient } from "../worker_client.ts";

/**
 * Returns why an item of the content folder would stop the game, if it would. Ordinary errors pass, and
 * the game lists those itself. `files` has the item's files by their stored paths.
 */
export async function tryCompiling(
  worker: WorkerClient,
  item: string,
  files: Files,
): Promise<string | undefined> {
  if (![...files.keys()].some((path) => /\.moves$/i.test(path))) return undefined;
  const name = item.split("/").pop() ?? item;
  const moveset = new Map(
    [...files].map(([path, bytes]) => [path.slice(item.length + 1) || name, bytes]),
  );
  try {
    await worker.use(async (call) => {
      await call("setFiles", moveset);
      await call("build");
    });
    return undefined;
  } catch (error) {
    return `${name} cannot be compiled here, as ${messageOf(error)}`;
  }
}
