// The text editors for the rule file and the level.

import { autocompletion, closeBrackets, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory, redo, redoDepth, undo, undoDepth } from "@codemirror/commands";
import { bracketMatching, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, hoverTooltip, keymap, lineNumbers, type Tooltip } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { element, faultInWords, prose } from "./dom";
import type { Fault } from "./protocol";
import { choices } from "./schema";
import { contextAt } from "./toml-context";

export class Editor {
  readonly #view: EditorView;
  readonly #extensions: Extension;

  /** Tab is not bound, so that it moves the focus on. */
  constructor(parent: HTMLElement, label: string, onEdit: (text: string) => void, extensions: Extension = []) {
    this.#extensions = [
      extensions,
      lineNumbers(),
      highlightSpecialChars(),
      history(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      EditorView.contentAttributes.of({ "aria-label": label }),
      // A dropped file is opened by the page, and not pasted into the text.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged) onEdit(state.doc.toString());
      }),
    ];
    this.#view = new EditorView({ parent });
  }

  /** Shows another file. This is no edit, and cannot be undone. */
  load(text: string): void {
    this.#view.setState(EditorState.create({ doc: text, extensions: this.#extensions }));
    this.#view.scrollDOM.scrollTo(0, 0);
  }

  /** Replaces the text in one step of undo. Only what differs is touched, so the view stays put. */
  replace(text: string): void {
    const old = this.#view.state.doc.toString();
    if (old === text) return;
    const shorter = Math.min(old.length, text.length);
    let [start, end] = [0, 0];
    while (start < shorter && old[start] === text[start]) start++;
    while (start + end < shorter && old.at(-1 - end) === text.at(-1 - end)) end++;
    const changes = { from: start, to: old.length - end, insert: text.slice(start, text.length - end) };
    this.#view.dispatch({ changes, annotations: isolateHistory.of("full") });
  }

  get canUndo(): boolean {
    return undoDepth(this.#view.state) > 0;
  }

  get canRedo(): boolean {
    return redoDepth(this.#view.state) > 0;
  }

  undo(): void {
    undo(this.#view);
  }

  redo(): void {
    redo(this.#view);
  }

  /** Underlines the place of a fault, or nothing. `word` matches what to underline from there. */
  underline(fault: Fault | undefined, word: RegExp): void {
    const { state } = this.#view;
    const diagnostics = [];
    if (fault?.line) {
      const line = state.doc.line(Math.min(fault.line, state.doc.lines));
      const offset = Array.from(line.text).slice(0, (fault.column ?? 1) - 1).join("").length;
      const from = line.from + offset;
      const to = from + (word.exec(line.text.slice(offset))?.[0].length ?? 0);
      diagnostics.push({ from, to, severity: "error" as const, message: faultInWords(fault) });
    }
    this.#view.dispatch(setDiagnostics(state, diagnostics));
  }
}

function complete({ state, pos, explicit }: CompletionContext): CompletionResult | null {
  const context = contextAt(state.sliceDoc(0, pos));
  if (!context || (context.from === pos && !context.isQuoted && !explicit)) return null;
  const { expects, isQuoted, from } = context;
  const hasEquals = /^[\w-]*\s*=/.test(state.sliceDoc(pos, state.doc.lineAt(pos).to));
  const options = choices(context).map(({ word, isString, help }) => {
    let apply = word;
    if (expects === "key" && !isQuoted && !hasEquals) apply = `${word} = `;
    if (expects === "value" && !isQuoted && isString) apply = `"${word}"`;
    return { label: word, apply, info: () => (help ? element("div", "help", ...prose(help)) : null) };
  });
  return { from, options, validFor: /^[\w-]*$/ };
}

function explain({ state }: EditorView, position: number): Tooltip | null {
  const rest = state.sliceDoc(position, state.doc.lineAt(position).to);
  const end = position + rest.search(/[^\w-]|$/);
  const context = contextAt(state.sliceDoc(0, end));
  const help = context && choices(context).find(({ word }) => word === state.sliceDoc(context.from, end))?.help;
  if (!help) return null;
  return { pos: context.from, end, above: true, create: () => ({ dom: element("div", "help", ...prose(help)) }) };
}

/** Highlighting, completion and help for a rule file. */
export const ruleFileSupport: Extension = [
  StreamLanguage.define(toml),
  syntaxHighlighting(classHighlighter),
  EditorView.lineWrapping,
  bracketMatching(),
  closeBrackets(),
  autocompletion({ override: [complete], icons: false }),
  hoverTooltip(explain),
];
