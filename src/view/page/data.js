// The data that keygrid writes for a board, and a position among its frames.
// Nothing here knows what a move does.
//
// A *cell* is a number: the cells of a level are counted in reading order, floor after floor.
// A *square* is an `[x, y]` in the plane of the picture, on which the floors lie side by side.
// A *sprite* is an index into `Art.sprites`.

/** @typedef {[light: string, dark: string]} Paint */
/** @typedef {[x: number, y: number]} Square */

/**
 * A part of a sprite, in a square of 20 units: a text if it has `at`, a line if it has `width`, and
 * else a filled path.
 * @typedef {{paint: Paint, path?: string, width?: number, text?: string, at?: [number, number], size?: number}} Shape
 */

/**
 * @typedef {object} Art
 * @property {Shape[][]} sprites
 * @property {number} mover The ring round the walker who moves.
 * @property {number} lost The ring round a walker who is stuck or dead.
 * @property {Paint} paper
 * @property {Paint} ink
 * @property {Paint} muted
 * @property {Paint} floor
 * @property {Paint} wall
 * @property {Paint} wallSide
 * @property {Paint} route
 * @property {Paint} trodden
 * @property {Paint[]} rounds
 */

/**
 * @typedef {object} TileLook
 * @property {string | null} glyph What stands for it in a level's text.
 * @property {string} noun Such as "door".
 * @property {string} details Such as "door A, needs a".
 * @property {string} color
 * @property {"wall" | "floor" | null} ground Set if it is bare, and so has an empty sprite.
 * @property {number} shut Its sprite.
 * @property {number | null} open Its other sprite, if it can be open, as a door can.
 * @property {number | null} rim The sprite by which it shows when something stands on it.
 * @property {boolean} isUnderfoot Whether the line behind a walker is drawn over it.
 */

/**
 * What moves by itself over a cell. From afar, the cell has its `color`.
 * @typedef {{sprite: number, details: string, color: string | null}} Overlay
 */

/**
 * @typedef {object} Floor
 * @property {string | null} name
 * @property {Square} corner
 * @property {{columns: number[], rows: number[]} | null} rulers The numbers by which reports call them.
 */

/** @typedef {{sprites: number[], words: string}} LegendEntry */

/**
 * What holds in a frame beside the map and the inventory.
 * @typedef {object} Situation
 * @property {string[]} notes
 * @property {number[]} open The tiles that are drawn open.
 * @property {number | null} round Counted from 1.
 * @property {number | null} facing The first walker's sprite, if it has a heading.
 * @property {boolean} isLost
 */

/**
 * @typedef {object} Timeline
 * @property {"moves" | "route" | "rounds" | "finding" | "map"} kind Findings keep the report's order.
 * @property {string} name
 * @property {string} note A finding's message, or why frames are missing.
 * @property {[cell: number, frame: number, badge: number | null, finding: number | null][]} marks
 *   Two sprites, and the finding's number counted from 1.
 * @property {LegendEntry[]} legend
 * @property {string[]} moves In words.
 * @property {Situation[]} situations
 * @property {number[]} frames Four numbers each: the index of its move or -1, the walker, the index
 *   of its situation, and where its part of `edits` ends.
 * @property {number[]} edits Three numbers each: an `Edit` and two arguments.
 * @property {number[]} costs By frame, the cost so far. It is empty if every move costs 1.
 */

/**
 * @typedef {object} Level
 * @property {string} title
 * @property {string} headline
 * @property {number} width
 * @property {number} floorHeight
 * @property {Floor[]} floors
 * @property {[width: number, height: number]} planSize The squares that the floors take in all.
 * @property {boolean} hasOutside
 * @property {string | ArrayLike<number>} cells The tile of each cell. keygrid writes one character each.
 * @property {Record<number, TileLook>} tiles
 * @property {Record<number, number | undefined>} grounds By cell, its stairs, plate or target.
 * @property {Record<number, number | undefined>} cellCosts By cell, its lowest cost, if the goal asks for those.
 * @property {Overlay[]} overlays
 * @property {{name: string, one: string, color: string, ink: string}[]} items `one` is the text for a count of 1.
 * @property {Record<number, string>} places By cell, its name if that is not its row and column.
 * @property {{at: Square | null, sprite: number}[]} walkers
 * @property {LegendEntry[]} legend
 * @property {Timeline[]} timelines
 * @property {number} first The timeline to open with.
 */

/** @typedef {{art: Art, levels: Level[]}} BoardData */

/** The first three move a walker to `x, y`. The others set an entry of a table to a value. */
export const Edit = { STEP: 0, LEAP: 1, UNSEEN: 2, TILE: 3, COUNT: 4, ROUND: 5, OVERLAY: 6 };

