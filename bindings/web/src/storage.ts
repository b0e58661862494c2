// The user's own projects, kept in the browser. Each has a key of its own, so tabs do not collide.

import { type Project, toProject } from "./project";

const PREFIX = "keygrid.v1.work.";

export interface Work {
  id: string;
  project: Project;
  /** When it was last saved, in milliseconds since 1970. */
  time: number;
}

/** What the browser refused to store. It lasts as long as the page. */
const unsaved = new Map<string, Work>();

export function hasUnsavedWork(): boolean {
  return unsaved.size > 0;
}

export function newId(): string {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}

/** Returns whether the browser stored it. */
export function saveWork(work: Work): boolean {
  try {
    localStorage.setItem(PREFIX + work.id, JSON.stringify(work));
    unsaved.delete(work.id);
    return true;
  } catch {
    unsaved.set(work.id, work);
    return false;
  }
}

export function loadWork(id: string): Work | null {
  const held = unsaved.get(id);
  if (held) return held;
  try {
    const fields = JSON.parse(localStorage.getItem(PREFIX + id) ?? "{}") as Partial<Record<keyof Work, unknown>>;
    const project = toProject(fields.project);
    return project && { id, project, time: Number(fields.time) || 0 };
  } catch {
    return null;
  }
}

export function deleteWork(id: string): void {
  unsaved.delete(id);
  if (storedIds().includes(id)) localStorage.removeItem(PREFIX + id);
}

/** The newest first. */
export function allWork(): Work[] {
  const ids = new Set([...unsaved.keys(), ...storedIds()]);
  return [...ids].flatMap((id) => loadWork(id) ?? []).sort((one, other) => other.time - one.time);
}

function storedIds(): string[] {
  try {
    return Object.keys(localStorage).flatMap((key) => (key.startsWith(PREFIX) ? key.slice(PREFIX.length) : []));
  } catch {
    // A browser may be set to refuse all storage.
    return [];
  }
}
