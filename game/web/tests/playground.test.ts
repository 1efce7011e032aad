// The playground's page.

import assert from "node:assert/strict";
import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { encodeSource } from "../script/playground/share.ts";
import { findExamples } from "../tools/examples.ts";
import { type Visit, readText, visitTest } from "./harness.ts";

const DESKTOP = { viewport: { width: 1100, height: 700 } };

function playgroundTest(title: string, body: (visit: Visit) => Promise<void>): void {
  visitTest(title, body, DESKTOP);
}

function linkTo(name: string, text: string): string {
  return `playground.html#source=${encodeSource(new Map([[name, new TextEncoder().encode(text)]]))}`;
}

async function waitForMetric(page: Page, label: string, value: string): Promise<void> {
  await page.locator("#frame-data div", { hasText: new RegExp(`^${label}${value}$`) }).waitFor();
}

/** Types over the line that has some text. */
async function replaceLine(page: Page, text: string, newLine: string): Promise<void> {
  await page
    .locator(".cm-line", { hasText: text })
    .last()
    .click({ position: { x: 5, y: 5 } });
  await page.keyboard.press("End");
  await page.keyboard.press("Shift+Home");
  await page.keyboard.insertText(newLine);
}

/** Returns a picture of the preview on one frame. */
async function pictureAt(visit: Visit, frame: number): Promise<Buffer> {
  await visit.page.fill("#scrubber", String(frame));
  await visit.frames(3);
  return visit.page.locator("#glcanvas").screenshot();
}

playgroundTest(
  "an edit shows in the picture and the frame data, and outlasts a reload",
  async (visit) => {
    const page = await visit.open("playground.html");
    await waitForMetric(page, "Startup", "7");
    await page.locator(".stamp", { hasText: "frame 11" }).waitFor();
    const withHitboxes = await pictureAt(visit, 8);
    assert.ok((await pictureAt(visit, 8)).equals(withHitboxes));

    await replaceLine(page, "waits until frame 7", "at 12");
    await waitForMetric(page, "Startup", "12");
    await page.locator(".stamp", { hasText: "frame 16" }).waitFor();
    assert.equal(await page.locator("#frames :nth-child(12).active").count(), 1);
    assert.ok(!(await pictureAt(visit, 8)).equals(withHitboxes));

    await visit.reload();
    await waitForMetric(page, "Startup", "12");
    // The bare address comes back to it too, and the game has it.
    await waitForMetric(await visit.open("playground.html"), "Startup", "12");
    await visit.open("index.html");
    await visit.tap("Enter a a");
    await visit.waitForLine("Boxer v Thistle", () => visit.tap("Enter"));
  },
);

playgroundTest(
  "the editor has the compiler's diagnostics, fixes, completion and hover",
  async (visit) => {
    const page = await visit.open("playground.html");
    await waitForMetric(page, "Startup", "7");
    await page.locator(".token-function", { hasText: "clear_hitboxes" }).hover();
    await page.locator(".description pre", { hasText: "clear_hitboxes(" }).waitFor();

    await replaceLine(page, "run_speed", "wieght = 90");
    await page
      .locator("#banner", { hasText: "1 error. The last good version is playing." })
      .waitFor();
    await page.locator("#problems li", { hasText: "did you mean weight?" }).waitFor();
    await page.hover(".cm-lintRange-error");
    await page.getByRole("button", { name: "Write weight" }).click();
    await page.locator("#banner").waitFor({ state: "hidden" });

    await replaceLine(page, "clear_hitboxes", " ");
    await page.keyboard.type("interrupti");
    await page.locator(".cm-tooltip-autocomplete li", { hasText: "interruptible" }).click();
    await page.keyboard.type(" = true");
    await waitForMetric(page, "Can act", "11");
  },
);

playgroundTest("the editor goes on working while combos are searched for", async (visit) => {
  const page = await visit.open("playground.html");
  await page.click("#find-combos");
  await page.getByText("Looking for combos").waitFor();
  await replaceLine(page, "assert", "assert(dummy.percent == 99)");
  await page.getByText("combos, from before your latest edit").waitFor({ timeout: 200_000 });
  await page.locator("#tests li", { hasText: "Jab1 > Jab2" }).first().waitFor();
});

playgroundTest("one click runs the tests, and one fights a CPU", async (visit) => {
  const page = await visit.open("playground.html");
  await page.click("#run-tests");
  await page.getByText("1 test passed, 0 failed").waitFor();
  await replaceLine(page, "assert", "assert(dummy.percent == 99)");
  await page.click("#run-tests");
  await page.locator("#tests .failed pre", { hasText: "this is 12" }).waitFor();

  await page.click("#fight");
  await visit.waitForLine("Boxer v Mallet on Islet");
  await page.click("#leave-fight");
  await page.locator("#leave-fight").waitFor({ state: "hidden" });
});

