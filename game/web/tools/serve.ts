// Serves the built site on this machine, until Ctrl+C.

import { startServer } from "./server.ts";

const PORT = 7461;

console.log(`Open ${(await startServer(PORT)).url}`);
