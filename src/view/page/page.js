// Buttons, keys and pickers.

/** @template {HTMLElement} T @param {string} id @param {new () => T} kind */
function part(id, kind) {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`the page has no ${id}`);
}

/** @param {string} tag @param {string} textContent */
function element(tag, textContent) {
  return Object.assign(document.createElement(tag), { textContent });
}

/** @type {[Art, Case[]]} */
const [art, cases] = JSON.parse(part("data", HTMLElement).textContent ?? "");
const canvas = part("board", HTMLCanvasElement);
const scrub = part("scrub", HTMLInputElement);
const casePicker = part("case", HTMLSelectElement);
const reelPicker = part("reel", HTMLSelectElement);
const tip = part("tip", HTMLElement);
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
/** @type {Board} */
let board;
/** While playing: when the last picture was drawn, and the fraction of a frame left over. */
let clock = /** @type {{time: number, owed: number} | null} */ (null);
let isDrawDue = false;

function redraw() {
  if (isDrawDue) return;
  isDrawDue = true;
  requestAnimationFrame((time) => {
    if (clock) advance(clock, time);
    isDrawDue = false;
    board.draw();
    if (clock) redraw();
  });
}

/** @param {{time: number, owed: number}} running @param {number} time */
function advance(running, time) {
  const { index, last } = board.moment;
  // However long the reel, it takes at most a minute at the usual speed.
  const perSecond = Math.max(8, last / 60) * Number(part("speed", HTMLSelectElement).value);
  running.owed += (Math.max(0, Math.min(250, time - running.time)) * perSecond) / 1000;
  running.time = time;
  if (running.owed >= 1) seek(index + Math.floor(running.owed));
  running.owed %= 1;
  if (board.moment.index === last) setPlaying(false);
}

/** @param {boolean} playing */
function setPlaying(playing) {
  if (playing && board.moment.index === board.moment.last) seek(0);
  clock = playing ? { time: performance.now(), owed: 0 } : null;
  part("play", HTMLElement).setAttribute("aria-label", playing ? "Pause" : "Play");
  redraw();
}

/** @param {number} index */
function seek(index) {
  const { moment } = board;
  moment.seek(index);
  const [move, walker] = moment.frame;
  const { held, notes, round } = moment.status;
  const caption = move ? `Move ${moment.index} of ${moment.last}: ${move}` : round === null ? "Start" : `Round ${round + 1}`;
  part("caption", HTMLElement).textContent = caption;
  scrub.value = String(moment.index);
  scrub.setAttribute("aria-valuetext", caption);
  const chips = held.map(([text, background, color]) => {
    const chip = element("li", text);
    Object.assign(chip.style, { background, color });
    return chip;
  });
  part("held", HTMLElement).replaceChildren(...chips, ...notes.map((note) => element("li", note)));
  if (move) board.follow(moment.walkers[walker]);
  redraw();
}

/** @param {number} index */
function stopAt(index) {
  setPlaying(false);
  seek(index);
}

/** @param {Moment} moment */
function mount(moment) {
  const view = board?.moment.level === moment.level ? board.view : null;
  board = new Board(canvas, art, moment, document.documentElement.classList.contains("dark"));
  board.view = view ?? board.view;
  /** @type {Map<string, Set<number>>} */
  const kinds = new Map();
  for (const { noun, ground, sprites } of Object.values(moment.level.tiles)) {
    if (!ground) kinds.set(noun, (kinds.get(noun) ?? new Set()).add(sprites[0]));
  }
  const entries = [...kinds].map(([noun, sprites]) => {
    const entry = element("li", "");
    entry.append(...[...sprites].slice(0, 12).map((sprite) => board.picture(sprite, 60)), element("span", noun));
    return entry;
  });
  part("legend", HTMLElement).replaceChildren(...entries);
  redraw();
}

function showReel() {
  const level = cases[casePicker.selectedIndex];
  const reel = level.reels[reelPicker.selectedIndex];
  mount(new Moment(level, reel));
  Object.assign(part("note", HTMLElement), { textContent: reel.note, hidden: !reel.note });
  scrub.max = String(board.moment.last);
  for (const control of part("controls", HTMLElement).children) control.toggleAttribute("disabled", !board.moment.last);
  const cell = reel.note ? reel.flags.at(0)?.[0] : undefined;
  if (cell !== undefined) board.follow([cell % level.width, Math.floor(cell / level.width)]);
  stopAt(0);
}

