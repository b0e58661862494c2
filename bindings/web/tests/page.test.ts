// Uses the built site as a person would. No test depends on how long anything takes.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import type { BrowserContextOptions, Page } from "playwright-core";
import { answers, click, drop, levelIs, open, paste, ROOT, settled, shows, SITE } from "./browser";

const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true };
const DUNGEON = 'format = 1\nextends = "dungeon"\n';

const example = (path: string) => readFileSync(join(ROOT, "examples", path), "utf8");
const packed = (json: string) => `#v1=${deflateSync(json).toString("base64url")}`;

function linkTo(rules: string, level: string, name = "level.txt"): string {
  return packed(JSON.stringify({ rules: { name: "rules.toml", text: rules }, level: { name, text: level }, others: [], case: 1 }));
}

function openDungeon(level: string, options?: BrowserContextOptions): Promise<Page> {
  return open(linkTo(DUNGEON, level), options);
}

/** The middle cell of a small map is in the middle of the board, but for half the rulers. */
async function middleOfMap(page: Page): Promise<[number, number]> {
  const box = await page.locator("#map canvas").boundingBox();
  assert.ok(box);
  return [box.x + box.width / 2 + 12, box.y + box.height / 2 + 9];
}

test("it opens on the museum, and answers a judge's input", async () => {
  const page = await open();
  await answers(page, 10);
  await shows(page, "#caption", /^Round (\d+) of \1$/);
  await shows(page, "#rule-summary", "Strategy: closure. The examples pass.");
  await paste(page, "Level", "2\r\n1 3\r\n$A$\r\n0\r\n3 3\r\n***\r\n*$*\r\n***\r\nz\r\n");
  await answers(page, 2);
  assert.equal(await page.textContent("#output"), "2\n0\n");
  await page.selectOption("#case", "Case 2");
  await answers(page, 0);
  await page.reload();
  await answers(page, 0);

  await paste(page, "Level", "2\n1 3\n$A$\n0\n1 3\n$?$\n0\n");
  await shows(page, "#detail", "line 6, column 2");
  await shows(page, "#level-editor .cm-lintRange-error", /^\?$/);
});

test("the rule editor underlines errors, completes, explains and runs the examples", async () => {
  const page = await openDungeon("@~!");
  await paste(page, "Rule file", `${DUNGEON}[cells]\n"~" = "emty"\n`);
  await shows(page, "#rules-editor .cm-lintRange-error", "emty");
  await answers(page, "error");

  await paste(page, "Rule file", `${DUNGEON}[cells]\n"~" = `);
  await page.keyboard.type("emp");
  await shows(page, ".cm-completionInfo", "Plain floor");
  await page.getByRole("option", { name: "empty" }).click();
  await answers(page, 2);
  await page.keyboard.insertText('\n[[example]]\ninput = "@!"\noutput = "5"\n');
  await shows(page, "#rule-summary", "A test fails.");
  await shows(page, "#rule-details", "expected `5`, got `1`");
  await page.locator("#rules-editor").getByText("extends").hover();
  await shows(page, ".cm-tooltip-hover", "A bundled rule set");
});

