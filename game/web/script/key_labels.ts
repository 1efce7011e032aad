// Tells the game what is printed on the player's keys.

import { engine } from "./engine.ts";

/** What a US keyboard has at each position, apart from its letters and digits. */
const PUNCTUATION: Record<string, string> = {
  Minus: "-",
  Equal: "=",
  BracketLeft: "[",
  BracketRight: "]",
  Semicolon: ";",
  Quote: "'",
  Backquote: "`",
  Backslash: "\\",
  Comma: ",",
  Period: ".",
  Slash: "/",
};

interface LayoutApi {
  keyboard?: { getLayoutMap(): Promise<Map<string, string>> };
}

function setLabel(position: string, typed: string): void {
  const usLabel = /^Key([A-Z])$/.exec(position)?.[1] ?? PUNCTUATION[position];
  if (usLabel && [...typed].length === 1) engine.setKeyLabel(usLabel, typed);
}

/** Chromium tells a page the whole layout. Other browsers tell of each key only as it is pressed. */
export function learnKeyLabels(): void {
  addEventListener(
    "keydown",
    (event) => {
      const isModified = event.shiftKey || event.altKey || event.getModifierState("AltGraph");
      if (!isModified) setLabel(event.code, event.key);
    },
    { capture: true },
  );
  (navigator as LayoutApi).keyboard
    ?.getLayoutMap()
    .then((layout) => layout.forEach((typed, position) => setLabel(position, typed)))
    // A page inside another site's frame is not told.
    .catch(() => undefined);
}
