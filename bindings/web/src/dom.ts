// Small helpers for the document. Text enters it only as text nodes, never as markup.

import type { Fault } from "./protocol";

export function part(id: string): HTMLElement;
export function part<T extends HTMLElement>(id: string, kind: new () => T): T;
export function part(id: string, kind: new () => HTMLElement = HTMLElement): HTMLElement {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`the page has no ${id}`);
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export function button(className: string, act: () => void, ...children: (Node | string)[]): HTMLButtonElement {
  const made = element("button", className, ...children);
  made.addEventListener("click", act);
  return made;
}

export function onClick(id: string, act: () => unknown): void {
  part(id).addEventListener("click", () => void act());
}

/** Marks one button of a group as the chosen one. */
export function press(buttons: Iterable<HTMLElement>, isChosen: (button: HTMLElement) => boolean): void {
  for (const one of buttons) one.setAttribute("aria-pressed", String(isChosen(one)));
}

/** Replaces the children of a list. If one of them had the focus, the one in its place gets it. */
export function refill(list: HTMLElement, children: HTMLElement[]): void {
  const focused = [...list.children].findIndex((child) => child.contains(document.activeElement));
  list.replaceChildren(...children);
  const heir = focused < 0 ? undefined : (children.at(focused) ?? children.at(-1));
  (heir?.querySelector("button") ?? heir)?.focus();
}

/** One of the engine's messages, with what it quotes in backticks set as code. */
export function prose(message: string): (Node | string)[] {
  const sentence = message.charAt(0).toUpperCase() + message.slice(1);
  return sentence.split(/`(.[^`]*)`/).map((piece, index) => (index % 2 ? element("code", "", piece) : piece));
}

export function faultInWords({ message, help }: Fault): string {
  return help ? `${message}; ${help}` : message;
}

/** Shows a message until it is closed or replaced. */
export function notify(message: string): void {
  part("notice").hidden = false;
  part("notice-text").replaceChildren(...prose(message));
}

/** Makes a button copy a text, and say so. */
export function copyOnClick(id: string, source: () => HTMLElement): void {
  const control = part(id);
  const label = control.textContent;
  onClick(id, async () => {
    const from = source();
    try {
      await navigator.clipboard.writeText(from instanceof HTMLInputElement ? from.value : from.textContent);
      control.textContent = "Copied";
    } catch {
      // A page that is not served over HTTPS has no clipboard.
      if (from instanceof HTMLInputElement) from.select();
      else getSelection()?.selectAllChildren(from);
      control.textContent = "Selected";
    }
    setTimeout(() => (control.textContent = label), 1500);
  });
}

/** Whether a key is meant for the page's own shortcuts, and not for a field, a dialog or the browser. */
export function isShortcut(event: KeyboardEvent): boolean {
  const target = event.target as HTMLElement;
  if (event.defaultPrevented || event.altKey || target.closest("input, select, dialog, .panel")) return false;
  return !([" ", "Enter"].includes(event.key) && target.closest("button, summary, a"));
}