playgroundTest("a link shares the source, and opening one replaces no work", async (visit) => {
  const page = await visit.open("playground.html");
  await replaceLine(page, "waits until frame 7", "at 9 // 侍");
  await page.click("#share");
  const link = await page.inputValue("#share-link");
  await page.keyboard.press("Escape");
  await replaceLine(page, "at 9", "at 10");
  await waitForMetric(page, "Startup", "10");

  await page.goto(link);
  await waitForMetric(page, "Startup", "9");
  await replaceLine(page, "侍", "at 11");
  await waitForMetric(page, "Startup", "11");
  await page.selectOption("#project", { label: "boxer" });
  await waitForMetric(page, "Startup", "10");
});

playgroundTest(
  "the downloads are the source, and the package that a desktop builds from it",
  async (visit) => {
    const page = await visit.open("playground.html");
    const downloadBy = (id: string): Promise<string> =>
      visit.download(async () => {
        await page.click("#more summary");
        await page.click(id);
      });
    const source = await downloadBy("#download-source");
    assert.match(readText(source), /^entity Boxer: Fighter/m);
    const built = await downloadBy("#download-package");

    // A package names its source files.
    renameSync(source, join(visit.folder, "fighter.moves"));
    visit.passframe("build", "fighter.moves", "-o", "desktop.pfpack");
    assert.deepEqual(readFileSync(built), readFileSync(join(visit.folder, "desktop.pfpack")));
  },
);

playgroundTest("two tabs keep one fighter in step", async (visit) => {
  const first = await visit.open("playground.html");
  await replaceLine(first, "waits until frame 7", "at 9");
  await first.getByText("Saved in this browser").waitFor();
  const second = await visit.open("playground.html");
  await replaceLine(second, "at 9", "at 10");
  await first.bringToFront();
  await waitForMetric(first, "Startup", "10");
});

playgroundTest("each step of the tutorial and each recipe opens and plays", async (visit) => {
  const page = await visit.open("playground.html");
  const examples = findExamples().map(({ example }) => example);
  assert.ok(examples.length > 20);
  for (const { id, move } of examples) {
    await page.evaluate("performance.clearMarks()");
    await page.selectOption("#project", `example=${id}`);
    // This step has the tutorial's deliberate typo.
    if (id === "tutorial-2") {
      await page.locator("#problems", { hasText: "there is no bone hand_left" }).waitFor();
      continue;
    }
    await visit.waitUntil("performance.getEntriesByName('edit shown').length > 0");
    assert.equal(await page.innerText("#problems"), "", id);
    assert.ok(await page.isHidden("#banner"), id);
    assert.ok((await page.locator("#frames i").count()) > 3, id);
    if (/^(\w+(Special|Tilt|Smash|Air))$/.test(move))
      assert.equal(await page.inputValue("#move"), move, id);
  }
});

playgroundTest("a stranger's link stays text, and cannot stop the page", async (visit) => {
  const markup = `<img src=x onerror="console.error(1)">`;
  const quoted = JSON.stringify(markup);
  const page = await visit.open(
    linkTo(
      "a.moves",
      `/// ${markup}\nentity A: Fighter { test ${quoted} { log(${quoted}); assert(1 == 2) } }`,
    ),
  );
  await page.click("#run-tests");
  await page.locator("#tests .failed", { hasText: markup }).waitFor();
  await page.locator(".token-class").first().hover();
  await page.locator(".description", { hasText: "onerror" }).waitFor();
  assert.equal(await page.locator("img[src=x]").count(), 0);

  const inJab = (code: string): string =>
    `entity A: Fighter { override subaction Jab1(frames: 9) { main { ${code} } } }`;
  const chain = Array.from(
    { length: 64 },
    (_, n) => `const C${n} = C${n + 1}${" + 1".repeat(250)}\n`,
  );
  const cases = [
    [linkTo("a.moves", "// a\n".repeat(20_000_000)), "at most 4 MB of source"],
    [linkTo("a.moves", inJab("(".repeat(9000))), "at most 64 brackets"],
    [linkTo("a.moves", `${chain.join("")}const C64 = 1`), "nested too deeply for a browser"],
    [linkTo("a.moves", inJab("let n = 0; while n >= 0 { n = 1 }")), "too much work"],
    [linkTo("../settings.moves", ""), "a name that is not allowed"],
    [linkTo("a.moves", inJab("")).slice(0, -9), "has been cut short"],
  ];
  for (const [link = "", message = ""] of cases) {
    await page.goto(visit.server.url + link);
    await page.locator("#problems, #banner, .warning").getByText(message).first().waitFor();
  }

  // An edit stores even source that stops the compiler, and that must not stop the game.
  await page.goto(visit.server.url + (cases[2]?.[0] ?? ""));
  await page.locator("#banner", { hasText: "nested too deeply" }).waitFor();
  await page.locator(".cm-line").first().click();
  await page.keyboard.press("Control+Home");
  await page.keyboard.type(" ");
  await page.getByText("Saved in this browser").waitFor();
  const game = await visit.open("index.html");
  await visit.waitForLine("build moveset: its calls or constants are nested too deeply");
  await visit.waitForContent(1);
  assert.ok(await game.isHidden("#status"));
  await game.close();

  await page.selectOption("#project", "example=a-counter");
  await page.locator("#frame-data", { hasText: "Total" }).waitFor();
});
