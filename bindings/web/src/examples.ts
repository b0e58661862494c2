// The bundled rule sets, each with a level.

import type { Project } from "./project";

export interface Example {
  name: string;
  title: string;
  about: string;
  rules: string;
  levelName: string;
  level: string;
}

/** `../gallery.js` gathers them for the build. The page opens with the first. */
declare const GALLERY: Example[];

export const EXAMPLES = GALLERY;

export function projectOf({ name, rules, levelName, level }: Example): Project {
  return { rules: { name: `${name}.toml`, text: rules }, level: { name: levelName, text: level }, others: [], case: 0 };
}
