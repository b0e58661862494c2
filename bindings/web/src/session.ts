// Which project is open, and how that follows the address and the browser's storage.
//
// The address is `#example=NAME`, `#work=ID`, or a link (see `link.ts`). Examples and links never
// change. The first edit to one makes a work of it, and every edit is saved, so whatever is opened
// next loses nothing.

import { notify } from "./dom";
import { EXAMPLES, projectOf } from "./examples";
import { fromFragment } from "./link";
import type { Project } from "./project";
import { allWork, hasUnsavedWork, loadWork, newId, saveWork } from "./storage";

const SAVE_DELAY_MILLISECONDS = 300;

export class Session {
  project: Project = projectOf(EXAMPLES[0]);
  /** The work that is open, with the time at which this tab last read or wrote it. */
  #work: { id: string; time: number } | null = null;
  #saveTimer = 0;
  /** The fragment that stands for the open project. Null until the first is open. */
  #fragment: string | null = null;
  readonly #onOpen: () => void;

  constructor(onOpen: () => void) {
    this.#onOpen = onOpen;
    addEventListener("hashchange", () => void this.followAddress());
    document.addEventListener("visibilitychange", () => this.flush());
    addEventListener("beforeunload", (event) => {
      this.flush();
      if (hasUnsavedWork()) event.preventDefault();
    });
  }

  /** Opens what the address names. If that fails, it says why and keeps what was open. */
  async followAddress(): Promise<void> {
    this.flush();
    const { hash } = location;
    const latest = allWork().at(0);
    const home = latest ? `work=${latest.id}` : `example=${EXAMPLES[0].name}`;
    try {
      await this.#open(hash.slice(1) || home, hash);
    } catch (error) {
      notify((error as Error).message);
      if (this.#fragment === null) await this.#open(home, hash);
      else this.#setFragment(this.#fragment);
    }
  }

  async #open(fragment: string, hash: string): Promise<void> {
    const [kind, name] = fragment.split("=");
    if (kind === "work") {
      const work = loadWork(name);
      if (!work) throw new Error("This address names work that is not kept in this browser. To send work to someone, use Share.");
      [this.project, this.#work] = [work.project, work];
    } else if (kind === "example") {
      const example = EXAMPLES.find((one) => one.name === name);
      if (!example) throw new Error("This address names an example that the playground does not have.");
      [this.project, this.#work] = [projectOf(example), null];
    } else {
      const project = await fromFragment(fragment);
      if (location.hash !== hash) return;
      this.flush();
      [this.project, this.#work] = [project, null];
    }
    const { shownCase } = Object(history.state) as { shownCase?: number };
    if (shownCase !== undefined) this.project = { ...this.project, case: shownCase };
    this.#setFragment(fragment);
    this.#onOpen();
  }

  /** Opens a project as a new work, and a new step in the browser's history. */
  create(project: Project): void {
    this.flush();
    history.pushState(null, "");
    this.#work = null;
    this.edit(project);
    this.#onOpen();
  }

  edit(changes: Partial<Project>): void {
    this.project = { ...this.project, ...changes };
    if (this.#work) this.#saveTimer ||= window.setTimeout(() => this.#save(), SAVE_DELAY_MILLISECONDS);
    else this.#save();
  }

  /** Looking at another case is no edit, but a reload returns to it. */
  showCase(index: number): void {
    if (index === this.project.case) return;
    this.project = { ...this.project, case: index };
    history.replaceState({ shownCase: index }, "");
  }

  /** Saves now what would have been saved soon. */
  flush(): void {
    if (this.#saveTimer) this.#save();
  }

  #save(): void {
    clearTimeout(this.#saveTimer);
    this.#saveTimer = 0;
    // If another tab has changed this work, both versions are kept.
    const old = this.#work;
    const id = old && loadWork(old.id)?.time === old.time ? old.id : newId();
    const work = { id, project: this.project, time: Date.now() };
    const hasWarned = hasUnsavedWork();
    if (!saveWork(work) && !hasWarned) notify("This browser will not store your work. Download it before you leave.");
    this.#work = work;
    const isStillShown = location.hash.slice(1) === this.#fragment;
    if (id !== old?.id && isStillShown) this.#setFragment(`work=${id}`);
  }

  #setFragment(fragment: string): void {
    this.#fragment = fragment;
    history.replaceState(history.state, "", `#${fragment}`);
  }
}
