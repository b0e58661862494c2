// A map that can be stepped through, panned, zoomed and read, by mouse, touch or keyboard.
//
//     const board = new Board(document.querySelector("main"));
//     board.show(JSON.parse(text)); // `text` is from `Scene::board_json`
//     board.seek(board.last);
//
// A board fills its container, which must have a size and be positioned. It needs no style sheet.

import { cellAt, placeOf, Playhead, squareOf } from "./data.js";
import { describeCell, Painter, spriteCanvas } from "./painter.js";

/** In CSS pixels: the largest cell, and the size to which a finding is zoomed. */
const LARGEST_CELL = 72;
const LEGIBLE_CELL = 24;
/** How far a pointer may move in a tap. */
const TAP_SLACK = 6;

/** @type {Record<string, [x: number, y: number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * A cell, with its floor and its row and column there, all counted from 0.
 * @typedef {{cell: number, floor: number, row: number, column: number}} Place
 */

/** @param {number} value @param {number} least @param {number} most */
function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}

export class Board {
  /** Called when a cell is tapped, clicked, or picked with Enter. @type {((place: Place) => void) | null} */
  onPick = null;
  /**
   * While this is set, one finger, the main button, Enter and Space paint. It is called for each
   * cell of a stroke. Two fingers or another button still pan.
   * @type {((place: Place, isStartOfStroke: boolean) => void) | null}
   */
  onPaint = null;
  /** Whether the arrow keys move a cursor over the cells, when the keyboard has focused the board. */
  usesArrows = true;

  /** @type {HTMLCanvasElement} */
  #canvas = document.createElement("canvas");
  #tip = document.createElement("div");
  /** @type {Painter | null} */
  #painter = null;
  #isDark = false;
  /** The size of a cell, and the point of the plane in the middle of the view. Null shows it all. @type {{size: number, x: number, y: number} | null} */
  #view = null;
  /** The cell that the tooltip tells of. @type {number | null} */
  #cursor = null;
  /** Where each pointer that is down was last seen. @type {Map<number, [number, number]>} */
  #pointers = new Map();
  /** What the pointers are doing. @type {{kind: "tap" | "pan" | "paint", start: [number, number]} | null} */
  #gesture = null;
  #wasFocusedByPointer = false;
  #isPaintDue = false;

