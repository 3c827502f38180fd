/** The package's whole programming interface. What is exported here must keep working in every later release. */

import { z } from "zod";
import { HarnessError, InputError } from "../input/errors.js";
import { oneOrMore, text } from "../input/fields.js";
import { parseInput } from "../input/issues.js";
import type { CallRecord } from "../record/record.js";
import { CALL_OPTIONS, RUN_OPTIONS } from "../run/options/dial.js";
import { readOptions } from "../run/options/table.js";
import { prepareCall, prepareRun } from "../run/prepare.js";
import { type Action, step } from "../scenario/script.js";
import type { Summary } from "../stats/summary.js";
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
  const { steps, ...given } = parseInput(callArguments, { target, steps: givenSteps });
  const prepared = await prepareCall(given.target, steps, readOptions(CALL_OPTIONS, flags));
  const { records, ...result } = await place(prepared, { signal, onNote });
  const [record] = records;
  if (!record) throw new HarnessError("the run ended before its call was placed");
  return { ...result, record };
}

/** Runs and grades scenario files, folders of them or packs, as `dialbench run` does. */
export async function run(paths: string | readonly string[], options: RunOptions): Promise<RunResult> {
  const given = parseInput(runArguments, { paths, agent: options?.agent });
  const { agent: _agent, signal, onNote, ...flags } = options;
  return place(await prepareRun(given.paths, given.agent, readOptions(RUN_OPTIONS, flags)), { signal, onNote });
}
