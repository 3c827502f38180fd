/** Checks that what a scenario names exists. A misspelt tool would otherwise make `neverCalls` pass for ever. */

import { type Mistake, nearest, type Path } from "../input/issues.js";
import { isObject } from "../input/json.js";
import type { Assertion, ToolMatch } from "./assertion.js";
import { isOperator, OPERATORS } from "./pattern.js";
import type { Pack, Scenario } from "./scenario.js";

export function toolMatchesOf(assertion: Assertion): { match: ToolMatch; path: Path }[] {
  const listed = (["calls", "neverCalls", "order"] as const).flatMap((rule) =>
    (assertion[rule] ?? []).map((match, index) => ({ match, path: [rule, index] })),
  );
  const single = (["readsBack", "before", "after"] as const).flatMap((field) => {
    const match = assertion[field];
    return match ? [{ match, path: [field] }] : [];
  });
  const { claim, until } = assertion;
  return [
    ...listed,
    ...single,
    ...(claim ? [{ match: claim.needs, path: ["claim", "needs"] }] : []),
    ...(until?.called ? [{ match: until.called, path: ["until", "called"] }] : []),
  ];
}

export function checkReferences(scenario: Scenario, pack: Pack | undefined): Mistake[] {
  const needsTables = "needs a pack with a `schema`; put the scenario in a folder with a pack.yaml";
  const mistakes: Mistake[] = scenario.seed && !pack?.schema ? [{ path: ["seed"], message: needsTables }] : [];
  const facts = Object.keys(scenario.caller.facts);
  for (const fact of Object.keys(scenario.caller.about ?? {})) {
    const message = unknown(fact, facts, "the caller's facts");
    if (message) mistakes.push({ path: ["caller", "about", fact], message });
  }
  scenario.assertions.forEach((assertion, index) => {
    const note = (path: Path, message: string | undefined) => {
      if (message) mistakes.push({ path: ["assertions", index, ...path], message });
    };
    if (assertion.sql && !pack?.schema) note(["sql"], needsTables);
    assertion.until?.callerGave?.forEach((fact, at) => {
      note(["until", "callerGave", at], unknown(fact, facts, "the caller's facts"));
    });
    if (!pack?.tools.length) return;
    const read = pack.tools.find(({ name }) => name === assertion.readsBack?.tool);
    assertion.readsBack?.values.forEach((name, at) => {
      if (read && !mayReturn(read.sql, name))
        note(
          ["readsBack", "values", at],
          unknown(name, Object.keys(read.parameters), `the parameters or columns of ${read.name}`),
        );
    });
    for (const { match, path } of toolMatchesOf(assertion)) {
      const tool = pack.tools.find(({ name }) => name === match.tool);
      const names = pack.tools.map(({ name }) => name);
      note([...path, "tool"], unknown(match.tool, names, "the pack's tools"));
      if (!tool) continue;
      for (const field of ["with", "where"] as const) {
        for (const [name, value] of Object.entries(match[field] ?? {})) {
          const at = [...path, field, name];
          note(at, unknown(name, Object.keys(tool.parameters), `the parameters of ${tool.name}`));
          const allowed = tool.parameters[name]?.enum?.map(String);
          // A pattern under `with` gets a warning that says where it belongs.
          const named = field === "where" ? valuesNamedBy(value) : isObject(value) ? [] : [value];
          for (const each of named) {
            if (isObject(each))
              note(at, `${Object.keys(each).join(", ")} is not an operator (${OPERATORS.join(", ")})`);
            else if (allowed) note(at, unknown(String(each), allowed, "its values"));
          }
        }
      }
    }
  });
  return mistakes;
}

/** Only the database knows a query's columns, but one that it neither names nor covers with `*` is not among them. */
function mayReturn(sql: readonly string[], field: string): boolean {
  const words: string[] =
    sql
      .join(" ")
      .toLowerCase()
      .match(/[\p{L}\d_]+|\*/gu) ?? [];
  return words.includes("*") || words.includes(field.toLowerCase().split(".")[0] ?? "");
}

/** What a pattern compares a whole argument with. A pack's parameters have no fields, so none may be an object. */
function valuesNamedBy(pattern: unknown): unknown[] {
  if (!isObject(pattern) || !Object.keys(pattern).some(isOperator)) return [pattern];
  return [pattern.equals, pattern.not, pattern.oneOf]
    .flat()
    .flatMap((each) => (each === undefined ? [] : valuesNamedBy(each)));
}

function unknown(name: string, known: readonly string[], what: string): string | undefined {
  if (known.includes(name)) return undefined;
  const meant = nearest(name, known);
  return `"${name}" is not among ${what}${meant ? `; did you mean ${meant}?` : ` (${known.join(", ") || "there are none"})`}`;
}
