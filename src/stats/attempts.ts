/** Sorts a run's records into the planned calls that they were attempts at. */
import type { CallRecord } from "../record/record.js";
import { countOf, groupBy, type Tally } from "./numbers.js";
import { passed } from "./outcome.js";

export interface Attempts {
  /** One for each planned call that was placed. */
  first: CallRecord[];
  /** Those and the redials. */
  standing: CallRecord[];
}

const wasInterrupted = ({ end }: CallRecord) => end.reason === "interrupted";

function inOrderPlaced(a: CallRecord, b: CallRecord): number {
  return (
    Date.parse(a.startedAt) - Date.parse(b.startedAt) ||
    (a.scenario?.attempt ?? 1) - (b.scenario?.attempt ?? 1) ||
    Number(wasInterrupted(b)) - Number(wasInterrupted(a))
  );
}

/** An interrupted call that was placed again is superseded, and is in neither list. */
export function attemptsOf(records: readonly CallRecord[]): Attempts {
  const planned = groupBy(records, (record) => {
    const { agent, scenario, conditions } = record;
    return scenario ? JSON.stringify([agent.name, scenario.id, scenario.repeat, conditions]) : record;
  });
  const standing = [...planned.values()].map((attempts) =>
    attempts.sort(inOrderPlaced).filter((record, index) => !wasInterrupted(record) || index === attempts.length - 1),
  );
  return { first: standing.flatMap((attempts) => attempts.slice(0, 1)), standing: standing.flat() };
}

export function tallyOf(calls: readonly CallRecord[]): Tally {
  return { attempted: calls.length, passed: countOf(calls, passed) };
}

/** By scenario id. Calls with no scenario are left out. */
export function talliesOf(calls: readonly CallRecord[]): Map<string, Tally> {
  const byScenario = [...groupBy(calls, ({ scenario }) => scenario?.id)];
  return new Map(byScenario.flatMap(([id, own]) => (id === undefined ? [] : [[id, tallyOf(own)]])));
}
