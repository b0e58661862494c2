// The WebAssembly build gives the answers of the native one, on every bundled example.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { after, test } from "node:test";
import { parse } from "smol-toml";
import { Instance } from "../src/module";
import { filesOf, type Project, request, type TextFile } from "../src/project";
import type { Parts, Question } from "../src/protocol";

const { KEYGRID = "", ROOT = "" } = process.env;
const DIST = join(ROOT, "bindings/web/dist");
const wasm = readdirSync(DIST).find((name) => name.endsWith(".wasm")) ?? "";
const instance = new Instance(new WebAssembly.Module(readFileSync(join(DIST, wasm))));
const folder = mkdtempSync(join(tmpdir(), "keygrid-web-"));
after(() => rmSync(folder, { recursive: true }));

function ask(project: Project, question: Question): Parts {
  const parts: Parts = {};
  instance.ask(request(project, question), (part) => Object.assign(parts, part));
  return parts;
}

function read(path: string): TextFile {
  return { name: basename(path), text: readFileSync(join(ROOT, path), "utf8") };
}

function under(rules: string, level: TextFile, others: TextFile[] = []): Project {
  return { rules: read(`rules/${rules}.toml`), level, others, case: 0 };
}

function compare(project: Project): void {
  for (const { name, text } of filesOf(project)) writeFileSync(join(folder, name), text);
  const native = (...args: string[]) =>
    spawnSync(KEYGRID, [...args, "--rules", project.rules.name, project.level.name], { cwd: folder, encoding: "utf8" }).stdout;
  const objects = (lines: string) => lines.trimEnd().split("\n").map((line) => JSON.parse(line) as unknown);
  const [output, solutions, reports] = [native("solve"), objects(native("solve", "--json", "--route")), objects(native("check", "--json"))];
  for (const [index, solution] of solutions.entries()) {
    const parts = ask({ ...project, case: index }, "analysis");
    assert.deepEqual([parts.error, parts.output, parts.solution, parts.report], [undefined, output, solution, reports[index]]);
  }
}

const filesIn = (path: string) => readdirSync(join(ROOT, path), { recursive: true, encoding: "utf8" }).map((name) => join(path, name));

for (const path of filesIn("rules").filter((name) => name.endsWith(".toml"))) {
  test(`the examples in ${path}`, () => {
    const rules = basename(path, ".toml");
    const { example } = parse(read(path).text) as { example: { input: string }[] };
    for (const { input } of example) {
      const extension = { tiled: "tmx", ldtk: "ldtk", minigrid: "json" }[rules] ?? "txt";
      compare(under(rules, { name: `level.${extension}`, text: input }));
    }
    const { tests } = ask(under(rules, { name: "level.txt", text: "" }), "rules");
    const { status, stdout } = spawnSync(KEYGRID, ["rules", "test", join(ROOT, path)], { encoding: "utf8" });
    assert.deepEqual(tests, { passed: status === 0, text: stdout });
  });
}

/** The rule set for each level file, by the first pattern that fits. */
const RULES: [RegExp, string][] = [
  [/museum/, "boj9328"],
  [/heist/, "heist"],
  [/vaults/, "aoc2019-18"],
  [/\.tmx$/, "tiled"],
  [/\.ldtk$/, "ldtk"],
  [/\.json$/, "minigrid"],
  [/^examples/, "dungeon"],
];

for (const path of [...filesIn("examples"), ...filesIn("bindings/web/levels")].filter((name) => /\.(txt|tmx|ldtk|json)$/.test(name))) {
  test(path, () => {
    const rules = RULES.find(([pattern]) => pattern.test(path))?.[1] ?? basename(path, ".txt");
    const maps = filesIn(dirname(path)).filter((other) => other !== path && other.endsWith(".tmx") && dirname(other) === dirname(path));
    compare(under(rules, read(path), maps.map(read)));
  });
}

test("a level of every layout can be painted on and resized, or the engine says why not", () => {
  for (const path of filesIn("bindings/web/levels")) {
    const project = under(basename(path, ".txt"), read(path));
    const { sketch, output } = ask(project, "analysis");
    const glyph = sketch?.glyphs.replaceAll("\0", "").at(0);
    if (!sketch || !glyph) continue;
    const edited = (text = "") => ({ ...project, level: { name: "level.txt", text } });
    const index = sketch.glyphs.indexOf(glyph);
    const same = ask(project, { change: { paint: { cells: [[Math.floor(index / sketch.width), index % sketch.width]], glyph, blank: glyph } } });
    assert.equal(ask(edited(same.text), "analysis").output, output, path);

    const { text, error } = ask(project, { change: { resize: { height: 20, width: 20, blank: glyph } } });
    if (error) assert.match(error.message, /fix the size/, path);
    else assert.equal(ask(edited(text), "analysis").sketch?.width, 20, path);
  }
});
