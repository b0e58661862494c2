// What is being worked on: a rule file, a level's file, and the files that those name.

import type { Budget, Question, Request } from "./protocol";

export interface TextFile {
  name: string;
  text: string;
}

/** Links and the browser's storage hold this as JSON, so a change to it needs a new version of both. */
export interface Project {
  rules: TextFile;
  level: TextFile;
  others: TextFile[];
  /** The case that is shown, counted from 0. */
  case: number;
}

/** The most text that a project may hold. */
export const MAX_MEGABYTES = 8;

/**
 * What a search gets at first, and on each request to try longer. States run out before time does on
 * any usual machine, so that a verdict does not depend on the machine.
 */
export const BUDGETS: Budget[] = [
  { states: 2e6, megabytes: 128, seconds: 60 },
  { states: 3e7, megabytes: 512, seconds: 180 },
  { states: 2e9, megabytes: 1536, seconds: 600 },
];

export function filesOf({ rules, level, others }: Project): TextFile[] {
  return [rules, level, ...others];
}

export function request(project: Project, question: Question, budget = BUDGETS[0]): Request {
  const files = Object.fromEntries(filesOf(project).map(({ name, text }) => [name, wellFormed(text)]));
  return [{ files, ruleFile: project.rules.name, levelFile: project.level.name, case: project.case, ...budget }, question];
}

/** Half of a surrogate pair is no Unicode, and the engine would refuse the whole request. */
function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, "\ufffd");
}

function toFile(value: unknown): TextFile | null {
  const { name, text } = Object(value) as Partial<Record<keyof TextFile, unknown>>;
  const isBareName = typeof name === "string" && /^[^/\\\p{Cc}\p{Surrogate}]{1,255}$/u.test(name);
  return isBareName && typeof text === "string" ? { name, text } : null;
}

/** The project in data from outside, or null if the data has another shape. */
export function toProject(value: unknown): Project | null {
  const fields = Object(value) as Partial<Record<keyof Project, unknown>>;
  const index = fields.case;
  if (!Array.isArray(fields.others) || fields.others.length > 1000) return null;
  if (typeof index !== "number" || !Number.isInteger(index) || index < 0 || index > 1e9) return null;
  const given: unknown[] = [fields.rules, fields.level, ...(fields.others as unknown[])];
  const files = given.map(toFile).filter((file) => file !== null);
  if (new Set(files.map(({ name }) => name)).size !== given.length) return null;
  const [rules, level, ...others] = files;
  return { rules, level, others, case: index };
}
