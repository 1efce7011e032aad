// The page's side of the worker. Whatever may be slow or may crash runs there, one call at a time, and a
// worker that hangs or crashes is replaced.

import type { Operations, Reply, Request } from "./worker.ts";

/** The longest that one call may take. Any real moveset needs a small part of it, even on a phone. */
const TIMEOUT_SECONDS = 30;
/** The same for a search for combos, which takes a phone about a minute. */
export const SEARCH_TIMEOUT_SECONDS = 240;

/** A call has hung or crashed its worker, which has lost all that it had been told. */
export class WorkerStopped extends Error {}

type Output<Name extends keyof Operations> = Awaited<ReturnType<Operations[Name]>>;

/** Calls one of the worker's operations. */
export type Call = <Name extends keyof Operations>(
  name: Name,
  ...inputs: Parameters<Operations[Name]>
) => Promise<Output<Name>>;

export class WorkerClient {
  private worker: Worker | undefined;
  /** Settles when all that has been asked for so far is done. */
  private queue: Promise<unknown> = Promise.resolve();
  /** How many workers have been started. */
  generation = 0;

  constructor(
    private readonly module: WebAssembly.Module,
    private readonly timeoutSeconds = TIMEOUT_SECONDS,
  ) {}

  /** Waits for earlier users of the worker, and then lets `work` make calls with none in between. */
  use<T>(work: (call: Call) => Promise<T>): Promise<T> {
    const result = this.queue.then(async () => {
      if (!this.worker) {
        this.worker = new Worker(`worker.js?${BUILD_ID}`);
        this.generation += 1;
        await this.send({ name: "start", inputs: [this.module] });
      }
      return work(((name, ...inputs) => this.send({ name, inputs })) as Call);
    });
    this.queue = result.catch(() => undefined);
    return result;
  }

  private send(request: Request): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const worker = this.worker;
      if (!worker) return reject(new WorkerStopped("it has been stopped"));
      const stop = (reason: string): void => {
        clearTimeout(timer);
        worker.terminate();
        this.worker = undefined;
        reject(new WorkerStopped(reason));
      };
      const timer = setTimeout(
        () => stop(`it took more than ${this.timeoutSeconds} seconds`),
        this.timeoutSeconds * 1000,
      );
      worker.onerror = () => stop("its script could not be loaded");
      worker.onmessage = ({ data }: MessageEvent<Reply>) => {
        clearTimeout(timer);
        if ("output" in data) resolve(data.output);
        else if (data.isFatal) stop(data.error);
        else reject(new Error(data.error));
      };
      worker.postMessage(request);
    });
  }
}
