// Plays the game's sound, by asking for samples on each frame and queueing them a little ahead.

import { engine } from "./engine.ts";

const CHANNELS = 2;
/** The least and the most sound that is queued, in seconds. Slow frames need more to leave no gap. */
const MIN_LEAD = 0.05;
const MAX_LEAD = 0.3;
/** The rate of the samples that are thrown away until the browser allows sound. */
const DISCARDED_RATE = 48_000;

export class SoundOutput {
  private context: AudioContext | undefined;
  /** The sample on the context's clock at which the queue ends. */
  private queueEnd = 0;
  private lead = MIN_LEAD;

  constructor() {
    // A browser allows sound only after the player has pressed something.
    for (const type of ["keydown", "pointerup", "touchend"]) {
      addEventListener(type, () => this.unlock(), { capture: true });
    }
  }

  private unlock(): void {
    if (navigator.userActivation?.hasBeenActive === false) return;
    this.context ??= new AudioContext();
    // This fails while the system has no device, and the next press tries again.
    if (this.context.state !== "running") this.context.resume().catch(() => undefined);
  }

  /** Tops up the queue, given how long the last frame took.  */
  update(frameSeconds: number): void {
    // Some browsers count a gamepad's button as a press, and send no event for it.
    if (!this.context && navigator.userActivation?.hasBeenActive) this.unlock();
    const context = this.context;
    if (context?.state !== "running") {
      // Sounds must run on unheard, or they would all start together later.
      const count = Math.min(frameSeconds, MAX_LEAD) * DISCARDED_RATE;
      engine.mixSound(Math.round(count), DISCARDED_RATE);
      return;
    }
    // The lead jumps up after a slow frame, and sinks back over a few seconds.
    this.lead = Math.min(Math.max(this.lead * 0.995, 2 * frameSeconds, MIN_LEAD), MAX_LEAD);
    const rate = context.sampleRate;
    const now = Math.round(context.currentTime * rate);
    if (this.queueEnd < now) this.queueEnd = now + Math.round((MIN_LEAD / 2) * rate);
    const count = now + Math.round(this.lead * rate) - this.queueEnd;
    if (count > 0) this.enqueue(context, count);
  }

  private enqueue(context: AudioContext, count: number): void {
    const interleaved = engine.mixSound(count, context.sampleRate);
    const buffer = context.createBuffer(CHANNELS, count, context.sampleRate);
    for (let channel = 0; channel < CHANNELS; channel++) {
      const samples = buffer.getChannelData(channel);
      for (let index = 0; index < count; index++) {
        samples[index] = interleaved[index * CHANNELS + channel] ?? 0;
      }
    }
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start(this.queueEnd / context.sampleRate);
    this.queueEnd += count;
  }
}
