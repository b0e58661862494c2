// The map in the middle of the page, which the three modes share.

import { Board } from "../../../src/view/page/board.js";
import type { BoardData } from "../../../src/view/page/data.js";
import { element, onClick, part } from "./dom";
import type { Parts } from "./protocol";

/** A way to use the map. Only one is active, and only that one draws. */
export interface Mode {
  /** Called when it becomes active, and then whenever more is known of the level. */
  show(analysis: Parts): void;
  leave(): void;
  /** Returns whether it took the key. */
  pressKey(event: KeyboardEvent): boolean;
}

export const board = new Board(part("map"));

/** Shows a timeline, or nothing. */
export function draw(data: BoardData | null | undefined, timeline?: number): void {
  part("stage").classList.toggle("empty", !data);
  if (!data) return;
  board.show(data, timeline === undefined ? {} : { timeline });
  part("legend").replaceChildren(...board.legend());
}

export function hasMap(): boolean {
  return !part("stage").classList.contains("empty");
}

/** Goes to a frame, and writes what the walker holds there into `list`. */
export function seek(step: number, list: HTMLElement): void {
  board.seek(step);
  const { held, notes, isLost } = board.status;
  const itemChips = held.map(({ text, color, ink }) => {
    const chip = element("li", "chip", text);
    Object.assign(chip.style, { background: color, color: ink });
    return chip;
  });
  const noteChips = notes.map((note) => element("li", "chip", note));
  if (isLost) noteChips.at(-1)?.classList.add("bad");
  list.replaceChildren(...itemChips, ...noteChips);
}

onClick("closer", () => board.zoom(1.5));
onClick("farther", () => board.zoom(1 / 1.5));
onClick("fit", () => board.fit());
