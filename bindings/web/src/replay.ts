// The mode that shows the solution, and replays the route, the rounds or the way into a finding.

import type { BoardData } from "../../../src/view/page/data.js";
import { button, onClick, part, press, refill } from "./dom";
import { lastingRounds, overview } from "./overview";
import type { Parts } from "./protocol";
import { board, draw, hasMap, type Mode, seek } from "./stage";

/** A kind of timeline, or the index of a finding. */
type Topic = "map" | "route" | "rounds" | number;

const VIEWS = [["map", "Map"], ["route", "Route"], ["rounds", "Rounds"]] as const;

/** How many steps into a finding are played on a map that is too large to see whole. */
const LAST_STEPS = 6;

export class Replay implements Mode {
  #data: BoardData | undefined;
  /** What the user chose to see. Null leaves the choice to the engine. */
  #wanted: Topic | null = null;
  #timer = 0;
  readonly #scrub = part("scrub", HTMLInputElement);

  constructor() {
    onClick("toggle", () => this.#toggle());
    onClick("back", () => this.#stopAt(board.step - 1));
    onClick("next", () => this.#stopAt(board.step + 1));
    this.#scrub.addEventListener("input", () => this.#stopAt(this.#scrub.valueAsNumber));
  }

  /** Goes back to the engine's choice of view, for another project. */
  reset(): void {
    this.#wanted = null;
  }

  show({ board: data }: Parts): void {
    // After an edit, the same number may be another finding.
    if (typeof this.#wanted === "number" && data !== this.#data) this.#wanted = null;
    this.#data = data;
    const offered = VIEWS.filter(([kind]) => this.#timelineOf(kind) >= 0);
    const buttons = offered.map(([kind, name]) => Object.assign(button("", () => this.pick(kind), name), { value: kind }));
    refill(part("views"), buttons);
    this.#draw();
  }

  leave(): void {
    this.#setPlaying(false);
    this.#markFinding(null);
  }

  /** Shows a topic, and plays it from its start. */
  pick(topic: Topic): void {
    this.#wanted = topic;
    this.#draw();
    if (!hasMap() || board.last === 0 || matchMedia("(prefers-reduced-motion)").matches) return;
    this.#seek(typeof topic === "number" && !board.isFitted ? board.last - LAST_STEPS : 0);
    this.#setPlaying(true);
  }

  pressKey({ key, ctrlKey, metaKey }: KeyboardEvent): boolean {
    if (ctrlKey || metaKey) return false;
    if (key === " ") this.#toggle();
    else if (key === "ArrowLeft" || key === ",") this.#stopAt(board.step - 1);
    else if (key === "ArrowRight" || key === ".") this.#stopAt(board.step + 1);
    else return false;
    return true;
  }

  #timelineOf(topic: Topic): number {
    const kinds = this.#data?.levels[0].timelines.map(({ kind }) => kind) ?? [];
    if (typeof topic !== "number") return kinds.indexOf(topic);
    const index = kinds.indexOf("finding") + topic;
    return kinds[index] === "finding" ? index : -1;
  }

  #draw(): void {
    this.#setPlaying(false);
    const data = this.#data;
    if (!data) {
      draw(null);
      return;
    }
    const usual = data.levels[0].first === this.#timelineOf("rounds") && this.#timelineOf("route") >= 0 ? "rounds" : "map";
    const topic = this.#wanted !== null && this.#timelineOf(this.#wanted) >= 0 ? this.#wanted : usual;
    if (topic === "map") draw(overview(data));
    else if (topic === "rounds") draw(lastingRounds(data, this.#timelineOf(topic)));
    else draw(data, this.#timelineOf(topic));
    press(part("views").querySelectorAll("button"), (one) => one.getAttribute("value") === topic);
    this.#markFinding(topic);
    this.#scrub.max = String(board.last);
    for (const id of ["back", "next", "scrub"]) part(id).toggleAttribute("disabled", board.last === 0);
    part("toggle").toggleAttribute("disabled", board.last === 0 && this.#timelineOf("route") < 0);
    this.#seek(board.last);
  }

  #markFinding(topic: Topic | null): void {
    press(part("findings").querySelectorAll("button"), (one) => one.getAttribute("value") === String(topic));
  }

  #seek(step: number): void {
    seek(step, part("held"));
    const { caption } = board.status;
    part("caption").textContent = caption;
    this.#scrub.value = String(board.step);
    this.#scrub.setAttribute("aria-valuetext", caption);
  }

  #stopAt(step: number): void {
    this.#setPlaying(false);
    this.#seek(step);
  }

  #toggle(): void {
    if (board.last === 0) this.#wanted = "route";
    if (board.last === 0) this.#draw();
    if (!this.#timer && board.step === board.last) this.#seek(0);
    this.#setPlaying(!this.#timer);
  }

  /** However long a timeline is, it plays in at most half a minute. */
  #setPlaying(isPlaying: boolean): void {
    clearInterval(this.#timer);
    this.#timer = 0;
    part("toggle").setAttribute("aria-label", isPlaying ? "Pause" : "Replay");
    if (!isPlaying) return;
    const interval = Math.max(30, Math.min(130, 8000 / board.last));
    const stride = Math.ceil(board.last / 1000);
    this.#timer = window.setInterval(() => {
      this.#seek(board.step + stride);
      if (board.step === board.last) this.#setPlaying(false);
    }, interval);
  }
}