  /** @param {HTMLElement} container */
  constructor(container) {
    const canvas = this.#canvas;
    canvas.tabIndex = 0;
    canvas.setAttribute("role", "application");
    canvas.setAttribute("aria-label", "The map. The arrow keys read its cells.");
    canvas.style.cssText = "position:absolute;inset:0;width:100%;height:100%;touch-action:none";
    this.#tip.setAttribute("role", "status");
    this.#tip.hidden = true;
    this.#tip.style.cssText =
      "position:absolute;z-index:2;box-sizing:border-box;width:max-content;max-width:min(300px,100%);padding:7px 11px;" +
      "border-radius:9px;font-size:13px;white-space:pre-line;overflow-wrap:anywhere;pointer-events:none";
    container.prepend(canvas, this.#tip);
    canvas.addEventListener("pointerdown", (event) => this.#press(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", (event) => this.#release(event));
    canvas.addEventListener("pointercancel", (event) => this.#release(event));
    canvas.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && this.#point(null));
    canvas.addEventListener("wheel", (event) => this.#turnWheel(event), { passive: false });
    canvas.addEventListener("keydown", (event) => this.#pressKey(event));
    // A click and a tap both move the focus by this event. A drag of the fingers does not.
    canvas.addEventListener("mousedown", () => (this.#wasFocusedByPointer = true));
    canvas.addEventListener("blur", () => {
      this.#wasFocusedByPointer = false;
      this.#point(null);
    });
    new ResizeObserver(() => this.#repaint()).observe(canvas);
  }

  /**
   * Shows the start of a timeline. The view stays as it is if the map has the size of the last one,
   * unless a finding has to be brought into view.
   * @param {import("./data.js").BoardData} data
   * @param {{level?: number, timeline?: number}} [choice] By default, the first level and its `first`.
   */
  show(data, choice = {}) {
    const level = data.levels[choice.level ?? 0];
    const timeline = level.timelines[choice.timeline ?? level.first];
    const before = this.#painter?.playhead.level;
    const isSameSize = `${before?.planSize}` === `${level.planSize}` && before?.floors.length === level.floors.length;
    if (!isSameSize) this.#view = null;
    // Whoever paints keeps their place while the level changes under them.
    if (!isSameSize || !this.onPaint) this.#cursor = null;
    this.#painter = new Painter(this.#canvas, data.art, new Playhead(level, timeline), this.#isDark);
    if (timeline.kind === "finding") this.reveal(timeline.marks.filter((mark) => mark[3] !== null).map(([cell]) => cell));
    this.#repaint();
  }

  /** The level that is shown. This and all that follows needs a `show` first. */
  get level() {
    return this.#playhead.level;
  }

  get timeline() {
    return this.#playhead.timeline;
  }

  /** The number of the frame that is shown. */
  get step() {
    return this.#playhead.step;
  }

  /** The number of the last frame. */
  get last() {
    return this.#playhead.last;
  }

  /** Shows a frame, and keeps the walker who moves in view. @param {number} step */
  seek(step) {
    const playhead = this.#playhead;
    playhead.seek(step);
    const square = playhead.walkers[playhead.mover];
    if (playhead.move && square) this.#follow(square);
    this.#repaint();
  }

  /** The nearest frame in a direction that ends a round, or changes what is held. @param {1 | -1} direction */
  nextEvent(direction) {
    let step = this.step + direction;
    while (!this.#playhead.isEvent(step)) step += direction;
    return clamp(step, 0, this.last);
  }

  /** What to write beside the frame. */
  get status() {
    const { level, timeline, move, step, last, counts, situation } = this.#playhead;
    const held = level.items.flatMap(({ name, one, color, ink }, item) =>
      counts[item] ? [{ text: counts[item] === 1 ? one : `${name} ${counts[item]}`, color, ink }] : [],
    );
    let caption = "Start";
    if (move) caption = `Move ${step} of ${last}: ${move}`;
    else if (situation.round) caption = `Round ${situation.round} of ${this.#playhead.situationAt(last).round}`;
    if (timeline.costs.length) caption += `, cost ${timeline.costs[step]} so far`;
    return { caption, held, notes: situation.notes, isLost: situation.isLost };
  }

  get isDark() {
    return this.#isDark;
  }

  /** Icons that were made before keep their colours. @param {boolean} isDark */
  set isDark(isDark) {
    this.#isDark = isDark;
    if (this.#painter) this.#painter = new Painter(this.#canvas, this.#painter.art, this.#playhead, isDark);
    this.#repaint();
  }

  /** Shows a tile of `level.tiles` in a cell at once, until the next `show`. @param {number} cell @param {number} tile */
  setTile(cell, tile) {
    this.#playhead.tiles[cell] = tile;
    this.#playhead.onChange(cell);
    this.#repaint();
  }

  /** Zooms in on the cursor, a finding or the walker, or zooms out. @param {number} factor */
  zoom(factor) {
    const { level, timeline, walkers, mover, move } = this.#playhead;
    const marked = timeline.kind === "finding" && !move ? timeline.marks.find((mark) => mark[3] !== null)?.[0] : null;
    const cell = this.#cursor ?? marked ?? null;
    const square = cell === null ? walkers[mover] : squareOf(level, cell);
    const point = square && this.#toCanvas([square[0] + 0.5, square[1] + 0.5]);
    const { clientWidth, clientHeight } = this.#canvas;
    const isInView = point && point[0] >= 0 && point[1] >= 0 && point[0] <= clientWidth && point[1] <= clientHeight;
    this.#zoomAbout(factor, isInView ? point : [clientWidth / 2, clientHeight / 2]);
  }

  /** Whether the whole map is in view. */
  get isFitted() {
    return !this.#view;
  }

  /** Shows the whole map. */
  fit() {
    this.#view = null;
    this.#repaint();
  }

  /** Shows cells large enough to be read: all of them if they fit, else the first. @param {number[]} cells */
  reveal(cells) {
    if (!cells.length || (!this.#view && this.#wholeView().size >= LEGIBLE_CELL / 2)) return;
    const size = Math.max(LEGIBLE_CELL, this.#view?.size ?? 0);
    const squares = cells.slice(0, 1000).map((cell) => squareOf(this.level, cell));
    const [x, y] = [this.#canvas.clientWidth, this.#canvas.clientHeight].map((room, axis) => {
      const least = Math.min(...squares.map((square) => square[axis]));
      const most = Math.max(...squares.map((square) => square[axis]));
      return 0.5 + ((most - least + 3) * size <= room ? (least + most) / 2 : squares[0][axis]);
    });
    this.#view = { size, x, y };
    this.#repaint();
  }

  /** Where the middle of a cell is, in CSS pixels from the container's corner. @param {number} cell */
  pointOf(cell) {
    const [x, y] = squareOf(this.level, cell);
    return this.#toCanvas([x + 0.5, y + 0.5]);
  }

  /** A sprite as an element, `size` CSS pixels wide. @param {number} sprite @param {number} size */
  icon(sprite, size) {
    const canvas = spriteCanvas(this.#shown.art, sprite, 3 * size, this.#isDark);
    canvas.style.width = canvas.style.height = `${size}px`;
    return canvas;
  }

  /** A tile of `level.tiles` on its ground, for a palette. @param {number} tile @param {number} size */
  tileIcon(tile, size) {
    const { shut, ground } = this.level.tiles[tile];
    const { wall, floor } = this.#shown.art;
    const canvas = this.icon(shut, size);
    canvas.style.background = (ground === "wall" ? wall : floor)[Number(this.#isDark)];
    return canvas;
  }

  /** The legend of the level and the timeline. Each `li` holds canvases, and then a `span`. */
  legend() {
    return [...this.level.legend, ...this.timeline.legend].map(({ sprites, words }) => {
      const entry = document.createElement("li");
      const text = Object.assign(document.createElement("span"), { textContent: words });
      entry.append(...sprites.map((sprite) => this.icon(sprite, 20)), text);
      return entry;
    });
  }

  get #shown() {
    if (!this.#painter) throw new Error("the board has no level yet");
    return this.#painter;
  }

  get #playhead() {
    return this.#shown.playhead;
  }

  // The view.

  /** The view of the whole map, with room for the rulers and the outside. */
  #wholeView() {
    const { planSize, hasOutside, floors } = this.level;
    const ring = hasOutside ? 2 : 0;
    const rulers = [24, floors.length > 1 ? 32 : 18];
    const across = (this.#canvas.clientWidth - rulers[0] - 4) / (planSize[0] + ring);
    const down = (this.#canvas.clientHeight - rulers[1] - 4) / (planSize[1] + ring);
    const size = clamp(Math.min(across, down), 0.01, LARGEST_CELL);
    return { size, x: (planSize[0] - rulers[0] / size) / 2, y: (planSize[1] - rulers[1] / size) / 2 };
  }

  /** @returns {import("./painter.js").Camera} */
  #camera() {
    const { size, x, y } = this.#view ?? this.#wholeView();
    return { size, left: this.#canvas.clientWidth / 2 - x * size, top: this.#canvas.clientHeight / 2 - y * size };
  }

  /** @param {number[]} point A point of the plane. */
  #toCanvas([x, y]) {
    const { size, left, top } = this.#camera();
    return [left + x * size, top + y * size];
  }

  /** @param {number[]} point A point of the canvas. */
  #toPlane([x, y]) {
    const { size, left, top } = this.#camera();
    return [(x - left) / size, (y - top) / size];
  }

  /** @param {number[]} point */
  #cellUnder(point) {
    const [x, y] = this.#toPlane(point).map(Math.floor);
    return cellAt(this.level, x, y);
  }

  /** Zooms, and keeps a point of the canvas still. @param {number} factor @param {number[]} point */
  #zoomAbout(factor, point) {
    const whole = this.#wholeView();
    const before = this.#view ?? whole;
    const [x, y] = this.#toPlane(point);
    const size = Math.min(LARGEST_CELL, before.size * factor);
    const kept = before.size / size;
    this.#view = size <= whole.size ? null : { size, x: x + (before.x - x) * kept, y: y + (before.y - y) * kept };
    this.#repaint();
  }

  /** Moves the map by CSS pixels. @param {number} right @param {number} down */
  #pan(right, down) {
    const view = this.#view;
    if (!view) return;
    view.x = clamp(view.x - right / view.size, 0, this.level.planSize[0]);
    view.y = clamp(view.y - down / view.size, 0, this.level.planSize[1]);
    this.#repaint();
  }

  /** Pans just enough to keep a square clear of the edges. @param {number[]} square */
  #follow([x, y]) {
    const [left, top] = this.#toCanvas([x + 0.5, y + 0.5]);
    const excess = (/** @type {number} */ at, /** @type {number} */ room) => clamp(at, 0.15 * room, 0.85 * room) - at;
    this.#pan(excess(left, this.#canvas.clientWidth), excess(top, this.#canvas.clientHeight));
  }

  #repaint() {
    if (!this.#painter) return;
    this.#updateTip();
    if (this.#isPaintDue) return;
    this.#isPaintDue = true;
    requestAnimationFrame(() => {
      this.#isPaintDue = false;
      this.#shown.paint(this.#camera(), this.#cursor);
    });
  }

  // The tooltip.

  /** @param {number | null} cell */
  #point(cell) {
    if (cell === this.#cursor) return;
    this.#cursor = cell;
    this.#repaint();
  }

  #updateTip() {
    const tip = this.#tip;
    const { clientWidth, clientHeight } = this.#canvas;
    const cell = this.#gesture?.kind === "paint" ? null : this.#cursor;
    const [x, y] = cell === null ? [-1, -1] : this.pointOf(cell);
    tip.hidden = x < 0 || y < 0 || x > clientWidth || y > clientHeight;
    if (cell === null || tip.hidden) return;
    const text = describeCell(this.#playhead, cell).join("\n");
    if (tip.textContent !== text) tip.textContent = text;
    const { ink, paper } = this.#shown.art;
    const clearance = this.#camera().size / 2 + 8;
    tip.style.background = ink[Number(this.#isDark)];
    tip.style.color = paper[Number(this.#isDark)];
    tip.style.left = `${clamp(x - tip.offsetWidth / 2, 0, clientWidth - tip.offsetWidth)}px`;
    tip.style.top = `${y > clientHeight / 2 ? y - clearance - tip.offsetHeight : y + clearance}px`;
  }

  // Input.

  /** @param {number} cell @returns {Place} */
  #place(cell) {
    return { cell, ...placeOf(this.level, cell) };
  }

  /** @param {MouseEvent} event @returns {[number, number]} */
  #pointOfEvent({ clientX, clientY }) {
    const { left, top } = this.#canvas.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (!this.#painter) return;
    const point = this.#pointOfEvent(event);
    this.#canvas.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, point);
    const isAlone = this.#pointers.size === 1 && event.button === 0;
    this.#gesture = { kind: isAlone ? "tap" : "pan", start: point };
    // A finger may be the first of two, so it paints only once it moves or lifts.
    if (isAlone && event.pointerType !== "touch") this.#startStroke();
  }

  /** Turns a tap into a stroke, if the board is being painted on. */
  #startStroke() {
    if (!this.onPaint || this.#gesture?.kind !== "tap") return;
    const cell = this.#cellUnder(this.#gesture.start);
    this.#gesture.kind = cell === null ? "pan" : "paint";
    this.#point(cell);
    if (cell !== null) this.onPaint(this.#place(cell), true);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    if (!this.#painter) return;
    const point = this.#pointOfEvent(event);
    const before = this.#pointers.get(event.pointerId);
    const gesture = this.#gesture;
    if (!before || !gesture) return this.#point(this.#cellUnder(point));
    const distance = (/** @type {number[]} */ one, /** @type {number[]} */ other) => Math.hypot(one[0] - other[0], one[1] - other[1]);
    if (gesture.kind === "tap") {
      if (distance(point, gesture.start) <= TAP_SLACK) return;
      this.#startStroke();
      if (gesture.kind === "tap") gesture.kind = "pan";
    }
    this.#pointers.set(event.pointerId, point);
    if (gesture.kind === "paint") {
      // A quick stroke reports few points, so the cells between them are painted too.
      const steps = Math.ceil((2 * distance(point, before)) / this.#camera().size);
      for (let step = 1; step <= steps; step++) {
        const cell = this.#cellUnder(before.map((start, axis) => start + ((point[axis] - start) * step) / steps));
        if (cell === null || cell === this.#cursor) continue;
        this.#point(cell);
        this.onPaint?.(this.#place(cell), false);
      }
      return;
    }
    this.#point(null);
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) this.#zoomAbout(distance(point, other) / Math.max(1, distance(before, other)), other);
    const share = other ? 0.5 : 1;
    this.#pan(share * (point[0] - before[0]), share * (point[1] - before[1]));
  }

  /** @param {PointerEvent} event */
  #release(event) {
    if (!this.#pointers.delete(event.pointerId) || this.#pointers.size) return;
    if (event.type === "pointerup") this.#startStroke();
    const gesture = this.#gesture;
    this.#gesture = null;
    if (gesture?.kind === "paint") this.#point(null);
    if (gesture?.kind !== "tap" || event.type !== "pointerup") return;
    const cell = this.#cellUnder(gesture.start);
    // A second tap on a cell closes its tooltip.
    this.#point(event.pointerType === "touch" && cell === this.#cursor ? null : cell);
    if (cell !== null) this.onPick?.(this.#place(cell));
  }

  /** @param {WheelEvent} event */
  #turnWheel(event) {
    if (!this.#painter) return;
    event.preventDefault();
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : 30 * event.deltaY;
    this.#zoomAbout(Math.exp(-pixels / 400), this.#pointOfEvent(event));
  }

  /** A key that the board takes has its default prevented. @param {KeyboardEvent} event */
  #pressKey(event) {
    if (!this.#painter || event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = ARROWS[event.key];
    const cursor = this.#cursor;
    if (event.key === "Escape" && cursor !== null) {
      this.#point(null);
    } else if (!this.usesArrows || this.#wasFocusedByPointer) {
      return;
    } else if (arrow) {
      this.#moveCursor(arrow, event.shiftKey ? 10 : 1);
    } else if (cursor !== null && this.onPaint && (event.key === "Enter" || event.key === " ")) {
      this.onPaint(this.#place(cursor), true);
    } else if (cursor !== null && this.onPick && event.key === "Enter") {
      this.onPick(this.#place(cursor));
    } else {
      return;
    }
    event.preventDefault();
  }

  /** The first key only shows the cursor. Past a floor's last row comes the next floor. @param {number[]} arrow @param {number} cells */
  #moveCursor([right, down], cells) {
    const { level, walkers, mover, tiles } = this.#playhead;
    let cell = this.#cursor;
    if (cell === null) {
      const walker = walkers[mover];
      const middle = this.#cellUnder([this.#canvas.clientWidth / 2, this.#canvas.clientHeight / 2]);
      cell = (this.#view ? middle : walker && cellAt(level, ...walker)) ?? 0;
    } else {
      const column = clamp((cell % level.width) + right * cells, 0, level.width - 1);
      const line = clamp(Math.floor(cell / level.width) + down * cells, 0, tiles.length / level.width - 1);
      cell = line * level.width + column;
    }
    this.#follow(squareOf(level, cell));
    this.#point(cell);
  }
}
