// What the build and miniquad's `gl.js` define for the scripts.

/** A hash of the build. It goes in each file's address, so that a cache never mixes two builds. */
declare const BUILD_ID: string;
/** The size of `passframe.wasm`. A host that compresses the file reports another size. */
declare const WASM_BYTES: number;

/* eslint-disable no-var -- These are properties of the global object. */
declare var importObject: { env: WebAssembly.ModuleImports };
declare var wasm_exports: WebAssembly.Exports;
declare var wasm_memory: WebAssembly.Memory;

declare module "*.moves" {
  const text: string;
  export default text;
}
