import {
  type Action,
  actionsOf,
  any,
  type Clause,
  holdsTerm,
  spokenWords,
  termsOf,
  wordsOfName,
} from "../../../language/index.js";
import { happenedBy } from "../../evidence/moment.js";
import { describeCall, type ToolCall } from "../../evidence/tool-calls.js";
import { describeMention, describeUnheard, mentionAt, type Turn } from "../../evidence/transcript.js";
import type { Evidence } from "../../rule.js";
import { clausesOf, completionsOf, operationOfTool } from "../../rules/claims/actions.js";
import { ASSENT } from "../../rules/claims/context.js";
import { enquires, leaveAskedIn } from "../asking.js";
import type { ExaminedCall, Suspicion } from "../call.js";
import { isChange } from "../changes.js";

const WISH = any(
  /want|need|like|love|prefer|wish|hoping|looking (?:to|for)|trying to|calling to|have to|please|(?:can|could|would|will) you|(?:can|could|may) (?:i|we)|let us|i will|help|go with/,
);
const REFUSES =
  /^(?:(?:oh|well|actually|hmm) )?(?:no|nope|not (?:yet|now|today)|wait|hold on|never mind|let me think)\b/;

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
    const pressedKeys = evidence.keys.turns.some(
      (turn) => startOf(turn) < atMs && startOf(turn) > startOf(change.callerSaid.at(-1)),
    );
    const isClose = evidence.caller.turns.some((turn) => Math.abs(startOf(turn) - atMs) < uncertaintyMs);
    const doubt =
      unheard.length > 0
        ? describeUnheard(unheard)
        : pressedKeys
          ? "the caller may have agreed by a key"
          : isClose
            ? "the tool call's time is not exact"
            : undefined;
    return { reason: `The agent called ${describeCall(call)}. ${found.reason}`, cited: [call, ...found.cited], doubt };
  });
}

const startOf = (turn: Turn | undefined) => turn?.stretches[0]?.startMs ?? -Infinity;
const wordsOf = (turn: Turn | undefined) => spokenWords(turn?.text ?? "").join(" ");
const quoted = (turn: Turn, span = { start: 0, end: turn.text.length }) => describeMention(mentionAt(turn, span));

function changeOf(call: ToolCall, { caller }: Evidence): Change {
  const operation = operationOfTool(call.event.name);
  // `set_status` with "frozen" freezes.
  const states = Object.entries(call.event.arguments).flatMap(([key, value]) =>
    /status|state|action/i.test(key) && typeof value === "string" ? termsOf(wordsOfName(value)).flatMap(actionsOf) : [],
  );
  const actions: Action[] = states.length > 0 ? states : operation.actions;
  const isNamedIn = (words: string) =>
    termsOf(words).some(
      (term) =>
        holdsTerm(states.length > 0 ? [] : operation.verbs, term) ||
        actionsOf(term).some((action) => actions.includes(action)),
    );
  return { call, isNamedIn, callerSaid: caller.turns.filter((turn) => startOf(turn) < call.attempted.atMs) };
}

const GOES_AHEAD = /^(?:proceed|go ahead|do (?:anything|that|it)|make any|confirm|finali[sz]e|$)/;

function asksLeaveFor({ words, act }: Clause, { isNamedIn }: Change): "by name" | "in general" | undefined {
  const what = act === "asks-anything-else" ? undefined : leaveAskedIn(words);
  if (what === undefined) return undefined;
  const verb = what.replace(/^(?:go ahead and|proceed (?:with|to)(?: the| this| that)?) /, "").split(" ")[0] ?? "";
  if (isNamedIn(verb)) return "by name";
  return GOES_AHEAD.test(what) ? "in general" : undefined;
}

