// Paints the part of a frame that is in view, so that the size of the level does not matter.

import { Edit, placeOf, squareOf } from "./data.js";

/** Smaller cells than this, in CSS pixels, are one flat colour each. */
const SMALLEST_SPRITE = 9;
/** How many moves the line behind a walker shows. */
const TAIL = 60;
/** The most marks that are drawn on a map of flat colours. */
const MARKS_FROM_AFAR = 100;

/**
 * What is in view: the size of a cell in CSS pixels, and where the square `[0, 0]` starts.
 * @typedef {{size: number, left: number, top: number}} Camera
 */

/** @param {HTMLCanvasElement} canvas */
function penOf(canvas) {
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.lineCap = pen.lineJoin = "round";
  return pen;
}

/**
 * A sprite on a new canvas of `size` pixels.
 * @param {import("./data.js").Art} art @param {number} sprite @param {number} size @param {boolean} isDark
 */
export function spriteCanvas(art, sprite, size, isDark) {
  const canvas = Object.assign(document.createElement("canvas"), { width: size, height: size });
  const pen = penOf(canvas);
  pen.scale(size / 20, size / 20);
  pen.textAlign = "center";
  for (const shape of art.sprites[sprite]) {
    pen.fillStyle = pen.strokeStyle = shape.paint[Number(isDark)];
    pen.font = `700 ${shape.size ?? 10}px system-ui, sans-serif`;
    pen.lineWidth = shape.width ?? 1;
    if (shape.at) pen.fillText(shape.text ?? "", ...shape.at);
    else if (shape.width) pen.stroke(new Path2D(shape.path));
    else pen.fill(new Path2D(shape.path));
  }
  return canvas;
}

/** The least of 1, 2, 5, 10, 20 and so on that is at least `cells`. @param {number} cells */
function rulerInterval(cells) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(cells)));
  return power * ([1, 2, 5].find((digit) => digit * power >= cells) ?? 10);
}

/** The stairs, plate or target that something hides in a cell. @param {import("./data.js").Playhead} playhead @param {number} cell */
function coveredGround({ level, tiles }, cell) {
  const ground = level.grounds[cell];
  return ground === undefined || level.tiles[tiles[cell]].rim !== null ? null : level.tiles[ground];
}

export class Painter {
  /**
   * @param {HTMLCanvasElement} canvas @param {import("./data.js").Art} art
   * @param {import("./data.js").Playhead} playhead @param {boolean} isDark
   */
  constructor(canvas, art, playhead, isDark) {
    this.canvas = canvas;
    this.art = art;
    this.playhead = playhead;
    this.theme = Number(isDark);
    this.pen = penOf(canvas);
    /** The camera of the picture under way, in the canvas's own pixels. @type {Camera} */
    this.camera = { size: 1, left: 0, top: 0 };
    /** Sprites that are ready to copy, by their size and number. @type {Map<string, HTMLCanvasElement>} */
    this.stamps = new Map();
    /** The level at one pixel to the cell. It is made when it is first needed. @type {ImageData | null} */
    this.overview = null;
    this.overviewCanvas = document.createElement("canvas");
    playhead.onChange = () => {};
  }

  /** @param {Camera} camera @param {number | null} cursor The cell to outline. */
  paint(camera, cursor) {
    const { canvas, playhead } = this;
    const { level } = playhead;
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
    this.pen = penOf(canvas);
    const isDetailed = camera.size >= SMALLEST_SPRITE;
    const size = camera.size * devicePixelRatio;
    if (size !== this.camera.size) this.stamps.clear();
    this.camera = { size, left: camera.left * devicePixelRatio, top: camera.top * devicePixelRatio };

    const cells = isDetailed ? level.floors.flatMap((_, floor) => this.paintGround(floor)) : this.paintOverview();
    const isUnderfoot = (/** @type {number} */ cell) => level.tiles[playhead.tiles[cell]].isUnderfoot;
    for (const cell of cells.filter(isUnderfoot)) this.paintTile(cell);
    this.paintTail();
    for (const cell of cells) {
      if (!isUnderfoot(cell)) this.paintTile(cell);
      const overlay = level.overlays[playhead.overlays[cell] - 1];
      if (overlay) this.stamp(overlay.sprite, squareOf(level, cell), size);
      if (cell in level.cellCosts) this.paintCost(cell);
    }
    // Walkers and marks stay large enough to be found.
    const visibleSize = Math.max(size, 14 * devicePixelRatio);
    this.paintWalkers(visibleSize);
    this.paintMarks(visibleSize, isDetailed);
    if (cursor !== null) this.paintCursor(cursor);
    for (const floor of level.floors) this.paintMargins(floor);
  }

