// Still pictures that are put together from the engine's board data.

import { type BoardData, cellAt, Edit, type Level, Playhead, type Timeline } from "../../../src/view/page/data.js";
import type { Parts } from "./protocol";

/** A route through more cells than this would only blot out the map. */
const MAX_TRACED_CELLS = 20_000;

function withTimeline(data: BoardData, timeline: Timeline, changes: Partial<Level> = {}): BoardData {
  return { art: data.art, levels: [{ ...data.levels[0], ...changes, timelines: [timeline], first: 0 }] };
}

function stillOf(level: Level): Timeline {
  return level.timelines.find(({ kind }) => kind === "map") ?? level.timelines[0];
}

/** By cell, an SVG path from its middle towards each cell from or to which the route steps. */
function strokesOf(level: Level, route: Timeline): Map<number, Set<string>> {
  const strokes = new Map<number, Set<string>>();
  const add = (x: number, y: number, right: number, down: number) => {
    const cell = cellAt(level, x, y);
    if (cell !== null) strokes.set(cell, (strokes.get(cell) ?? new Set<string>()).add(`M10 10l${10 * right} ${10 * down}`));
  };
  const playhead = new Playhead(level, route);
  const squares = level.walkers.map(({ at }) => at);
  for (let step = 1; step <= playhead.last; step++) {
    const walker = route.frames[4 * step + 1];
    const [start, end] = playhead.editsOf(step);
    for (let at = start; at < end; at += 3) {
      const [code, x, y] = route.edits.slice(at, at + 3);
      if (code > Edit.UNSEEN) continue;
      const from = squares[walker];
      if (from && code === Edit.STEP) {
        const [right, down] = [Math.sign(x - from[0]), Math.sign(y - from[1])];
        add(from[0], from[1], right, down);
        add(x, y, -right, -down);
      }
      squares[walker] = [x, y];
    }
  }
  return strokes;
}

/** The level at its start, with the route traced on the floor and the chief findings marked. */
export function overview(data: BoardData): BoardData {
  const [level] = data.levels;
  const still = stillOf(level);
  const route = level.timelines.find(({ kind }) => kind === "route");
  const strokes = route ? strokesOf(level, route) : new Map<number, Set<string>>();
  const { tiles } = new Playhead(level, still);
  const starts = level.walkers.map(({ at }) => at && cellAt(level, ...at));
  const sprites = [...data.art.sprites];
  const spriteOfPath = new Map<string, number>();
  const spriteOf = (path: string) => {
    const sprite = spriteOfPath.get(path) ?? sprites.push([{ paint: data.art.route, path, width: 2.2 }]) - 1;
    spriteOfPath.set(path, sprite);
    return sprite;
  };
  const trace: Timeline["marks"] = [];
  for (const [cell, paths] of strokes.size <= MAX_TRACED_CELLS ? strokes : []) {
    if (level.tiles[tiles[cell]].ground && !starts.includes(cell)) trace.push([cell, spriteOf([...paths].sort().join("")), null, null]);
  }
  const legend = trace.length ? [{ sprites: [spriteOf("M0 10h20")], words: "the route" }] : [];
  const marks = [...level.timelines[level.first].marks, ...trace];
  return withTimeline({ ...data, art: { ...data.art, sprites } }, { ...still, marks, legend: [...still.legend, ...legend] });
}

/** The rounds, in which what is found stays on the map, so that their last frame shows the whole level. */
export function lastingRounds(data: BoardData, index: number): BoardData {
  const [level] = data.levels;
  const rounds = level.timelines[index];
  const { tiles } = new Playhead(level, stillOf(level));
  const edits = [...rounds.edits];
  for (let at = 0; at < edits.length; at += 3) {
    if (edits[at] === Edit.TILE) edits[at + 2] = tiles[edits[at + 1]];
  }
  return withTimeline(data, { ...rounds, edits });
}

/** A grid that is no valid level, drawn with the looks of one that was. Null if they lack a glyph. */
export function sketched(data: BoardData, { width, height, glyphs }: NonNullable<Parts["sketch"]>): BoardData | null {
  const [level] = data.levels;
  const tileOf = new Map(Object.entries(level.tiles).map(([tile, { glyph }]) => [glyph, Number(tile)]));
  const cells = Array.from(glyphs, (glyph) => tileOf.get(glyph) ?? -1);
  if (cells.includes(-1)) return null;
  const isSameSize = width === level.width && height === level.floorHeight * level.floors.length;
  const count = (length: number) => Array.from({ length }, (_, index) => index + 1);
  const floors: Level["floors"] = [{ name: null, corner: [0, 0], rulers: { columns: count(width), rows: count(height) } }];
  const shape: Partial<Level> = isSameSize ? {} : { width, floorHeight: height, floors, planSize: [width, height] };
  const empty = { ...stillOf(level), marks: [], frames: [-1, 0, 0, 0], edits: [] };
  return withTimeline(data, empty, { ...shape, cells, grounds: {}, cellCosts: {}, places: {}, walkers: [] });
}
