// Gathers every bundled rule set with a level for it.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parse } from "smol-toml";

const ROOT = join(import.meta.dirname, "../..");

/**
 * These come first. Any other rule set has its level in `levels`, or else shows its first example.
 * @type {Record<string, [title: string, level: string] | undefined>}
 */
const FEATURED = {
  boj9328: ["The museum (BOJ 9328)", "examples/museum.txt"],
  dungeon: ["Dungeon", "bindings/web/levels/dungeon.txt"],
  heist: ["Heist", "examples/heist.txt"],
  sokoban: ["Sokoban", "bindings/web/levels/sokoban.txt"],
  "aoc2019-18": ["The vault (aoc2019-18)", "examples/vaults/cellars.txt"],
  tiled: ["A Tiled map", "examples/editors/vault.tmx"],
  ldtk: ["An LDtk project", "examples/editors/cellar.ldtk"],
  minigrid: ["Minigrid", "examples/minigrid/storeroom.json"],
};

/** @returns {import("./src/examples").Example[]} */
export function gallery() {
  const bundled = readdirSync(join(ROOT, "rules")).filter((file) => file.endsWith(".toml"));
  const names = new Set([...Object.keys(FEATURED), ...bundled.map((file) => basename(file, ".toml")).sort()]);
  return [...names].map((name) => {
    // The first line points an editor at a schema that a download does not have beside it.
    const rules = readFileSync(join(ROOT, "rules", `${name}.toml`), "utf8").replace(/^#:schema.*\n/, "");
    const { about, example } = /** @type {{about: string, example: {input: string}[]}} */ (parse(rules));
    const [title, path] = FEATURED[name] ?? [name, `bindings/web/levels/${name}.txt`];
    const level = existsSync(join(ROOT, path)) ? readFileSync(join(ROOT, path), "utf8") : example[0].input;
    return { name, title, about, rules, levelName: basename(path), level };
  });
}
