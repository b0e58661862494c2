// The mode that edits the level on its map. Each stroke becomes one edit of the level's text, so the
// text editor's history is the only one.

import type { BoardData } from "../../../src/view/page/data.js";
import { button, element, faultInWords, notify, onClick, part, press, refill } from "./dom";
import type { Editor } from "./editor";
import { quickEngine } from "./engine";
import { overview, sketched } from "./overview";
import { request } from "./project";
import type { Cell, Change, Parts } from "./protocol";
import type { Session } from "./session";
import { board, draw, hasMap, type Mode } from "./stage";

interface Stroke {
  glyph: string;
  cells: number[];
}

export class Paint implements Mode {
  /** The glyphs that mark a start under the rules. */
  startGlyphs: string[] = [];
  /** The last board of this project. It has the looks for a grid that is not a valid level yet. */
  #lastValid: BoardData | undefined;
  /** By glyph, its tile on the board. */
  #tiles = new Map<string, number>();
  #brush = "";
  /** The glyph of plain floor, for new cells. */
  #blank = "";
  /** The stroke under the pointer, and those that are not in the text yet. */
  #stroke: Stroke | null = null;
  readonly #pending = new Set<Stroke>();
  /** Each change starts from the text that the one before it gave. */
  #queue = Promise.resolve();
  readonly #size = [part("rows", HTMLInputElement), part("columns", HTMLInputElement)];
  readonly #session: Session;
  readonly #editor: Editor;

  constructor(session: Session, editor: Editor) {
    this.#session = session;
    this.#editor = editor;
    for (const type of ["pointerup", "pointercancel", "keydown"]) part("map").addEventListener(type, () => this.#endStroke());
    for (const field of this.#size) field.addEventListener("change", () => this.#resize());
    onClick("undo", () => this.#step("undo"));
    onClick("redo", () => this.#step("redo"));
  }

  /** Notes a board while another mode is active, or forgets it for another project. */
  remember(data: BoardData | undefined): void {
    this.#lastValid = data;
  }

  show({ board: data, sketch }: Parts): void {
    draw(data ? overview(data) : sketch && this.#lastValid && sketched(this.#lastValid, sketch));
    part("undo").toggleAttribute("disabled", !this.#editor.canUndo);
    part("redo").toggleAttribute("disabled", !this.#editor.canRedo);
    const canPaint = sketch !== undefined && hasMap();
    part("paint-tools").classList.toggle("unavailable", !canPaint);
    part("no-paint").hidden = canPaint || !data;
    board.onPaint = canPaint ? ({ cell }) => this.#extendStroke(cell) : null;
    if (!canPaint) return;
    this.#size[0].value = String(board.level.floorHeight);
    this.#size[1].value = String(board.level.width);
    this.#fillPalette();
    for (const stroke of this.#pending) for (const cell of stroke.cells) this.#preview(cell, stroke.glyph);
  }

  leave(): void {
    board.onPaint = null;
  }

  /** Typing a glyph picks it. */
  pressKey({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent): boolean {
    if (ctrlKey || metaKey) {
      if (!/^[zy]$/i.test(key)) return false;
      this.#step(shiftKey || key === "y" ? "redo" : "undo");
      return true;
    }
    if (this.#tiles.has(key)) this.#pickBrush(key);
    return this.#tiles.has(key);
  }

  #fillPalette(): void {
    const looks = Object.entries(board.level.tiles).flatMap(([tile, { glyph, ...look }]) =>
      glyph === null ? [] : { ...look, glyph, tile: Number(tile) },
    );
    // Ground comes first, then what is one of a kind, and then the runs such as keys and doors.
    const sizeOfKind = (noun: string) => looks.filter((look) => look.noun === noun).length;
    const rank = ({ ground, noun }: (typeof looks)[number]) => (ground ? 0 : sizeOfKind(noun));
    looks.sort((one, other) => rank(one) - rank(other) || other.noun.localeCompare(one.noun));
    this.#tiles = new Map(looks.map(({ glyph, tile }) => [glyph, tile]));
    const floors = looks.filter(({ ground, glyph }) => ground === "floor" && !this.startGlyphs.includes(glyph));
    const floor = floors.find(({ noun }) => noun === "floor") ?? floors.at(0);
    this.#blank = (floor ?? looks.at(0))?.glyph ?? "";
    const swatches = looks.map(({ glyph, tile, ...look }) => {
      // The glyph of a start is mostly plain floor, so it is shown by a walker.
      const isStart = this.startGlyphs.includes(glyph);
      const walker = isStart && look.ground ? this.#lastValid?.levels[0].walkers.at(0) : undefined;
      const icon = walker ? board.icon(walker.sprite, 28) : board.tileIcon(tile, 28);
      const details = isStart ? `the start, on ${look.details}` : look.details;
      const swatch = button("swatch", () => this.#pickBrush(glyph), icon, element("kbd", "", glyph));
      swatch.setAttribute("aria-label", `${glyph}: ${details}`);
      return Object.assign(swatch, { value: glyph, title: details });
    });
    refill(part("palette"), swatches);
    this.#pickBrush(this.#tiles.has(this.#brush) ? this.#brush : (looks.find(({ ground }) => ground === "wall")?.glyph ?? this.#blank));
  }

  #pickBrush(glyph: string): void {
    this.#brush = glyph;
    const swatches = [...part("palette").querySelectorAll("button")];
    press(swatches, (swatch) => swatch.getAttribute("value") === glyph);
    part("brush").textContent = swatches.find(({ value }) => value === glyph)?.title ?? "";
  }

  #preview(cell: number, glyph: string): void {
    const tile = this.#tiles.get(glyph);
    if (tile !== undefined) board.setTile(cell, tile);
  }

  #extendStroke(cell: number): void {
    this.#stroke ??= { glyph: this.#brush, cells: [] };
    this.#pending.add(this.#stroke);
    this.#stroke.cells.push(cell);
    this.#preview(cell, this.#stroke.glyph);
  }

  #endStroke(): void {
    const stroke = this.#stroke;
    if (!stroke) return;
    this.#stroke = null;
    const { width } = board.level;
    const cells = stroke.cells.map((cell): Cell => [Math.floor(cell / width), cell % width]);
    void this.#apply({ paint: { cells, glyph: stroke.glyph, blank: this.#blank } }).then(() => this.#pending.delete(stroke));
  }

  #resize(): void {
    if (!this.#size.every((field) => field.reportValidity())) return;
    const [height, width] = this.#size.map((field) => field.valueAsNumber);
    void this.#apply({ resize: { height, width, blank: this.#blank } });
  }

  #step(way: "undo" | "redo"): void {
    this.#queue = this.#queue.then(() => this.#editor[way]());
  }

  #apply(change: Change): Promise<void> {
    this.#queue = this.#queue.then(async () => {
      const { project } = this.#session;
      const parts = await quickEngine.ask(request(project, { change }));
      if (parts?.error) notify(faultInWords(parts.error));
      // The text may have been typed in, or another project opened, since the question was put.
      if (parts?.text !== undefined && project.level === this.#session.project.level) this.#editor.replace(parts.text);
    });
    return this.#queue;
  }
}