/** The level in one frame of a timeline. Seeking costs only the frames that are passed over. */
export class Playhead {
  /** @param {Level} level @param {Timeline} timeline */
  constructor(level, timeline) {
    this.level = level;
    this.timeline = timeline;
    /** The frame that is shown, and the last one. */
    this.step = 0;
    this.last = timeline.frames.length / 4 - 1;
    const area = level.width * level.floorHeight * level.floors.length;
    /** By cell: its tile, its round and its overlay counted from 1, and how often it was entered. */
    this.tiles = decodeCells(level.cells, area);
    this.rounds = new Uint32Array(area);
    this.overlays = new Uint16Array(area);
    this.visits = new Uint32Array(area);
    /** By item, how many are held. */
    this.counts = new Uint32Array(level.items.length);
    this.walkers = level.walkers.map((walker) => walker.at);
    /** By edit, the value that it overwrote. */
    this.oldValues = new Uint32Array(timeline.edits.length / 3);
    /** By frame, where its walker was before it. @type {(Square | null)[]} */
    this.oldSquares = [];
    /** Called with each cell that changes. @type {(cell: number) => void} */
    this.onChange = () => {};
    this.play(0, true);
  }

  /** The move of this frame in words, if it has one. @returns {string | null} */
  get move() {
    return this.timeline.moves[this.timeline.frames[4 * this.step]] ?? null;
  }

  /** The walker who made it. */
  get mover() {
    return this.timeline.frames[4 * this.step + 1];
  }

  get situation() {
    return this.situationAt(this.step);
  }

  /** @param {number} step */
  situationAt(step) {
    return this.timeline.situations[this.timeline.frames[4 * step + 2]];
  }

  /** Where the edits of a frame start and end. @param {number} step */
  editsOf(step) {
    const { frames } = this.timeline;
    return [step > 0 ? frames[4 * step - 1] : 0, frames[4 * step + 3]];
  }

  /** Whether a frame ends a round, or changes what is held. @param {number} step */
  isEvent(step) {
    if (step <= 0 || step >= this.last) return true;
    const { round } = this.situationAt(step);
    if (round !== null) return round !== this.situationAt(step + 1).round;
    const [start, end] = this.editsOf(step);
    for (let at = start; at < end; at += 3) {
      if (this.timeline.edits[at] === Edit.COUNT) return true;
    }
    return false;
  }

  /** @param {number} cell */
  isOpen(cell) {
    const tile = this.tiles[cell];
    return this.level.tiles[tile].open !== null && (this.rounds[cell] > 0 || this.situation.open.includes(tile));
  }

  /** @param {number} step */
  seek(step) {
    const goal = Math.max(0, Math.min(this.last, step));
    while (this.step < goal) this.play(++this.step, true);
    while (this.step > goal) this.play(this.step--, false);
  }

  /** Makes the edits of a frame, or takes them back. @private @param {number} step @param {boolean} isForward */
  play(step, isForward) {
    const { edits, frames } = this.timeline;
    const walker = frames[4 * step + 1];
    if (isForward) this.oldSquares[step] = this.walkers[walker];
    else this.walkers[walker] = this.oldSquares[step];
    const [start, end] = this.editsOf(step);
    for (let offset = 0; offset < end - start; offset += 3) {
      const at = isForward ? start + offset : end - 3 - offset;
      const code = edits[at];
      if (code <= Edit.UNSEEN) {
        if (isForward) this.walkers[walker] = [edits[at + 1], edits[at + 2]];
        const cell = cellAt(this.level, edits[at + 1], edits[at + 2]);
        if (cell === null) continue;
        this.visits[cell] += isForward ? 1 : -1;
        this.onChange(cell);
        continue;
      }
      const table = [this.tiles, this.counts, this.rounds, this.overlays][code - Edit.TILE];
      const index = edits[at + 1];
      if (isForward) this.oldValues[at / 3] = table[index];
      table[index] = isForward ? edits[at + 2] : this.oldValues[at / 3];
      if (code !== Edit.COUNT) this.onChange(index);
    }
  }
}

/** @param {Level["cells"]} cells @param {number} area */
function decodeCells(cells, area) {
  if (typeof cells !== "string") return Uint16Array.from(cells);
  const tiles = new Uint16Array(area);
  let cell = 0;
  for (const letter of cells) {
    // The characters step over the surrogates.
    const code = letter.codePointAt(0) ?? 0;
    tiles[cell++] = code < 0xd800 ? code : code - 0x800;
  }
  return tiles;
}

/** A cell's floor, and its row and column there, all counted from 0. @param {Level} level @param {number} cell */
export function placeOf({ width, floorHeight }, cell) {
  const line = Math.floor(cell / width);
  return { floor: Math.floor(line / floorHeight), row: line % floorHeight, column: cell % width };
}

/** @param {Level} level @param {number} cell @returns {Square} */
export function squareOf(level, cell) {
  const { floor, row, column } = placeOf(level, cell);
  const [left, top] = level.floors[floor].corner;
  return [left + column, top + row];
}

/** The cell at a square, if there is one. @param {Level} level @param {number} x @param {number} y */
export function cellAt({ width, floorHeight, floors }, x, y) {
  for (let floor = 0; floor < floors.length; floor++) {
    const column = x - floors[floor].corner[0];
    const row = y - floors[floor].corner[1];
    if (column >= 0 && column < width && row >= 0 && row < floorHeight) return (floor * floorHeight + row) * width + column;
  }
  return null;
}
