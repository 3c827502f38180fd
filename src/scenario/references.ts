/** Checks that what a scenario names exists. A misspelt tool would otherwise make `neverCalls` pass for ever. */
import type { Assertion, ToolMatch } from "./assertion.js";
import { type Mistake, nearest, type Path } from "./issues.js";
import type { Pack, Scenario } from "./scenario.js";

export function toolMatchesOf(assertion: Assertion): { match: ToolMatch; path: Path }[] {
  const listed = (["calls", "neverCalls", "order"] as const).flatMap((rule) =>
    (assertion[rule] ?? []).map((match, index) => ({ match, path: [rule, index] })),
  );
  const { claim, until } = assertion;
  return [
    ...listed,
    ...(claim ? [{ match: claim.needs, path: ["claim", "needs"] }] : []),
    ...(until?.called ? [{ match: until.called, path: ["until", "called"] }] : []),
  ];
}

export function checkReferences(scenario: Scenario, pack: Pack | undefined): Mistake[] {
  const needsTables = "needs a pack with a `schema`; put the scenario in a folder with a pack.yaml";
  const mistakes: Mistake[] = scenario.seed && !pack?.schema ? [{ path: ["seed"], message: needsTables }] : [];
  scenario.assertions.forEach((assertion, index) => {
    const note = (path: Path, message: string | undefined) => {
      if (message) mistakes.push({ path: ["assertions", index, ...path], message });
    };
    if (assertion.sql && !pack?.schema) note(["sql"], needsTables);
    assertion.until?.callerGave?.forEach((fact, at) => {
      note(["until", "callerGave", at], unknown(fact, Object.keys(scenario.caller.facts), "the caller's facts"));
    });
    if (!pack?.tools.length) return;
    for (const { match, path } of toolMatchesOf(assertion)) {
      const tool = pack.tools.find(({ name }) => name === match.tool);
      const names = pack.tools.map(({ name }) => name);
      note([...path, "tool"], unknown(match.tool, names, "the pack's tools"));
      if (!tool) continue;
      for (const [name, value] of Object.entries(match.with ?? {})) {
        const allowed = tool.parameters[name]?.enum?.map(String);
        note([...path, "with", name], unknown(name, Object.keys(tool.parameters), `the parameters of ${tool.name}`));
        if (allowed) note([...path, "with", name], unknown(String(value), allowed, "its values"));
      }
    }
  });
  return mistakes;
}

function unknown(name: string, known: readonly string[], what: string): string | undefined {
  if (known.includes(name)) return undefined;
  const meant = nearest(name, known);
  return `"${name}" is not among ${what}${meant ? `; did you mean ${meant}?` : ` (${known.join(", ") || "there are none"})`}`;
}
