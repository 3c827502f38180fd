import { isUnscored, missedByGuess } from "../record/ending.js";
import type { CallRecord } from "../record/record.js";
import { GUESS_NOTICE } from "../stats/guesses.js";
import { lineFailed } from "../stats/outcome.js";

/** Why a call did not pass, the weightiest reason first. */
export function reasonsOf(record: CallRecord): string[] {
  if (record.grade?.passed) return [];
  if (isUnscored(record)) return ["The call was imported with no scenario to grade it by."];
  const ending = record.end.detail ?? `The call ended: ${record.end.reason}.`;
  if (lineFailed(record)) return [ending];
  const findings = ["fail", "ungraded"].flatMap(
    (wanted) => record.grade?.assertions.filter(({ verdict }) => verdict === wanted) ?? [],
  );
  const reasons = findings.map(({ id, reason }) => `${id}: ${reason}`);
  if (missedByGuess(record)) reasons[0] = `${GUESS_NOTICE} ${reasons[0]}`;
  if (reasons.length === 0 && record.source) return ["The agent never spoke."];
  return reasons.length === 0 || record.end.detail ? [...reasons, ending] : reasons;
}
