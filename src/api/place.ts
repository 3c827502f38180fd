/** Places a prepared run inside someone else's process: no terminal, no signal handler and no exit code. */
import { EventEmitter } from "node:events";
import { resolve } from "node:path";
import { HarnessError, InputError } from "../input/errors.js";
import { disturbedTurnsOf } from "../record/metrics.js";
import { PlannedCalls } from "../run/planned-calls.js";
import { checkSql } from "../run/preflight.js";
import { type Prepared, unconfirmedSpending } from "../run/prepare.js";
import { Run, type RunEvents } from "../run/run.js";
import { withServices } from "../run/services.js";
import type { Controls, RunResult } from "./types.js";

export async function place(prepared: Prepared, { signal, onNote = () => {} }: Controls): Promise<RunResult> {
  const { plan, folder, warnings } = prepared;
  for (const warning of warnings) onNote(warning);
  signal?.throwIfAborted();
  const { records, summary, thresholds, outcome, failure } = await withServices(async (services) => {
    await checkSql(plan, services.databases);
    const spending = unconfirmedSpending(prepared);
    if (spending) throw new InputError(`this would place ${spending}; give yes: true to go ahead`);
    const events: RunEvents = new EventEmitter();
    const run = await Run.open(prepared, services, events.on("note", onNote));
    signal?.throwIfAborted();
    return run.execute(new PlannedCalls(run), signal);
  });
  if (failure) throw failure;
  signal?.throwIfAborted();
  if (outcome === "harnessFailed") {
    const causes = records.flatMap(
      ({ end, harness, metrics }) =>
        (end.reason === "harness-error" ? end.detail : harness?.disturbed) ?? disturbedTurnsOf(metrics),
    );
    throw new HarnessError([...new Set(causes), `the calls are stored in ${folder.path}`].join("\n"));
  }
  return { passed: outcome === "passed", summary, records, thresholds, folder: resolve(folder.path) };
}
