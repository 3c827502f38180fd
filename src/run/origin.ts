/** What a run remembers of how it was started, and how its misses are planned again. */
import { InputError } from "../input/errors.js";
import { shownTarget } from "../line/lines.js";
import { namesAgentFile } from "../platforms/agent-file.js";
import type { CallRecord } from "../record/record.js";
import type { LoadedScenario } from "../scenario/load.js";
import { attemptsOf } from "../stats/attempts.js";
import { isImport, type Origin, type RunFile } from "../stats/run-file.js";
import { RunFolder } from "../store/run-folder.js";
import { namedConditions, RUN_OPTIONS, type RunOptions } from "./options/dial.js";
import type { Option } from "./options/table.js";
import { missed } from "./outcome.js";
import type { PlannedCall } from "./plan.js";

/** The options that shape a call or its grade. Those of the network are left out, since some are secrets. */
const KEPT = [
  "caller",
  "judge",
  "whenUnsure",
  "language",
  "tts",
  "stt",
  "transcribe",
  "seed",
  "replyTimeout",
  "endOfTurn",
  "lateEvents",
  "maxDuration",
  "tolerance",
  "toolTimeUncertainty",
] as const;

export function originOf(agent: string, scenarios: readonly LoadedScenario[], options: RunOptions): Origin {
  const kept = KEPT.flatMap((name) => {
    const [value, { byDefault }] = [options[name], RUN_OPTIONS[name] as Option];
    // A model's URL may hold a secret.
    return value === undefined || value === byDefault || String(value).includes("://") ? [] : [[name, value] as const];
  });
  return {
    agent: namesAgentFile(agent) || shownTarget(agent) === agent ? agent : undefined,
    files: Object.fromEntries(scenarios.map(({ scenario, file }) => [scenario.id, file.path])),
    options: Object.fromEntries(kept),
  };
}

export interface EarlierMisses {
  /** The last attempt at each planned call, where that missed. */
  misses: CallRecord[];
  settings: RunFile["settings"];
  /** These three are as the run was given them. A run of an earlier release, or of a server, does not say. */
  agent: string | undefined;
  paths: string[];
  options: Origin["options"];
}

export async function missesIn(path: string): Promise<EarlierMisses> {
  const { run, records } = await new RunFolder(path).load();
  if (isImport(run) || run.scenarios.length === 0) {
    throw new InputError(`--only-failed ${path}: no scenario placed its calls; write one for a call with init --from`);
  }
  const misses = attemptsOf(records).last.filter(missed);
  const { agent, files = {}, options = {} } = run.origin ?? {};
  const ids = new Set(misses.map(({ scenario }) => scenario?.id));
  return {
    misses,
    settings: run.settings,
    agent,
    paths: Object.entries(files).flatMap(([id, file]) => (ids.has(id) ? file : [])),
    options: Object.fromEntries(Object.entries(options).filter(([name]) => KEPT.some((kept) => kept === name))),
  };
}

/** How to plan the misses again: which scenarios, how many repeats and which lines, and which of those calls to keep. */
export function planOfMisses(misses: readonly CallRecord[], loaded: readonly LoadedScenario[], given: RunOptions) {
  const refuse = (why: string) => new InputError(`--only-failed ${given.onlyFailed}: ${why}`);
  if (misses.length === 0) throw refuse("none of its calls missed");
  const ids = new Set(misses.flatMap(({ scenario }) => scenario?.id ?? []));
  const scenarios = loaded.filter(({ scenario }) => ids.has(scenario.id));
  if (scenarios.length === 0)
    throw refuse(`the scenarios that missed are not among those named: ${[...ids].join(", ")}`);

  // A call keeps its line and its number, and so its noise, unless other lines or more repeats are asked for.
  const [keepsRepeat, keepsLine] = [given.repeat === 1, !given.conditions];
  const keyOf = (id?: string, repeat?: number, line?: string) =>
    JSON.stringify([id, keepsRepeat && repeat, keepsLine && line]);
  const wanted = new Set(misses.map(({ scenario, conditions }) => keyOf(scenario?.id, scenario?.repeat, conditions)));
  const lines = [...new Set(misses.flatMap(({ conditions }) => conditions ?? []))];
  return {
    scenarios,
    repeats: misses.reduce(
      (most, { scenario }) => Math.max(most, keepsRepeat ? (scenario?.repeat ?? 1) : 1),
      given.repeat,
    ),
    conditions: given.conditions ?? (lines.length > 0 ? lines.map(namedConditions) : undefined),
    keeps: ({ scenario, repeat, conditions }: PlannedCall) => wanted.has(keyOf(scenario?.id, repeat, conditions?.name)),
    warnings: [...ids]
      .filter((id) => !given.only && !scenarios.some(({ scenario }) => scenario.id === id))
      .map((id) => `--only-failed: ${id} missed too, but is not among the scenarios named`),
  };
}

/** A miss may be gone only because another caller spoke, or another judge listened. */
export function otherModels({ settings }: EarlierMisses, now: Pick<RunFile["settings"], "caller" | "judge">): string[] {
  return (["caller", "judge"] as const)
    .filter((role) => settings[role] !== now[role])
    .map((role) => `--only-failed: the ${role} was ${settings[role] ?? "none"}, and is now ${now[role] ?? "none"}`);
}
