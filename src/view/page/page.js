// The page's buttons, keys and pickers.

import { Board } from "./board.js";

/** How many steps into a finding are played on a map that is too large to see whole. */
const LAST_STEPS = 6;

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

/** @type {import("./data.js").BoardData} */
const data = JSON.parse(part("data", HTMLElement).textContent ?? "");
const board = new Board(part("map", HTMLElement));
const scrub = part("scrub", HTMLInputElement);
const casePicker = part("case", HTMLSelectElement);
const timelinePicker = part("timeline", HTMLSelectElement);
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
/** While playing: when the last frame was due, and the fraction of a frame left over. @type {{time: number, owed: number} | null} */
let playback = null;
/** The timer that will write the address, or 0. */
let addressTimer = 0;

// The address holds the case, the timeline and the step, so that Back and a reload return to them.

function writeAddress() {
  clearTimeout(addressTimer);
  addressTimer = 0;
  const [level, timeline] = [data.levels.indexOf(board.level), board.level.timelines.indexOf(board.timeline)];
  try {
    history.replaceState(null, "", `#case=${level + 1}&view=${timeline + 1}&step=${board.step}`);
  } catch {
    // A page in a sandboxed frame has no address to keep.
  }
}

/** Browsers limit how often the address may change, so a run of steps writes it now and then. */
function writeAddressSoon() {
  addressTimer ||= window.setTimeout(writeAddress, 400);
}

function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const number = (/** @type {string} */ name) => parseInt(fields.get(name) ?? "", 10) || 0;
  const level = data.levels[number("case") - 1] ? number("case") - 1 : 0;
  const timeline = data.levels[level].timelines[number("view") - 1] ? number("view") - 1 : undefined;
  show(level, timeline);
  seek(number("step"));
}

// Showing and stepping.

/** @param {number} level @param {number} [timeline] */
function show(level, timeline = data.levels[level].first) {
  const { title, headline, timelines } = data.levels[level];
  const { kind, note, frames } = timelines[timeline];
  setPlaying(false);
  document.title = part("title", HTMLElement).textContent = title;
  part("headline", HTMLElement).textContent = headline;
  Object.assign(part("note", HTMLElement), { textContent: note, hidden: !note });
  casePicker.selectedIndex = level;
  if (timelinePicker.dataset.level !== `${level}`) timelinePicker.replaceChildren(...timelines.map(({ name }) => element("option", name)));
  timelinePicker.dataset.level = `${level}`;
  timelinePicker.selectedIndex = timeline;
  part("controls", HTMLElement).hidden = frames.length <= 4;
  const event = kind === "rounds" ? "round" : "pickup";
  nameButton("earlier", `Previous ${event}`, "Page Up");
  nameButton("later", `Next ${event}`, "Page Down");
  board.show(data, { level, timeline });
  part("legend", HTMLElement).replaceChildren(...board.legend());
  scrub.max = `${board.last}`;
  seek(0);
}

/** @param {string} id @param {string} name @param {string} key */
function nameButton(id, name, key) {
  part(id, HTMLElement).setAttribute("aria-label", name);
  part(id, HTMLElement).title = `${name} (${key})`;
}

/** @param {number} step */
function seek(step) {
  board.seek(step);
  const { caption, held, notes, isLost } = board.status;
  part("caption", HTMLElement).textContent = caption;
  scrub.value = `${board.step}`;
  scrub.setAttribute("aria-valuetext", [caption, ...notes].join(", "));
  const itemChips = held.map(({ text, color, ink }) => {
    const chip = element("li", text);
    Object.assign(chip.style, { background: color, color: ink });
    return chip;
  });
  const noteChips = notes.map((note) => element("li", note));
  if (isLost) noteChips.at(-1)?.classList.add("lost");
  part("held", HTMLElement).replaceChildren(...itemChips, ...noteChips);
}

/** @param {number} step */
function stopAt(step) {
  setPlaying(false);
  seek(step);
}

/** @param {boolean} isPlaying */
function setPlaying(isPlaying) {
  if (isPlaying && board.step === board.last) seek(0);
  const started = isPlaying ? { time: performance.now(), owed: 0 } : null;
  playback = started;
  nameButton("play", isPlaying ? "Pause" : "Play", "Space");
  if (started) requestAnimationFrame((time) => advance(started, time));
}