function showCase() {
  const level = cases[casePicker.selectedIndex];
  document.title = part("title", HTMLElement).textContent = level.title;
  part("headline", HTMLElement).textContent = level.headline;
  reelPicker.replaceChildren(...level.reels.map((reel) => element("option", reel.name)));
  reelPicker.selectedIndex = level.first;
  showReel();
}

/** @param {boolean} dark */
function setTheme(dark) {
  document.documentElement.classList.toggle("dark", dark);
  if (board) mount(board.moment);
}

/** @param {PointerEvent} event */
function showTip({ offsetX, offsetY }) {
  const { moment } = board;
  const [x, y] = board.pointAt(offsetX, offsetY).map(Math.floor);
  const cell = moment.cellAt(x, y);
  tip.hidden = cell < 0;
  if (cell < 0) return;
  const [tile, round, visits] = [moment.tiles[cell], moment.rounds[cell], moment.visits[cell]];
  const finding = moment.level.reels.find(({ note, flags }) => note && flags.some(([flagged]) => flagged === cell));
  const lines = [
    moment.level.tiles[tile].details,
    moment.level.places[cell] ?? `row ${y + 1}, column ${x + 1}`,
    moment.status.open.includes(tile) && "open now",
    round && `reached in round ${round}`,
    visits && `entered ${visits === 1 ? "once" : `${visits} times`}`,
    finding?.note,
  ];
  tip.textContent = lines.filter(Boolean).join("\n");
  tip.style.left = `${Math.max(0, Math.min(offsetX + 14, canvas.clientWidth - tip.offsetWidth))}px`;
  tip.style.top = `${offsetY > canvas.clientHeight / 2 ? offsetY - tip.offsetHeight - 14 : offsetY + 18}px`;
}

/** @param {number} factor @param {number[]} [about] */
function zoom(factor, about) {
  board.zoom(factor, about ?? board.moment.walkers[board.moment.frame[1]]?.map((length) => length + 0.5));
  redraw();
}

/** What each button does, with the keys that do the same. @type {Record<string, [() => void, ...string[]]>} */
const commands = {
  first: [() => stopAt(0), "Home"],
  back: [() => stopAt(board.moment.index - 1), "ArrowLeft"],
  play: [() => setPlaying(!clock), " ", "k"],
  next: [() => stopAt(board.moment.index + 1), "ArrowRight"],
  last: [() => stopAt(board.moment.last), "End"],
  closer: [() => zoom(1.5), "+", "="],
  farther: [() => zoom(1 / 1.5), "-"],
  fit: [() => zoom(1e-9), "0"],
  theme: [() => setTheme(!board.theme), "t"],
};

for (const [id, [command]] of Object.entries(commands)) part(id, HTMLElement).addEventListener("click", command);
addEventListener("keydown", (event) => {
  const command = Object.values(commands).find((entry) => entry.includes(event.key));
  if (!command || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  command[0]();
});
// Some browsers press the focused button when Space comes up again.
addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
scrub.addEventListener("input", () => stopAt(scrub.valueAsNumber));
casePicker.addEventListener("change", showCase);
reelPicker.addEventListener("change", () => {
  showReel();
  setPlaying(board.moment.last > 0);
});
canvas.addEventListener("pointerdown", (event) => {
  canvas.setPointerCapture(event.pointerId);
  showTip(event);
});
canvas.addEventListener("pointermove", (event) => {
  if (!event.buttons) return showTip(event);
  tip.hidden = true;
  board.view.x -= event.movementX / board.view.cell;
  board.view.y -= event.movementY / board.view.cell;
  redraw();
});
canvas.addEventListener("pointerleave", (event) => (tip.hidden ||= event.pointerType === "mouse"));
canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  zoom(Math.exp(-event.deltaY / 400), board.pointAt(event.offsetX, event.offsetY));
}, { passive: false });
prefersDark.addEventListener("change", () => setTheme(prefersDark.matches));
new ResizeObserver(redraw).observe(canvas);

setTheme(prefersDark.matches);
casePicker.replaceChildren(...cases.map((level) => element("option", level.title)));
casePicker.hidden = cases.length < 2;
showCase();
