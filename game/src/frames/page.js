// Each move plays round and round, and stands on the frame that its bar is pointed at.
const speed = document.querySelector("#speed");
if (matchMedia("(prefers-reduced-motion: reduce)").matches) speed.value = "0";

const moves = [...document.querySelectorAll("article")].map((card) => {
  const bar = card.querySelector(".bar");
  const cells = [...bar.children];
  const picture = card.querySelector("img");
  const move = { position: card.dataset.still - 1, shown: 0, held: false, length: cells.length };
  move.show = (position) => {
    move.position = (position + move.length) % move.length;
    cells[move.shown].classList.remove("now");
    move.shown = Math.floor(move.position);
    cells[move.shown].classList.add("now");
    if (!picture) return;
    const { columns, rows } = picture.dataset;
    const across = (move.shown % columns) / columns;
    const down = Math.floor(move.shown / columns) / rows;
    picture.style.translate = `${-100 * across}% ${-100 * down}%`;
    card.querySelector("output").value = move.shown + 1;
  };
  bar.onpointermove = ({ clientX }) => {
    const { left, width } = bar.getBoundingClientRect();
    move.held = true;
    move.show(Math.min(Math.max((clientX - left) / width, 0), 0.999) * move.length);
  };
  bar.onpointerleave = bar.onblur = () => (move.held = false);
  bar.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    move.held = true;
    move.show(move.shown + step);
  };
  move.show(move.position);
  return move;
});

let before = performance.now();
requestAnimationFrame(function play(now) {
  const frames = Math.max(now - before, 0) * 0.06 * speed.value;
  before = now;
  for (const move of moves) if (!move.held) move.show(move.position + frames);
  requestAnimationFrame(play);
});
