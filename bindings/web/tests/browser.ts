// Serves the built site from a sub-folder, and opens it in Chromium.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, extname, join } from "node:path";
import { after, afterEach } from "node:test";
import { type BrowserContextOptions, chromium, type Page } from "playwright-core";

export const ROOT = process.env.ROOT ?? "";
/** Like some hosts, this one does not know the type of WebAssembly. */
const TYPES: Record<string, string> = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
const FOLDER = "/some/folder/";

const server = createServer(({ url = "" }, response) => {
  const name = url === FOLDER ? "index.html" : basename(url);
  readFile(join(ROOT, "bindings/web/dist", name)).then(
    (content) => response.setHeader("content-type", TYPES[extname(name)] ?? "application/octet-stream").end(content),
    () => response.writeHead(404).end(),
  );
});
await new Promise<void>((done) => server.listen(0, "127.0.0.1", done));
export const SITE = `http://127.0.0.1:${(server.address() as AddressInfo).port}${FOLDER}`;

const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
const complaints: string[] = [];

afterEach(async () => {
  for (const context of browser.contexts()) await context.close();
  assert.deepEqual(complaints.splice(0), []);
});
after(async () => {
  await browser.close();
  server.close();
});

/** Opens the site in a fresh profile. Any error, or any load from elsewhere, fails the test. */
export async function open(fragment = "", options: BrowserContextOptions = {}): Promise<Page> {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  // This only ends a test that would hang.
  context.setDefaultTimeout(Number(process.env.PATIENCE_SECONDS ?? 180) * 1000);
  context.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  context.on("weberror", (error) => complaints.push(error.error().stack ?? ""));
  context.on("request", (asked) => asked.url().startsWith(SITE) || complaints.push(`loads ${asked.url()}`));
  const page = await context.newPage();
  await page.goto(SITE + fragment);
  await settled(page);
  return page;
}

export async function settled(page: Page): Promise<void> {
  await page.locator('#verdict[aria-busy="false"]').waitFor();
}

/** Waits until an element holds a text. */
export async function shows(page: Page, selector: string, hasText: string | RegExp): Promise<void> {
  await page.locator(selector, { hasText }).first().waitFor({ state: "attached" });
}

export async function answers(page: Page, answer: string | number): Promise<void> {
  await shows(page, '#verdict[aria-busy="false"] #answer', new RegExp(`^${answer}$`));
}

export async function click(page: Page, name: string): Promise<void> {
  await page.getByRole("button", { name, exact: true }).click();
}

/** Replaces all the text of an editor, as by pasting. */
export async function paste(page: Page, editor: "Level" | "Rule file", text: string): Promise<void> {
  await page.getByRole("textbox", { name: editor }).focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

export async function levelIs(page: Page, ...lines: string[]): Promise<void> {
  const escaped = lines.join("").replace(/\W/g, "\\$&");
  await shows(page, "#level-editor .cm-content", new RegExp(`^${escaped}$`));
  await settled(page);
}

/** Drops files on the level's editor, which must not take them for text. */
export async function drop(page: Page, files: Record<string, string | Buffer>): Promise<void> {
  const contents = Object.entries(files).map(([name, content]) => ({ name, bytes: [...Buffer.from(content)] }));
  const dataTransfer = await page.evaluateHandle((given) => {
    const transfer = new DataTransfer();
    for (const { name, bytes } of given) transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
  }, contents);
  await page.dispatchEvent("#level-editor .cm-content", "drop", { dataTransfer });
}