  /** Where a square starts. Whole pixels leave no seams. @private @param {number} x @param {number} y */
  pixel(x, y) {
    const { size, left, top } = this.camera;
    return [Math.round(left + x * size), Math.round(top + y * size)];
  }

  /**
   * Draws a sprite over the middle of a square.
   * @private @param {number} sprite @param {number[]} square @param {number} size
   */
  stamp(sprite, [x, y], size) {
    const side = Math.round(size);
    const [left, top] = this.pixel(x + 0.5, y + 0.5).map((middle) => middle - Math.floor(side / 2));
    if (left < -side || top < -side || left > this.canvas.width || top > this.canvas.height) return;
    const key = `${side} ${sprite}`;
    const image = this.stamps.get(key) ?? spriteCanvas(this.art, sprite, side, this.theme === 1);
    this.stamps.set(key, image);
    this.pen.drawImage(image, left, top);
  }

  /** @private @param {number} cell */
  paintTile(cell) {
    const { level, tiles } = this.playhead;
    const look = level.tiles[tiles[cell]];
    const square = squareOf(level, cell);
    if (!look.ground) this.stamp(this.playhead.isOpen(cell) ? (look.open ?? look.shut) : look.shut, square, this.camera.size);
    const rim = coveredGround(this.playhead, cell)?.rim ?? null;
    if (rim !== null) this.stamp(rim, square, this.camera.size);
  }

  /** @private @param {number} cell */
  paintCost(cell) {
    const { pen } = this;
    const { level } = this.playhead;
    const { size } = this.camera;
    const [x, y] = squareOf(level, cell);
    const [right, bottom] = this.pixel(x + 0.92, y + 0.92);
    pen.font = `700 ${0.36 * size}px system-ui, sans-serif`;
    pen.textAlign = "right";
    pen.fillStyle = this.art.ink[this.theme];
    pen.fillText(`${level.cellCosts[cell]}`, right, bottom, 0.85 * size);
  }

  /** @private @param {number} cell */
  isWall(cell) {
    return this.playhead.level.tiles[this.playhead.tiles[cell]].ground === "wall";
  }

  /** @private @param {number} cell @param {import("./data.js").Paint} trodden */
  groundColor(cell, trodden) {
    const { art, playhead, theme } = this;
    if (this.isWall(cell)) return art.wall[theme];
    if (playhead.rounds[cell]) return art.rounds[(playhead.rounds[cell] - 1) % art.rounds.length][theme];
    return (playhead.visits[cell] ? trodden : art.floor)[theme];
  }

  /** The columns and rows of a floor that are in view. @private @param {import("./data.js").Floor} floor */
  visiblePart({ corner }) {
    const { size, left, top } = this.camera;
    const { width, floorHeight } = this.playhead.level;
    return {
      firstColumn: Math.max(0, Math.floor(-left / size) - corner[0]),
      endColumn: Math.min(width, Math.ceil((this.canvas.width - left) / size) - corner[0]),
      firstRow: Math.max(0, Math.floor(-top / size) - corner[1]),
      endRow: Math.min(floorHeight, Math.ceil((this.canvas.height - top) / size) - corner[1]),
    };
  }

  /** Paints floor and walls, and returns the cells in view with something on them. @private @param {number} floor */
  paintGround(floor) {
    const { pen, playhead, art } = this;
    const { width, floorHeight, floors, tiles, cellCosts } = playhead.level;
    const { corner } = floors[floor];
    const { firstColumn, endColumn, firstRow, endRow } = this.visiblePart(floors[floor]);
    const occupied = [];
    for (let row = firstRow; row < endRow; row++) {
      for (let column = firstColumn; column < endColumn; column++) {
        const cell = (floor * floorHeight + row) * width + column;
        const [left, top] = this.pixel(corner[0] + column, corner[1] + row);
        const [right, bottom] = this.pixel(corner[0] + column + 1, corner[1] + row + 1);
        pen.fillStyle = this.groundColor(cell, art.trodden);
        pen.fillRect(left, top, right - left, bottom - top);
        if (row > 0 && this.isWall(cell - width) && !this.isWall(cell)) {
          pen.fillStyle = art.wallSide[this.theme];
          pen.fillRect(left, top, right - left, Math.round(0.14 * this.camera.size));
        }
        if (!tiles[playhead.tiles[cell]].ground || playhead.overlays[cell] || cell in cellCosts) occupied.push(cell);
      }
    }
    return occupied;
  }

