// Small helpers for the document. Text always goes in as text.

import type { Bytes } from "./protocol.ts";

/** How long a message that needs no action stays. */
const TOAST_MILLISECONDS = 6000;

/** Finds an element of the page by its id. */
export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found as T;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const created = document.createElement(tag);
  created.className = className;
  created.append(...children);
  return created;
}

export function button(label: string, onClick: () => unknown): HTMLButtonElement {
  const created = element("button", "", label);
  created.type = "button";
  created.onclick = onClick;
  return created;
}

/** Shows a message for a few seconds. */
export function toast(message: string): void {
  const shown = element("div", "toast", message);
  byId("toasts").append(shown);
  setTimeout(() => shown.remove(), TOAST_MILLISECONDS);
}

/** Shows a message until it is dismissed, unless the same one is showing. */
export function warn(message: string): void {
  const toasts = byId("toasts");
  const texts = [...toasts.querySelectorAll(".warning span")];
  if (texts.some((text) => text.textContent === message)) return;
  const shown = element("div", "toast warning", element("span", "", message));
  shown.append(button("OK", () => shown.remove()));
  toasts.append(shown);
}

export function download(fileName: string, bytes: Bytes): void {
  const link = element("a", "");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = fileName;
  link.click();
  // Some browsers read the address only after asking where to save.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}
