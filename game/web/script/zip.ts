// Packs files into a zip archive, for a download.

import { zipSync } from "fflate";
import type { Bytes, Files } from "./protocol.ts";

/** Makes an archive that holds one folder. */
export function zipFolder(folder: string, files: Files): Bytes {
  return zipSync(
    Object.fromEntries([...files].map(([path, bytes]) => [`${folder}/${path}`, bytes])),
  );
}
