// Puts the site together, once `build` has made the WebAssembly module and its bindings.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { buildSync } from "esbuild";
import { findExamples } from "./examples.ts";
import { buildManual } from "./manual.ts";
import { ROOT, SITE, WEB } from "./paths.ts";
import { MAX_GZIPPED_BYTES, gzippedBytes, megabytes } from "./size.ts";

/** Returns the folder of a crate that Cargo has downloaded. */
function crateFolder(name: string): string {
  const flags = ["--format-version=1", "--filter-platform=wasm32-unknown-unknown"];
  const output = execFileSync("cargo", ["metadata", ...flags], { maxBuffer: 1 << 28 });
  const { packages } = JSON.parse(output.toString()) as {
    packages: { name: string; manifest_path: string }[];
  };
  const found = packages.find((each) => each.name === name);
  if (!found) throw new Error(`there is no crate ${name}`);
  return dirname(found.manifest_path);
}

/** Collects the licences of the crates and the npm packages that the site is built from. */
function licences(): string {
  const run = (program: string, ...inputs: string[]): string =>
    execFileSync(program, inputs, { cwd: WEB, encoding: "utf8", maxBuffer: 1 << 28 });
  // The first folder is this package's own.
  const packages = run("npm", "ls", "--omit=dev", "--all", "--parseable")
    .trim()
    .split("\n")
    .slice(1);
  const script = join(ROOT, ".ci/release/licences");
  return run("bash", script, "passframe-web", "wasm32-unknown-unknown", ...packages);
}

/** Replaces `BUILD_ID` in the pages and the scripts with a hash of all that has been written. */
function stampBuildId(): void {
  const names = readdirSync(SITE).sort();
  const hash = createHash("sha256");
  for (const name of names) hash.update(readFileSync(join(SITE, name)));
  const id = hash.digest("hex").slice(0, 12);
  for (const name of names.filter((each) => /\.(html|js)$/.test(each))) {
    const path = join(SITE, name);
    writeFileSync(path, readFileSync(path, "utf8").replaceAll("BUILD_ID", id));
  }
}

rmSync(SITE, { recursive: true, force: true });
cpSync(join(WEB, "site"), SITE, { recursive: true });
cpSync(join(ROOT, "game/resources/icon.svg"), join(SITE, "icon.svg"));
cpSync(join(WEB, "generated/engine_bg.wasm"), join(SITE, "passframe.wasm"));
cpSync(join(crateFolder("miniquad"), "js/gl.js"), join(SITE, "gl.js"));

const examples = findExamples();
buildSync({
  absWorkingDir: WEB,
  entryPoints: {
    game: "script/game/main.ts",
    playground: "script/playground/main.ts",
    ticker: "script/ticker.ts",
    worker: "script/worker.ts",
  },
  outdir: SITE,
  bundle: true,
  minify: true,
  target: "es2022",
  loader: { ".moves": "text" },
  define: {
    BUILD_ID: '"BUILD_ID"',
    WASM_BYTES: String(statSync(join(SITE, "passframe.wasm")).size),
    MANUAL_EXAMPLES: JSON.stringify(examples.map(({ example }) => example)),
  },
});
stampBuildId();
writeFileSync(join(SITE, "licences.txt"), licences());
buildManual(join(SITE, "manual"), examples);

const size = gzippedBytes(SITE);
console.log(`wrote ${SITE}, which is ${megabytes(size)} gzipped`);
if (size > MAX_GZIPPED_BYTES) throw new Error(`the site is over ${megabytes(MAX_GZIPPED_BYTES)}`);
