// Plays one online match in Chromium, for `.ci/nat`. It prints what a headless `host` or `join` would:
// a host's invite, and then the result as JSON.
//
// Usage: online_player.ts RELAY host
//        online_player.ts RELAY join|join-hidden INVITE

import { setTimeout as sleep } from "node:timers/promises";
import { launchChromium } from "./chromium.ts";
import { startServer } from "./server.ts";

const [relay = "", role = "", invite = ""] = process.argv.slice(2);
const server = await startServer();
const browser = await launchChromium(
  `--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE ${new URL(relay).hostname}`,
  // The relay's certificate is one that the script has made.
  "--ignore-certificate-errors",
);
// Software rendering is slow, so the picture is small.
const page = await browser.newPage({ viewport: { width: 480, height: 320 } });
const lines: string[] = [];
page.on("console", (message) => {
  lines.push(message.text());
  console.error(message.text());
});
page.on("dialog", (dialog) => void dialog.accept(relay));
await page.addInitScript("navigator.clipboard.writeText = async (text) => console.log(text)");

async function tap(keys: string): Promise<void> {
  for (const key of keys.split(" ")) {
    await page.keyboard.press(key);
    await sleep(400);
  }
}

/** Waits for the game to print a line, and does something else again and again meanwhile. */
async function waitForLine(pattern: RegExp, meanwhile = () => sleep(100)): Promise<string[]> {
  for (;;) {
    const found = lines.map((line) => pattern.exec(line)).find((match) => match !== null);
    if (found) return found;
    await meanwhile();
  }
}

const fragment = role === "host" ? "" : invite.replace(/^passframe:\/\/|^.*#join\//, "#join/");
await page.goto(server.url + fragment);
await page.waitForSelector("#status", { state: "hidden" });
if (role === "host") {
  // This opens the Online menu, pastes the relay's address, and hosts.
  await tap("s j w j s j");
  const [link] = await waitForLine(/^http.*#join\/.*/);
  console.log(JSON.stringify({ invite: link }));
} else {
  await tap("j");
}

// Confirming toggles being ready, and does nothing until the lobby has been joined.
const STARTED = / v .* on /;
await waitForLine(STARTED, async () => {
  await tap("j");
  for (let waits = 0; waits < 150 && !lines.some((line) => STARTED.test(line)); waits++) {
    await sleep(100);
  }
});
if (role === "join-hidden") {
  // Headless Chromium cannot hide a page, so this takes away its frames as hiding does.
  await page.evaluate("window.requestAnimationFrame = () => 0");
}
// The player runs off the stage, so that a match with no tick limit soon ends.
await page.keyboard.down("d");
const [, ticks, hash] = await waitForLine(/ended on tick (\d+) with hash (\w+)/, () => tap("j"));
// The game warns at once of a match that was cut short. That someone has left the lobby is no error.
const error = lines.find((line) => /^warning:.*(match|responding|lost)/.test(line)) ?? null;
console.log(JSON.stringify({ ticks: Number(ticks), hash, error }));

// A host stays until its guest has heard how the match ended.
if (role === "host") await sleep(3000);
await browser.close();
server.close();
