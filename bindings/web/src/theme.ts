// Light or dark. The page follows the system until the user chooses.

import { onClick } from "./dom";
import { board } from "./stage";

const KEY = "keygrid.v1.theme";

export function setUpTheme(redraw: () => void): void {
  const system = matchMedia("(prefers-color-scheme: dark)");
  let chosen: string | null = null;
  const apply = () => {
    board.isDark = chosen ? chosen === "dark" : system.matches;
    document.documentElement.style.colorScheme = board.isDark ? "dark" : "light";
    redraw();
  };
  try {
    chosen = localStorage.getItem(KEY);
  } catch {
    // Without storage, a choice lasts as long as the page.
  }
  system.addEventListener("change", apply);
  onClick("theme", () => {
    chosen = board.isDark ? "light" : "dark";
    apply();
    try {
      localStorage.setItem(KEY, chosen);
    } catch {
      // As above.
    }
  });
  apply();
}
