/** How often what the caller said reached the agent's tools as it was said. */
import { z } from "zod";
import { figure } from "../record/distribution.js";
import { FACT_KINDS } from "../record/findings.js";
import { type CallRecord, type CarriedFact, isInText } from "../record/record.js";
import { type Conditions, conditions } from "../scenario/conditions.js";
import { countOf, groupBy, share } from "./numbers.js";

/** By kind of fact. */
const tallies = z.record(z.string(), z.object({ carried: z.number(), intact: z.number(), intactRate: figure }));

export const factsIntact = z.object({
  all: tallies,
  byVoice: z.record(z.string(), tallies),
  byConditions: z.record(z.string(), tallies),
});

export type FactsIntact = z.infer<typeof factsIntact>;

/** Only where our own caller spoke, undisturbed, is it known both what was said and how it sounded. */
export const factsSpokenIn = (record: CallRecord): CarriedFact[] =>
  record.carriedFacts && !record.source && !isInText(record) && !record.harness?.disturbed ? record.carriedFacts : [];

export function factsIntactOf(
  records: readonly CallRecord[],
  scenarios: readonly { id: string; conditions?: Conditions | undefined }[],
  usualVoice: string | null | undefined,
): FactsIntact {
  const spoken = records.filter((record) => factsSpokenIn(record).length > 0);
  const own = new Map<string | undefined, Conditions | undefined>(scenarios.map((each) => [each.id, each.conditions]));
  const voiceOf = (record: CallRecord) =>
    conditions.safeParse(record.conditions).data?.voice ??
    own.get(record.scenario?.id)?.voice ??
    usualVoice ??
    "unknown";
  const lineOf = (record: CallRecord) =>
    record.conditions ??
    (Object.keys(own.get(record.scenario?.id) ?? {}).some((key) => key !== "voice") ? "the scenario's own" : "clean");
  const by = (keyOf: (record: CallRecord) => string) =>
    Object.fromEntries([...groupBy(spoken, keyOf)].map(([name, calls]) => [name, talliesOf(calls)]));
  return { all: talliesOf(spoken), byVoice: by(voiceOf), byConditions: by(lineOf) };
}

function talliesOf(calls: readonly CallRecord[]): FactsIntact["all"] {
  const facts = calls.flatMap(factsSpokenIn);
  return Object.fromEntries(
    FACT_KINDS.map((kind) => {
      const carried = facts.filter((fact) => fact.kind === kind);
      const intact = countOf(carried, (fact) => fact.intact);
      return [kind, { carried: carried.length, intact, intactRate: share(intact, carried.length) }];
    }),
  );
}
