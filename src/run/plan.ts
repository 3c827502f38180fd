/** The calls that a run will place. */

import { createHash } from "node:crypto";
import type { Pcm } from "../../media/index.js";
import { allOrMistakes, InputError } from "../input/errors.js";
import { nearest } from "../input/issues.js";
import { readWav, silenceWarning } from "../input/read-file.js";
import type { Agent } from "../platforms/agent-file.js";
import type { Conditions } from "../scenario/conditions.js";
import { type LoadedPack, type LoadedScenario, loadPack } from "../scenario/load.js";
import { type Action, actionsOf } from "../scenario/script.js";
import type { RunFile } from "../stats/run-file.js";

/** One of the line conditions that a run goes across, with the WAV file that it names, if any. */
export interface NamedConditions {
  name: string;
  settings: Conditions;
  clips: ReadonlyMap<string, Pcm>;
}

export type PlannedCall = {
  agent: Agent;
  pack: LoadedPack | undefined;
  clips: ReadonlyMap<string, Pcm>;
  /** What is allowed but was probably not meant. */
  warnings: readonly string[];
  repeat: number;
  conditions?: NamedConditions | undefined;
  /** Absent where nothing names one. */
  language?: string | undefined;
} & (Pick<LoadedScenario, "scenario" | "file" | "blameSeed"> | { scenario?: undefined; steps: Action[] });

export const conditionsOf = (call: PlannedCall): Conditions => ({
  ...call.scenario?.conditions,
  ...call.conditions?.settings,
});

/** Each call under each of the conditions in turn, so that all of them meet the agent at the same time of day. */
export function across(plan: readonly PlannedCall[], all: readonly NamedConditions[]): PlannedCall[] {
  return plan.flatMap((call) => (all.length > 0 ? all.map((conditions) => ({ ...call, conditions })) : call));
}

/** Keeps the scenarios whose id or group is named. No names keeps all. */
export function select(scenarios: readonly LoadedScenario[], only: readonly string[]): LoadedScenario[] {
  const namesOf = ({ scenario }: LoadedScenario) => [scenario.id, ...(scenario.group ? [scenario.group] : [])];
  const known = scenarios.flatMap(namesOf);
  for (const name of only.filter((name) => !known.includes(name))) {
    const meant = nearest(name, known);
    throw new InputError(`--only ${name}: no scenario has this id or group${meant ? `; did you mean ${meant}?` : ""}`);
  }
  return scenarios.filter((loaded) => only.length === 0 || namesOf(loaded).some((name) => only.includes(name)));
}

/** Every scenario once, then every scenario again, so that a run cut short is still balanced. */
export function planCalls(agent: Agent, scenarios: readonly LoadedScenario[], repeats: number): PlannedCall[] {
  return Array.from({ length: repeats }, (_, index) =>
    scenarios.map((loaded) => ({ ...loaded, agent, repeat: index + 1 })),
  ).flat();
}

/** A call with no scenario. `packPath` names a pack whose tools are hosted for it. */
export async function planSteps(agent: Agent, steps: Action[], packPath: string | undefined): Promise<PlannedCall> {
  const read = async (path: string) => [path, await readWav(path, `--play ${path}`)] as const;
  const clips = new Map(await allOrMistakes(steps.flatMap((step) => ("play" in step ? read(step.play) : []))));
  const warnings = [...clips].flatMap(([path, clip]) => silenceWarning(`--play ${path}`, clip) ?? []);
  const pack = packPath === undefined ? undefined : await loadPack(packPath);
  return { agent, pack, clips, warnings, steps, repeat: 1 };
}

export function actionsIn(call: PlannedCall): Action[] {
  return call.scenario ? actionsOf(call.scenario.caller).map(({ action }) => action) : call.steps;
}

/** The packs and scenarios as `run.json` keeps them. */
export function contentOf(
  calls: readonly Pick<PlannedCall, "scenario" | "pack" | "clips">[],
): Pick<RunFile, "packs" | "scenarios" | "packHash"> {
  const distinct = [...new Map(calls.map((call) => [call.scenario?.id ?? "", call]))]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, call]) => call);
  const packs = [...new Set(distinct.flatMap(({ pack }) => pack?.pack ?? []))];
  const scenarios = distinct.flatMap(({ scenario, pack }) => (scenario ? { ...scenario, pack: pack?.pack.name } : []));
  const clips = distinct.flatMap((call) => [...call.clips.values()].map(({ samples }) => samples));
  return { packHash: hashOf({ packs, scenarios }, clips), packs, scenarios };
}

export function hashOf(
  { packs, scenarios }: Pick<RunFile, "packs" | "scenarios">,
  audio: (Int16Array | string)[] = [],
) {
  const hash = createHash("sha256").update(JSON.stringify({ packs, scenarios }));
  for (const each of audio) hash.update(each);
  return hash.digest("hex");
}
