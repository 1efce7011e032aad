// The files that a site's owner lists in `packages.txt`, beside the page. Every visitor gets them, and
// they are never stored.

import { warn } from "../dom.ts";
import { messageOf } from "../engine.ts";
import type { Bytes, Files } from "../protocol.ts";

const LIST = "packages.txt";
/** Where the game finds the files. No folder on Windows has a colon, so no player's can be the same. */
const FOLDER = "content/This page:";

export async function fetchListedContent(): Promise<Files> {
  const files: Files = new Map();
  const fetchListed = async (line: string): Promise<void> => {
    // Escaping each name keeps it a name, so that no line can lead to another site.
    const names = line.split(/[\\/]/).filter((name) => name !== "" && name !== ".");
    try {
      const bytes = await fetchFile(names.map(encodeURIComponent).join("/"));
      files.set([FOLDER, ...names.filter((name) => name !== "..")].join("/"), bytes);
    } catch (error) {
      warn(`${LIST} lists "${line}", which could not be loaded: ${messageOf(error)}.`);
    }
  };
  await Promise.all((await fetchLines()).map(fetchListed));
  return files;
}

async function fetchLines(): Promise<string[]> {
  // A site needs no list.
  const bytes = await fetchFile(LIST).catch(() => new Uint8Array());
  const text = new TextDecoder().decode(bytes);
  if (text.includes("\0")) {
    warn(`${LIST} is not UTF-8 text. Save it again, choosing UTF-8 as the encoding.`);
    return [];
  }
  const lines = text.split(/[\r\n]/).map((line) => line.trim().replace(/^"(.*)"$/, "$1"));
  return lines.filter((line) => line !== "" && !line.startsWith("#"));
}

async function fetchFile(address: string): Promise<Bytes> {
  // The owner may have replaced the file since the last visit.
  const response = await fetch(address, { cache: "no-cache" });
  // Some hosts answer for a missing file with a page.
  const isPage = response.headers.get("Content-Type")?.startsWith("text/html");
  if (!response.ok || isPage) throw new Error("there is no such file beside the page");
  return new Uint8Array(await response.arrayBuffer());
}
