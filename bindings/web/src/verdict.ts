// Writes what the engine says of the level and of the rules.

import { button, element, faultInWords, part, prose, refill } from "./dom";
import type { Fault, Parts } from "./protocol";

/** The board replays this many findings. */
const MAX_FINDINGS = 200;
/** A picker with more cases than this would be slow to build at every keystroke. */
const MAX_CASES = 1000;

function placeOf({ file, line, column }: Fault): string {
  return [file, line && `line ${line}`, line && column && `column ${column}`].filter(Boolean).join(", ");
}

/** Sets the children of a live region only if its text changes, so that it is not read out again. */
function write(id: string, children: (Node | string)[]): void {
  if (element("p", "", ...children).textContent !== part(id).textContent) part(id).replaceChildren(...children);
}

function banner({ error, board, solution, report }: Parts, isDone: boolean): [tone: string, answer: string, headline: string, detail: string] {
  if (error) return ["bad", "error", error.message, [placeOf(error), error.help].filter(Boolean).join(": ")];
  const headline = board?.levels[0].headline ?? "Reading the level…";
  const stuck = report?.soft_lock ? " The player can get stuck." : report?.complete ? " The player can never get stuck." : "";
  if (report && report.solvable !== null && (!solution || solution.status === "unknown")) {
    if (!report.solvable) return ["bad", "no way", "It cannot be done.", "Proved by the check."];
    const detail = solution ? "The best answer is unknown, as the budget ran out." : "Searching for the best answer…";
    return [report.soft_lock ? "warn" : "plain", solution ? "unknown" : "…", `It can be won.${stuck}`, detail];
  }
  if (!solution) return ["plain", "…", headline, "Searching…"];
  if (solution.status === "unknown") return ["warn", "unknown", headline, "A search that gives up proves nothing."];
  if (solution.status === "unsolvable") return ["bad", "no way", headline, `Proved by the \`${solution.strategy}\` strategy.`];
  let proof = isDone ? "The budget ran out before the check was complete." : "Checking whether the player can get stuck…";
  if (report?.complete) proof = report.solvable ? "Proved: the player can never get stuck." : "";
  if (report?.soft_lock) proof = "Pick a finding to see how.";
  const tone = report && (report.soft_lock || !report.complete) ? "warn" : "good";
  const answer = typeof solution.answer === "number" ? String(solution.answer) : "yes";
  return [tone, answer, headline, `Exact, by the \`${solution.strategy}\` strategy. ${proof}`];
}

export function isOutOfBudget({ solution, report, output }: Parts): boolean {
  return solution?.status === "unknown" || report?.complete === false || /^unknown$/m.test(output ?? "");
}

export function showVerdict(analysis: Parts, isDone: boolean, onPickFinding: (index: number) => void): void {
  const { cases, solution, report, output, warnings = [] } = analysis;
  const [tone, answer, headline, detail] = banner(analysis, isDone);
  part("verdict").dataset.tone = tone;
  write("answer", [answer]);
  write("headline", prose(headline));
  // The detail of an error starts with a file's name, which must keep its case.
  write("detail", prose(analysis.error ? ` ${detail}` : detail));
  part("output").textContent = output ?? "";

  const picker = part("case", HTMLSelectElement);
  const names = cases?.names.slice(0, MAX_CASES) ?? [];
  picker.hidden = names.length < 2;
  picker.replaceChildren(...names.map((name, index) => new Option(name ?? `Case ${index + 1}`)));
  picker.selectedIndex = cases?.shown ?? 0;

  const findings = report?.findings ?? [];
  const items = findings.slice(0, MAX_FINDINGS).map(({ kind, severity, message }, index) => {
    const title = element("strong", "", ...prose(kind === "soft-lock" ? kind : kind.replaceAll("-", " ")));
    const words = element("span", "", title, " ", element("span", "", ...prose(message)));
    const pick = button("finding", () => onPickFinding(index), element("span", "number", String(index + 1)), words);
    pick.dataset.tone = severity === "error" ? "bad" : "warn";
    return element("li", "", Object.assign(pick, { value: String(index) }));
  });
  const notes = [...warnings];
  if (findings.length > MAX_FINDINGS) notes.push(`\`keygrid check\` lists ${findings.length - MAX_FINDINGS} more.`);
  if (!findings.length) notes.push(report?.complete ? "None. The check is complete." : isDone ? "None so far." : "Checking…");
  refill(part("findings"), [...items, ...notes.map((note) => element("li", "muted", ...prose(note)))]);

  const route = solution?.route ?? report?.route ?? "";
  part("route-section").hidden = !route;
  part("route-title").textContent = solution?.route ? "A best route" : "A winning route";
  part("route").textContent = route;
  const keys = report?.keys ?? [];
  part("keys-section").hidden = !keys.length;
  const needs = [[true, "Needed"], [false, "Optional"], [null, "Unknown"]] as const;
  part("keys").replaceChildren(
    ...needs.flatMap(([need, word]) => {
      const chips = keys.filter(({ required }) => required === need).map(({ name }) => element("span", "chip", name));
      return chips.length ? [element("dt", "", word), element("dd", "", ...chips)] : [];
    }),
  );
}

export function showRuleStatus({ error, summary, tests }: Parts): void {
  const status = part("rule-status");
  if (error) {
    status.dataset.tone = "bad";
    write("rule-summary", prose(error.line ? `line ${error.line}: ${error.message}` : error.message));
    part("rule-details").replaceChildren(element("p", "", ...prose(faultInWords(error))), element("p", "", placeOf(error)));
    return;
  }
  if (!summary) return;
  let [tone, outcome] = ["plain", "Testing the examples…"];
  if (tests?.passed === true) [tone, outcome] = ["good", tests.text.startsWith("no examples") ? "No examples." : "The examples pass."];
  if (tests?.passed === false) [tone, outcome] = ["bad", "A test fails."];
  if (tests?.passed === null) [tone, outcome] = ["warn", "An example ran out of budget."];
  status.dataset.tone = tone;
  write("rule-summary", prose(`Strategy: \`${summary.strategy}\`. ${outcome}`));
  const strategies = summary.strategies.flatMap(({ name, verdict }) => [element("dt", "", name), element("dd", "", ...prose(verdict))]);
  part("rule-details").replaceChildren(element("pre", "", tests?.text ?? ""), element("dl", "", ...strategies));
}
