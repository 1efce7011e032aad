// How much a visitor downloads.

import { readFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

export const MAX_GZIPPED_BYTES = 10_000_000;

/** Returns the size of a file, or the sum over a folder, with each file gzipped as a host would. */
export function gzippedBytes(path: string): number {
  if (statSync(path).isFile()) return gzipSync(readFileSync(path)).length;
  return readdirSync(path).reduce((sum, name) => sum + gzippedBytes(join(path, name)), 0);
}

export function megabytes(bytes: number): string {
  return `${(bytes / 1e6).toFixed(2)} MB`;
}
