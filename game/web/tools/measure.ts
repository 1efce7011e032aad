// Measures the site beside the desktop game, for `docs/performance.md`. It needs the built site,
// `cargo build --release`, and Xvfb. Each time is the median of its runs, with their range.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  mkdtempSync,
  openSync,
  readFileSync,
  readSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "playwright-core";
import { launchChromium } from "./chromium.ts";
import { ROOT, SITE, TARGET, WEB } from "./paths.ts";
import { startServer } from "./server.ts";
import { gzippedBytes, megabytes } from "./size.ts";

const RUNS = 15;
const ROSTER_SIZE = 500;
const VIEWPORT = { width: 1280, height: 720 };

const folder = mkdtempSync(join(tmpdir(), "passframe-"));
const server = await startServer();
const browser = await launchChromium();
const display = spawn("Xvfb", [
  "-displayfd",
  "1",
  "-screen",
  "0",
  "1280x720x24",
  "-noreset",
  "-fbdir",
  folder,
]);
const displayNumber = String((await once(display.stdout, "data"))[0]).trim();

async function report(name: string, measureOnce: (run: number) => Promise<number>): Promise<void> {
  const times = [];
  for (let run = 0; run < RUNS; run++) times.push(Math.round(await measureOnce(run)));
  times.sort((a, b) => a - b);
  console.log(`${name}: ${times[RUNS >> 1]} ms (${times[0]} to ${times.at(-1)})`);
}

function startGame(...commandLine: string[]): ChildProcess {
  const env = {
    ...process.env,
    DISPLAY: `:${displayNumber}`,
    PASSFRAME_HOME: join(folder, "home"),
  };
  return spawn(join(TARGET, "release/passframe"), commandLine, { env });
}

async function stop(game: ChildProcess): Promise<void> {
  game.kill("SIGKILL");
  await once(game, "exit");
}

/** Waits for the screen to be black, or not, where the title's sky is. */
async function waitForSky(isShown: boolean): Promise<void> {
  const screen = openSync(join(folder, "Xvfb_screen0"), "r");
  const pixels = Buffer.alloc(64);
  const offset = 4 * VIEWPORT.width * 300;
  const isColored = (byte: number, index: number): boolean => index % 4 < 3 && byte > 0;
  while (readSync(screen, pixels, 0, pixels.length, offset) && pixels.some(isColored) !== isShown) {
    await sleep(2);
  }
}

/** Returns the page's time at its next mark of a name. */
async function markTime(page: Page, name: string): Promise<number> {
  const expression = `performance.getEntriesByName("${name}")[0]?.startTime`;
  for (;;) {
    const time = await page.evaluate<number | undefined>(expression);
    if (time) return time;
    await sleep(100);
  }
}

async function timeDesktopLaunch(): Promise<number> {
  const start = performance.now();
  const game = startGame();
  await waitForSky(true);
  const time = performance.now() - start;
  await stop(game);
  await waitForSky(false);
  return time;
}

/** Times launches with many sprite fighters in the content folder, once they have been compiled. */
async function measureRoster(): Promise<void> {
  const roster = join(folder, "home/content/roster");
  for (let number = 0; number < ROSTER_SIZE; number++) {
    const commandLine = ["new", "--sprites", join(roster, `copy${number}`)];
    execFileSync(join(TARGET, "release/passframe"), commandLine, { stdio: "ignore" });
  }
  await once(startGame("list"), "exit");
  await report(`to the title on a desktop, with ${ROSTER_SIZE} fighters`, timeDesktopLaunch);

  const page = await browser.newPage({ viewport: VIEWPORT });
  page.setDefaultTimeout(0);
  const waitUntilLoaded = (): Promise<unknown> =>
    page.waitForEvent("console", (line) => line.text().includes("the content folder has"));
  await page.goto(server.url);
  await markTime(page, "first frame");
  await Promise.all([waitUntilLoaded(), page.setInputFiles("#folder-input", roster)]);
  await report(`to the title in a browser, with ${ROSTER_SIZE} fighters`, async () => {
    await page.reload();
    return markTime(page, "first frame");
  });
  await page.close();
  rmSync(roster, { recursive: true });
}

/** Times edits of a fighter's run speed, in the playground and in the workshop. */
async function measureEdits(name: string, mainFile: string): Promise<void> {
  const moveset = join(folder, name);
  const path = join(moveset, mainFile);
  const original = readFileSync(path, "utf8");

  const page = await browser.newPage({ viewport: VIEWPORT });
  await page.goto(server.url);
  await markTime(page, "first frame");
  await page.setInputFiles("#folder-input", moveset);
  await page.getByText("Added").waitFor();
  await page.goto(`${server.url}playground.html#fighter=${name}`);
  await page.locator(".cm-line", { hasText: /run_speed = [\d.]+$/ }).click();
  await page.keyboard.press("End");
  await page.evaluate(`addEventListener("keydown", () => performance.mark("key"), true)`);
  await report(`${name}, from a key until the playground has the new move`, async (run) => {
    await sleep(1000);
    await page.evaluate("performance.clearMarks()");
    await page.keyboard.press(run % 2 ? "Backspace" : "1");
    return (await markTime(page, "edit shown")) - (await markTime(page, "key"));
  });
  await page.close();

  const workshop = startGame("workshop", moveset, "--mute");
  const lines = createInterface({ input: workshop.stdout! });
  await waitForSky(true);
  await report(`${name}, from a save until the workshop has the new move`, async (run) => {
    await sleep(1000);
    writeFileSync(path, original.replace(/run_speed = [\d.]+/, run % 2 ? "$&" : "$&1"));
    return Number(/Reloaded in (\d+)/.exec(String((await once(lines, "line"))[0]))?.[1]);
  });
  await stop(workshop);
  await waitForSky(false);
}

for (const part of ["", "passframe.wasm", "game.js", "playground.js", "manual"]) {
  console.log(`${part || "the site"}: ${megabytes(gzippedBytes(join(SITE, part)))} gzipped`);
}
await report("to the title in a browser", async () => {
  const page = await browser.newPage({ viewport: VIEWPORT });
  await page.goto(server.url);
  const time = await markTime(page, "first frame");
  await page.close();
  return time;
});
await report("to the title on a desktop", timeDesktopLaunch);
await measureRoster();
cpSync(join(WEB, "script/playground/starter.moves"), join(folder, "boxer/fighter.moves"));
await measureEdits("boxer", "fighter.moves");
cpSync(join(ROOT, "movesets/fighters/mallet"), join(folder, "mallet"), { recursive: true });
await measureEdits("mallet", "mallet.moves");

await browser.close();
server.close();
display.kill();
await once(display, "exit");
rmSync(folder, { recursive: true });
