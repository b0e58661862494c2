// Turns the files that were dropped on the page into a project.

import { faultInWords } from "./dom";
import { quickEngine } from "./engine";
import { EXAMPLES, projectOf } from "./examples";
import { filesOf, MAX_MEGABYTES, type Project, request, type TextFile, toProject } from "./project";

/** A map names its pictures, so they are often dropped with it. The engine never reads them. */
const PICTURE = /\.(png|jpe?g|gif|bmp|webp|aseprite)$/i;
/** Files that only serve another. */
const SUPPORT = /\.(toml|tsx|tsj|tx|tj|ldtkl|tiled-project|tiled-session)$/i;
/** Files that hold a whole game, of which the others are parts. */
const WHOLE_GAME = /\.(world|ldtk)$/i;

async function readText(file: File): Promise<TextFile> {
  const content = await file.arrayBuffer().catch(() => {
    throw new Error(`The file \`${file.name}\` cannot be read. If it is a folder, drop the files in it.`);
  });
  const bytes = new Uint8Array(content);
  const mark = bytes.slice(0, 2).join();
  const encoding = mark === "255,254" ? "utf-16le" : mark === "254,255" ? "utf-16be" : "utf-8";
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    if (!text.includes("\0")) return { name: file.name, text };
  } catch {
    // The error below says it.
  }
  throw new Error(`The file \`${file.name}\` is not text in UTF-8 or UTF-16.`);
}

/** Those that no other file names come first. */
function rootsFirst(files: TextFile[]): TextFile[] {
  const isNamed = (file: TextFile) => files.some((other) => other !== file && other.text.includes(file.name));
  return [...files.filter((file) => !isNamed(file)), ...files.filter(isNamed)];
}

/** The first of `candidates` that is a level, with the bundled rule set for its kind of file. */
async function findLevel(candidates: TextFile[], current: Project): Promise<[TextFile, string]> {
  let complaint = "";
  for (const level of candidates) {
    const parts = await quickEngine.ask(request({ ...current, level, others: [] }, "reader"));
    if (parts?.text) return [level, parts.text];
    if (parts?.error) complaint ||= `\`${level.name}\`: ${faultInWords(parts.error)}`;
  }
  throw new Error(complaint);
}

/**
 * The project after `dropped` is opened. Rules or a level that it lacks are taken from `current`.
 * Throws an error that is fit to show.
 */
export async function importFiles(dropped: File[], current: Project): Promise<Project> {
  const wanted = dropped.filter(({ name }) => !PICTURE.test(name));
  if (!wanted.length) throw new Error("A picture is no level. Open a text, Tiled, LDtk or Minigrid file, or a rule file.");
  if (wanted.reduce((sum, { size }) => sum + size, 0) > MAX_MEGABYTES * 2 ** 20) {
    throw new Error(`These files are larger than the playground's limit of ${MAX_MEGABYTES} MB. The command line takes more.`);
  }
  const files = await Promise.all(wanted.map(readText));
  const isDropped = ({ name }: TextFile) => files.some((file) => file.name === name);
  const isAwaited = ({ name }: TextFile) => name !== current.level.name && filesOf(current).some(({ text }) => text.includes(name));

  let rules = rootsFirst(files.filter((file) => /\.toml$/i.test(file.name) && !isAwaited(file))).at(0);
  let level = current.level;
  let kept = current.others;
  const candidates = rootsFirst(files.filter(({ name }) => !SUPPORT.test(name)));
  if (!candidates.every(isAwaited)) {
    const [found, reader] = await findLevel([...candidates.filter(({ name }) => WHOLE_GAME.test(name)), ...candidates], current);
    // The open rules stay if they are for the same kind of file.
    const openReader = (await quickEngine.ask(request(current, "reader")))?.text;
    const bundled = reader === openReader ? undefined : EXAMPLES.find(({ name }) => name === reader);
    rules ??= bundled && projectOf(bundled).rules;
    level = found;
    if (bundled) kept = [];
  }
  rules ??= files.find(({ name }) => name === current.rules.name) ?? current.rules;
  const others = [...files, ...kept.filter((file) => !isDropped(file))].filter((file) => file !== rules && file !== level);
  const project = toProject({ rules, level, others, case: level === current.level ? current.case : 0 });
  if (!project) throw new Error("These files cannot be opened together. Each needs a plain name of its own.");
  return project;
}
