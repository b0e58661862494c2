// What the page asks of the engine in `../engine`, and the parts in which the answer comes.

import type { BoardData } from "../../../src/view/page/data.js";

/** A row and a column, counted from 0. Floors lie one below the other. */
export type Cell = [row: number, column: number];

export interface Budget {
  states: number;
  megabytes: number;
  seconds: number;
}

/** The files that a question is about. `case` is counted from 0. */
export interface Subject extends Budget {
  files: Record<string, string>;
  ruleFile: string;
  levelFile: string;
  case: number;
}

/** `blank` is the glyph of plain floor. */
export type Change =
  | { paint: { cells: Cell[]; glyph: string; blank: string } }
  | { resize: { height: number; width: number; blank: string } };

/** Each question, with the parts that answer it. Any may give an `error`. */
export type Question =
  | "rules" // summary, tests
  | "analysis" // cases, sketch, warnings, solution, output and report, with a newer board as more is known
  | "map" // board
  | "reader" // text: the bundled rule set for the level's kind of file
  | "draft" // text: a rule file for an editor's map
  | { change: Change } // text: the level's file
  | { picture: { dark: boolean } } // text: SVG
  | { game: { route: string } } // game, board
  | { outlook: { route: string } }; // canWin, best: each only if the budget allows

export type Request = [Subject, Question];

/** Lines and columns are counted from 1, and columns in characters. */
export interface Fault {
  message: string;
  help?: string | null;
  file?: string | null;
  line?: number | null;
  column?: number | null;
}

export interface Move {
  /** As it is written in a route. */
  text: string;
  walker: number;
  /** `go`, `enter`, `jump`, `turn`, `wait`, `stop`, or a name that the rules give. */
  kind: string;
  offset: [rows: number, columns: number, floors: number] | null;
  /** Where it lands, if it names a cell, and that cell in words. */
  cell: Cell | null;
  place: string | null;
}

/** `summary`, `solution` and `report` are the library's JSON, of which this lists what the page reads. */
export interface Parts {
  error?: Fault;
  summary?: {
    strategy: string;
    strategies: { name: string; verdict: string }[];
    cells: { glyph: string; start: boolean }[];
  };
  tests?: { passed: boolean | null; text: string };
  cases?: { names: (string | null)[]; shown: number };
  /** The glyphs in reading order, if the level is a grid of text. It may be no valid level. */
  sketch?: { width: number; height: number; glyphs: string };
  warnings?: string[];
  board?: BoardData;
  solution?: { status: "solved" | "unsolvable" | "unknown"; answer: number | boolean | null; strategy: string; route?: string };
  /** What a judge expects for all the cases. */
  output?: string;
  report?: {
    solvable: boolean | null;
    route: string | null;
    complete: boolean;
    collected?: number;
    soft_lock: object | null;
    findings: { kind: string; severity: string; message: string }[];
    keys: { name: string; required: boolean | null }[];
  };
  text?: string;
  game?: { fate: "playing" | "won" | "dead"; cost: number; walkers: (Cell | null)[]; moves: Move[] };
  canWin?: boolean;
  best?: { answer: number | null; hint: Move | null };
}

/** What a worker tells the page. A worker that `isSpent` should be replaced. */
export type WorkerNews = { kind: "started" } | { kind: "part"; part: Parts } | { kind: "done"; isSpent: boolean };
