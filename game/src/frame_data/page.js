// Animates the cards of the frame data page. Each move loops, and stops on a frame that the pointer
// or the arrow keys choose in its bar.

const FRAMES_PER_MILLISECOND = 60 / 1000;
// The right edge of a bar must give the last frame, and not wrap round to the first.
const MAX_BAR_FRACTION = 0.999;
const ARROW_KEY_STEPS = { ArrowLeft: -1, ArrowRight: 1 };

// Plays the move of one card.
class MovePlayer {
  constructor(card) {
    this.bar = card.querySelector(".bar");
    this.cells = [...this.bar.children];
    // A page that was written without OpenGL has no sprite sheets or frame labels.
    this.sheet = card.querySelector("img");
    this.frameLabel = card.querySelector("output");
    // The playback position counts frames from 0, and has a fraction.
    this.position = 0;
    this.frameIndex = 0;
    this.isScrubbing = false;

    this.bar.onpointermove = (event) => this.scrubToPointer(event);
    this.bar.onkeydown = (event) => this.scrubByKey(event);
    this.bar.onpointerleave = () => this.resume();
    this.bar.onblur = () => this.resume();
    this.seek(card.dataset.still - 1);
  }

  advance(frames) {
    if (!this.isScrubbing) this.seek(this.position + frames);
  }

  resume() {
    this.isScrubbing = false;
  }

  scrubToPointer(event) {
    const { left, width } = this.bar.getBoundingClientRect();
    const fraction = Math.min(Math.max((event.clientX - left) / width, 0), MAX_BAR_FRACTION);
    this.isScrubbing = true;
    this.seek(fraction * this.cells.length);
  }

  scrubByKey(event) {
    const step = ARROW_KEY_STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    this.isScrubbing = true;
    this.seek(this.frameIndex + step);
  }

  // Shows the frame at a position, which wraps round at either end of the move.
  seek(position) {
    this.position = (position + this.cells.length) % this.cells.length;
    this.cells[this.frameIndex].classList.remove("current");
    this.frameIndex = Math.floor(this.position);
    this.cells[this.frameIndex].classList.add("current");
    if (this.sheet) this.showSprite();
  }

  // Slides the sprite sheet so that the current frame's cell is in view.
  showSprite() {
    const { columns, rows } = this.sheet.dataset;
    const x = (this.frameIndex % columns) / columns;
    const y = Math.floor(this.frameIndex / columns) / rows;
    this.sheet.style.translate = `${-100 * x}% ${-100 * y}%`;
    this.frameLabel.value = this.frameIndex + 1;
  }
}

const speedSelect = document.querySelector("#speed");
if (matchMedia("(prefers-reduced-motion: reduce)").matches) speedSelect.value = "0";

const players = [...document.querySelectorAll("article")].map((card) => new MovePlayer(card));
let previousTime = performance.now();

function animate(time) {
  const elapsedMilliseconds = Math.max(time - previousTime, 0);
  previousTime = time;
  const frames = elapsedMilliseconds * FRAMES_PER_MILLISECOND * speedSelect.value;
  for (const player of players) player.advance(frames);
  requestAnimationFrame(animate);
}

requestAnimationFrame(animate);
