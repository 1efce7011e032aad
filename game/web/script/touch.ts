// The on-screen controls: a stick for the left thumb, and buttons for the right.

import type { Game } from "../generated/engine.js";
import { byId, element } from "./dom.ts";

const BUTTONS = [
  "attack",
  "special",
  "jump",
  "strong",
  "shield",
  "grab",
  "taunt",
  "start",
] as const;
type ButtonName = (typeof BUTTONS)[number];

/** How far the thumb moves for a full tilt, in CSS pixels. */
const STICK_RADIUS = 46;

/** Shows the controls on a phone or a tablet, and on any other screen once it is touched. */
export function addTouchControls(game: Game): void {
  const controls = byId("touch");
  controls.append(createStick(game), ...BUTTONS.map((name) => createButton(game, name)));
  // A long press would open the browser's menu.
  controls.oncontextmenu = (event) => event.preventDefault();

  const show = (): void => {
    document.body.classList.add("has-touch");
    game.expectTouch();
  };
  if (matchMedia("(pointer: coarse)").matches) show();
  byId("stage").addEventListener("touchstart", show, { once: true, passive: true });
  byId("glcanvas").addEventListener("keydown", () => {
    document.body.classList.remove("has-touch");
    byId("stage").addEventListener("touchstart", show, { once: true, passive: true });
  });
}

function createButton(game: Game, name: ButtonName): HTMLElement {
  const created = element("div", `touch-button ${name}`, name);
  const set = (isDown: boolean): void => {
    created.classList.toggle("down", isDown);
    game.setButton(name, isDown);
  };
  created.onpointerdown = (event) => {
    created.setPointerCapture(event.pointerId);
    set(true);
  };
  created.onlostpointercapture = () => set(false);
  return created;
}

/** The stick centres itself where the thumb lands, so that it need not be looked at. */
function createStick(game: Game): HTMLElement {
  const knob = element("div", "knob");
  const base = element("div", "base", knob);
  const zone = element("div", "touch-stick", base);
  let thumb: { id: number; x: number; y: number } | undefined;

  const tilt = (x: number, y: number): void => {
    knob.style.translate = `${x * STICK_RADIUS}px ${y * STICK_RADIUS}px`;
    game.moveStick(x, -y);
  };
  zone.onpointerdown = (event) => {
    if (thumb) return;
    zone.setPointerCapture(event.pointerId);
    const rest = base.getBoundingClientRect();
    const offsetX = event.clientX - (rest.left + rest.right) / 2;
    const offsetY = event.clientY - (rest.top + rest.bottom) / 2;
    // A thumb that lands on the stick's rim pushes it that way, as it would a d-pad.
    const isOnStick = Math.hypot(offsetX, offsetY) < rest.width / 2;
    const shiftX = isOnStick ? 0 : offsetX;
    const shiftY = isOnStick ? 0 : offsetY;
    base.style.translate = `${shiftX}px ${shiftY}px`;
    thumb = {
      id: event.pointerId,
      x: event.clientX - offsetX + shiftX,
      y: event.clientY - offsetY + shiftY,
    };
    follow(event);
  };
  const follow = (event: PointerEvent): void => {
    if (event.pointerId !== thumb?.id) return;
    const x = event.clientX - thumb.x;
    const y = event.clientY - thumb.y;
    const reach = Math.max(Math.hypot(x, y), STICK_RADIUS);
    tilt(x / reach, y / reach);
  };
  zone.onpointermove = follow;
  zone.onlostpointercapture = (event) => {
    if (event.pointerId !== thumb?.id) return;
    thumb = undefined;
    base.style.translate = "";
    // A tap must last until a tick has seen it.
    requestAnimationFrame(() => requestAnimationFrame(() => thumb ?? tilt(0, 0)));
  };
  return zone;
}
