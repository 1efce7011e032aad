// The manual, as the site has it.

import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { findExamples } from "../tools/examples.ts";
import { SITE } from "../tools/paths.ts";
import { readText, visitTest } from "./harness.ts";

const MANUAL = join(SITE, "manual");

test("every link within the site leads to a file and a heading that exist", () => {
  const links = findExamples().map(({ example }) => join(SITE, example.page));
  links.push(join(MANUAL, "diagnostics.html#E501"));
  for (const folder of [SITE, MANUAL]) {
    for (const name of readdirSync(folder).filter((each) => each.endsWith(".html"))) {
      for (const [, address = ""] of readText(join(folder, name)).matchAll(
        / (?:href|src)="([^"?]+)/g,
      )) {
        if (/^https?:|#example=/.test(address)) continue;
        links.push(join(folder, address.startsWith("#") ? name + address : address));
      }
    }
  }

  const isBroken = (link: string): boolean => {
    const [path = "", anchor] = link.split("#");
    return !existsSync(path) || (!!anchor && !readText(path).includes(` id="${anchor}"`));
  };
  assert.ok(links.length > 500);
  assert.deepEqual([...new Set(links)].filter(isBroken), []);
});

visitTest("a search finds a recipe, which opens in the playground", async (visit) => {
  const page = await visit.context.newPage();
  await page.goto(`${visit.server.url}manual/index.html`);
  await page.getByRole("button", { name: /search/i }).click();
  await page.getByRole("searchbox").pressSequentially("boomerang");
  await page.getByRole("link", { name: "Cookbook » A boomerang" }).click();
  await page.locator("#a-boomerang ~ p .try").first().click();
  await page.locator("#frame-data", { hasText: "Startup" }).waitFor();
  assert.equal(await page.inputValue("#project"), "example=a-boomerang");
});
