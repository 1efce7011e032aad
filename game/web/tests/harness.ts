// A visitor to the built site, in headless Chromium. Each test fails if its pages log an error, or ask
// for anything from another origin.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import type { BrowserContext, BrowserContextOptions, Page } from "playwright-core";
import { launchChromium } from "../tools/chromium.ts";
import { ROOT, TARGET } from "../tools/paths.ts";
import { type Server, startServer } from "../tools/server.ts";

/** The longest wait for any step. It is ample even for software rendering on a busy machine. */
const TIMEOUT_MILLISECONDS = 120_000;

export const RELEASED = join(ROOT, "game/tests/released/version-1");

const browser = await launchChromium();
after(() => browser.close());

export class Visit {
  /** What the game has printed, as it would in a terminal. */
  readonly lines: string[] = [];
  readonly errors: string[] = [];
  /** A folder for the test's own files. */
  readonly folder = mkdtempSync(join(tmpdir(), "passframe-"));
  page!: Page;

  constructor(
    readonly context: BrowserContext,
    readonly server: Server,
  ) {
    context.setDefaultTimeout(TIMEOUT_MILLISECONDS);
    context.on("console", (message) => {
      (message.type() === "error" ? this.errors : this.lines).push(message.text());
    });
    context.on("weberror", (error) => this.errors.push(error.error().message));
    context.on("request", (request) => {
      const isOwn = request
        .url()
        .replace(/^blob:/, "")
        .startsWith(server.url);
      if (!isOwn) this.errors.push(`asked for ${request.url()}`);
    });
  }

  /** Opens an address of the site in a new tab, and waits for the game's first frame. */
  async open(address: string): Promise<Page> {
    this.page = await this.context.newPage();
    await this.page.goto(this.server.url + address);
    await this.page.waitForSelector("#status", { state: "hidden" });
    return this.page;
  }

  async reload(): Promise<void> {
    this.lines.length = 0;
    await this.page.reload();
    await this.page.waitForSelector("#status", { state: "hidden" });
  }

  /** Waits until the game has drawn some more frames, and so has run at least as many ticks. */
  async frames(count: number): Promise<void> {
    for (let frame = 0; frame < count; frame++) {
      await this.page.evaluate("new Promise(requestAnimationFrame)");
    }
  }

  /** Waits until an expression is true in the page, whose policy forbids Playwright's own way. */
  async waitUntil(expression: string): Promise<void> {
    await until(expression, () => this.page.evaluate<boolean>(expression));
  }

  /** Taps keys that are separated by spaces. */
  async tap(keys: string): Promise<void> {
    for (const key of keys.split(" ")) {
      await this.page.keyboard.press(key);
      await this.frames(4);
    }
  }

  /** Waits for the game to print a line with some text, and forgets the lines up to that one. */
  async waitForLine(text: string, meanwhile?: () => Promise<void>): Promise<void> {
    const findLine = (): number => this.lines.findIndex((line) => line.includes(text));
    await until(`the line "${text}"`, async () => {
      if (findLine() < 0) await meanwhile?.();
      return findLine() >= 0;
    });
    this.lines.splice(0, findLine() + 1);
  }

  /** Waits until the game has loaded a content folder of some number of items. */
  async waitForContent(itemCount: number): Promise<void> {
    await this.waitForLine(`the content folder has ${itemCount} item`);
  }

  /** Drops files or folders on the page, as from a file manager. */
  async drop(...files: string[]): Promise<void> {
    const session = await this.context.newCDPSession(this.page);
    const data = { items: [], files, dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"] as const) {
      await session.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
    }
  }

  /** Returns the path of the file that an action downloads. */
  async download(action: () => Promise<void>): Promise<string> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), action()]);
    const path = join(this.folder, download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }

  /** Downloads the first item with some text in its name from the game's Files dialog. */
  async downloadItem(name: string): Promise<string> {
    await this.page.click("#files-button");
    const row = this.page.locator("#file-list li", { hasText: name }).first();
    const path = await this.download(() => row.getByText("Download").click());
    await this.page.click("#files form button");
    return path;
  }

  /** Runs the desktop game's command, which `cargo test` has built, and returns what it prints. */
  passframe(...commandLine: string[]): string {
    const env = { ...process.env, PASSFRAME_HOME: this.folder };
    const options = { cwd: this.folder, env, stdio: "pipe", encoding: "utf8" } as const;
    return execFileSync(join(TARGET, "debug/passframe"), commandLine, options);
  }
}

export function readText(path: string): string {
  return readFileSync(path, "utf8");
}

async function until(what: string, isTrue: () => Promise<boolean>): Promise<void> {
  const deadline = Date.now() + TIMEOUT_MILLISECONDS;
  while (!(await isTrue())) {
    assert.ok(Date.now() < deadline, `timed out waiting for ${what}`);
    await sleep(50);
  }
}

/** Declares a test, whose visitor has nothing stored. The window is small, since it is drawn in software. */
export function visitTest(
  title: string,
  body: (visit: Visit) => Promise<void>,
  options: BrowserContextOptions = { viewport: { width: 560, height: 520 } },
): void {
  test(title, async () => {
    const server = await startServer();
    const visit = new Visit(await browser.newContext(options), server);
    try {
      await body(visit);
      assert.deepEqual(visit.errors, []);
    } finally {
      await visit.context.close();
      server.close();
      rmSync(visit.folder, { recursive: true });
    }
  });
}
