// Starts the WebAssembly module, in a page or in a worker.

import type * as Engine from "../generated/engine.js";
// @ts-expect-error The types of these bindings are declared under the name above.
import * as bindings from "../generated/engine_bg.js";
import * as hooks from "./hooks.ts";

/** What the Rust side exports. It can be used once `instantiate` has finished. */
export const engine = bindings as typeof Engine & {
  __wbg_set_wasm(exports: WebAssembly.Exports): void;
};

/** `openGl` has the functions that miniquad imports. */
export async function instantiate(
  module: WebAssembly.Module,
  openGl: WebAssembly.ModuleImports,
): Promise<WebAssembly.Exports> {
  const { exports } = await WebAssembly.instantiate(module, {
    "./engine_bg.js": bindings as WebAssembly.ModuleImports,
    "../script/hooks.ts": hooks as unknown as WebAssembly.ModuleImports,
    env: openGl,
  });
  engine.__wbg_set_wasm(exports);
  (exports.__wbindgen_start as () => void)();
  return exports;
}

export function isStackOverflow(error: unknown): boolean {
  // Chromium and Safari speak of the call stack, and Firefox of recursion.
  return error instanceof Error && /call stack size|too much recursion/.test(error.message);
}

/** Whether an error has left the module unusable: a panic, or running out of stack or memory. */
export function isFatal(error: unknown): boolean {
  return error instanceof WebAssembly.RuntimeError || isStackOverflow(error);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
