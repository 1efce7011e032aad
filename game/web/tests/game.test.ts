// The game's page. In its menus W and S move the cursor, and Enter confirms.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { cpSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, TARGET } from "../tools/paths.ts";
import { RELEASED, type Visit, readText, visitTest } from "./harness.ts";

const PHONE = { viewport: { width: 740, height: 340 }, hasTouch: true, isMobile: true };

/** Goes from the title to a match with the first fighters, which are those of the line. */
async function startMatch(visit: Visit, line = "Mallet v Thistle on Islet"): Promise<void> {
  await visit.waitForLine(line, () => visit.tap("Enter"));
}

/** Stores a settings file, which the page restarts to read. */
async function useSettings(visit: Visit, text: string): Promise<void> {
  const file = { name: "settings.toml", mimeType: "text/plain", buffer: Buffer.from(text) };
  await Promise.all([
    visit.page.waitForEvent("load"),
    visit.page.setInputFiles("#files-input", file),
  ]);
  await visit.page.waitForSelector("#status", { state: "hidden" });
}

visitTest(
  "a match has sound, and its replay outlasts a reload and verifies on a desktop",
  async (visit) => {
    await visit.context.addInitScript(`
    window.loudest = 0;
    const start = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function (time) {
      loudest = this.buffer.getChannelData(0).reduce((a, b) => Math.max(a, b), loudest);
      start.call(this, time);
    };`);
    const page = await visit.open("");
    await useSettings(visit, "rules.stocks = 1");
    // This key does nothing in a menu, so the only sound is the music, which a worker renders.
    await visit.tap("p");
    await visit.waitUntil("loudest > 0.02");

    await startMatch(visit);
    await page.keyboard.down("a");
    await visit.waitForLine("player 2 wins");
    await page.keyboard.up("a");
    await visit.reload();

    const replay = await visit.downloadItem("Mallet v Thistle");
    assert.match(visit.passframe("replay", "--verify", replay), /P2 won/);
  },
);

visitTest("a changed setting outlasts a reload", async (visit) => {
  await visit.open("index.html");
  // The last row of the title is Options, and its second row is the music's volume.
  await visit.tap("w Enter s a");
  await visit.reload();
  await visit.tap("w Enter s a");
  const defaultVolume = Number(/music = (\d+)/.exec(readText(join(ROOT, "docs/game.md")))?.[1]);
  assert.match(
    readText(await visit.downloadItem("settings")),
    new RegExp(`music = ${defaultVolume - 2}\n`),
  );
});

visitTest("replays from a desktop verify, and a damaged one is reported", async (visit) => {
  const page = await visit.open("");
  visit.passframe(
    "sim",
    "--fighters",
    "wick,cairn,pavise",
    "--ticks",
    "900",
    "--record",
    "new.pfreplay",
  );
  const replays = readdirSync(RELEASED).filter((name) => name.endsWith(".pfreplay"));
  const paths = [
    join(visit.folder, "new.pfreplay"),
    ...replays.map((name) => join(RELEASED, name)),
  ];
  await page.setInputFiles("#files-input", paths);
  await page.getByText("Added").waitFor();
  const damaged = readFileSync(join(RELEASED, "duel.pfreplay")).subarray(0, 900);
  await page.setInputFiles("#files-input", { name: "cut.pfreplay", mimeType: "", buffer: damaged });
  await page.locator(".warning", { hasText: "cut.pfreplay" }).waitFor();

  await page.click("#files-button");
  for (const verify of await page.getByRole("button", { name: "Verify" }).all())
    await verify.dispatchEvent("click");
  await page.getByText("Playing…").last().waitFor({ state: "detached" });
  assert.equal(await page.getByText("Plays as it was recorded").count(), paths.length);
  assert.match(await page.locator("li", { hasText: "cut.pfreplay" }).innerText(), /Failed/);
});

visitTest("CPU players play the same match as on a desktop", async (visit) => {
  const page = await visit.open("");
  await startMatch(visit);
  await page.waitForTimeout(20_000);
  await visit.reload();

  const replay = await visit.downloadItem("Mallet v Thistle");
  const report = execFileSync(join(TARGET, "debug/examples/replay_cpus"), [replay], {
    encoding: "utf8",
  });
  assert.ok(Number(/agree for (\d+) ticks/.exec(report)?.[1]) > 400, report);
});

