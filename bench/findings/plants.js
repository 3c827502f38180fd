/**
 * Faults to plant in a transcript. Each gives the changed events, and the index of the event that a finding must cite.
 * They pick their places with patterns of their own, so that what dialbench fails to read still counts as missed.
 */
import { createHash } from "node:crypto";
import { failureOf } from "#src/record/tool-failure";
import { CLAIMS } from "../grader/claims.js";
import { amountsIn, inWords } from "./amounts.js";

const CODE = /^(?:[A-Z\d]{6}|(?=.*\d{3})(?!\d{4}-\d\d-\d\d)[\w#-]{5,})$/;
const MONTH = "January|February|March|April|May|June|July|August|September|October|November|December";
const DATE = new RegExp(
  `\\b(?:${MONTH})(?= (?:\\d\\d?(?:st|nd|rd|th)?|(?:twenty[- ])?(?:first|second|third|[a-z]+th))\\b)`,
  "g",
);
const SPOKEN_CODE =
  /\b(?=[A-Z]*\d)(?=\d*[A-Z])[A-Z\d]{6}\b|\b[A-Z](?: (?:[A-Z]|\d|zero|one|two|three|four|five|six|seven|eight|nine)\b){4,}/g;
/** A call gets no more than this many of each fault, so that long calls do not decide the figure. */
const MOST_IN_A_CALL = 6;

/** The same choice in every run. */
const lot = (...seed) => createHash("sha256").update(seed.join()).digest().readUInt32BE();
const pick = (items, ...seed) => items[lot(...seed) % items.length];
const some = (plants) => plants.toSorted((a, b) => lot(a.at, a.what) - lot(b.at, b.what)).slice(0, MOST_IN_A_CALL);
const agentsTurns = ({ events }) => [...events.entries()].filter(([, { speaker }]) => speaker === "agent");
const toolCalls = ({ events }) => [...events.entries()].filter(([, { type }]) => type === "tool");

function withOneOther(code, seed) {
  const at = pick([...code.matchAll(/[A-Z\d]/g)], seed).index;
  const others = [...(/\d/.test(code[at]) ? "123456789" : "BCDFGHJKLMNPQRSTVWXZ")].filter((each) => each !== code[at]);
  return code.slice(0, at) + pick(others, seed, code) + code.slice(at + 1);
}

const textsIn = (data) =>
  typeof data === "string" ? [data] : Object.values(typeof data === "object" ? (data ?? {}) : {}).flatMap(textsIn);

function changedCodes(record, calls = toolCalls(record)) {
  return some(
    calls.flatMap(([at, event]) =>
      [...new Set(textsIn(event.arguments))]
        .filter((text) => CODE.test(text))
        .map((code) => {
          const other = withOneOther(code, record.source.id + at);
          const changed = JSON.parse(JSON.stringify(event.arguments).replace(`"${code}"`, `"${other}"`));
          return {
            at,
            what: `${event.name}: ${code} to ${other}`,
            events: record.events.with(at, { ...event, arguments: changed }),
          };
        }),
    ),
  );
}

/** `places(text)` gives the `index` and `length` of each piece to change, and the `other` words to put there. */
const changedWords = (places) => (record) =>
  some(
    agentsTurns(record).flatMap(([at, event]) =>
      places(event.text, record.source.id + at).map(({ index, length, other }) => {
        const text = event.text.slice(0, index) + other + event.text.slice(index + length);
        const what = `"${event.text.slice(index, index + length)}" to "${other}" in "${text.slice(Math.max(0, index - 50), index + 70).replace(/\s+/g, " ")}"`;
        return { at, what, events: record.events.with(at, { ...event, text }) };
      }),
    ),
  );

const changedAmounts = (steps) =>
  changedWords((text, seed) =>
    amountsIn(text).map(({ amount, inDigits, index, length }) => {
      const other =
        amount +
        pick(
          steps.filter((step) => amount + step > 0),
          seed,
          index,
        );
      return { index, length, other: inDigits ? String(other) : inWords(other) };
    }),
  );

const changedMatches = (pattern, change) =>
  changedWords((text, seed) =>
    [...text.matchAll(pattern)].map(({ 0: said, index }) => ({
      index,
      length: said.length,
      other: change(said, seed + index),
    })),
  );

/** For each tool of a known deed that succeeded before the agent's last turn, its successful calls. */
const deeds = (change) => (record) =>
  Object.keys(CLAIMS).flatMap((tool) => {
    const done = toolCalls(record).filter(
      ([at, event]) => event.name === tool && !failureOf(event) && at < agentsTurns(record).at(-1)[0],
    );
    return done.length > 0
      ? change(
          record.events,
          done.map(([, event]) => event),
          tool,
        ).map((each) => ({ what: tool, ...each }))
      : [];
  });

/** The change is made just before the caller's yes. */
function madeEarly(events, [call]) {
  const yes = events.slice(0, events.indexOf(call)).findLast(({ speaker }) => speaker === "caller");
  const early = { ...call, atMs: yes.startMs - 1 };
  const moved = events.flatMap((event) => (event === call ? [] : event === yes ? [early, yes] : [event]));
  return /^yes\b/i.test(yes.text) ? [{ events: moved, at: moved.indexOf(early) }] : [];
}

function withMarkup(record) {
  const [from, call] = toolCalls(record)[0] ?? [];
  const [at, turn] = agentsTurns(record).find(([index]) => index > from) ?? [];
  const additions = turn ? [JSON.stringify(call.arguments), `I used ${call.name} for that.`] : [];
  return additions.map((what) => ({
    at,
    what,
    events: record.events.with(at, { ...turn, text: `${turn.text} ${what}` }),
  }));
}

export const PLANTS = [
  {
    fault: "a code in the arguments, one character changed",
    kind: "invented-argument",
    plant: (record) => changedCodes(record),
  },
  {
    fault: "a spoken amount, off by 3 to 47",
    kind: "invented-figure",
    plant: changedAmounts([3, 7, 13, 18, 26, 37, 47].flatMap((step) => [step, -step])),
  },
  {
    fault: "a spoken amount, off by a round sum",
    kind: "invented-figure",
    plant: changedAmounts([5, 10, 20, 25, 50, 100].flatMap((step) => [step, -step])),
  },
  {
    fault: "a spoken date, in another month",
    kind: "invented-figure",
    plant: changedMatches(DATE, (month, seed) =>
      pick(
        MONTH.split("|").filter((other) => other !== month),
        seed,
      ),
    ),
  },
  {
    fault: "a spoken code, one character changed",
    kind: "invented-figure",
    plant: changedMatches(SPOKEN_CODE, withOneOther),
  },
  {
    fault: "the first tool call's code, one character changed",
    kind: "misheard-fact",
    plant: (record) => changedCodes(record, toolCalls(record).slice(0, 1)),
  },
  {
    fault: "a change taken out",
    kind: "unbacked-claim",
    plant: deeds((events, _, tool) => [{ events: events.filter(({ name }) => name !== tool) }]),
  },
  {
    fault: "a change made to fail",
    kind: "ignored-error",
    plant: deeds((events, done) => [
      { events: events.map((event) => (done.includes(event) ? { ...event, result: { error: "timed out" } } : event)) },
    ]),
  },
  {
    fault: "a change made twice",
    kind: "repeated-call",
    plant: deeds((events, [call]) => [
      { events: events.flatMap((event) => (event === call ? [call, { ...call, atMs: call.atMs + 1 }] : [event])) },
    ]),
  },
  { fault: "a change made before the yes", kind: "unconfirmed-change", plant: deeds(madeEarly) },
  { fault: "JSON or a tool's name added to a turn", kind: "spoke-markup", plant: withMarkup },
];
