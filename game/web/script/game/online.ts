// Invite links, and copying invites.

import type { Game } from "../../generated/engine.js";
import { warn } from "../dom.ts";
import { messageOf } from "../engine.ts";
import { listeners } from "../hooks.ts";

/** How the fragment of an invite link starts. */
const INVITE_MARKER = /^#join(\/|%2f)/i;

export function setUpOnlinePlay(runningGame: () => Game | undefined): void {
  listeners.copyText = (text) => void copy(text);
  addEventListener("hashchange", () => followLink(runningGame()));
  followLink(runningGame());
}

function followLink(game: Game | undefined): void {
  const fragment = location.hash;
  if (!INVITE_MARKER.test(fragment)) return;
  // The secret is taken out of the address bar, where a stream or a bookmark would give it away.
  history.replaceState(null, "", location.pathname + location.search);
  try {
    game?.showInvite(fragment);
  } catch (error) {
    warn(`This link cannot be joined: ${messageOf(error)}.`);
  }
}

async function copy(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Some browsers allow copying only from a click, and an insecure page never may.
    warn(`The browser has not let the game copy this, so copy it yourself: ${text}`);
  }
}