visitTest(
  "a dropped package is playable, also after a reload, and downloads unchanged",
  async (visit) => {
    await visit.open("");
    const original = join(RELEASED, "champion.pfpack");
    await visit.drop(original);
    await visit.waitForContent(1);
    await visit.reload();
    await visit.waitForContent(1);

    // The cursor goes left over Random to the last fighter.
    await visit.tap("Enter a a");
    await startMatch(visit, "Champion v Thistle");
    assert.deepEqual(readFileSync(await visit.downloadItem("champion")), readFileSync(original));
  },
);

visitTest(
  "a dropped folder is playable, and replaces a stored one only if asked to",
  async (visit) => {
    const page = await visit.open("");
    const folder = join(visit.folder, "Zoë's fighter");
    cpSync(join(RELEASED, "rookie"), folder, { recursive: true });
    await visit.drop(folder);
    await page.getByText("Added Zoë's fighter").waitFor();
    await visit.waitForContent(1);
    const archive = await visit.downloadItem("Zoë");

    visit.passframe("new", "other/Zoë's fighter");
    const question = page.waitForEvent("dialog");
    await visit.drop(join(visit.folder, "other/Zoë's fighter"));
    await (await question).dismiss();
    // Keys are dropped until the page has the focus back.
    await visit.frames(10);
    await visit.tap("Escape Enter a a");
    await startMatch(visit, "Rookie v Thistle");

    // The download can be added again, as it is the same files.
    await page.getByText("Added").waitFor({ state: "detached" });
    await visit.drop(archive);
    await page.getByText("Added Zoë's fighter").waitFor();
  },
);

/** Makes a WAV file of 8-bit noise, which does not compress. */
function noiseWav(samples: number): Buffer {
  const header = Buffer.from("RIFF....WAVEfmt ....................data....");
  header.writeUInt32LE(samples + 36, 4);
  // The format is 16 bytes long, and says: PCM in mono, 44,100 samples and bytes a second, 8 bits.
  [16, 0x1_0001, 44_100, 44_100, 0x8_0001].forEach((word, n) =>
    header.writeUInt32LE(word, 16 + 4 * n),
  );
  header.writeUInt32LE(samples, 40);
  return Buffer.concat([header, randomBytes(samples)]);
}

visitTest("a sprite fighter plays, and its replay downloads with its art", async (visit) => {
  const page = await visit.open("");
  await useSettings(visit, "rules.stocks = 1");
  visit.passframe("new", "--sprites", "puddle");
  const themeBytes = 900_000;
  writeFileSync(join(visit.folder, "puddle/victory.wav"), noiseWav(themeBytes));
  await visit.drop(join(visit.folder, "puddle"));
  await visit.waitForContent(1);

  await visit.tap("Escape Enter a a");
  await startMatch(visit, "Puddle v Thistle");
  await page.keyboard.down("a");
  await visit.waitForLine("player 2 wins");
  await page.keyboard.up("a");
  await visit.reload();

  const replay = await visit.downloadItem("Puddle v Thistle");
  assert.ok(readFileSync(replay).length > themeBytes);
  assert.match(visit.passframe("replay", "--verify", replay), /P2 won/);
  await page.click("#files-button");
  await page.getByText("Art and sound of replays").waitFor();
});

visitTest("fighters are compiled once, and the grid finds one by its name", async (visit) => {
  await visit.context.addInitScript(`
    window.builds = 0;
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (request) {
      if (request.inputs[0] === "build moveset") builds += 1;
      post.call(this, request);
    };`);
  const page = await visit.open("");
  for (const name of ["heron", "puddle", "sorrel"])
    visit.passframe("new", "--sprites", `pond/${name}`);
  await visit.drop(join(visit.folder, "pond"));
  await visit.waitForContent(3);
  assert.equal(await page.evaluate("builds"), 3);
  await page.click("#files-button");
  assert.deepEqual(await page.locator("#file-list .name").allInnerTexts(), ["pond"]);

  await visit.reload();
  await visit.waitForContent(3);
  assert.equal(await page.evaluate("builds"), 0);
  await visit.tap("Enter Tab Tab d d l Enter");
  await startMatch(visit, "Puddle v Thistle");
});

