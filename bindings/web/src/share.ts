// The dialog that gives a link, the files, the picture, and the commands for the same result.

import { button, copyOnClick, element, faultInWords, part, prose } from "./dom";
import { Engine } from "./engine";
import { toFragment } from "./link";
import { filesOf, type Project, request, type TextFile } from "./project";
import type { Budget } from "./protocol";
import { board } from "./stage";

const dialog = part("sharing", HTMLDialogElement);
const link = part("link", HTMLInputElement);
const engine = new Engine();

copyOnClick("copy-link", () => link);
copyOnClick("copy-commands", () => part("commands"));
link.addEventListener("focus", () => link.select());
dialog.addEventListener("close", () => engine.cancel());

/** A file's name as one word of a POSIX shell, which no command takes for a flag. */
function shellWord(name: string): string {
  const path = name.startsWith("-") ? `./${name}` : name;
  return /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}

function pictureName({ level }: Project): string {
  return `${level.name.replace(/\.[^.]*$/, "")}.svg`;
}

function commands(project: Project): string {
  const files = `--rules ${shellWord(project.rules.name)} ${shellWord(project.level.name)}`;
  const choices = `${project.case ? ` --case ${project.case + 1}` : ""} --theme ${board.isDark ? "dark" : "light"}`;
  return `keygrid solve ${files}\nkeygrid check ${files}\nkeygrid render ${files}${choices} -o ${shellWord(pictureName(project))}`;
}

function download({ name, text }: TextFile): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(element("a", ""), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function say(message: string): void {
  part("sharing-note").replaceChildren(...prose(message));
}

async function downloadPicture(project: Project, budget: Budget): Promise<void> {
  say("Drawing…");
  engine.cancel();
  const parts = await engine.ask(request(project, { picture: { dark: board.isDark } }, budget));
  if (parts) say(parts.error ? faultInWords(parts.error) : "");
  if (parts?.text) download({ name: pictureName(project), text: parts.text });
}

export async function openSharing(project: Project, budget: Budget): Promise<void> {
  const files = filesOf(project).map((file) => button("", () => download(file), file.name));
  part("downloads").replaceChildren(...files, button("", () => void downloadPicture(project, budget), pictureName(project)));
  part("commands").textContent = commands(project);
  try {
    link.value = new URL(`#${await toFragment(project)}`, location.href).href;
    say("");
  } catch (error) {
    link.value = "";
    say((error as Error).message);
  }
  part("link-row").hidden = !link.value;
  dialog.showModal();
}
