// The compiler, in a worker of its own, and always told of the latest text before it is asked.

import type { Files } from "../protocol.ts";
import { type Call, WorkerClient, WorkerStopped } from "../worker_client.ts";

export class Compiler {
  private readonly worker: WorkerClient;
  private files: Files = new Map();
  /** Counts changes of the files. An answer is out of date if this has moved on. */
  version = 0;
  /** Which worker was last given the files, and which version. */
  private given = { generation: 0, version: 0 };
  /** A version that has stopped a worker is not tried again. */
  private failure: { version: number; error: WorkerStopped } | undefined;

  constructor(module: WebAssembly.Module) {
    this.worker = new WorkerClient(module);
  }

  setFiles(files: Files): void {
    this.files = new Map(files);
    this.version += 1;
  }

  /** Lets `work` make calls about one version. Returns nothing if the files have changed by its turn. */
  ask<T>(work: (call: Call) => Promise<T>): Promise<T | undefined> {
    const { version, files } = this;
    return this.worker.use(async (call) => {
      if (version !== this.version) return undefined;
      if (version === this.failure?.version) throw this.failure.error;
      try {
        const { generation } = this.worker;
        if (this.given.generation !== generation || this.given.version !== version) {
          await call("setFiles", files);
          this.given = { generation, version };
        }
        return await work(call);
      } catch (error) {
        if (error instanceof WorkerStopped) this.failure = { version, error };
        throw error;
      }
    });
  }
}