visitTest("a dropped stage and a level are played, and training crashes nothing", async (visit) => {
  const page = await visit.open("");
  const stage = join(visit.folder, "my_pier.tmx");
  cpSync(join(RELEASED, "foundry.tmx"), stage);
  await visit.drop(stage);
  await visit.waitForContent(1);
  await visit.tap("Escape Enter Enter Enter a a");
  await startMatch(visit, "on My pier");

  await visit.reload();
  // The title's second row is Online, which no test may enter: hosting would contact a public relay.
  await visit.tap("s s");
  await startMatch(visit, "on Windmill way");
  await visit.reload();
  await visit.tap("s s s Enter Enter Enter Enter F2 F4 F3 F5");
  assert.ok(await page.isHidden("#status"));
});

visitTest("a backup of all files brings them back in a browser that has none", async (visit) => {
  const page = await visit.open("");
  await useSettings(visit, "rules.stocks = 7");
  await visit.drop(join(RELEASED, "champion.pfpack"), join(RELEASED, "duel.pfreplay"));
  await page.getByText("Added").waitFor();
  await page.click("#files-button");
  const names = await page.locator("#file-list .name").allInnerTexts();
  const backup = await visit.download(() => page.click("#download-all"));
  page.on("dialog", (question) => void question.accept());
  for (const name of names) await page.locator("li", { hasText: name }).getByText("Delete").click();
  await visit.reload();
  await page.click("#files-button");
  assert.equal(await page.getByText("None yet").count(), 3);

  await Promise.all([page.waitForEvent("load"), page.setInputFiles("#files-input", backup)]);
  await page.waitForSelector("#status", { state: "hidden" });
  await page.click("#files-button");
  assert.deepEqual(await page.locator("#file-list .name").allInnerTexts(), names);
  assert.equal(names.length, 3);
});

visitTest("files that the game cannot use are refused by name", async (visit) => {
  const page = await visit.open("");
  const files = [
    ["photo.jpg", "x", /photo.jpg is not a package/],
    ["half.zip", "PK", /half.zip is damaged/],
  ] as const;
  for (const [name, text, message] of files) {
    await page.setInputFiles("#files-input", { name, mimeType: "", buffer: Buffer.from(text) });
    await page.locator(".warning", { hasText: message }).getByText("OK").click();
  }
  await page.click("#files-button");
  assert.equal(await page.getByText("None yet").count(), 3);
});

visitTest("a list beside the page adds fighters, however Notepad has saved it", async (visit) => {
  visit.server.extraFiles.set("packages.txt", '\uFEFF# Mine\r\n\r\n "packs\\my #1.pfpack" \r\n');
  visit.server.extraFiles.set(
    "packs/my #1.pfpack",
    readFileSync(join(RELEASED, "champion.pfpack")),
  );
  await visit.open("");
  await visit.waitForContent(1);
  await visit.tap("Enter a a");
  await startMatch(visit, "Champion v Thistle");
});

visitTest("a listed address on another site is never fetched", async (visit) => {
  const server = new URL(visit.server.url);
  visit.server.extraFiles.set("packages.txt", `http://localhost:${server.port}/a.pfpack`);
  const page = await visit.open("");
  await page.locator(".warning", { hasText: "there is no such file beside the page" }).waitFor();
  assert.match(visit.errors.splice(0).join(), /^Failed to load resource[^,]*404[^,]*$/);
});

