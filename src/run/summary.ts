/** A run's figures, as a function of its records. */
import { z } from "zod";
import type { CallRecord } from "../call/record.js";

const figure = z.number().nullable();
const distribution = z.looseObject({ count: z.number(), p50: figure, p95: figure, p99: figure, max: figure });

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
  answerMs: distribution,
  timeToFirstAudioMs: distribution,
  responseLatencyMs: distribution.extend({ unanswered: z.number(), overlapped: z.number() }),
});

export type Summary = z.infer<typeof summary>;
export type Distribution = z.infer<typeof distribution>;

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
  const metrics = records.map((record) => record.metrics);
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
    answerMs: distributionOf(metrics.map(({ answerMs }) => answerMs)),
    timeToFirstAudioMs: distributionOf(metrics.map(({ timeToFirstAudioMs }) => timeToFirstAudioMs)),
    responseLatencyMs: {
      ...distributionOf(metrics.flatMap(({ responseLatenciesMs }) => responseLatenciesMs)),
      unanswered: metrics.reduce((sum, { unansweredTurns }) => sum + unansweredTurns, 0),
      overlapped: metrics.reduce((sum, { overlappedTurns }) => sum + overlappedTurns, 0),
    },
  };
}

/** Percentiles interpolate between the two nearest values, as NumPy's do by default. */
export function distributionOf(measured: readonly (number | null)[]): Distribution {
  const values = measured.filter((value) => value !== null).sort((a, b) => a - b);
  const percentile = (share: number) => {
    const rank = (values.length - 1) * share;
    const [below, above] = [values[Math.floor(rank)], values[Math.ceil(rank)]];
    return below === undefined || above === undefined
      ? null
      : Math.round((below + (above - below) * (rank % 1)) * 10) / 10;
  };
  return {
    count: values.length,
    p50: percentile(0.5),
    p95: percentile(0.95),
    p99: percentile(0.99),
    max: percentile(1),
  };
}
