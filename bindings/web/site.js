// Bundles the page and the compiled engine, which is the one argument, into `dist`.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { gallery } from "./gallery.js";

const MAX_GZIPPED_BYTES = 2_000_000;
const SOURCE = join(import.meta.dirname, "src");
const DIST = join(import.meta.dirname, "dist");
let gzippedBytes = 0;

/** @param {string} name @param {Uint8Array | string} content */
function write(name, content) {
  writeFileSync(join(DIST, name), content);
  gzippedBytes += gzipSync(content).length;
}

/**
 * Writes a file with its hash in its name, so that no cache can mix two versions of the site.
 * @param {string} name @param {Uint8Array} content
 */
function asset(name, content) {
  const hashed = name.replace(".", `-${createHash("sha256").update(content).digest("hex").slice(0, 10)}.`);
  write(hashed, content);
  return hashed;
}

/** @param {string} entry @param {import("esbuild").BuildOptions} [options] */
function bundle(entry, options) {
  const entryPoints = [join(SOURCE, entry)];
  return buildSync({ entryPoints, bundle: true, minify: true, target: "es2022", ...options, write: false }).outputFiles[0].contents;
}

rmSync(DIST, { recursive: true, force: true });
mkdirSync(DIST);
const define = {
  ENGINE_FILE: JSON.stringify(asset("engine.wasm", readFileSync(process.argv[2]))),
  WORKER_FILE: JSON.stringify(asset("worker.js", bundle("worker.ts"))),
  GALLERY: JSON.stringify(gallery()),
};
const page = readFileSync(join(SOURCE, "index.html"), "utf8")
  .replace("{main.js}", asset("main.js", bundle("main.ts", { format: "esm", define })))
  .replace("{style.css}", asset("style.css", bundle("style.css")))
  .replaceAll("{icon.svg}", asset("icon.svg", readFileSync(join(SOURCE, "icon.svg"))));
write("index.html", page);

console.log(`wrote ${DIST}: ${(gzippedBytes / 1e6).toFixed(2)} MB gzipped`);
if (gzippedBytes > MAX_GZIPPED_BYTES) throw new Error(`the site is larger than its limit of ${MAX_GZIPPED_BYTES} bytes gzipped`);
