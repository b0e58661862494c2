// What the rule files' JSON Schema allows at a place in a rule file.

import root from "../../../rules/schema.json";
import type { Context, Step } from "./toml-context";

/** The part of JSON Schema that the rule files' schema uses. */
interface Schema {
  $ref?: string;
  description?: string;
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  properties?: Record<string, Schema | boolean>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
  if?: { properties?: { rule?: Schema } };
  then?: Schema;
  definitions?: Record<string, Schema>;
}

export interface Choice {
  word: string;
  isString: boolean;
  help: string;
}

const ROOT = root as unknown as Schema;

/** A schema and all that it includes, for a table with this `rule`. An array counts as its members. */
function alternatives(schema: Schema | boolean | undefined, rule?: string, seen = new Set<Schema>()): Schema[] {
  if (typeof schema !== "object" || seen.has(schema)) return [];
  seen.add(schema);
  const referred = schema.$ref ? ROOT.definitions?.[schema.$ref.slice("#/definitions/".length)] : undefined;
  const condition = schema.if?.properties?.rule;
  const applies = rule !== undefined && (condition?.const === rule || condition?.enum?.includes(rule));
  const included = [referred, schema.items, applies ? schema.then : undefined, schema.anyOf, schema.oneOf, schema.allOf];
  return [schema, ...included.flat().flatMap((one) => alternatives(one, rule, seen))];
}

function schemasAt(path: Step[], rule?: string): Schema[] {
  let schemas: (Schema | boolean | undefined)[] = [ROOT];
  for (const step of path) {
    const tables = schemas.flatMap((schema) => alternatives(schema, step.rule));
    schemas = tables.map(({ properties = {}, additionalProperties }) =>
      Object.hasOwn(properties, step.key) ? properties[step.key] : additionalProperties,
    );
  }
  return schemas.flatMap((schema) => alternatives(schema, rule));
}

/** A handler is described where the schema lists its parameters. */
function handlerHelp(name: unknown): string | undefined {
  return ROOT.definitions?.cell.allOf?.find((one) => one.if?.properties?.rule?.const === name)?.then?.description;
}

/** The words that fit a context. */
export function choices({ expects, path, rule }: Context): Choice[] {
  const found = new Map<string, Choice>();
  const add = (value: unknown, help = "") => {
    const word = String(value);
    if (!found.get(word)?.help) found.set(word, { word, isString: typeof value === "string", help });
  };
  for (const schema of schemasAt(path, rule)) {
    if (expects === "value") {
      const isHandler = schema.enum?.every(handlerHelp);
      for (const value of schema.enum ?? []) add(value, isHandler ? handlerHelp(value) : schema.description);
      if (schema.const !== undefined) add(schema.const, schema.description);
      if (schema.type?.includes("boolean")) for (const value of [true, false]) add(value);
      continue;
    }
    for (const [key, field] of Object.entries(schema.properties ?? {})) {
      const forms = alternatives(field);
      const fits = expects === "key" || forms.some((form) => form.type?.includes("object"));
      if (fits) add(key, forms.find((form) => form.description)?.description);
    }
  }
  return [...found.values()];
}
