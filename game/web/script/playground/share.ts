// Source in a link. Whatever a link holds is only ever text in the editor.

import { Inflate, deflateSync } from "fflate";
import type { Bytes, Files } from "../protocol.ts";
import { isSourceName } from "./project.ts";

/** Goes between each name and each text. Source cannot contain it. */
const SEPARATOR = "\0";
const MAX_FILES = 200;
/** Inflating this much at a time makes at most a megabyte, so a link cannot fill the memory. */
const CHUNK_BYTES = 1024;
/** What is unpacked beyond the limit on source, which leaves room for the files' names. */
const SLACK_BYTES = 64 << 10;

/** Packs a moveset's source files into the characters that an address can hold. */
export function encodeSource(files: Files): string {
  const parts = [...files].filter(([name]) => isSourceName(name));
  const text = parts
    .flatMap(([name, bytes]) => [name, new TextDecoder().decode(bytes)])
    .join(SEPARATOR);
  const packed = deflateSync(new TextEncoder().encode(text), { level: 9 });
  const base64 = btoa(Array.from(packed, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Source past the limit is cut off a little beyond it, so that the compiler reports it as usual. */
export async function decodeSource(encoded: string, maxSourceBytes: number): Promise<Files> {
  let text;
  try {
    text = await new Blob(inflate(encoded, maxSourceBytes + SLACK_BYTES)).text();
  } catch {
    throw new Error("it is damaged, or has been cut short");
  }
  const parts = text.split(SEPARATOR, 2 * MAX_FILES + 1);
  if (parts.length > 2 * MAX_FILES) throw new Error(`it has more than ${MAX_FILES} files`);
  const files: Files = new Map();
  for (let index = 0; index < parts.length; index += 2) {
    const name = parts[index] ?? "";
    if (!isSourceName(name)) throw new Error("one of its files has a name that is not allowed");
    files.set(name, new TextEncoder().encode(parts[index + 1] ?? ""));
  }
  return files;
}

function inflate(encoded: string, maxBytes: number): Bytes[] {
  const base64 = encoded.replaceAll("-", "+").replaceAll("_", "/");
  const packed = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  if (packed.length === 0) throw new Error("there is nothing to unpack");
  const chunks: Bytes[] = [];
  let size = 0;
  const inflater = new Inflate((chunk) => {
    chunks.push(chunk.slice(0, maxBytes - size));
    size = Math.min(size + chunk.length, maxBytes);
  });
  for (let start = 0; start < packed.length && size < maxBytes; start += CHUNK_BYTES) {
    const end = start + CHUNK_BYTES;
    inflater.push(packed.subarray(start, end), end >= packed.length);
  }
  return chunks;
}