visitTest(
  "a full store is reported, keeps what it had, and lets the rest be downloaded",
  async (visit) => {
    const page = await visit.open("");
    const session = await visit.context.newCDPSession(page);
    const origin = new URL(visit.server.url).origin;
    await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 << 20 });
    await visit.reload();
    const original = join(RELEASED, "champion.pfpack");
    await visit.drop(original);
    await page.getByText("Added").waitFor();

    // Random bytes cannot be compressed to fit.
    const buffer = randomBytes(4 << 20);
    page.once("dialog", (question) => void question.accept());
    await page.setInputFiles("#files-input", { name: "champion.pfpack", mimeType: "", buffer });
    await page.locator(".warning", { hasText: "storage is full" }).getByText("OK").click();
    assert.ok(readFileSync(await visit.downloadItem("Not saved")).equals(buffer));
    await visit.reload();
    assert.deepEqual(readFileSync(await visit.downloadItem("champion")), readFileSync(original));
  },
);

visitTest("a forbidden store is reported, and the game still plays", async (visit) => {
  await visit.context.addInitScript(
    `IDBFactory.prototype.open = () => { throw new DOMException("no", "SecurityError"); };`,
  );
  const page = await visit.open("");
  await page
    .locator(".warning", { hasText: "does not let the page store" })
    .getByText("OK")
    .click();
  await startMatch(visit);
});

visitTest("a browser with no WebGL is told so", async (visit) => {
  await visit.context.addInitScript("HTMLCanvasElement.prototype.getContext = () => null;");
  const page = await visit.context.newPage();
  await page.goto(visit.server.url);
  await page.getByText("it has no WebGL 2").waitFor();
});

visitTest("a gamepad works the menus, and hiding the page pauses the match", async (visit) => {
  await visit.context.addInitScript(`
    const buttons = Array.from({ length: 17 }, () => ({ pressed: false, touched: false, value: 0 }));
    window.pad = { id: "pad", index: 0, connected: true, mapping: "standard", axes: [0, 0, 0, 0], buttons };
    navigator.getGamepads = () => [pad];`);
  const page = await visit.open("");
  const tapButton = async (index: number): Promise<void> => {
    // The button is down for just one frame, since a longer hold would repeat in a menu.
    await page.evaluate(`
      pad.buttons[${index}] = { pressed: true, value: 1 };
      new Promise(requestAnimationFrame).then(() => {
        pad.buttons[${index}] = { pressed: false, value: 0 };
      });`);
    await visit.frames(4);
  };
  const south = 0;
  const up = 12;
  await visit.waitForLine("Mallet v Thistle", () => tapButton(south));

  await page.evaluate(`
    Object.defineProperty(document, "hidden", { value: true });
    document.dispatchEvent(new Event("visibilitychange"));`);
  await visit.frames(4);
  // Only a pause menu has Restart, which is three rows up from its first.
  for (const button of [up, up, up, south]) await tapButton(button);
  await visit.waitForLine("Mallet v Thistle");
});

visitTest(
  "a phone is played with the on-screen controls, at its own pixel ratio",
  async (visit) => {
    const page = await visit.open("");
    await useSettings(visit, "rules.stocks = 1");
    await visit.waitUntil("glcanvas.width === 1110 && glcanvas.height === 510");
    await visit.waitForLine("Mallet v Thistle", async () => {
      await page.tap(".touch-button.attack");
      await visit.frames(4);
    });

    const stick = await page.locator(".touch-stick .base").boundingBox();
    assert.ok(stick);
    const leftRim = { x: stick.x + 6, y: stick.y + stick.height / 2 };
    const session = await visit.context.newCDPSession(page);
    await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [leftRim] });
    await visit.waitForLine("player 2 wins");

    await page.setViewportSize({ width: 340, height: 740 });
    await visit.waitUntil("glcanvas.width === 510");
  },
  { ...PHONE, deviceScaleFactor: 1.5 },
);

visitTest(
  "an invite link contacts nothing until it is joined, and hides its secret",
  async (visit) => {
    // The code is a valid public key of zeros and a secret of zeros. The relay's name leads nowhere.
    const page = await visit.open(`#join/via/https+relay.invalid/${"a".repeat(72)}`);
    let socketCount = 0;
    page.on("websocket", () => (socketCount += 1));
    await visit.frames(30);
    assert.equal(page.url(), visit.server.url);
    assert.equal(socketCount, 0);
    assert.equal(await page.locator(".toast").count(), 0);

    await page.evaluate("location.hash = '#join/via/cut-short'");
    await page.getByText("the invite is cut short or altered").waitFor();
  },
);
