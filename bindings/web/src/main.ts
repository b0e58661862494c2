// Joins the parts of the page: each edit goes to the engine, and its answer to the verdict and the map.

import { copyOnClick, faultInWords, isShortcut, notify, onClick, part, press } from "./dom";
import { Editor, ruleFileSupport } from "./editor";
import { Engine, quickEngine } from "./engine";
import { openGallery } from "./gallery";
import { importFiles } from "./import";
import { Paint } from "./paint";
import { Play } from "./play";
import { BUDGETS, request } from "./project";
import type { Parts } from "./protocol";
import { Replay } from "./replay";
import { Session } from "./session";
import { openSharing } from "./share";
import { board, hasMap, type Mode } from "./stage";
import { setUpTheme } from "./theme";
import { isOutOfBudget, showRuleStatus, showVerdict } from "./verdict";

/** An answer that is complete within this time is shown all at once, so that the page does not flicker. */
const PATIENCE_MILLISECONDS = 120;

const session = new Session(showProject);
const levelEngine = new Engine();
const rulesEngine = new Engine();
const rulesEditor = new Editor(part("rules-editor"), "Rule file", editRules, ruleFileSupport);
const levelEditor = new Editor(part("level-editor"), "Level", editLevel);
const replay = new Replay();
const paint = new Paint(session, levelEditor);
const modes: Record<string, Mode> = { replay, paint, play: new Play(session) };
let mode: Mode = replay;
let analysis: Parts = {};
/** The index of the budget in use. */
let effort = 0;

function showProject(): void {
  const { rules, level, others } = session.project;
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  document.title = `${level.name} · keygrid playground`;
  rulesEditor.load(rules.text);
  levelEditor.load(level.text);
  part("rules-name").textContent = rules.name;
  const picker = part("level-name", HTMLSelectElement);
  picker.replaceChildren(...[level, ...others].map(({ name }) => new Option(name, name)));
  picker.disabled = !others.length;
  part("draft").hidden = !/\.(tmx|tmj|ldtk)$/i.test(level.name);
  replay.reset();
  paint.remember(undefined);
  board.fit();
  void checkRules();
  void analyze();
}

function editRules(text: string): void {
  session.edit({ rules: { ...session.project.rules, text } });
  void checkRules();
  void analyze();
}

function editLevel(text: string): void {
  session.edit({ level: { ...session.project.level, text } });
  void analyze();
}

/** Asks a question in place of the last one, and shows its answer as it comes. */
async function follow(engine: Engine, asked: ReturnType<typeof request>, show: (parts: Parts, isDone: boolean) => void): Promise<void> {
  engine.cancel();
  let soFar: Parts | undefined;
  let isLate = false;
  const timer = setTimeout(() => {
    isLate = true;
    if (soFar) show(soFar, false);
  }, PATIENCE_MILLISECONDS);
  const parts = await engine.ask(asked, (progress) => {
    soFar = progress;
    if (isLate) show(progress, false);
  });
  clearTimeout(timer);
  if (parts) show(parts, true);
}

function checkRules(): Promise<void> {
  return follow(rulesEngine, request(session.project, "rules"), (parts) => {
    showRuleStatus(parts);
    const starts = parts.summary?.cells.filter(({ start }) => start).map(({ glyph }) => glyph);
    if (starts && starts.join() !== paint.startGlyphs.join()) {
      paint.startGlyphs = starts;
      if (mode === paint) paint.show(analysis);
    }
    const fault = parts.error?.file === session.project.rules.name ? parts.error : undefined;
    rulesEditor.underline(fault, /^("[^"]*"|'[^']*'|[\w-]+|.)/u);
  });
}

function analyze(wantedEffort = 0): Promise<void> {
  effort = wantedEffort;
  part("verdict").setAttribute("aria-busy", "true");
  part("longer").hidden = true;
  let drawn: Parts["board"];
  return follow(levelEngine, request(session.project, "analysis", BUDGETS[effort]), (parts, isDone) => {
    if (!isDone && !parts.board) return;
    analysis = parts;
    if (parts.cases && parts.board) session.showCase(parts.cases.shown);
    if (parts.board) paint.remember(parts.board);
    showVerdict(parts, isDone, showFinding);
    levelEditor.underline(parts.error?.file === session.project.level.name ? parts.error : undefined, /^./u);
    if (parts.board !== drawn || !drawn) mode.show(parts);
    drawn = parts.board;
    part("longer").hidden = !isDone || !isOutOfBudget(parts) || effort === BUDGETS.length - 1;
    part("verdict").setAttribute("aria-busy", String(!isDone));
  });
}

function setMode(name: string): void {
  if (mode === modes[name]) return;
  mode.leave();
  mode = modes[name];
  part("stage").dataset.mode = name;
  press(part("modes").querySelectorAll("button"), (one) => one.getAttribute("value") === name);
  mode.show(analysis);
  // A focused button would take the space bar from the game.
  if (name === "play") part("map").querySelector("canvas")?.focus({ preventScroll: true });
}

/** On a narrow screen only one of the map, the level and the rules is shown. */
function setTab(name: string): void {
  document.body.dataset.tab = name;
  press(part("tabs").querySelectorAll("button"), (one) => one.getAttribute("value") === name);
}

function showFinding(index: number): void {
  setMode("replay");
  replay.pick(index);
  part("stage").scrollIntoView({ block: "nearest" });
}

async function openFiles(files: File[]): Promise<void> {
  try {
    session.create(await importFiles(files, session.project));
    part("notice").hidden = true;
  } catch (error) {
    notify((error as Error).message);
  }
}

for (const one of part("modes").querySelectorAll("button")) one.addEventListener("click", () => setMode(one.value));
for (const one of part("tabs").querySelectorAll("button")) one.addEventListener("click", () => setTab(one.value));
onClick("browse", () => {
  session.flush();
  openGallery();
});
onClick("share", () => openSharing(session.project, BUDGETS[effort]));
onClick("help", () => part("keys-help", HTMLDialogElement).showModal());
onClick("longer", () => analyze(effort + 1));
onClick("dismiss", () => (part("notice").hidden = true));
onClick("draft", async () => {
  const { project } = session;
  const parts = await quickEngine.ask(request(project, "draft"));
  if (parts?.error) notify(faultInWords(parts.error));
  if (parts?.text && project === session.project) rulesEditor.replace(parts.text);
});
copyOnClick("copy-output", () => part("output"));
copyOnClick("copy-route", () => part("route"));
part("case").addEventListener("change", () => {
  session.showCase(part("case", HTMLSelectElement).selectedIndex);
  void analyze();
});
part("level-name").addEventListener("change", () => {
  const files = [session.project.level, ...session.project.others];
  const [level] = files.splice(part("level-name", HTMLSelectElement).selectedIndex, 1);
  session.edit({ level, others: files });
  session.showCase(0);
  showProject();
});

const chooser = part("chooser", HTMLInputElement);
onClick("open", () => chooser.click());
chooser.addEventListener("change", () => {
  if (chooser.files?.length) void openFiles([...chooser.files]);
  chooser.value = "";
});
addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", (event) => event.relatedTarget ?? document.body.classList.remove("dropping"));
addEventListener("drop", (event) => {
  document.body.classList.remove("dropping");
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  void openFiles([...event.dataTransfer.files]);
});
addEventListener("keydown", (event) => {
  if (isShortcut(event) && (hasMap() || mode === paint) && mode.pressKey(event)) event.preventDefault();
});
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.addEventListener("mousedown", ({ target }) => target === dialog && dialog.close());
}

setUpTheme(() => mode.show(analysis));
void session.followAddress();
