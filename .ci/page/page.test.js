// Drives pages that keygrid wrote, as their reader would.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const { KEYGRID = "", CHROMIUM, EXAMPLES = "" } = process.env;
const folder = mkdtempSync(join(tmpdir(), "keygrid-page-"));
const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
const browser = await chromium.launch({ executablePath: CHROMIUM, args });
/** @type {string[]} */
const complaints = [];

afterEach(async () => {
  for (const context of browser.contexts()) await context.close();
  assert.deepEqual(complaints.splice(0), []);
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/**
 * Renders a level and opens the result. Any console message, error or load is a complaint.
 * @param {string} rules @param {string} level
 * @param {{name?: string, kind?: string} & import("playwright-core").BrowserContextOptions} [options]
 */
async function open(rules, level, { name = "level.txt", kind = "html", ...options } = {}) {
  const [input, output] = [join(folder, name), join(folder, `out.${kind}`)];
  writeFileSync(input, level);
  execFileSync(KEYGRID, ["render", "--rules", rules, input, "-o", output]);
  const [page, address] = [await browser.newPage(options), pathToFileURL(output).href];
  page.on("console", (message) => /willReadFrequently/.test(message.text()) || complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("request", (request) => request.url() === address || complaints.push(`loads ${request.url()}`));
  await page.goto(address);
  return page;
}

const caption = (/** @type {Page} */ page) => page.textContent("#caption");
const held = (/** @type {Page} */ page) => page.locator("#held li").allTextContents();
/** The tooltip's text, if it shows. @param {Page} page */
const tip = async (page) => ((await page.isVisible("[role=status]")) ? page.textContent("[role=status]") : null);
const museum = readFileSync(join(EXAMPLES, "museum.txt"), "utf8");
const reaches = (/** @type {Page} */ page, /** @type {string} */ text) => page.locator("#caption", { hasText: text }).waitFor();
/** The canvas, once it is drawn. @param {Page} page */
const picture = (page) =>
  page.evaluate(async () => {
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    return document.querySelector("canvas")?.toDataURL();
  });

test("buttons, keys and the slider step through the route", async () => {
  const page = await open("dungeon", "a.@A!");
  const start = await picture(page);
  await page.click("#next");
  await page.keyboard.press("ArrowRight");
  assert.deepEqual([await caption(page), await held(page)], ["Move 2 of 6: go left", ["a"]]);
  assert.notEqual(await picture(page), start);
  await page.click("#back");
  assert.deepEqual([await caption(page), await held(page)], ["Move 1 of 6: go left", []]);
  await page.keyboard.press("End");
  assert.deepEqual(await held(page), ["a", "won"]);
  await page.locator("#scrub").fill("3");
  assert.equal(await caption(page), "Move 3 of 6: go right");
  await page.click("#first");
  assert.equal(await picture(page), start);
  await page.click("#play");
  await reaches(page, "Move 6");
  await page.locator("#play[aria-label=Play]").waitFor();
  await page.selectOption("#speed", "0.25");
  await page.focus("canvas");
  await page.keyboard.press("Space");
  await page.keyboard.press("Space");
  const paused = await caption(page);
  await page.waitForTimeout(700);
  assert.equal(await caption(page), paused);
  assert.notEqual(paused, "Move 6 of 6: go right");
});

test("hovering tells of a cell, and choosing a soft-lock replays the way in", async () => {
  const page = await open("dungeon", "a.@>.A!");
  await picture(page);
  await page.hover("#map canvas");
  assert.match((await tip(page)) ?? "", /^ledge >\nrow 1, column 4/);
  const options = await page.locator("#timeline option").allTextContents();
  await page.selectOption("#timeline", "Route");
  await page.selectOption("#timeline", { index: options.findIndex((name) => name.startsWith("1. Soft-lock")) });
  await reaches(page, "Move 2 of 2: go right");
  assert.match((await page.textContent("#note")) ?? "", /^1\. Soft-lock/);
  assert.match((await page.textContent("#held .lost")) ?? "", /^stuck/);
  const legend = await page.locator("#legend span").allTextContents();
  for (const words of ["walker", "last moves", "fatal move", "to blame", "stuck or dead", "number of a finding"]) {
    assert.ok(legend.includes(words), `${words} in ${legend}`);
  }
  await page.focus("canvas");
  await page.keyboard.press(",");
  assert.equal(await page.locator("#held .lost").count(), 0);
});

test("cases are picked, and a hostile name stays text", async () => {
  const name = "<img src=x onerror=alert(1)>&amp;<!--<script>.txt";
  const level = "2\n2 2\n$.\n..\n0\n2 2\n$$\n..\n0\n";
  const page = await open("boj9328", level, { name });
  await page.selectOption("#case", { index: 1 });
  assert.equal(await page.textContent("h1"), `${name}, case 2`);
  await page.click("#last");
  assert.deepEqual(await held(page), ["documents 2"]);
  const svg = await open("boj9328", level, { name, kind: "svg" });
  assert.equal(await svg.locator("text").filter({ hasText: "<img src=x" }).count(), 1);
  assert.equal(await svg.locator("parsererror").count(), 0);
});

test("it follows light and dark, and fits a phone", async () => {
  const page = await open("boj9328", museum, { colorScheme: "dark", viewport: { width: 360, height: 640 } });
  const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  assert.equal(await paper(), "rgb(15, 19, 28)");
  await page.click("#theme");
  assert.equal(await paper(), "rgb(255, 255, 255)");
  const size = await page.evaluate(() => [document.body.scrollWidth, document.body.scrollHeight]);
  assert.deepEqual(size, [360, 640]);
  const whole = await picture(page);
  await page.click("#closer");
  assert.notEqual(await picture(page), whole);
  await page.keyboard.press("0");
  assert.equal(await picture(page), whole);
});

test("a 1000 x 1000 level with a route of over 50,000 moves scrubs", async (context) => {
  const walls = "#".repeat(999);
  const row = (/** @type {number} */ y) => (y % 2 === 0 || y > 100 ? ".".repeat(1000) : y % 4 === 1 ? `${walls}.` : `.${walls}`);
  const cells = Array.from({ length: 1000 }, (_, y) => row(y)).join("\n");
  const page = await open("dungeon", `@${cells.slice(1, -1)}!`);
  await page.keyboard.press("End");
  assert.equal(await caption(page).then((text) => text?.split(":")[0]), "Move 51948 of 51948");
  const times = await page.locator("#scrub").evaluate(async (/** @type {HTMLInputElement} */ scrub) => {
    const times = [];
    for (let drag = 0; drag <= 40; drag++) {
      const began = performance.now();
      scrub.value = String((drag * 7919) % 51948);
      scrub.dispatchEvent(new Event("input"));
      await new Promise(requestAnimationFrame);
      times.push(performance.now() - began);
    }
    return times;
  });
  assert.match((await caption(page)) ?? "", new RegExp(`^Move ${(40 * 7919) % 51948} of`));
  context.diagnostic(`median of a seek and a redraw: ${times.sort((a, b) => a - b)[20].toFixed(1)} ms`);
});

/** An open 100 x 100 dungeon with a treasure walled in at row 81, column 91. */
function largeLevel() {
  const rows = Array.from({ length: 100 }, () => [..."".padEnd(100, ".")]);
  rows[0].splice(0, 1, "@");
  rows[99].splice(0, 1, "!");
  for (const [offset, part] of ["###", "#$#", "###"].entries()) rows[79 + offset].splice(89, 3, ...part);
  return rows.map((row) => row.join("")).join("\n");
}

test("on a phone, the controls and all that is held are in view", async () => {
  const page = await open("boj9328", museum);
  await page.keyboard.press("End");
  assert.ok((await held(page)).includes("documents 10"));
  for (const [width, height] of [[390, 664], [360, 640], [320, 568], [844, 390]]) {
    await page.setViewportSize({ width, height });
    await page.locator("#key").evaluate((key) => key.removeAttribute("open"));
    const boxes = await page
      .locator("button, #timeline, #speed, #scrub, #held li, #map")
      .evaluateAll((parts) => parts.map((part) => ({ name: part.id || part.textContent, ...part.getBoundingClientRect().toJSON() })));
    for (const box of boxes) {
      assert.ok(box.left >= 0 && box.right <= width && box.bottom <= height && box.width >= 20, `${JSON.stringify(box)} at ${width}`);
    }
    const top = (/** @type {string} */ name) => boxes.find((box) => box.name === name).top;
    assert.deepEqual([top("last"), top("theme")], [top("first"), top("timeline")]);
  }
});

test("the keyboard alone reads cells and pans, and controls keep their own keys", async () => {
  const page = await open("dungeon", largeLevel());
  await page.focus("canvas");
  for (const key of ["ArrowRight", "ArrowRight", "ArrowDown"]) await page.keyboard.press(key);
  assert.match((await tip(page)) ?? "", /row 2, column 2/);
  assert.equal(await caption(page), "Start");
  for (let times = 0; times < 5; times++) await page.keyboard.press("+");
  for (let times = 0; times < 8; times++) await page.keyboard.press("Shift+ArrowDown");
  assert.match((await tip(page)) ?? "", /row 82, column 2/, "the view has followed");
  await page.keyboard.press("Escape");
  assert.equal(await tip(page), null);

  await page.focus("#next");
  await page.keyboard.press("Space");
  assert.deepEqual([await caption(page), await page.getAttribute("#play", "aria-label")], ["Move 1 of 99: go down", "Play"]);
  await page.focus("#speed");
  await page.keyboard.press("Home");
  assert.deepEqual([await page.inputValue("#speed"), await caption(page)], ["0.25", "Move 1 of 99: go down"]);
});

test("Back and a reload keep the case and the step, and the picker names the case", async () => {
  const cases = Array.from({ length: 12 }, (_, index) => `1 ${index + 3}\n${"$".repeat(index + 1)}*A\n0\n`);
  const page = await open("boj9328", `12\n${cases.join("")}`);
  await page.selectOption("#case", "case 7");
  await page.click("#last");
  const shown = async () => [await page.inputValue("#case"), await page.textContent("h1"), await held(page)];
  const expected = ["case 7", "level.txt, case 7", ["documents 7"]];
  assert.deepEqual(await shown(), expected);
  await page.goto("about:blank");
  await page.goBack();
  assert.deepEqual(await shown(), expected);
  await page.reload();
  assert.deepEqual(await shown(), expected);
  await page.selectOption("#timeline", { index: 2 });
  assert.match((await page.textContent("#note")) ?? "", /column 9/);
});

test("a tapped cell's tooltip follows the step, and closes with the timeline", async () => {
  const page = await open("dungeon", "@aA!.", { hasTouch: true });
  await picture(page);
  await page.tap("#map canvas");
  assert.doesNotMatch((await tip(page)) ?? "open now", /open now/);
  await page.tap("#next");
  await page.tap("#map canvas");
  assert.match((await tip(page)) ?? "", /^door A.*open now/s);
  await page.keyboard.press("Home");
  assert.doesNotMatch((await tip(page)) ?? "open now", /open now/);
  await page.selectOption("#timeline", "Map");
  assert.equal(await tip(page), null);
});

test("picking a finding brings it into view, and a pinch zooms", async () => {
  const page = await open("dungeon", largeLevel(), { hasTouch: true });
  const whole = await picture(page);
  const session = await page.context().newCDPSession(page);
  /** @type {(type: "touchStart" | "touchMove", gap: number) => Promise<unknown>} */
  const fingers = (type, gap) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints: [-gap, gap].map((x, id) => ({ x: 640 + x, y: 300, id })) });
  await fingers("touchStart", 20);
  await fingers("touchMove", 120);
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  assert.notEqual(await picture(page), whole);
  await page.click("#fit");
  assert.equal(await picture(page), whole);

  await page.selectOption("#timeline", "1. Item out of reach at row 81, column 91");
  await page.focus("canvas");
  await page.keyboard.press("ArrowRight");
  assert.match((await tip(page)) ?? "", /^treasure.*row 81, column 91/s, "the middle of the view");
});

test("a key jumps from round to round, and a lock that was passed is open", async () => {
  const page = await open("dungeon", "@kKaA.!");
  await page.selectOption("#timeline", "Rounds");
  await page.click("#first");
  const captions = [];
  for (let times = 0; times < 3; times++) {
    await page.keyboard.press("PageDown");
    captions.push(await caption(page));
  }
  assert.deepEqual(captions, ["Round 1 of 3", "Round 2 of 3", "Round 3 of 3"]);
  await page.focus("canvas");
  for (let times = 0; times < 3; times++) await page.keyboard.press("ArrowRight");
  assert.match((await tip(page)) ?? "", /^lock K.*open now\nreached in round 2/s);
  assert.ok((await page.locator("#legend span").allTextContents()).includes("round 2 finds a"));
});

test("captions name the walker who moves, and a plugin's actions in words", async () => {
  const vault = await open("aoc2019-18", "a@#@b");
  await vault.click("#next");
  assert.match((await caption(vault)) ?? "", /^Move 1 of 2: walker [12]: go/);
  assert.ok((await vault.locator("#legend span").allTextContents()).includes("who moves"));
  const grid = '{"grid": [[[1,0,0]], [[1,0,0]], [[8,1,0]]], "agent_pos": [0,0], "agent_dir": 0}';
  const minigrid = await open("minigrid", grid, { name: "level.json" });
  await minigrid.click("#next");
  assert.equal(await caption(minigrid), "Move 1 of 2: forward");
});

test("fire spreads as the steps go on, and shrinks as they go back", async () => {
  const rules = join(folder, "fire.toml");
  writeFileSync(rules, "format = 1\nextends = 'dungeon'\ncells.F = { rule = 'pit', spreads-over = '.', look.name = 'fire' }");
  const page = await open(rules, "F..@.!");
  await page.selectOption("#timeline", "Route");
  await page.click("#first");
  await page.focus("canvas");
  for (let times = 0; times < 3; times++) await page.keyboard.press("ArrowLeft");
  const burns = [];
  for (const key of [".", ","]) {
    await page.keyboard.press(key);
    burns.push(/column 2\nfire F/.test((await tip(page)) ?? ""));
  }
  assert.deepEqual(burns, [true, false]);
});
