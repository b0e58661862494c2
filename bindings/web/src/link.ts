// A project in the part of an address after `#`, which a browser sends to no server.
//
// The form is `v1=` and then the project as JSON, in UTF-8, compressed in zlib's format, in base64url
// with no padding. The checksum of that format tells a link that was cut short or changed. A link
// counts its case from 1, as `--case` does.

import { MAX_MEGABYTES, type Project, toProject } from "./project";

const MAX_CHARACTERS = 200_000;
const DAMAGED = "This link is damaged. It may have been cut short when it was copied.";
const TOO_LARGE = "This link is too large to open.";

/** Throws an error that is fit to show, if the project is too large. */
export async function toFragment(project: Project): Promise<string> {
  const json = new Blob([JSON.stringify({ ...project, case: project.case + 1 })]);
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  if (base64.length > MAX_CHARACTERS || json.size > MAX_MEGABYTES * 2 ** 20) {
    throw new Error("This work is too large for a link. Download its files instead.");
  }
  return `v1=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** Throws an error that is fit to show, if the fragment holds no project. */
export async function fromFragment(fragment: string): Promise<Project> {
  const match = /^v(\d+)=(.*)$/.exec(fragment);
  if (!match) throw new Error(DAMAGED);
  if (match[1] !== "1") throw new Error("This link was made by a newer version of the playground.");
  if (match[2].length > MAX_CHARACTERS) throw new Error(TOO_LARGE);
  let project: Project | null = null;
  try {
    const letters = atob(match[2].replaceAll("-", "+").replaceAll("_", "/"));
    const fields = Object(JSON.parse(await unpack(Uint8Array.from(letters, (letter) => letter.charCodeAt(0))))) as { case?: unknown };
    project = typeof fields.case === "number" ? toProject({ ...fields, case: fields.case - 1 }) : null;
  } catch (error) {
    if (error instanceof RangeError) throw new Error(TOO_LARGE);
  }
  if (!project) throw new Error(DAMAGED);
  return project;
}

/** A short link can unpack to a great deal, so this stops at the limit with a `RangeError`. */
async function unpack(packed: Uint8Array<ArrayBuffer>): Promise<string> {
  const reader = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks = [];
  let size = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > MAX_MEGABYTES * 2 ** 20) {
      await reader.cancel();
      throw new RangeError();
    }
    chunks.push(next.value);
  }
  return new Blob(chunks).text();
}
