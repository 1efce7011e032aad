// A static host on the loopback address. It is as plain as a host can be: it serves the site from a
// subfolder, sends no special header, and does not know WebAssembly's type.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { SITE } from "./paths.ts";

const FOLDER = "/some/folder/";
const TYPES: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".txt": "text/plain",
};

export interface Server {
  /** The address of the site's folder, with a slash at its end. */
  url: string;
  /** Files to serve in place of the site's, or beside them, by their paths. */
  extraFiles: Map<string, Uint8Array | string>;
  close(): void;
}

/** Port 0 is any free port. */
export async function startServer(port = 0): Promise<Server> {
  const extraFiles: Server["extraFiles"] = new Map();
  const read = async (address: string): Promise<[string, Uint8Array | string]> => {
    const path = decodeURIComponent(new URL(address, "http://127.0.0.1").pathname);
    if (!path.startsWith(FOLDER) || path.includes("..")) throw new Error("outside the site");
    const name = path.slice(FOLDER.length) || "index.html";
    return [name, extraFiles.get(name) ?? (await readFile(join(SITE, name)))];
  };
  const server = createServer((request, response) => {
    read(request.url ?? "").then(
      ([name, body]) => {
        response.writeHead(200, {
          "Content-Type": TYPES[extname(name)] ?? "application/octet-stream",
        });
        response.end(body);
      },
      () => response.writeHead(404).end(),
    );
  });
  await new Promise<void>((resolve) => server.listen(port, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${FOLDER}`,
    extraFiles,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
