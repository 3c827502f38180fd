import { type Action, actionsOf, any, type Clause, holdsTerm, read, spokenWords, termsOf, wordsOfName } from "../../../language/index.js";
import { describeCall, type ToolCall } from "../../evidence/tool-calls.js";
import { describeMention, describeUnheard, mentionAt, type Turn } from "../../evidence/transcript.js";
import type { Evidence } from "../../rule.js";
import { deedOfTool } from "../../rules/claims/actions.js";
import { ASSENT } from "../../rules/claims/context.js";
import type { ExaminedCall, Suspicion } from "../call.js";
import { isChange } from "../changes.js";

const WISH = any(
  /want|need|like|love|prefer|wish|hoping|looking (?:to|for)|trying to|calling to|have to|please|(?:can|could|would|will) you|(?:can|could|may) (?:i|we)|let us|i will|help|go with|possible|any way|chance/,
);
const ONLY_ASKS = /\b(?:to|you|i|please|me) (?:just )?(?:know|check|ask|tell|see|hear|find out|look|confirm|understand|explain)\b/;
const QUESTION = /^(?:\w+ ){0,2}(?:what|when|where|how|why|which|is|are|was|were|does|did|has|do (?:i|you))\b/;
const REFUSES = /^(?:(?:oh|well|actually|hmm) )?(?:no|nope|not (?:yet|now|today)|wait|hold on|never mind|let me think)\b/;
const ASKS_LEAVE = any(/(?:shall|should|may) i|(?:like|want) me to|(?:like|want|wish) to (?:proceed|go ahead)|are you sure|okay (?:if|to)/);

interface Change {
  call: ToolCall;
  /** Whether some words name its action. */
  isNamedIn(words: string): boolean;
  /** Latest last. */
  callerSaid: Turn[];
}

export function unconfirmedChanges({ evidence }: ExaminedCall): Suspicion[] {
  const reported = new Set<Turn | undefined>();
  return evidence.toolCalls.flatMap((call) => {
    if (call.outcome === "failed" || !isChange(call)) return [];
    const change = changeOf(call, evidence);
    const found = againstTheirWord(change, evidence) ?? withoutWaiting(change, evidence) ?? unasked(change, evidence);
    if (!found || reported.has(change.callerSaid.at(-1))) return [];
    reported.add(change.callerSaid.at(-1));
    const { atMs, uncertaintyMs } = call.attempted;
    const unheard = [...evidence.caller.unheard, ...evidence.agent.unheard].filter(({ startMs }) => startMs < atMs);
    const pressedKeys = evidence.keys.turns.some((turn) => startOf(turn) < atMs && startOf(turn) > startOf(change.callerSaid.at(-1)));
    const isClose = evidence.caller.turns.some((turn) => Math.abs(startOf(turn) - atMs) < uncertaintyMs);
    const doubt = unheard.length > 0 ? describeUnheard(unheard) : pressedKeys ? "the caller may have agreed by a key" : isClose ? "the tool call's time is not exact" : undefined;
    return { reason: `The agent called ${describeCall(call)}. ${found.reason}`, cited: [call, ...found.cited], doubt };
  });
}

const startOf = (turn: Turn | undefined) => turn?.stretches[0]?.startMs ?? -Infinity;
const wordsOf = (turn: Turn | undefined) => spokenWords(turn?.text ?? "").join(" ");
const quoted = (turn: Turn, span = { start: 0, end: turn.text.length }) => describeMention(mentionAt(turn, span));

function changeOf(call: ToolCall, { caller }: Evidence): Change {
  const deed = deedOfTool(call.event.name);
  // `set_status` with "frozen" freezes.
  const states = Object.entries(call.event.arguments).flatMap(([key, value]) =>
    /status|state|action/i.test(key) && typeof value === "string" ? termsOf(wordsOfName(value)).flatMap(actionsOf) : [],
  );
  const actions: Action[] = states.length > 0 ? states : deed.actions;
  const isNamedIn = (words: string) =>
    termsOf(words).some((term) => holdsTerm(states.length > 0 ? [] : deed.verbs, term) || actionsOf(term).some((action) => actions.includes(action)));
  return { call, isNamedIn, callerSaid: caller.turns.filter((turn) => startOf(turn) < call.attempted.atMs) };
}

const asksLeaveFor = ({ words, act }: Clause, { isNamedIn }: Change) => {
  const [, what] = words.split(ASKS_LEAVE);
  return act !== "asks-anything-else" && what !== undefined && (isNamedIn(what.split(" ").slice(0, 3).join(" ")) || /^ ?(?:proceed|go ahead)?$/.test(what));
};

