// The mode in which the user walks the level. The engine judges every move.

import { button, onClick, part, prose, refill } from "./dom";
import { Engine, quickEngine } from "./engine";
import { type Project, request } from "./project";
import type { Cell, Move, Parts } from "./protocol";
import type { Session } from "./session";
import { board, draw, type Mode, seek } from "./stage";

/** Each arrow has a letter in routes, and stands for an action where the rules have no step that way. */
const ARROWS = [
  { id: "up", keys: ["arrowup", "w"], letter: "U", offset: "-1,0,0", action: "forward" },
  { id: "down", keys: ["arrowdown", "s"], letter: "D", offset: "1,0,0", action: "backward" },
  { id: "left", keys: ["arrowleft", "a"], letter: "L", offset: "0,-1,0", action: "left" },
  { id: "right", keys: ["arrowright", "d"], letter: "R", offset: "0,1,0", action: "right" },
];
type Arrow = (typeof ARROWS)[number];

/** Any further moves are made by tapping their cells. */
const MAX_BUTTONS = 24;

function inWords({ kind, offset, place }: Move): string {
  if (place) return `${kind} ${kind === "jump" ? "to" : "at"} ${place}`;
  if (!offset) return kind;
  const [rows, columns, floors] = offset;
  const along = (count: number, less: string, more: string) => {
    return count === 0 ? [] : `${Math.abs(count) > 1 ? `${Math.abs(count)} ` : ""}${count < 0 ? less : more}`;
  };
  const ways = [along(rows, "up", "down"), along(columns, "left", "right"), along(floors, "to the previous floor", "to the next floor")];
  return `${kind} ${ways.flat().join(" and ")}`;
}

export class Play implements Mode {
  /** The project that is being played. Null while another mode is active. */
  #project: Project | null = null;
  #analysis: Parts = {};
  #moves: string[] = [];
  #game: Parts["game"];
  /** What the search from the present state has found so far. */
  #outlook: Parts = {};
  #isSearching = false;
  #walker = 0;
  #wantsHint = false;
  /** Keys may come faster than the engine answers, and each needs the state after the one before. */
  #queue = Promise.resolve();
  readonly #searcher = new Engine();
  readonly #session: Session;

  constructor(session: Session) {
    this.#session = session;
    for (const arrow of ARROWS) onClick(arrow.id, () => this.#walk(arrow, false));
    onClick("take-back", () => this.#takeBack());
    onClick("restart", () => this.#goTo(() => []));
    onClick("hint", () => this.#hint());
    onClick("walker", () => this.#nextWalker());
  }

  show(analysis: Parts): void {
    this.#analysis = analysis;
    board.usesArrows = false;
    board.onPick = ({ cell }) => this.#tap([Math.floor(cell / board.level.width), cell % board.level.width]);
    const isSameGame = this.#project === this.#session.project;
    this.#project = analysis.board ? this.#session.project : null;
    if (!analysis.board) {
      draw(null);
    } else {
      if (!isSameGame) this.#walker = 0;
      this.#goTo(() => (isSameGame ? this.#moves : []));
    }
  }

  leave(): void {
    this.#project = null;
    this.#searcher.cancel();
    board.fit();
    board.usesArrows = true;
    board.onPick = null;
  }

  pressKey(event: KeyboardEvent): boolean {
    const key = event.key.toLowerCase();
    if ((event.ctrlKey || event.metaKey) && key !== "z") return false;
    const arrow = ARROWS.find(({ keys }) => keys.includes(key));
    if (arrow) this.#walk(arrow, event.shiftKey);
    else if (["z", "u", "backspace"].includes(key)) this.#takeBack();
    else if (key === "r") this.#goTo(() => []);
    else if (key === "h") this.#hint();
    else if (key === "n") this.#nextWalker();
    else if (key === " ") this.#make(() => `${this.#walker + 1}:W`);
    else if (/^[1-9]$/.test(key)) this.#make(() => this.#otherMoves().at(Number(key) - 1)?.text);
    else return false;
    return true;
  }

  #ownMoves(): Move[] {
    return this.#game?.moves.filter(({ walker }) => walker === this.#walker) ?? [];
  }

  #moveOf(arrow: Arrow, prefersTurn: boolean): Move | undefined {
    const moves = this.#ownMoves();
    const of = (wanted: string) => moves.find(({ kind, offset }) => kind === wanted && offset?.join() === arrow.offset);
    return (prefersTurn ? of("turn") : undefined) ?? of("go") ?? of("enter") ?? of("turn") ?? moves.find(({ kind }) => kind === arrow.action);
  }

  /** The moves that get a button, since no arrow makes them or they name a cell. */
  #otherMoves(): Move[] {
    const onArrows = ARROWS.map((arrow) => this.#moveOf(arrow, false));
    return this.#ownMoves().filter((move) => move.cell !== null || !onArrows.includes(move));
  }

  /** A move that is not on offer is tried all the same, so that the engine says why it is refused. */
  #walk(arrow: Arrow, prefersTurn: boolean): void {
    this.#make(() => {
      const steers = this.#ownMoves().some(({ kind }) => kind === "left");
      return this.#moveOf(arrow, prefersTurn)?.text ?? `${this.#walker + 1}:${steers && arrow.id === "up" ? "{forward}" : arrow.letter}`;
    });
  }