test("painting edits the text, with resize, undo and redo", async () => {
  const page = await openDungeon(".....\n@...!\n.....\n");
  await click(page, "Paint");
  const [x, y] = await middleOfMap(page);
  await page.mouse.click(x, y);
  await levelIs(page, ".....", "@.#.!", ".....");
  await answers(page, 6);
  await page.mouse.move(x, y - 60);
  await page.mouse.down();
  await page.mouse.move(x, y + 60);
  await page.mouse.up();
  await answers(page, "no way");
  await click(page, "Undo");
  await answers(page, 6);
  await click(page, "Redo");
  await levelIs(page, "..#..", "@.#.!", "..#..");

  // There is only one start, so painting it moves it.
  await page.keyboard.press("@");
  await page.mouse.click(x, y);
  await levelIs(page, "..#..", "..@.!", "..#..");
  // A map with no start is no level, but can still be painted on.
  await page.getByRole("button", { name: /^a: / }).click();
  await page.mouse.click(x, y);
  await answers(page, "error");
  await page.keyboard.press("@");
  await page.mouse.click(x, y - 60);
  await answers(page, 3);
  await page.getByLabel("Columns").fill("6");
  await page.keyboard.press("Enter");
  await levelIs(page, "..@...", "..a.!.", "..#...");

  await page.locator("#fit").focus();
  for (const key of ["Tab", "#", "ArrowDown", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await levelIs(page, "..@#..", "..a.!.", "..#...");
});

test("a finding is replayed", async () => {
  const page = await openDungeon("a.@>.A!");
  await page.getByRole("button", { name: /Soft-lock/ }).click();
  await shows(page, "#held .bad", /stuck/i);
  await click(page, "Route");
  await shows(page, "#caption", "Move 8 of 8");
  await click(page, "Step back");
  await shows(page, "#caption", "Move 7 of 8");
});

test("a game tells when it is lost, and has undo and hints", async () => {
  const page = await openDungeon("a.@>.A!");
  await click(page, "Play");
  await shows(page, "#outlook", "can still be won");
  for (const key of ["ArrowRight", "d", "ArrowRight"]) await page.keyboard.press(key);
  await shows(page, "#outlook", "can no longer be won");
  await shows(page, "#refusal", "needs a");
  for (const key of ["z", "z"]) await page.keyboard.press(key);
  await shows(page, "#outlook", "can still be won");
  await page.keyboard.press("h");
  await shows(page, "#outlook", "Hint: go left.");
  await click(page, "Do it");
  await shows(page, "#move-count", /^1 move$/);
  for (const key of "adddddd") await page.keyboard.press(key);
  await shows(page, "#outlook", "You won. The best answer is 8.");
});

test("a game tells when treasure is lost, and can start outside", async () => {
  const rules = 'format = 1\nextends = "boj9328"\n[cells]\n">" = "one-way"\n';
  const page = await open(linkTo(rules, "1\n4 5\n*****\n..>$*\n*$***\n*****\n0\n"));
  await click(page, "Play");
  await click(page, "Enter at row 2, column 1");
  for (const key of "ddd") await page.keyboard.press(key);
  await shows(page, "#outlook", "Only 1 of the 2 can still be had.");
});

test("a level that is too hard is unknown, and a newer edit cancels a longer try", async () => {
  const row = (cells: string) => `#${cells.padEnd(22)}#\n`;
  const hard = ["#".repeat(22), "@", "  $ $ $ $ $ $ $ $ $", "", "", "", "", "", "", "  . . . . . . . . .", "#".repeat(22)];
  const page = await open(linkTo('format = 1\nextends = "sokoban"\n', hard.map(row).join("")));
  await answers(page, "unknown");
  await click(page, "Try longer");
  await page.locator('#verdict[aria-busy="true"]').waitFor();
  await paste(page, "Level", "#####\n#@$.#\n#####\n");
  await answers(page, 1);
  assert.ok(await page.isHidden("#longer"));
});

test("a link, the downloads and the commands give the same result", async (t) => {
  const page = await open(linkTo(DUNGEON, "@!", "it's $HOME.txt"));
  await paste(page, "Level", "a.@A!");
  await answers(page, 6);
  await click(page, "Share");
  await page.locator("#sharing[open]").waitFor();
  const folder = mkdtempSync(join(tmpdir(), "keygrid-web-"));
  t.after(() => rmSync(folder, { recursive: true }));
  for (const name of ["rules.toml", "it's $HOME.txt", "it's $HOME.svg"]) {
    const [download] = await Promise.all([page.waitForEvent("download"), click(page, name)]);
    await download.saveAs(join(folder, download.suggestedFilename()));
  }
  const picture = () => readFileSync(join(folder, "it's $HOME.svg"), "utf8");
  const downloaded = picture();
  const script = `set -e; keygrid() { "$KEYGRID" "$@"; }\n${await page.textContent("#commands")}`;
  assert.match(execFileSync("sh", ["-c", script], { cwd: folder, encoding: "utf8", stdio: "pipe" }), /^6\n.*can be won/);
  assert.equal(downloaded, picture());

  const elsewhere = await open((await page.inputValue("#link")).slice(SITE.length));
  await levelIs(elsewhere, "a.@A!");
  await answers(elsewhere, 6);
});

test("a link of version 1 opens, and a bad link is explained", async () => {
  const stored = readFileSync(join(ROOT, "bindings/web/tests/link-v1.txt"), "utf8").trim();
  const page = await open(stored.slice(0, -9));
  await shows(page, "#notice", "This link is damaged");
  await answers(page, 10);
  await page.goto(SITE + stored);
  await answers(page, 8);
  const bad = [
    ["#v2=abc", "newer version"],
    [packed('{"rules":1}'), "damaged"],
    [packed(" ".repeat(9 << 20)), "too large"],
    ["#v1=%%%", "damaged"],
    [`#v1=${"A".repeat(200_004)}`, "too large"],
    ["#work=nobody", "not kept in this browser"],
    ["#example=constructor", "does not have"],
  ];
  for (const [fragment, message] of bad) {
    await page.goto(SITE + fragment);
    await shows(page, "#notice", message);
    assert.equal(await page.textContent("#answer"), "8");
  }
});

test("work survives an example, a link, Back, Forward, a reload and another tab", async () => {
  const page = await open("#example=dungeon");
  await paste(page, "Level", "@..!");
  await click(page, "Gallery");
  const ruleSets = readdirSync(join(ROOT, "rules")).filter((name) => name.endsWith(".toml"));
  assert.equal(await page.locator("#examples a").count(), ruleSets.length);
  await page.getByRole("link", { name: /The museum/ }).click();
  await answers(page, 10);
  await page.goBack();
  await levelIs(page, "@..!");
  await page.goForward();
  await answers(page, 10);
  await page.goBack();
  await answers(page, 3);
  await paste(page, "Level", "@...!");
  await page.goto(SITE + linkTo(DUNGEON, "@!"));
  await answers(page, 1);
  await page.goBack();
  await answers(page, 4);
  await paste(page, "Level", "@....!");
  await page.reload();
  await answers(page, 5);

  const tab = await page.context().newPage();
  await tab.goto(SITE);
  await answers(tab, 5);
  await paste(tab, "Level", "@.....!");
  await click(tab, "Gallery");
  await page.bringToFront();
  await paste(page, "Level", "@......!");
  await click(page, "Gallery");
  assert.equal(await page.locator("#work a").count(), 2);
  await page.locator("#work a").last().click();
  await answers(page, 6);
});

test("dropped files open with the files that they name", async () => {
  const page = await openDungeon("@!");
  await drop(page, { "hall.txt": Buffer.from("\ufeff@..!\r\n", "utf16le") });
  await answers(page, 3);
  await drop(page, { "mine.toml": 'format = 1\nextends = "base.toml"', "base.toml": `${DUNGEON}[movement]\ncost = 2` });
  await answers(page, 6);

  const map = `<map orientation="orthogonal" width="3" height="1" tilewidth="8" tileheight="8"><tileset firstgid="1" source="../sets/things.tsx"/>
    <objectgroup><object id="1" type="start" x="0" y="0" width="8" height="8"/><object id="2" gid="1" x="16" y="8" width="8" height="8"/></objectgroup></map>`;
  await drop(page, { "room.tmx": map, "art.png": Buffer.from([137, 0, 255]) });
  await shows(page, "#verdict", "things.tsx");
  await drop(page, { "things.tsx": '<tileset name="things" tilewidth="8" tileheight="8" tilecount="1" columns="1"><tile id="0" type="exit"/></tileset>' });
  await answers(page, 2);

  for (const [path, rules] of [["editors/cellar.ldtk", "ldtk.toml"], ["minigrid/storeroom.json", "minigrid.toml"]]) {
    await drop(page, { [path.split("/")[1]]: example(path) });
    await shows(page, "#rules-name", rules);
    await answers(page, "\\d+");
  }
  await drop(page, { "level.zip": Buffer.from([80, 75, 0, 255]) });
  await shows(page, "#notice", "is not text");
  await page.goBack();
  await shows(page, "#level-name", "cellar.ldtk");
});

test("on a phone, everything fits and works by touch", async () => {
  const page = await openDungeon(".....\n@...!\n.....\n", PHONE);
  const fits = async () => {
    const strays = await page.locator("button:visible, select:visible, input:visible").evaluateAll((controls) =>
      controls.filter((one) => one.getBoundingClientRect().left < 0 || one.getBoundingClientRect().right > 360).map((one) => one.id || one.textContent),
    );
    assert.deepEqual(strays, []);
  };
  const tap = async (name: string) => {
    await page.getByRole("button", { name, exact: true }).tap();
    await fits();
  };
  await tap("Paint");
  await page.touchscreen.tap(...(await middleOfMap(page)));
  await answers(page, 6);
  await tap("Play");
  for (const name of ["Up", "Right", "Right", "Right", "Right", "Down"]) await tap(name);
  await shows(page, "#outlook", "You won.");
  await tap("Rules");
  await tap("Level");
  await paste(page, "Level", "@!");
  await answers(page, 1);
  for (const name of ["Gallery", "Close", "Share", "Close", "Help"]) await tap(name);
});

test("whatever a link holds stays text", async () => {
  const markup = "<img src=x onerror=alert(1)>";
  const rules = `${DUNGEON}name = "${markup}"\nabout = "${markup}"\n[output]\nsolved = "${markup}{answer}"\n[cells]
"K" = { rule = "key", item = "${markup}", look = { name = "${markup}" } }
"A" = { rule = "door", opened-by = ["${markup}"], look = { name = "</script>${markup}" } }\n`;
  const page = await open(linkTo(rules, "K@>.A!", `${markup}.txt`));
  await shows(page, "#findings", markup);
  await shows(page, "#output", markup);
  await click(page, "Paint");
  await click(page, "Play");
  await page.keyboard.press("ArrowLeft");
  await shows(page, "#carried", markup);
  await paste(page, "Rule file", `${DUNGEON}"${markup}" = 1`);
  await shows(page, "#headline", markup);
  await settled(page);
  for (const name of ["Share", "Close", "Gallery"]) await click(page, name);
  await shows(page, "#work", markup);
  assert.equal(await page.locator("img:not(h1 img, .cm-widgetBuffer), [onerror]").count(), 0);
});
