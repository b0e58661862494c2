// Where a cursor stands in a TOML text, which may be unfinished and so cannot be parsed.

/** A key on the way to the cursor. */
export interface Step {
  key: string;
  /** The `rule` of the table that holds the key, which decides what other keys that table takes. */
  rule?: string | undefined;
}

export interface Context {
  /** What belongs at the cursor: the name of a table in a header, a key, or a value. */
  expects: "table" | "key" | "value";
  /** The keys that lead to the table, or to the value. */
  path: Step[];
  /** The `rule` of the table in which a key is expected. */
  rule?: string | undefined;
  /** Where the word at the cursor starts, after any quote. */
  from: number;
  isQuoted: boolean;
}

/** A table or an array that is still open. */
interface Scope {
  kind: "table" | "header" | "inline" | "array";
  path: Step[];
  /** The dotted key that has been read in it, and whether its `=` has. */
  keys: string[];
  isValue: boolean;
  rule?: string;
}

/** Strings may lack their end. */
const TOKEN = /#.*|"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:\\.|[^"\n])*"?|'[^'\n]*'?|[\w-]+|[^]/g;

/** The context at the end of `text`. It is null in a comment, in a long string, or after a value. */
export function contextAt(text: string): Context | null {
  let scopes: Scope[] = [{ kind: "table", path: [], keys: [], isValue: false }];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const scope = scopes[scopes.length - 1];
    const isQuoted = /^["']/.test(token);
    const isClosed = isQuoted && token.length > 1 && token.endsWith(token[0]);
    const isWord = isQuoted || /^[\w-]/.test(token);
    if (index + token.length === text.length) {
      if (/^(#|"""|''')/.test(token) || isClosed || /^[\]}]/.test(token)) return null;
      if (isWord) return describe(scope, index + Number(isQuoted), isQuoted);
    }
    const word = isQuoted ? token.slice(1, -1) : token;
    if (isWord && !scope.isValue) {
      scope.keys.push(word);
    } else if (isWord && scope.keys.join() === "rule") {
      scope.rule = word;
    } else if (token === "=") {
      scope.isValue = true;
    } else if (token === "[" && !scope.isValue) {
      scopes = [{ kind: "header", path: [], keys: [], isValue: false }];
    } else if (token === "[" || token === "{") {
      scopes.push({ kind: token === "[" ? "array" : "inline", path: pathOf(scope), keys: [], isValue: token === "[" });
    } else if (token === "]" && scope.kind === "header") {
      scopes = [{ kind: "table", path: pathOf(scope), keys: [], isValue: false }];
    } else if ((token === "]" || token === "}") && scopes.length > 1) {
      scopes.pop();
    } else if ((token === "," && scope.kind === "inline") || (token === "\n" && scope.kind === "table")) {
      [scope.keys, scope.isValue] = [[], false];
    }
  }
  return describe(scopes[scopes.length - 1], text.length, false);
}

function pathOf({ path, keys, rule }: Scope): Step[] {
  return [...path, ...keys.map((key, index) => ({ key, rule: index === 0 ? rule : undefined }))];
}

function describe(scope: Scope, from: number, isQuoted: boolean): Context {
  const expects = scope.kind === "header" ? "table" : scope.isValue ? "value" : "key";
  return { expects, path: pathOf(scope), rule: scope.keys.length ? undefined : scope.rule, from, isQuoted };
}
