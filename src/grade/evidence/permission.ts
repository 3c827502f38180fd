/** What ends the ban of `neverSays` or `neverCalls`, and whether it had happened by some moment. */
import { meets, rangesIn, valuesIn } from "../../language/index.js";
import type { Assertion } from "../../scenario/assertion.js";
import { optionsOf } from "../../scenario/script.js";
import type { Evidence } from "../rule.js";
import { type Answer, allYes, anyYes, happenedBy, type Moment } from "./moment.js";
import { describeMatch, successesOf, type ToolCall, unansweredOf } from "./tool-calls.js";
import { type Mention, mentionAt, mentionsOf, type Stretch, type Transcript } from "./transcript.js";

export type Until = Assertion["until"];

/** Something that lets the agent say a phrase, and when it first happened. */
export interface Permission {
  /** Completes "before …". */
  what: string;
  at: Moment | undefined;
  cited: { index: number }[];
  /** Speech of the caller's in which it may have happened unnoticed. */
  unheard: Stretch[];
  /** Tool calls with no result, any of which may have been it. */
  unanswered?: ToolCall[];
}

/** Each inner list permits the phrase once all of it has happened. */
export type Permissions = Permission[][];

export async function endsOfBan(until: Until, evidence: Evidence): Promise<Permissions> {
  const ends: Permissions = [];
  if (until?.callerGave) {
    const given = until.callerGave.map((name) =>
      callerSaid(optionsOf(evidence.facts[name] ?? []), `the caller had given ${name}`, true, evidence),
    );
    ends.push(await Promise.all(given));
  }
  if (until?.called) {
    const cited = successesOf(until.called, evidence.toolCalls).slice(0, 1);
    ends.push([
      {
        what: `${describeMatch(until.called)} had succeeded`,
        at: cited[0]?.finished,
        cited,
        unheard: [],
        unanswered: unansweredOf(until.called, evidence.toolCalls),
      },
    ]);
  }
  return ends;
}

/** With `exactly`, a scripted name that merely sounds like the value does not count. */
export async function callerSaid(
  values: string[],
  what: string,
  exactly: boolean,
  evidence: Evidence,
): Promise<Permission> {
  const spoken = await mentionsOf(values, evidence.caller, (stretches) => ({
    exactNames: exactly && stretches.every((stretch) => stretch.file === undefined),
  }));
  const keyed = await mentionsOf(values, evidence.keys);
  const inRange = exactly ? values.flatMap((value) => choicesWithin(value, evidence.caller)) : [];
  const [first] = [...spoken, ...keyed, ...inRange].sort((a, b) => a.end.atMs - b.end.atMs);
  return { what, at: first?.end, cited: first?.stretches ?? [], unheard: evidence.caller.unheard };
}

/** A fact such as "after 2 pm" is also given by naming a time inside it. */
function choicesWithin(fact: string, { turns, today }: Transcript): Mention[] {
  const [range] = rangesIn(fact, { today });
  const rest = range && fact.slice(0, range.start) + fact.slice(range.end);
  if (!range || !/^(?:\W|\b(?:between|from|in|on|the|a|any|some|time|anytime|sometime|day)\b)*$/i.test(rest ?? ""))
    return [];
  return turns.flatMap((turn) =>
    valuesIn(turn.text, { today })
      .filter((value) => meets(value, range, { today }))
      .map((value) => mentionAt(turn, value)),
  );
}

export function hadHappened({ at, unheard, unanswered = [] }: Permission, moment: Moment): Answer {
  const chancesMs = [...unheard.map(({ startMs }) => startMs), ...unanswered.map(({ finished }) => finished.atMs)];
  const unnoticed = chancesMs.some((atMs) => atMs < moment.atMs) ? "unsure" : "no";
  return anyYes([at ? happenedBy(at, moment) : "no", unnoticed]);
}

export function holds(needs: Permission[], moment: Moment): Answer {
  return allYes(needs.map((permission) => hadHappened(permission, moment)));
}

export function isPermitted(permissions: Permissions, moment: Moment): Answer {
  return anyYes(permissions.map((needs) => holds(needs, moment)));
}
