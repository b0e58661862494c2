// Completion in a rule file.

import assert from "node:assert/strict";
import { test } from "node:test";
import { choices } from "../src/schema";
import { contextAt } from "../src/toml-context";

function offered(text: string): string[] {
  const context = contextAt(text);
  return context ? choices(context).map(({ word }) => word) : [];
}

test("each place is offered its own words", () => {
  const cases = [
    ["format = 1\nex", "extends", "rule"],
    ["[ce", "cells", "format"],
    ['[cells]\n"#" = "wa', "wall", "rule"],
    ['[cells]\n"[" = { rule = "door", ', "opened-by", "blocks-when-full"],
    ['[cells]\n"=" = [\n  "exit", # {\n  { rule = "key", look = { role = ', "treasure", "conveyor-belt"],
    ['[cells."A"]\nrule = "door"\nlook.', "color", "opened-by"],
    ['[[example]]\ninput = """\n[cells]\n"""\n', "output", "wall"],
    ["[movement]\nwrap = ", "true", "wall"],
  ];
  for (const [text, wanted, unwanted] of cases) {
    assert.ok(offered(text).includes(wanted), `${text} lacks ${wanted}`);
    assert.ok(!offered(text).includes(unwanted), `${text} has ${unwanted}`);
  }
});

test("nothing is offered in a comment, in a grid or after a value", () => {
  for (const text of ["# ex", '[[example]]\ninput = """\nab', 'goal = "exit"', "[cells]"]) assert.deepEqual(offered(text), []);
});
