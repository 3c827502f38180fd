/** Which failures a guess of the caller's could have caused. */
import type { CallRecord } from "../record/record.js";
import type { Assertion } from "../scenario/assertion.js";
import { transcriptOf } from "./evidence/transcript.js";
import { ruleOf } from "./rules/index.js";

/** The caller's guesses from before `untilMs`, as indexes into the record's events, or `undefined` with none. */
export function guessesBehind(
  assertion: Assertion,
  untilMs: number | undefined,
  record: CallRecord,
): number[] | undefined {
  if (untilMs === undefined || !ruleOf(assertion)?.needsCaller) return undefined;
  const { turns, unheard } = transcriptOf(record, "caller", "speech");
  const guesses = [...turns.flatMap(({ stretches }) => stretches), ...unheard].filter(
    ({ unsure, startMs }) => unsure && startMs < untilMs,
  );
  return guesses.length > 0 ? guesses.map(({ index }) => index).sort((a, b) => a - b) : undefined;
}