  /** Picks the walker on a cell, or moves there. */
  #tap(cell: Cell): void {
    this.#make(() => {
      const walkers = this.#game?.walkers ?? [];
      const picked = walkers.findIndex((at) => at?.join() === cell.join());
      if (picked >= 0) this.#switchWalker(picked);
      const from = walkers.at(this.#walker);
      const target = (move: Move) => {
        const isStep = from && move.offset && move.kind !== "turn";
        return move.cell ?? (isStep ? [from[0] + (move.offset?.[0] ?? 0), from[1] + (move.offset?.[1] ?? 0)] : []);
      };
      return picked >= 0 ? undefined : this.#ownMoves().find((move) => target(move).join() === cell.join())?.text;
    });
  }

  #switchWalker(walker: number): void {
    this.#walker = walker;
    this.#describe();
  }

  #nextWalker(): void {
    this.#queue = this.#queue.then(() => this.#switchWalker((this.#walker + 1) % (this.#game?.walkers.length ?? 1)));
  }

  #takeBack(): void {
    this.#goTo(() => this.#moves.slice(0, -1));
  }

  /** The first press names the move, and the next one makes it. */
  #hint(): void {
    this.#make(() => {
      const hint = this.#wantsHint ? this.#outlook.best?.hint : null;
      this.#wantsHint = true;
      this.#switchWalker(hint?.walker ?? this.#walker);
      return hint?.text;
    }, true);
  }

  #make(choose: () => string | undefined, keepsHints = false): void {
    this.#goTo(() => {
      const move = this.#game?.fate === "playing" ? choose() : undefined;
      return move === undefined ? null : [...this.#moves, move];
    }, keepsHints);
  }

  /** Goes to the state after the moves that `choose` gives, once all earlier keys have had their turn. */
  #goTo(choose: () => string[] | null, keepsHints = false): void {
    const project = this.#project;
    this.#queue = this.#queue.then(async () => {
      const moves = choose();
      if (!moves || !project || project !== this.#project) return;
      const route = moves.join(" ");
      const parts = await quickEngine.ask(request(project, { game: { route } }));
      if (!parts || project !== this.#project) return;
      part("refusal").replaceChildren(...prose(parts.error?.message ?? ""));
      if (parts.error) return;
      [this.#moves, this.#game, this.#outlook, this.#wantsHint] = [moves, parts.game, {}, keepsHints];
      draw(parts.board);
      // Cells that are too small to play on are enlarged at the first move.
      const at = parts.game?.walkers[this.#walker];
      if (at && moves.length === 1) board.reveal([at[0] * board.level.width + at[1]]);
      seek(board.last, part("carried"));
      void this.#lookAhead(project, route);
    });
  }

  async #lookAhead(project: Project, route: string): Promise<void> {
    this.#searcher.cancel();
    this.#isSearching = this.#game?.fate === "playing";
    this.#describe();
    if (!this.#isSearching) return;
    const parts = await this.#searcher.ask(request(project, { outlook: { route } }), (soFar) => {
      this.#outlook = soFar;
      this.#describe();
    });
    if (!parts) return;
    this.#isSearching = false;
    this.#describe();
  }

  #describe(): void {
    const game = this.#game;
    if (!game) return;
    const count = this.#moves.length;
    part("move-count").textContent = `${count} ${count === 1 ? "move" : "moves"}${game.cost === count ? "" : `, cost ${game.cost}`}`;
    Object.assign(part("walker"), { hidden: game.walkers.length < 2, textContent: `Walker ${this.#walker + 1}` });
    part("hint").textContent = this.#wantsHint && this.#outlook.best?.hint ? "Do it" : "Hint";
    const others = this.#otherMoves().slice(0, MAX_BUTTONS);
    refill(part("moves"), others.map((move) => button("", () => this.#make(() => move.text), ...prose(inWords(move)))));

    const line = part("outlook");
    const news = this.#news(game);
    // While the search runs, the line stays as it was, so that it does not flicker at each move.
    line.setAttribute("aria-busy", String(!news));
    if (!line.textContent) line.textContent = "Searching…";
    if (!news || line.textContent === news[1]) return;
    [line.dataset.tone, line.textContent] = news;
  }

  #news(game: NonNullable<Parts["game"]>): [tone: string, text: string] | null {
    const { solution, report } = this.#analysis;
    const { canWin, best } = this.#outlook;
    if (game.fate === "won") return ["good", typeof solution?.answer === "number" ? `You won. The best answer is ${solution.answer}.` : "You won."];
    if (game.fate === "dead") return ["bad", "The walker is dead. Undo, or restart."];
    if (canWin === false) return ["bad", this.#moves.length ? "The level can no longer be won. Undo, or restart." : "The level cannot be won."];
    if (this.#isSearching && !best && (!canWin || this.#wantsHint)) return null;
    if (!canWin) return ["warn", "It is unknown whether the level can still be won: the budget ran out."];
    if (this.#wantsHint) {
      const who = best?.hint && game.walkers.length > 1 ? `walker ${best.hint.walker + 1}, ` : "";
      if (best?.hint) return ["hint", `Hint: ${who}${inWords(best.hint)}.`];
      return ["hint", best ? "There is no best move to hint at." : "It can be won, but the budget ran out before a best move was found."];
    }
    const most = report?.collected === undefined ? null : solution?.answer;
    if (typeof most === "number" && typeof best?.answer === "number" && best.answer < most) {
      return ["bad", `Only ${best.answer} of the ${most} can still be had. Undo, or restart.`];
    }
    return ["plain", "The level can still be won."];
  }
}
