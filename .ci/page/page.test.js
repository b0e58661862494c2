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

afterEach(() => assert.deepEqual(complaints.splice(0), []));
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
  assert.deepEqual([await caption(page), await held(page)], ["Move 2 of 6: L", ["a"]]);
  assert.notEqual(await picture(page), start);
  await page.click("#back");
  assert.deepEqual([await caption(page), await held(page)], ["Move 1 of 6: L", []]);
  await page.keyboard.press("End");
  assert.deepEqual(await held(page), ["a", "won"]);
  await page.locator("#scrub").fill("3");
  assert.equal(await caption(page), "Move 3 of 6: R");
  await page.click("#first");
  assert.equal(await picture(page), start);
  await page.click("#play");
  await reaches(page, "Move 6");
  await page.locator("#play[aria-label=Play]").waitFor();
  await page.selectOption("#speed", "0.25");
  await page.keyboard.press("Space");
  await page.keyboard.press("Space");
  const paused = await caption(page);
  await page.waitForTimeout(700);
  assert.equal(await caption(page), paused);
  assert.notEqual(paused, "Move 6 of 6: R");
});

test("hovering tells of a cell, and choosing a soft-lock replays the way in", async () => {
  const page = await open("dungeon", "a.@>.A!");
  await picture(page);
  await page.hover("#board");
  assert.match((await page.textContent("#tip")) ?? "", /^ledge >\nrow 1, column 4/);
  const options = await page.locator("#reel option").allTextContents();
  await page.selectOption("#reel", "Route");
  await page.selectOption("#reel", { index: options.findIndex((name) => name.startsWith("Soft-lock")) });
  await reaches(page, "Move 2 of 2: R");
  assert.match((await page.textContent("#note")) ?? "", /^Soft-lock/);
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
  const museum = readFileSync(join(EXAMPLES, "museum.txt"), "utf8");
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
  const times = await page.evaluate(() =>
    Array.from({ length: 41 }, (_, drag) => {
      const began = performance.now();
      scrub.value = String((drag * 7919) % 51948);
      scrub.dispatchEvent(new Event("input"));
      board.draw();
      return performance.now() - began;
    }),
  );
  assert.match((await caption(page)) ?? "", new RegExp(`^Move ${(40 * 7919) % 51948} of`));
  context.diagnostic(`median of a seek and a redraw: ${times.sort((a, b) => a - b)[20].toFixed(1)} ms`);
});
