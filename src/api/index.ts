/** The package's whole programming interface. What is exported here must keep working in every later release. */
import { z } from "zod";
import { define as defineCall } from "../cli/commands/call.js";
import { define as defineRun } from "../cli/commands/run.js";
import { withServices } from "../cli/dial.js";
import type { DialOptions } from "../cli/dial-options.js";
import { type RunOptions as ParsedRunOptions, prepare } from "../cli/prepare.js";
import { clipsFor } from "../cli/steps.js";
import { HarnessError, InputError } from "../input/errors.js";
import { oneOrMore, text } from "../input/fields.js";
import { loadAgent } from "../platforms/agent-file.js";
import type { CallRecord } from "../record/record.js";
import { planCalls, select } from "../run/plan.js";
import { checkPackSql, checkSql } from "../run/preflight.js";
import { loadPack, loadScenarios } from "../scenario/load.js";
import { type Action, step } from "../scenario/script.js";
import type { Summary } from "../stats/summary.js";
import { readArguments, readOptions } from "./options.js";
import { place } from "./place.js";
import type { CallOptions, CallResult, RunOptions, RunResult } from "./types.js";

export { type ImportOptions, type ImportResult, importCalls } from "./import.js";
export type { CallOptions, CallRecord, CallResult, RunOptions, RunResult, Summary };
export { HarnessError, InputError };

const action = step.refine((given) => !("when" in given), "cannot branch; write a scenario for that");
const callArguments = z.object({ target: text, steps: z.array(action as z.ZodType<Action>).default([]) });
const runArguments = z.object({ paths: oneOrMore(text), agent: text });

/** Places one call, as `dialbench call` does. `target` is a URI, a phone number, an agent file or `inbound`. */
export async function call(target: string, options: CallOptions = {}): Promise<CallResult> {
  const { steps: givenSteps, signal, onNote, ...flags } = options;
  const { steps, ...given } = readArguments(callArguments, { target, steps: givenSteps });
  const parsed = readOptions<DialOptions & { pack?: string }>(defineCall, flags);
  const agent = await loadAgent(given.target);
  const clips = await clipsFor(steps);
  const pack = parsed.pack === undefined ? undefined : await loadPack(parsed.pack);
  const prepared = await prepare([{ agent, pack, clips, steps, repeat: 1 }], parsed);
  if (prepared.plan.length > 1) throw new InputError("conditions: one call has one line; join presets with +");

  signal?.throwIfAborted();
  const { records, ...result } = await withServices(async (services) => {
    if (pack) await checkPackSql(pack, services.databases);
    return place(prepared, services, { signal, onNote });
  });
  const [record] = records;
  if (!record) throw new HarnessError("the run ended before its call was placed");
  return { ...result, record };
}

/** Runs and grades scenario files, folders of them or packs, as `dialbench run` does. */
export async function run(paths: string | readonly string[], options: RunOptions): Promise<RunResult> {
  const given = readArguments(runArguments, { paths, agent: options?.agent });
  const { signal, onNote, ...flags } = options;
  const parsed = readOptions<ParsedRunOptions & { repeat: number; only?: string[] }>(defineRun, flags);
  const agent = await loadAgent(given.agent);
  const scenarios = select(await loadScenarios(given.paths), parsed.only ?? []);
  for (const warning of scenarios.flatMap(({ warnings }) => warnings)) onNote?.(warning);
  const prepared = await prepare(planCalls(agent, scenarios, parsed.repeat), parsed);

  signal?.throwIfAborted();
  return withServices(async (services) => {
    await checkSql(scenarios, services.databases);
    return place(prepared, services, { signal, onNote });
  });
}
