/** Checks made before any call is dialled, beyond what each file shows by itself. */

import { type Databases, type Seed, SqlError } from "../database/databases.js";
import { allOrMistakes, InputError } from "../input/errors.js";
import type { Agent } from "../platforms/agent-file.js";
import { hasFinalState } from "../platforms/agent-setup.js";
import type { ToolsMode } from "../record/record.js";
import { ruleNameOf } from "../scenario/assertion.js";
import type { LoadedPack, LoadedScenario } from "../scenario/load.js";
import { toolMatchesOf } from "../scenario/references.js";
import { groupBy } from "../stats/numbers.js";
import type { PlannedCall } from "./plan.js";

export function toolsModeOf(agent: Agent, pack: LoadedPack | undefined): ToolsMode {
  return agent.tools ?? (pack?.pack.tools.length ? "hosted" : "observed");
}

export function needsToolCalls({ agent, pack, scenario }: PlannedCall): boolean {
  const mode = toolsModeOf(agent, pack);
  const looksAtTools = scenario?.assertions.some((assertion) => assertion.judge || toolMatchesOf(assertion).length > 0);
  return mode === "hosted" || (mode === "observed" && looksAtTools === true);
}

/** What a call's database is made from, if it has one. */
export function databaseSource(pack: LoadedPack | undefined, ownSeed?: Seed) {
  const schema = pack?.pack.schema;
  // An absent seed keeps its place, so that an error's index says whose seed it was.
  return schema ? { schema, seeds: [pack.pack.seed ?? {}, ownSeed ?? {}] } : undefined;
}

/** Refuses assertions for which this run could never have the evidence. */
export function checkEvidence(plan: readonly PlannedCall[], hasJudge: boolean): void {
  const graded = plan.filter((call) => call.scenario !== undefined);
  const mistakes = graded.flatMap(({ agent, scenario, file, pack }) =>
    scenario.assertions.flatMap((assertion, index) => {
      const mode = toolsModeOf(agent, pack);
      const refuse = (field: PropertyKey, why: string) => [file.error(["assertions", index, field], why).message];
      if (!hasJudge && !ruleNameOf(assertion)) {
        return refuse(
          "judge",
          "stands alone, and no judge is named; give --judge MODEL, or add a rule such as `says` beside it",
        );
      }
      if (assertion.sql && mode !== "hosted" && !hasFinalState(agent)) {
        return refuse(
          "sql",
          `needs an agent that works on the call's database (tools: hosted, a command or an afterCall hook), but its tools are ${mode}`,
        );
      }
      const [rule] = toolMatchesOf(assertion)[0]?.path ?? [];
      return rule && mode === "none" ? refuse(rule, "needs the agent's tool calls, but its file says tools: none") : [];
    }),
  );
  if (mistakes.length > 0) throw new InputError([...new Set(mistakes)].join("\n"));
}

type SqlSource = Pick<LoadedScenario, "scenario" | "file" | "blameSeed" | "pack">;

/** Builds each pack's database once, and tries its tools, and its scenarios' seeds and `sql` assertions, on that. */
export async function checkSql(
  calls: readonly (SqlSource | { pack: LoadedPack | undefined; scenario?: undefined })[],
  databases: () => Promise<Databases>,
): Promise<void> {
  const checks = [...groupBy(calls, ({ pack }) => pack)].map(async ([pack, own]) => {
    const distinct = new Map(own.flatMap((call) => (call.scenario ? [[call.scenario, call]] : [])));
    if (pack) await checkPackSql(pack, databases, [...distinct.values()]);
  });
  await allOrMistakes(checks);
}

async function checkPackSql(pack: LoadedPack, databases: () => Promise<Databases>, scenarios: SqlSource[]) {
  const source = databaseSource(pack);
  if (!source) return;
  const blame =
    (loaded?: SqlSource, index = 0) =>
    (error: unknown) => {
      if (!(error instanceof SqlError)) throw error;
      const isAssertion = loaded && error.source.kind === "query";
      throw isAssertion ? loaded.file.error(["assertions", index, "sql"], error.message) : locate(error, pack, loaded);
    };
  const database = await (await databases()).create(source).catch(blame());
  const tried = new Map<string, Promise<unknown>>();
  const checkScenario = async (loaded: SqlSource) => {
    const { seed, assertions } = loaded.scenario;
    const queries = assertions.flatMap(({ sql }, index) => (sql ? { sql, index } : []));
    for (const { sql, index } of seed && queries.length === 0 ? [{ sql: "select", index: 0 }] : queries) {
      const key = JSON.stringify([sql, seed]);
      if (!tried.has(key)) tried.set(key, database.query(sql, seed));
      await tried.get(key)?.catch(blame(loaded, index));
    }
  };
  try {
    for (const tool of pack.pack.tools) await database.checkTool(tool).catch(blame());
    await allOrMistakes(scenarios.map(checkScenario));
  } finally {
    await database.drop();
  }
}

function locate(
  { source, message, line, path }: SqlError,
  pack: LoadedPack,
  loaded: SqlSource | undefined,
): InputError {
  if (source.kind === "tool") {
    const index = pack.pack.tools.findIndex(({ name }) => name === source.name);
    return pack.file.error(["tools", index, ...source.path], message);
  }
  if (source.kind !== "seed") return pack.blame.schema(message, line);
  const own = source.index === 1 ? loaded : undefined;
  if (path) return (own ?? pack).file.error(["seed", ...path], message);
  return (own?.blameSeed ?? pack.blame.seed)(message, line);
}
