/** One agent's calls in one run: the thing that is reported, ranked, compared and calibrated. */

import { InputError } from "../input/errors.js";
import type { CallRecord } from "../record/record.js";
import { countOf, groupBy } from "./numbers.js";
import type { RunFile } from "./run-file.js";
import { lineOf } from "./scores.js";

export interface StoredRun {
  /** Where it is kept, as the user named it. */
  path: string;
  /** What tells it from other runs of the same agent, where its path does not. */
  label?: string | undefined;
  run: RunFile;
  records: CallRecord[];
}

/** Its `run` names this agent alone, so it can stand wherever a stored run can. */
export interface Entry extends StoredRun {
  agent: string;
  /** The agent's name, with its run where several runs have an agent of that name. */
  name: string;
}

export function entriesOf(runs: readonly StoredRun[]): Entry[] {
  const entries = runs.flatMap(({ run, records, ...where }) => {
    const byAgent = groupBy(records, ({ agent }) => agent.name);
    const agents = new Set([...run.settings.agents.map(({ name }) => name), ...byAgent.keys()]);
    return [...agents].map((agent) => {
      const settings = { ...run.settings, agents: run.settings.agents.filter(({ name }) => name === agent) };
      return { ...where, run: { ...run, settings }, agent, records: byAgent.get(agent) ?? [] };
    });
  });
  return entries.map((entry) => {
    const isShared = countOf(entries, ({ agent }) => agent === entry.agent) > 1;
    return { ...entry, name: isShared ? `${entry.agent} (${entry.label ?? entry.path})` : entry.agent };
  });
}

/** A call that is in two of the runs would be counted twice. */
export function refuseRepeats(runs: readonly StoredRun[]): void {
  const seenIn = new Map<string, string>();
  for (const { path, records } of runs) {
    for (const { id } of records) {
      if (seenIn.has(id)) throw new InputError(`${seenIn.get(id)} and ${path} hold the same calls; name only one`);
      seenIn.set(id, path);
    }
  }
}

/** The line conditions that the run's settings name, the baseline first. */
export function conditionsOf({ settings }: RunFile): string[] {
  return Array.isArray(settings.conditions) ? settings.conditions.filter((name) => typeof name === "string") : [];
}

/** Grading again can change the judge, and only the records say so. */
export function judgeOf({ run, records }: StoredRun): string | null {
  const judges = new Set(records.flatMap(({ grade }) => grade?.judge?.model ?? []));
  if (judges.size > 0) return [...judges].sort().join(", ");
  return records.some(({ earlierGrades }) => earlierGrades?.length) ? null : run.settings.judge;
}

const SETUP: Record<string, (run: StoredRun) => string> = {
  packs: ({ run }) => {
    const packs = run.packs.map(({ name, version }) => `${name} ${version}, `).join("");
    return `${packs}hash ${run.packHash.slice(0, 12)}`;
  },
  callers: ({ run }) => run.settings.caller,
  judges: (run) => judgeOf(run) ?? "none",
  "models for what is unsure": ({ run }) => run.settings.whenUnsure ?? "none",
  "line conditions": ({ run, records }) =>
    [...new Set([...conditionsOf(run), ...records.map(lineOf)])].sort().join(", ") || "clean",
};

/** Says how the runs were set up differently, and unless that is allowed, refuses them. */
export function checkAlike(runs: readonly StoredRun[], allowMixed = false): string[] {
  const differences = Object.entries(SETUP).flatMap(([what, describe]) => {
    const kinds = [...groupBy(runs, describe)];
    const listed = kinds.map(([kind, own]) => `${own.map(({ path }) => path).join(", ")}: ${kind}`);
    return kinds.length > 1 ? `the runs have different ${what} (${listed.join("; ")})` : [];
  });
  if (allowMixed || differences.length === 0) return differences;
  const advice = "scores from different set-ups do not compare; to go on anyway, add --allow-mixed";
  throw new InputError([...differences, advice].join("\n"));
}

export function unfinished(runs: readonly StoredRun[]): string[] {
  return runs.flatMap(({ path, run }) => (run.status === "finished" ? [] : `${path} has not finished`));
}
