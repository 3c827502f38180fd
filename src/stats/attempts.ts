/** Sorts a run's records into the planned calls that they were attempts at. */
import { isScored, wasCut } from "../record/ending.js";
import type { CallRecord } from "../record/record.js";
import { countOf, groupBy, type Tally } from "./numbers.js";
import { passed } from "./outcome.js";

export interface Attempts {
  /** One for each planned call that was placed. */
  first: CallRecord[];
  /** Those of them that the score is over. */
  scored: CallRecord[];
  /** The first attempts and the redials. */
  standing: CallRecord[];
  /** The latest attempt at each planned call. */
  last: CallRecord[];
}

function inOrderPlaced(a: CallRecord, b: CallRecord): number {
  return (
    Date.parse(a.startedAt) - Date.parse(b.startedAt) ||
    (a.scenario?.attempt ?? 1) - (b.scenario?.attempt ?? 1) ||
    Number(wasCut(b)) - Number(wasCut(a))
  );
}

/** A call that was cut short and placed again is superseded, and is in no list. A load run places none again. */
export function attemptsOf(records: readonly CallRecord[]): Attempts {
  const planned = groupBy(records, (record) => {
    const { agent, scenario, conditions, load } = record;
    return scenario && !load ? JSON.stringify([agent.name, scenario.id, scenario.repeat, conditions]) : record;
  });
  const standing = [...planned.values()].map((attempts) =>
    attempts.sort(inOrderPlaced).filter((record, index) => !wasCut(record) || index === attempts.length - 1),
  );
  const at = (place: number) => standing.flatMap((attempts) => attempts.at(place) ?? []);
  return { first: at(0), scored: at(0).filter(isScored), standing: standing.flat(), last: at(-1) };
}

export function tallyOf(calls: readonly CallRecord[]): Tally {
  return { attempted: calls.length, passed: countOf(calls, passed) };
}

/** By scenario id. Calls with no scenario are left out. */
export function talliesOf(calls: readonly CallRecord[]): Map<string, Tally> {
  const byScenario = [...groupBy(calls, ({ scenario }) => scenario?.id)];
  return new Map(byScenario.flatMap(([id, own]) => (id === undefined ? [] : [[id, tallyOf(own)]])));
}
