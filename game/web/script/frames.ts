// The page's work on each frame. A hidden page gets no frames, so during online play a worker's
// messages stand in for them, and the other players are not kept waiting.

import type { Game } from "../generated/engine.js";
import { SoundOutput } from "./sound.ts";

/** With no frame for this long, the page counts as hidden. */
const MAX_FRAME_MILLISECONDS = 100;

/** Plays the game's sound, and keeps an online game running, until `hasStopped` returns true. */
export function followFrames(game: Game, hasStopped: () => boolean): void {
  const output = new SoundOutput();
  let lastSoundTime = performance.now();
  let lastFrameTime = lastSoundTime;
  let ticker: Worker | undefined;

  const playSound = (): void => {
    const time = performance.now();
    output.update((time - lastSoundTime) / 1000);
    lastSoundTime = time;
  };
  const startOrStopTicker = (): void => {
    if (!game.isOnline()) {
      ticker?.terminate();
      ticker = undefined;
    } else if (!ticker) {
      ticker = new Worker(`ticker.js?${BUILD_ID}`);
      ticker.onmessage = onTicker;
    }
  };
  const onTicker = (): void => {
    if (hasStopped() || performance.now() - lastFrameTime < MAX_FRAME_MILLISECONDS) return;
    game.runDueTicks();
    playSound();
    startOrStopTicker();
  };
  const onFrame = (): void => {
    if (hasStopped()) return;
    lastFrameTime = performance.now();
    playSound();
    startOrStopTicker();
    requestAnimationFrame(onFrame);
  };
  requestAnimationFrame(onFrame);
}
