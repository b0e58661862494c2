// Draws the part of a moment that is in view, so that the size of the level does not matter.

/** Smaller cells than this, in CSS pixels, are one flat colour each. */
const SMALLEST_SPRITE = 9;
const LARGEST_CELL = 72;
/** How many moves the line behind a walker shows. */
const TAIL = 60;

class Board {
  /** @param {HTMLCanvasElement} canvas @param {Art} art @param {Moment} moment @param {boolean} dark */
  constructor(canvas, art, moment, dark) {
    this.canvas = canvas;
    this.art = art;
    this.moment = moment;
    this.theme = dark ? 1 : 0;
    /** The size of a cell in CSS pixels, and the point of the map at the middle of the view. */
    this.view = { cell: 1, x: 0, y: 0, fitted: true };
    /** As last drawn, in the canvas's pixels: the map's corner, and the size of a cell. */
    this.origin = { left: 0, top: 0, size: 1 };
    /** @type {Map<number, HTMLCanvasElement>} */
    this.stamps = new Map();
    this.stampSize = 0;
    // The whole map at one pixel to the cell, kept up to date cell by cell.
    const { width, height } = moment.level;
    this.overview = Object.assign(document.createElement("canvas"), { width, height });
    this.image = new ImageData(width, height);
    const pixels = new Uint32Array(this.image.data.buffer);
    /** @type {Map<string, number>} */
    const packed = new Map();
    moment.onChange = (cell) => {
      const look = moment.level.tiles[moment.tiles[cell]];
      const color = look.ground ? this.groundOf(cell, true) : look.color;
      if (!packed.has(color)) {
        const channels = [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
        packed.set(color, new Uint32Array(Uint8Array.of(...channels, 255).buffer)[0]);
      }
      pixels[cell] = packed.get(color) ?? 0;
    };
    moment.tiles.forEach((_, cell) => moment.onChange(cell));
  }

  /** @param {HTMLCanvasElement} canvas */
  static pen(canvas) {
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    pen.lineCap = pen.lineJoin = "round";
    return pen;
  }

  /** @param {number} cell @param {boolean} fromAfar */
  groundOf(cell, fromAfar) {
    const { art, moment, theme } = this;
    if (this.isWall(cell)) return art.wall[theme];
    if (moment.rounds[cell]) return art.rounds[(moment.rounds[cell] - 1) % art.rounds.length][theme];
    return (moment.visits[cell] ? (fromAfar ? art.route : art.trodden) : art.floor)[theme];
  }

  /** @param {number} cell */
  isWall(cell) {
    return cell >= 0 && this.moment.level.tiles[this.moment.tiles[cell]].ground === "wall";
  }

  /** A sprite on a new canvas. @param {number} sprite @param {number} size */
  picture(sprite, size) {
    const canvas = Object.assign(document.createElement("canvas"), { width: size, height: size });
    const pen = Board.pen(canvas);
    pen.scale(size / 20, size / 20);
    pen.textAlign = "center";
    for (const { paint, path, width, text, at, size: height } of this.art.sprites[sprite]) {
      pen.fillStyle = pen.strokeStyle = paint[this.theme];
      pen.font = `700 ${height ?? 10}px system-ui, sans-serif`;
      pen.lineWidth = width ?? 1;
      if (at) pen.fillText(text ?? "", ...at);
      else if (width) pen.stroke(new Path2D(path));
      else pen.fill(new Path2D(path));
    }
    return canvas;
  }

  /** The size of a cell at which all of the map is in view. */
  fittingCell() {
    const { width, height, ring } = this.moment.level;
    const { clientWidth, clientHeight } = this.canvas;
    return Math.min(LARGEST_CELL, clientWidth / (width + 2 * ring), clientHeight / (height + 2 * ring));
  }

  /** The point of the map under a point of the canvas. @param {number} x @param {number} y */
  pointAt(x, y) {
    const { left, top, size } = this.origin;
    return [(x * devicePixelRatio - left) / size, (y * devicePixelRatio - top) / size];
  }

  /** Zooms, keeping a point of the map still. @param {number} factor @param {number[]} [about] */
  zoom(factor, [x, y] = [this.view.x, this.view.y]) {
    const old = this.view;
    const cell = Math.min(LARGEST_CELL, old.cell * factor);
    const kept = old.cell / cell;
    this.view = { cell, x: x + (old.x - x) * kept, y: y + (old.y - y) * kept, fitted: cell <= this.fittingCell() };
  }

  /** Brings a cell into view. @param {[number, number] | null} spot */
  follow(spot) {
    if (!spot) return;
    const { view, canvas } = this;
    const reach = [canvas.clientWidth, canvas.clientHeight].map((length) => (0.35 * length) / view.cell);
    view.x = Math.max(spot[0] + 0.5 - reach[0], Math.min(spot[0] + 0.5 + reach[0], view.x));
    view.y = Math.max(spot[1] + 0.5 - reach[1], Math.min(spot[1] + 0.5 + reach[1], view.y));
  }

  draw() {
    const { canvas, moment, view } = this;
    const { width, height, tiles, walkers } = moment.level;
    if (view.fitted) Object.assign(view, { cell: this.fittingCell(), x: width / 2, y: height / 2 });
    view.x = Math.max(0, Math.min(width, view.x));
    view.y = Math.max(0, Math.min(height, view.y));
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const isDetailed = view.cell >= SMALLEST_SPRITE;
    // Whole pixels leave no seams between cells.
    const size = isDetailed ? Math.floor(view.cell * devicePixelRatio) : view.cell * devicePixelRatio;
    const [left, top] = [canvas.width / 2 - view.x * size, canvas.height / 2 - view.y * size].map(Math.round);
    this.origin = { left, top, size };
    const pen = Board.pen(canvas);
    pen.translate(left, top);
    const stampSize = isDetailed ? size : Math.round(14 * devicePixelRatio);
    if (stampSize !== this.stampSize) this.stamps.clear();
    this.stampSize = stampSize;
    /** @type {(sprite: number, x: number, y: number) => void} */
    const stamp = (sprite, x, y) => {
      const image = this.stamps.get(sprite) ?? this.picture(sprite, stampSize);
      this.stamps.set(sprite, image);
      pen.drawImage(image, (x + 0.5) * size - stampSize / 2, (y + 0.5) * size - stampSize / 2);
    };
    const things = isDetailed ? this.drawGround(pen) : this.drawOverview(pen);
    this.drawTail(pen, size);
    const { open, facing } = moment.status;
    for (const cell of things) {
      const tile = moment.tiles[cell];
      stamp(tiles[tile].sprites[open.includes(tile) ? 1 : 0], cell % width, Math.floor(cell / width));
    }
    moment.walkers.forEach((at, index) => at && stamp((index ? null : facing) ?? walkers[index].sprite, ...at));
    for (const [cell, sprite] of isDetailed ? moment.reel.flags : moment.reel.flags.slice(0, 100)) {
      const [x, y] = [cell % width, Math.floor(cell / width)];
      const isInView = Math.abs(x - view.x) * size < canvas.width && Math.abs(y - view.y) * size < canvas.height;
      if (isInView) stamp(sprite, x, y);
    }
  }

  /** @param {CanvasRenderingContext2D} pen @returns {number[]} */
  drawOverview(pen) {
    const { size } = this.origin;
    Board.pen(this.overview).putImageData(this.image, 0, 0);
    pen.imageSmoothingEnabled = size < 2;
    pen.drawImage(this.overview, 0, 0, this.overview.width * size, this.overview.height * size);
    return [];
  }

  /** Draws floor and walls, and returns the cells in view with something on them. @param {CanvasRenderingContext2D} pen */
  drawGround(pen) {
    const { moment, canvas } = this;
    const { left, top, size } = this.origin;
    const { width, height, tiles } = moment.level;
    const things = [];
    const [first, end] = [Math.max(0, Math.floor(-left / size)), Math.min(width, (canvas.width - left) / size)];
    for (let y = Math.max(0, Math.floor(-top / size)); y < Math.min(height, (canvas.height - top) / size); y++) {
      for (let x = first; x < end; x++) {
        const cell = y * width + x;
        pen.fillStyle = this.groundOf(cell, false);
        pen.fillRect(x * size, y * size, size, size);
        if (!tiles[moment.tiles[cell]].ground) things.push(cell);
        if (this.isWall(cell) || !this.isWall(moment.cellAt(x, y - 1))) continue;
        pen.fillStyle = this.art.wallSide[this.theme];
        pen.fillRect(x * size, y * size, size, Math.round(0.14 * size));
      }
    }
    return things;
  }

  /** @param {CanvasRenderingContext2D} pen @param {number} size */
  drawTail(pen, size) {
    const { index, reel, oldSpots } = this.moment;
    pen.strokeStyle = this.art.route[this.theme];
    for (let at = Math.max(1, index - TAIL + 1); at <= index; at++) {
      const hops = reel.frames[at][3];
      let from = oldSpots[at - 1];
      pen.lineWidth = Math.max(1, size * (0.2 - (0.17 * (index - at)) / TAIL));
      for (let n = 0; n < hops.length; n += 3) {
        if (from && hops[n + 2] !== Link.UNSEEN) {
          pen.setLineDash(hops[n + 2] === Link.LEAP ? [0, Math.max(4, size / 3)] : []);
          pen.beginPath();
          pen.moveTo((from[0] + 0.5) * size, (from[1] + 0.5) * size);
          pen.lineTo((hops[n] + 0.5) * size, (hops[n + 1] + 0.5) * size);
          pen.stroke();
        }
        from = [hops[n], hops[n + 1]];
      }
    }
  }
}