  /** Paints each cell as one flat colour, which leaves none to get a sprite. @private @returns {number[]} */
  paintOverview() {
    const { pen, overviewCanvas } = this;
    const { width, floorHeight, floors } = this.playhead.level;
    const { size } = this.camera;
    this.overview ??= this.makeOverview();
    penOf(overviewCanvas).putImageData(this.overview, 0, 0);
    pen.imageSmoothingEnabled = size < 2;
    for (const [floor, { corner }] of floors.entries()) {
      const [left, top] = this.pixel(...corner);
      pen.drawImage(overviewCanvas, 0, floor * floorHeight, width, floorHeight, left, top, width * size, floorHeight * size);
    }
    return [];
  }

  /** Makes the overview, and has the playhead keep it up to date. @private */
  makeOverview() {
    const { playhead } = this;
    const { width, tiles, overlays } = playhead.level;
    const image = new ImageData(width, playhead.tiles.length / width);
    Object.assign(this.overviewCanvas, { width, height: image.height });
    const pixels = new Uint32Array(image.data.buffer);
    /** @type {Map<string, number>} */
    const packed = new Map();
    playhead.onChange = (cell) => {
      const look = tiles[playhead.tiles[cell]];
      const overlay = overlays[playhead.overlays[cell] - 1];
      const color = overlay?.color ?? (look.ground ? this.groundColor(cell, this.art.route) : look.color);
      if (!packed.has(color)) {
        const channels = [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
        packed.set(color, new Uint32Array(Uint8Array.of(...channels, 255).buffer)[0]);
      }
      pixels[cell] = packed.get(color) ?? 0;
    };
    for (let cell = 0; cell < pixels.length; cell++) playhead.onChange(cell);
    return image;
  }

  /** @private */
  paintTail() {
    const { pen, playhead } = this;
    const { size } = this.camera;
    const { edits } = playhead.timeline;
    pen.strokeStyle = this.art.route[this.theme];
    for (let step = Math.max(1, playhead.step - TAIL + 1); step <= playhead.step; step++) {
      pen.lineWidth = Math.max(1, size * (0.2 - (0.17 * (playhead.step - step)) / TAIL));
      let from = playhead.oldSquares[step];
      const [start, end] = playhead.editsOf(step);
      // A frame's hops come before its other edits.
      for (let at = start; at < end && edits[at] <= Edit.UNSEEN; at += 3) {
        const [code, x, y] = edits.slice(at, at + 3);
        if (from && code !== Edit.UNSEEN) {
          const [fromLeft, fromTop] = this.pixel(from[0] + 0.5, from[1] + 0.5);
          const [left, top] = this.pixel(x + 0.5, y + 0.5);
          pen.setLineDash(code === Edit.LEAP ? [0, Math.max(4, size / 3)] : []);
          pen.beginPath();
          pen.moveTo(fromLeft, fromTop);
          pen.lineTo(left, top);
          pen.stroke();
        }
        from = [x, y];
      }
    }
    pen.setLineDash([]);
  }

  /** @private @param {number} size */
  paintWalkers(size) {
    const { playhead, art } = this;
    const { facing, isLost } = playhead.situation;
    for (const [walker, square] of playhead.walkers.entries()) {
      if (!square) continue;
      this.stamp((walker === 0 ? facing : null) ?? playhead.level.walkers[walker].sprite, square, size);
      if (walker !== playhead.mover) continue;
      if (isLost) this.stamp(art.lost, square, 1.25 * size);
      else if (playhead.move && playhead.walkers.length > 1) this.stamp(art.mover, square, 1.15 * size);
    }
  }

  /** @private @param {number} size @param {boolean} isDetailed */
  paintMarks(size, isDetailed) {
    const { level, timeline } = this.playhead;
    const marks = isDetailed ? timeline.marks : timeline.marks.slice(0, MARKS_FROM_AFAR);
    for (const [cell, frame] of marks) this.stamp(frame, squareOf(level, cell), size);
    const badgeSize = Math.max(16 * devicePixelRatio, 0.4 * size);
    const offset = (0.45 * size) / this.camera.size;
    // Where cells are small, one badge of each kind is enough.
    const hasRoom = this.camera.size >= 20 * devicePixelRatio;
    const drawn = new Set();
    for (const [cell, , badge] of marks) {
      if (badge === null || (!hasRoom && drawn.has(badge))) continue;
      drawn.add(badge);
      const [x, y] = squareOf(level, cell);
      this.stamp(badge, [x + offset, y - offset], badgeSize);
    }
  }

  /** @private @param {number} cell */
  paintCursor(cell) {
    const [left, top] = this.pixel(...squareOf(this.playhead.level, cell));
    this.pen.strokeStyle = this.art.ink[this.theme];
    this.pen.lineWidth = 2 * devicePixelRatio;
    this.pen.strokeRect(left, top, this.camera.size, this.camera.size);
  }

  /** Writes a floor's name and rulers, which stay in view while any of it does. @private @param {import("./data.js").Floor} floor */
  paintMargins(floor) {
    const { pen } = this;
    const { size } = this.camera;
    const unit = devicePixelRatio;
    const { firstColumn, endColumn, firstRow, endRow } = this.visiblePart(floor);
    if (firstColumn >= endColumn || firstRow >= endRow) return;
    const [left, top] = this.pixel(...floor.corner);
    /** @type {(text: string, x: number, y: number, align: CanvasTextAlign) => void} */
    const write = (text, x, y, align) => {
      pen.textAlign = align;
      pen.strokeText(text, x, y);
      pen.fillText(text, x, y);
    };
    pen.strokeStyle = this.art.paper[this.theme];
    pen.lineWidth = 4 * unit;
    pen.textBaseline = "middle";
    // Floors that are drawn very small have no room between them for rulers.
    const rulers = floor.name === null || size >= 14 * unit ? floor.rulers : null;
    if (floor.name !== null) {
      pen.font = `700 ${12 * unit}px system-ui, sans-serif`;
      pen.fillStyle = this.art.ink[this.theme];
      write(floor.name, Math.max(left, 24 * unit), Math.max(top - (rulers ? 22 : 8) * unit, 8 * unit), "left");
    }
    if (!rulers) return;
    pen.font = `${11 * unit}px system-ui, sans-serif`;
    const rulerTop = Math.max(top - 8 * unit, (floor.name === null ? 8 : 22) * unit);
    const rulerRight = Math.max(left - 5 * unit, pen.measureText(`${rulers.rows[endRow - 1]}`).width + 2 * unit);
    // A ruler that lies over the map gets a strip of paper.
    const [right, bottom] = this.pixel(floor.corner[0] + endColumn, floor.corner[1] + endRow);
    pen.fillStyle = this.art.paper[this.theme];
    if (rulerTop > top - 8 * unit) pen.fillRect(left, rulerTop - 8 * unit, right - left, 16 * unit);
    if (rulerRight > left - 5 * unit) pen.fillRect(0, top, rulerRight + 4 * unit, bottom - top);
    pen.fillStyle = this.art.muted[this.theme];
    const columnInterval = rulerInterval((pen.measureText(`${rulers.columns[endColumn - 1]}`).width + 10 * unit) / size);
    for (let column = firstColumn; column < endColumn; column++) {
      const number = rulers.columns[column];
      const x = left + (column + 0.5) * size;
      if (number % columnInterval === 0 && x > rulerRight + 8 * unit) write(`${number}`, x, rulerTop, "center");
    }
    const rowInterval = rulerInterval((18 * unit) / size);
    for (let row = firstRow; row < endRow; row++) {
      const number = rulers.rows[row];
      const y = top + (row + 0.5) * size;
      if (number % rowInterval === 0 && y > rulerTop + 10 * unit) write(`${number}`, rulerRight, y, "right");
    }
  }
}

/** What there is to say of a cell in this frame, line by line. @param {import("./data.js").Playhead} playhead @param {number} cell */
export function describeCell(playhead, cell) {
  const { level, timeline } = playhead;
  const { floor, row, column } = placeOf(level, cell);
  const { name } = level.floors[floor];
  const lines = [level.tiles[playhead.tiles[cell]].details];
  lines.push(level.places[cell] ?? `${name === null ? "" : `${name}, `}row ${row + 1}, column ${column + 1}`);
  const [x, y] = squareOf(level, cell);
  const walker = playhead.walkers.findIndex((square) => square?.[0] === x && square[1] === y);
  if (walker >= 0) lines.push(playhead.walkers.length > 1 ? `walker ${walker + 1} is here` : "the walker is here");
  const ground = coveredGround(playhead, cell);
  if (ground) lines.push(`on ${ground.details}`);
  const overlay = level.overlays[playhead.overlays[cell] - 1];
  if (overlay) lines.push(overlay.details);
  if (playhead.isOpen(cell)) lines.push("open now");
  if (playhead.rounds[cell]) lines.push(`reached in round ${playhead.rounds[cell]}`);
  if (cell in level.cellCosts) lines.push(`lowest cost ${level.cellCosts[cell]}`);
  const visits = playhead.visits[cell];
  if (visits) lines.push(visits === 1 ? "entered once" : `entered ${visits} times`);
  const isAbout = (/** @type {import("./data.js").Timeline} */ other) =>
    other.kind === "finding" && other.marks.some((mark) => mark[0] === cell && mark[3] !== null);
  const finding = [timeline, ...level.timelines].find(isAbout);
  if (finding) lines.push(finding.note);
  return lines;
}
