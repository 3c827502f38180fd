/** A run's figures, as a function of its records. */
import { z } from "zod";
import type { CallRecord } from "../call/record.js";
import { figure } from "./distribution.js";
import { measurements, measurementsOf } from "./measurements.js";

export const summary = z.looseObject({
  /** The share of attempted calls that passed. One that did not connect or could not be graded is a miss. */
  completion: figure,
  calls: z.looseObject({
    attempted: z.number(),
    answered: z.number(),
    passed: z.number(),
    failed: z.number(),
    ungraded: z.number(),
  }),
  groups: z.record(z.string(), z.looseObject({ attempted: z.number(), passed: z.number(), completion: figure })),
  ...measurements.shape,
});

export type Summary = z.infer<typeof summary>;

/** A call that never connected has failed; otherwise it takes a failed assertion. */
export function verdictOf({ grade, connection, end }: CallRecord): "pass" | "fail" | "ungraded" {
  if (grade?.passed) return "pass";
  if (grade?.assertions.some(({ verdict }) => verdict === "fail")) return "fail";
  if (end.reason === "interrupted" || end.reason === "harness-error") return "ungraded";
  return connection.status !== "answered" || grade?.assertions.length === 0 ? "fail" : "ungraded";
}

export function summarise(
  records: readonly CallRecord[],
  scenarios: readonly { id: string; group?: string | undefined }[],
): Summary {
  const count = (calls: readonly CallRecord[], verdict: string) =>
    calls.filter((call) => verdictOf(call) === verdict).length;
  const completion = (calls: readonly CallRecord[]) => (calls.length > 0 ? count(calls, "pass") / calls.length : null);
  const groupOf = new Map(scenarios.map(({ id, group }) => [id, group]));
  const groups = [...new Set(scenarios.flatMap(({ group }) => group ?? []))].map((group) => {
    const calls = records.filter(({ scenario }) => scenario && groupOf.get(scenario.id) === group);
    return [group, { attempted: calls.length, passed: count(calls, "pass"), completion: completion(calls) }];
  });
  return {
    completion: completion(records),
    calls: {
      attempted: records.length,
      answered: records.filter(({ connection }) => connection.status === "answered").length,
      passed: count(records, "pass"),
      failed: count(records, "fail"),
      ungraded: count(records, "ungraded"),
    },
    groups: Object.fromEntries(groups),
    ...measurementsOf(records),
  };
}
