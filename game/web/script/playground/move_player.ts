// The move that plays beside the editor, with its scrubber.

import type { Boxes, Preview } from "../../generated/engine.js";
import { byId, element } from "../dom.ts";
import { engine } from "../engine.ts";
import { hasCrashed } from "../page.ts";
import type { Bytes, MoveId, PlayedMove } from "../protocol.ts";

const FRAMES_PER_SECOND = 60;
/** The last frame is held for this many more, so that each playing of the move stands apart. */
const REST_FRAMES = 20;

export class MovePlayer {
  readonly preview: Preview = new engine.Preview();
  private readonly scrubber = byId<HTMLInputElement>("scrubber");
  private readonly speed = byId<HTMLSelectElement>("speed");
  private frameCount = 1;
  /** The frames since the move began, with a fraction. */
  private time = 0;
  private isPlaying = true;

  constructor() {
    byId("play").onclick = () => this.setPlaying(!this.isPlaying);
    this.scrubber.oninput = () => {
      this.setPlaying(false);
      this.time = this.scrubber.valueAsNumber - 1;
      this.showFrame();
    };
    let lastTime = performance.now();
    const onFrame = (now: number): void => {
      if (hasCrashed) return;
      if (this.isPlaying) this.advance(Math.max(now - lastTime, 0) / 1000);
      lastTime = now;
      requestAnimationFrame(onFrame);
    };
    requestAnimationFrame(onFrame);
  }

  /** Shows a move. A paused player stays on its frame, so that one frame can be tuned. */
  show(built: Bytes, entity: string, move: MoveId): PlayedMove {
    const boxes = byId<HTMLSelectElement>("boxes").value as Boxes;
    const played = JSON.parse(
      this.preview.show(built, entity, JSON.stringify(move), boxes),
    ) as PlayedMove;
    this.frameCount = Math.max(played.isActive.length, 1);
    this.scrubber.max = String(this.frameCount);
    const cells = played.isActive.map((isActive) => element("i", isActive ? "active" : ""));
    byId("frames").replaceChildren(...cells);
    this.showFrame();
    return played;
  }

  clear(): void {
    this.preview.clear();
    this.frameCount = 1;
    byId("frames").replaceChildren();
  }

  restart(): void {
    this.time = 0;
    this.setPlaying(true);
  }

  private setPlaying(isPlaying: boolean): void {
    this.isPlaying = isPlaying;
    byId("play").textContent = isPlaying ? "Pause" : "Play";
  }

  private advance(seconds: number): void {
    const frames = seconds * FRAMES_PER_SECOND * Number(this.speed.value);
    this.time = (this.time + frames) % (this.frameCount + REST_FRAMES);
    this.showFrame();
  }

  private showFrame(): void {
    const frame = Math.min(Math.floor(this.time) + 1, this.frameCount);
    this.preview.seek(frame);
    this.scrubber.valueAsNumber = frame;
    byId("frame-number").textContent = `Frame ${frame} of ${this.frameCount}`;
  }
}
