/** Takes up a run that was stopped or killed. */
import { isDeepStrictEqual } from "node:util";
import { InputError } from "../input/errors.js";
import type { CallRecord } from "../record/record.js";
import type { RunFile } from "../stats/run-file.js";
import type { PlannedCall } from "./plan.js";

/** What must not change between the halves of one run, since its figures pool them. */
const FIXED = ["agents", "caller", "judge", "whenUnsure", "voice", "recogniser", "conditions", "seed"] as const;

export function checkResumable(stored: RunFile, wanted: RunFile): void {
  if (stored.packHash !== wanted.packHash) {
    throw new InputError("--resume: the scenarios have changed since this run began, or others were named");
  }
  for (const name of FIXED) {
    const [before, now] = [stored, wanted].map(({ settings }) => JSON.stringify(settings[name] ?? null));
    if (before !== now) throw new InputError(`--resume: the run began with ${name} ${before}, not ${now}`);
  }
}

/** The stored attempts at a planned call, in order. */
export function attemptsAt(call: PlannedCall, records: readonly CallRecord[]): CallRecord[] {
  const wanted = [call.agent.name, call.scenario?.id, call.repeat, call.conditions?.name];
  return records.filter(({ agent, scenario, conditions }) =>
    isDeepStrictEqual([agent.name, scenario?.id, scenario?.repeat, conditions], wanted),
  );
}