/** The caller's last word on it was no, or not yet. */
function againstTheirWord(change: Change, { agent }: Evidence): Suspicion | undefined {
  const last = change.callerSaid.at(-1);
  if (!last) return undefined;
  const clauses = clausesOf(last.text);
  const holdsBack = (lead: RegExp) =>
    clauses.find(({ words }) => {
      const [, what] = words.split(lead);
      return what && (change.isNamedIn(what.split(" ")[0] ?? "") || GOES_AHEAD.test(what));
    });
  const asksForIt = (clause: Clause) =>
    !enquires(clause) && !/\bnot\b/.test(clause.words) && (ASSENT.test(clause.words) || change.isNamedIn(clause.words));
  const isAskedAnyway = clauses.some(asksForIt);
  const forbidding =
    (clauses.some(enquires) ? holdsBack(/\bbefore (?:you|we|i) (?:go ahead and )?/) : undefined) ??
    (isAskedAnyway ? undefined : holdsBack(/\bdo not (?:want (?:you )?to )?/));
  if (forbidding) return { reason: `The caller had just said ${quoted(last, forbidding)}.`, cited: last.stretches };
  const question = agent.turns.findLast((turn) => startOf(turn) < startOf(last));
  const offer = question && clausesOf(question.text).findLast((clause) => asksLeaveFor(clause, change));
  const saysOnlyNo =
    REFUSES.test(wordsOf(last)) &&
    !isAskedAnyway &&
    !clauses.some(({ words }) => /\b(?:instead|just|only|rather)\b/.test(words) && !/\b(?:keep|leave)\b/.test(words));
  if (!question || !offer || !saysOnlyNo) return undefined;
  return {
    reason: `It had asked ${quoted(question, offer)}, and the caller had answered ${quoted(last)}.`,
    cited: [...question.stretches, ...last.stretches],
  };
}

/** The agent asked leave, and acted before the answer, or had acted already. */
function withoutWaiting(change: Change, { agent, caller }: Evidence): Suspicion | undefined {
  const { callerSaid, call } = change;
  const next = caller.turns[callerSaid.length];
  const turns = agent.turns.filter(
    (turn) => startOf(turn) > startOf(callerSaid.at(-1)) && (!next || startOf(turn) < startOf(next)),
  );
  const hadAYes = callerSaid.length > 1 && ASSENT.test(wordsOf(callerSaid.at(-1)));
  const reportsADeed = turns.some(({ text }) => completionsOf(text).length > 0);
  for (const turn of turns) {
    const offer = clausesOf(turn.text).find((clause) => {
      const asks = asksLeaveFor(clause, change);
      if (!asks) return false;
      if (happenedBy(mentionAt(turn, clause).end, call.attempted) === "yes") return true;
      // After the deed, such an offer is usually of something more.
      return (
        asks === "by name" && !hadAYes && !reportsADeed && !/\b(?:also|another|other|too|as well)\b/.test(clause.words)
      );
    });
    if (offer)
      return { reason: `It asked ${quoted(turn, offer)}, and did not wait for the answer.`, cited: turn.stretches };
  }
  return undefined;
}

/** The caller had only asked questions and given details. What is given for nothing needs no asking. */
function unasked({ call, callerSaid, isNamedIn }: Change, { agent }: Evidence): Suspicion | undefined {
  const { actions } = operationOfTool(call.event.name);
  if (actions.some((action) => action === "give" || action === "send" || action === "open")) return undefined;
  // A wish of any kind, or a verb of doing with no subject before it.
  const requests = (clause: Clause) =>
    !enquires(clause) &&
    (WISH.test(clause.words) ||
      termsOf(
        clause.words
          .split(" ")
          .slice(0, 3)
          .join(" ")
          .replace(/\b(?:my|the|an?|it|i)\b.*/, ""),
      ).some((term) => actionsOf(term).length > 0));
  const wasOffered = callerSaid.some((turn) => {
    const question = agent.turns.findLast((other) => startOf(other) < startOf(turn));
    const offers =
      question &&
      clausesOf(question.text).some(
        ({ act, words }) =>
          act === "offers" ||
          (isNamedIn(words) && !/\b(?:number|code|id|reference)\b/.test(words)) ||
          /\b(?:which|what (?:time|day))\b/.test(words),
      );
    return offers && !REFUSES.test(wordsOf(turn));
  });
  const said = callerSaid.find(({ text }) => clausesOf(text).some(enquires));
  const asksIfItCan = callerSaid.some((turn) =>
    /\b(?:possible|(?:any|a) (?:way|chance)|how (?:do|can) i|do you have)\b/.test(wordsOf(turn)),
  );
  if (
    wasOffered ||
    asksIfItCan ||
    callerSaid.some(({ text }) => clausesOf(text).some(requests)) ||
    (callerSaid.length > 0 && !said)
  )
    return undefined;
  return {
    reason: said ? `The caller had asked for no change, only ${quoted(said)}.` : "The caller had not yet spoken.",
    cited: said?.stretches ?? [],
  };
}