/** @param {{time: number, owed: number}} running @param {number} time */
function advance(running, time) {
  if (running !== playback) return;
  // However long the timeline, it takes at most a minute at the usual speed.
  const perSecond = Math.max(8, board.last / 60) * Number(part("speed", HTMLSelectElement).value);
  running.owed += (Math.max(0, Math.min(250, time - running.time)) * perSecond) / 1000;
  running.time = time;
  if (running.owed >= 1) seek(board.step + Math.floor(running.owed));
  running.owed %= 1;
  writeAddressSoon();
  if (board.step === board.last) setPlaying(false);
  else requestAnimationFrame((next) => advance(running, next));
}

/** @param {boolean} isDark */
function setTheme(isDark) {
  document.documentElement.classList.toggle("dark", isDark);
  board.isDark = isDark;
  part("legend", HTMLElement).replaceChildren(...board.legend());
}

/** The titles of the cases, without the whole words with which they all begin. */
function caseNames() {
  const titles = data.levels.map((level) => level.title);
  let shared = titles[0].length;
  for (const title of titles) {
    while (title.slice(0, shared) !== titles[0].slice(0, shared)) shared--;
  }
  const start = /^.*[,:] /.exec(titles[0].slice(0, shared))?.[0].length ?? 0;
  return titles.map((title, index) => (title.slice(start) === `case ${index + 1}` ? title.slice(start) : `${index + 1}. ${title.slice(start)}`));
}

// Input.

/** What each button does, and the keys that do the same. @type {Record<string, {run: () => void, keys: string[]}>} */
const commands = {
  first: { run: () => stopAt(0), keys: ["Home"] },
  earlier: { run: () => stopAt(board.nextEvent(-1)), keys: ["PageUp", "p"] },
  back: { run: () => stopAt(board.step - 1), keys: ["ArrowLeft", ","] },
  play: { run: () => setPlaying(!playback), keys: [" ", "k"] },
  next: { run: () => stopAt(board.step + 1), keys: ["ArrowRight", "."] },
  later: { run: () => stopAt(board.nextEvent(1)), keys: ["PageDown", "n"] },
  last: { run: () => stopAt(board.last), keys: ["End"] },
  closer: { run: () => board.zoom(1.5), keys: ["+", "="] },
  farther: { run: () => board.zoom(1 / 1.5), keys: ["-"] },
  fit: { run: () => board.fit(), keys: ["0"] },
  theme: { run: () => setTheme(!board.isDark), keys: ["t"] },
};

/** Whether the focused control has a use of its own for a key. @param {KeyboardEvent} event */
function belongsToControl({ target, key }) {
  if (target instanceof HTMLSelectElement) return true;
  if (target instanceof HTMLInputElement) return /^(Arrow|Page|Home|End)/.test(key);
  return key === " " && target instanceof HTMLElement && target.matches("button, summary");
}

for (const [id, { run }] of Object.entries(commands)) {
  part(id, HTMLElement).addEventListener("click", () => {
    run();
    writeAddress();
  });
}
addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || belongsToControl(event)) return;
  const command = Object.values(commands).find(({ keys }) => keys.includes(event.key));
  if (!command) return;
  event.preventDefault();
  command.run();
  if (event.repeat) writeAddressSoon();
  else writeAddress();
});
scrub.addEventListener("input", () => {
  stopAt(scrub.valueAsNumber);
  writeAddressSoon();
});
scrub.addEventListener("change", writeAddress);
casePicker.addEventListener("change", () => {
  board.fit();
  show(casePicker.selectedIndex);
  writeAddress();
});
timelinePicker.addEventListener("change", () => {
  show(casePicker.selectedIndex, timelinePicker.selectedIndex);
  // Where the view is close on a finding, the walker would lead it far away first.
  if (board.timeline.kind === "finding" && !board.isFitted) seek(board.last - LAST_STEPS);
  setPlaying(board.last > 0);
  writeAddress();
});
prefersDark.addEventListener("change", () => setTheme(prefersDark.matches));
addEventListener("hashchange", readAddress);

casePicker.replaceChildren(...caseNames().map((name) => element("option", name)));
casePicker.hidden = data.levels.length < 2;
part("key", HTMLDetailsElement).open = matchMedia("(min-width: 700px) and (min-height: 600px)").matches;
readAddress();
setTheme(prefersDark.matches);
