// The engine's frames, and a position among them. Nothing here knows what a move does.

/**
 * @typedef {[light: string, dark: string]} Paint
 * @typedef {{paint: Paint, path?: string, width?: number, text?: string, at?: [number, number], size?: number}} Shape
 * @typedef {{sprites: Shape[][], floor: Paint, wall: Paint, wallSide: Paint, trodden: Paint, route: Paint, rounds: Paint[]}} Art
 * @typedef {{noun: string, details: string, color: string, ground: "wall" | "floor" | null, sprites: [shut: number, open: number]}} Look
 * @typedef {{held: [text: string, color: string, ink: string][], notes: string[], open: number[], round: number | null, facing: number | null}} Status
 * @typedef {[move: string, walker: number, status: number, hops: number[], changes: number[], flooded: number[]]} Frame
 *   `hops` runs x, y, link; `changes` runs cell, tile.
 * @typedef {{name: string, note: string, flags: [cell: number, sprite: number][], statuses: number[][], parts: any[], frames: Frame[]}} Reel
 *   A status is the indices in `parts` of its fields, and so is its `held` of its chips.
 * @typedef {{title: string, headline: string, width: number, height: number, ring: number, cells: string,
 *   tiles: Record<number, Look>, places: Record<number, string>, first: number, reels: Reel[],
 *   walkers: {at: [number, number] | null, sprite: number}[]}} Case
 */

const Link = { STEP: 0, LEAP: 1, UNSEEN: 2 };

/** One moment of a reel. Seeking costs only the frames passed over. */
class Moment {
  /** @param {Case} level @param {Reel} reel */
  constructor(level, reel) {
    this.level = level;
    this.reel = reel;
    this.index = 0;
    this.last = reel.frames.length - 1;
    this.tiles = new Uint16Array(level.width * level.height);
    let cell = 0;
    for (const letter of level.cells) {
      const code = letter.codePointAt(0) ?? 0;
      this.tiles[cell++] = code < 0xd800 ? code : code - 0x800;
    }
    /** By cell: its round counted from 1, and how often it has been walked on. */
    this.rounds = new Int32Array(this.tiles.length);
    this.visits = new Int32Array(this.tiles.length);
    this.walkers = level.walkers.map((walker) => walker.at);
    /** What the frames so far have overwritten. @type {number[]} */
    this.oldTiles = [];
    /** @type {([number, number] | null)[]} */
    this.oldSpots = [];
    /** @type {(cell: number) => void} */
    this.onChange = () => {};
  }

  get frame() {
    return this.reel.frames[this.index];
  }

  /** @returns {Status} */
  get status() {
    const part = (/** @type {number} */ index) => this.reel.parts[index];
    const [held, notes, open, round, facing] = this.reel.statuses[this.frame[2]].map(part);
    return { held: held.map(part), notes, open, round, facing };
  }

  /** The cell at a column and row, or -1 off the map. @param {number} x @param {number} y */
  cellAt(x, y) {
    const { width, height } = this.level;
    return x >= 0 && y >= 0 && x < width && y < height ? y * width + x : -1;
  }

  /** @param {number} index */
  seek(index) {
    const goal = Math.max(0, Math.min(this.last, index));
    while (this.index < goal) {
      this.index++;
      this.apply(1);
    }
    while (this.index > goal) {
      this.apply(-1);
      this.index--;
    }
  }

  /** Plays the current frame, or takes it back. @param {1 | -1} way */
  apply(way) {
    const [, walker, , hops, changes, flooded] = this.frame;
    if (way > 0) {
      this.oldSpots.push(this.walkers[walker]);
      if (hops.length) this.walkers[walker] = [hops[hops.length - 3], hops[hops.length - 2]];
    } else {
      this.walkers[walker] = this.oldSpots.pop() ?? null;
    }
    for (let n = 0; n < changes.length; n += 2) {
      const cell = changes[way > 0 ? n : changes.length - 2 - n];
      if (way > 0) this.oldTiles.push(this.tiles[cell]);
      this.tiles[cell] = way > 0 ? changes[n + 1] : (this.oldTiles.pop() ?? 0);
      this.onChange(cell);
    }
    for (let n = 0; n < hops.length; n += 3) {
      const cell = this.cellAt(hops[n], hops[n + 1]);
      if (cell < 0) continue;
      this.visits[cell] += way;
      this.onChange(cell);
    }
    const round = way > 0 && flooded.length ? (this.status.round ?? 0) + 1 : 0;
    for (const cell of flooded) {
      this.rounds[cell] = round;
      this.onChange(cell);
    }
  }
}
