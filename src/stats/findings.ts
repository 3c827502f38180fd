/** How many findings of each kind a run's calls have. */
import { z } from "zod";
import { figure } from "../record/distribution.js";
import { type FindingKind, findingKinds } from "../record/findings.js";
import type { CallEvent, CallRecord } from "../record/record.js";
import { countOf } from "./numbers.js";

/** A run that was stored by an earlier release has neither. Each is `null` until some call has been examined. */
export const findingCounts = z.object({ findings: z.record(z.string(), figure), callsWithFindings: figure }).partial();

/** A call with no words of the agent's and no tool call could show nothing, so it is not counted as free of faults. */
const canBeRead = (event: CallEvent) =>
  event.type === "tool" || (event.type === "speech" && event.speaker === "agent" && event.text !== null);

export function findingCountsOf(records: readonly CallRecord[]) {
  const examined = records.flatMap(({ findings, events }) => (findings && events.some(canBeRead) ? [findings] : []));
  const all = examined.flat();
  const ifExamined = (count: number) => (examined.length > 0 ? count : null);
  return {
    findings: Object.fromEntries(
      findingKinds.map((kind) => [kind, ifExamined(countOf(all, (each) => each.kind === kind))]),
    ),
    callsWithFindings: ifExamined(countOf(examined, ({ length }) => length > 0)),
  };
}

export const kindsFoundIn = ({ findings = [] }: CallRecord): FindingKind[] => [
  ...new Set(findings.map(({ kind }) => kind)),
];
