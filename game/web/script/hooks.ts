// The functions that the Rust side calls, which `src/page.rs` declares. They are called in the middle
// of a frame, when the game cannot be called back, so each listener runs just afterwards.

import type { Bytes } from "./protocol.ts";

interface Listeners {
  fileChanged?: (path: string, bytes: Bytes | undefined) => void;
  startJob?: (id: number, name: string, input: Bytes) => void;
  showFiles?: () => void;
  copyText?: (text: string) => void;
  fightEnded?: () => void;
}

export const listeners: Listeners = {};

/** The message of the panic that has stopped the module, if one has. */
export let panicMessage: string | undefined;

export function recordPanic(message: string): void {
  panicMessage ??= message;
}

export function fileChanged(path: string, bytes: Bytes | undefined): void {
  queueMicrotask(() => listeners.fileChanged?.(path, bytes));
}

export function startJob(id: number, name: string, input: Bytes): void {
  queueMicrotask(() => listeners.startJob?.(id, name, input));
}

export function showFiles(): void {
  queueMicrotask(() => listeners.showFiles?.());
}

export function showPlayground(): void {
  location.assign("playground.html");
}

export function pageAddress(): string {
  return location.href;
}

export function copyText(text: string): void {
  queueMicrotask(() => listeners.copyText?.(text));
}

/** A page may not read the clipboard unasked, so the player pastes into the browser's own dialog. */
export function askForText(expected: string): string | undefined {
  return prompt(`Paste ${expected}:`) ?? undefined;
}

export function fightEnded(): void {
  queueMicrotask(() => listeners.fightEnded?.());
}