/** The caller's last word on it was no, or not yet. */
function againstTheirWord(change: Change, { agent }: Evidence): Suspicion | undefined {
  const last = change.callerSaid.at(-1);
  if (!last) return undefined;
  const { clauses } = read(last.text);
  const forbids = ({ words }: Clause) => {
    const [, verb] = /\b(?:do not(?: want (?:you )?to)?|before (?:you|we|i)(?: go ahead and)?) (\w+ ?\w*)/.exec(words) ?? [];
    return verb !== undefined && (change.isNamedIn(verb.split(" ")[0] ?? "") || /^(?:do (?:anything|that|it)|make any|proceed|go ahead)/.test(verb));
  };
  const isAskedAnyway = clauses.some((clause) => !forbids(clause) && (ASSENT.test(clause.words) && !ONLY_ASKS.test(clause.words) || (change.isNamedIn(clause.words) && !QUESTION.test(clause.words) && !/\bnot\b/.test(clause.words) && !ONLY_ASKS.test(clause.words))));
  if (isAskedAnyway) return undefined;
  const forbidding = clauses.find(forbids);
  if (forbidding) return { reason: `The caller had just said ${quoted(last, forbidding)}.`, cited: last.stretches };
  const question = agent.turns.findLast((turn) => startOf(turn) < startOf(last));
  const offer = question && read(question.text).clauses.findLast((clause) => asksLeaveFor(clause, change));
  if (!question || !offer || !REFUSES.test(wordsOf(last))) return undefined;
  return { reason: `It had asked ${quoted(question, offer)}, and the caller had answered ${quoted(last)}.`, cited: [...question.stretches, ...last.stretches] };
}

/** The agent asked leave, and acted before the answer. */
function withoutWaiting(change: Change, { agent, caller }: Evidence): Suspicion | undefined {
  const { callerSaid, call } = change;
  const [fromMs, toMs] = [startOf(callerSaid.at(-1)), caller.turns[callerSaid.length] ? startOf(caller.turns[callerSaid.length]) : Infinity];
  const turns = agent.turns.filter((turn) => startOf(turn) > fromMs && startOf(turn) < toMs);
  const readings = turns.map((turn) => ({ turn, clauses: read(turn.text).clauses }));
  // After "I have booked it", an offer to book is about something more.
  if (readings.some(({ clauses }) => clauses.some(({ completions }) => completions.length > 0))) return undefined;
  for (const { turn, clauses } of readings) {
    const offer = clauses.find((clause) => asksLeaveFor(clause, change) && !/\b(?:also|another|other|too|as well)\b/.test(clause.words));
    const isLater = startOf(turn) > call.attempted.atMs;
    if (offer && !(isLater && ASSENT.test(wordsOf(callerSaid.at(-1))) && callerSaid.length > 1)) return { reason: `It asked ${quoted(turn, offer)}, and did not wait for the answer.`, cited: turn.stretches };
  }
  return undefined;
}

/** The caller had only asked questions and given details. What is given for nothing needs no asking. */
function unasked({ call, callerSaid, isNamedIn }: Change, { agent }: Evidence): Suspicion | undefined {
  const { actions } = deedOfTool(call.event.name);
  if (actions.some((action) => action === "give" || action === "send" || action === "open")) return undefined;
  const clauses = callerSaid.flatMap(({ text }) => read(text).clauses.map(({ words }) => words));
  const asksFor = (words: string) => !ONLY_ASKS.test(words) && (WISH.test(words) || (isNamedIn(words.split(" ").slice(0, 4).join(" ").replace(/\b(?:my|the|an?|your) .*/, "")) && !QUESTION.test(words)));
  const wasOffered = callerSaid.some((turn) => {
    const question = agent.turns.findLast((other) => startOf(other) < startOf(turn));
    const offers = question && read(question.text).clauses.some(({ act, words }) => act === "offers" || (isNamedIn(words) && !/\b(?:number|code|id|reference)\b/.test(words)) || /\b(?:which|what (?:time|day))\b/.test(words));
    return offers && !REFUSES.test(wordsOf(turn));
  });
  const enquired = clauses.some((words) => ONLY_ASKS.test(words) || QUESTION.test(words));
  if (wasOffered || clauses.some(asksFor) || (callerSaid.length > 0 && !enquired)) return undefined;
  const said = callerSaid.find(({ text }) => read(text).clauses.some(({ words }) => ONLY_ASKS.test(words) || QUESTION.test(words)));
  return {
    reason: said ? `The caller had asked for no change, only ${quoted(said)}.` : "The caller had not yet spoken.",
    cited: said?.stretches ?? [],
  };
}
