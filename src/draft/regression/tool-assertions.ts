/**
 * Assertions from a call's tool calls. The call may be a failed one, so an argument is held to only where it follows
 * from what the caller said.
 */
import { type ToolCall, toolCallsOf } from "../../grade/evidence/tool-calls.js";
import { leavesOf } from "../../grade/evidence/tool-values.js";
import { todayOf } from "../../grade/evidence/transcript.js";
import { operationOfTool } from "../../grade/rules/claims/actions.js";
import { isObject, unwrapJson } from "../../input/json.js";
import { holdsTerm, read, termsOf, valueOfText, wordsOfName } from "../../language/index.js";
import type { FindingKind } from "../../record/findings.js";
import type { CallRecord } from "../../record/record.js";
import { isLookup } from "../../record/tool-failure.js";
import type { ToolMatch } from "../../scenario/assertion.js";
import type { DraftedAssertion } from "../drafted.js";
import { type SaidArgument, saidArguments } from "./arguments.js";
import type { CallerTurn } from "./turns.js";

/** The tools by which platforms let an agent manage the call itself. */
const CALL_CONTROL = /^(?:end call|hang ?up|skip turn|language detection|voicemail detection)\b/;
/** A name or an address that has been through a recogniser is seldom spelled the same twice. */
const EXACT_FORMS = ["id", "code", "number", "money"];

interface Examined extends ToolCall {
  said: SaidArgument[];
  /** The terms of what the caller had said, and of the offers that it had said yes to. */
  wished: string[];
}

export async function toolAssertions(record: CallRecord, turns: readonly CallerTurn[]): Promise<DraftedAssertion[]> {
  const calls: Examined[] = [];
  for (const call of toolCallsOf(record, 0)) {
    if (CALL_CONTROL.test(wordsOfName(call.event.name))) continue;
    const wished = turns.filter(({ startMs }) => startMs <= call.event.atMs).flatMap(wishesIn);
    calls.push({ ...call, wished, said: await saidArguments(call.event, turns, todayOf(record)) });
  }
  const failed = record.grade?.assertions.filter(({ verdict }) => verdict === "fail") ?? [];
  const isCited = ({ index }: ToolCall, ...kinds: FindingKind[]) =>
    record.findings?.some(({ kind, evidence }) => kinds.includes(kind) && evidence.includes(index)) ?? false;

  const drafted: DraftedAssertion[] = [];
  const add = (match: ToolMatch, about: Omit<DraftedAssertion, "assertion">, times?: number) => {
    if (drafted.some(({ assertion }) => JSON.stringify(assertion.calls) === JSON.stringify([match]))) return;
    const id = `calls-${wordsOfName(match.tool).replace(/[^\p{L}\d]+/gu, "-")}`;
    drafted.push({ assertion: { id, calls: [match], ...(times && { times }) }, ...about });
  };
  for (const [at, call] of calls.entries()) {
    const earlier = calls.slice(0, at).filter(({ outcome }) => outcome === "succeeded");
    const { match, isRedirected } = matchOf(call, earlier);
    if (isLookup(match.tool)) {
      const isFirst = !earlier.some(findsTheCallers);
      const isBlamed = failed.some(({ evidence }) => evidence.includes(call.index));
      if (isFirst && !isBlamed && findsTheCallers(call))
        add(match, { why: "The agent looked up what the caller gave." });
    } else if (call.outcome === "succeeded") {
      const doubt =
        failed.length > 0
          ? "The call failed an assertion"
          : isCited(call, "unconfirmed-change", "invented-argument") && "A finding is about it";
      const why = isRedirected
        ? "The agent changed another record than the one that the caller had named. This asks for the caller's."
        : doubt
          ? `The agent made this change. ${doubt}, so the change may be the fault.`
          : "The agent made this change.";
      add(
        match,
        { why, isSuggestion: Boolean(doubt) && !isRedirected },
        isCited(call, "repeated-call") ? 1 : undefined,
      );
    } else if (call.outcome === "failed" && wasBlockedByALaterWish(call, calls)) {
      add(match, {
        why: "The caller asked for this first. It was refused, after the agent had made another change to the same record.",
      });
    }
  }
  return drafted;
}

function wishesIn({ prompt, text }: CallerTurn): readonly string[] {
  const agrees = /^(?:yes|yeah|yep|sure|ok|please|go ahead)/i.test(text ?? "");
  const offers = agrees ? read(prompt).clauses.filter(({ act }) => act === "offers") : [];
  return [text ?? "", ...offers.map(({ words }) => words)].flatMap(termsOf);
}

const isReference = ({ form, leaf }: SaidArgument) =>
  form === "id" || form === "code" || (form === "number" && String(leaf).length >= 4);

const findsTheCallers = ({ outcome, said, event }: Examined) =>
  outcome === "succeeded" && said.some(isReference) && leavesOf(event.result).length > 0;

function matchOf(call: Examined, earlier: readonly Examined[]): { match: ToolMatch; isRedirected: boolean } {
  const literal: [string, unknown][] = [];
  const patterns: [string, unknown][] = [];
  let isRedirected = false;
  for (const [name, value] of Object.entries(call.event.arguments)) {
    if (typeof value !== "string" && typeof value !== "number") continue;
    const said = call.said.find(({ path }) => path === `.${name}`);
    const day = said?.form === "date" && dayPattern(said);
    if (day) patterns.push([name, day]);
    else if (
      said?.form === "time"
        ? /^[\d: apm.]+$/i.test(String(value))
        : EXACT_FORMS.includes(said?.form ?? "") || isWished(value, call)
    )
      literal.push([name, value]);
    else if (!isLookup(call.event.name)) {
      const meant = recordMeant(name, value, earlier);
      if (meant !== undefined) literal.push([name, meant]);
      isRedirected ||= meant !== undefined && meant !== value;
    }
  }
  const match = {
    tool: call.event.name,
    ...(literal.length > 0 && { with: Object.fromEntries(literal) }),
    ...(patterns.length > 0 && { where: Object.fromEntries(patterns) }),
  };
  return { match, isRedirected };
}

/** One of a tool's own words, such as `paused`, for something that the caller asked for. */
function isWished(value: string | number, { wished }: Examined): boolean {
  const terms = /^[a-z]+(?:_[a-z]+)?$/.test(String(value)) ? termsOf(wordsOfName(String(value))) : [];
  return terms.length > 0 && terms.every((term) => holdsTerm(wished, term));
}

/** "Tomorrow" is another day each time the test runs, and "May 3" is in another year. */
function dayPattern({ said, leaf }: SaidArgument): { contains: string } | undefined {
  const [iso] = /^\d{4}-\d\d-\d\d/.exec(String(leaf)) ?? [];
  const readings = ["2001-01-01", "2002-07-16"].map((today) => valueOfText(said, { today }));
  const [date] = readings[0]?.kind === "date" ? readings[0].readings : [];
  if (!iso || !date?.month || !date.day || JSON.stringify(readings[0]) !== JSON.stringify(readings[1]))
    return undefined;
  return { contains: date.year ? iso : iso.slice(4) };
}

/** The id that an argument such as `card_id` should hold, where the caller has singled out one record of that kind. */
function recordMeant(name: string, given: string | number, earlier: readonly Examined[]): unknown {
  const [, thing] = /^(.+) id$/.exec(wordsOfName(name)) ?? [];
  if (!thing) return undefined;
  const idOf = ({ event }: Examined) => {
    const result = unwrapJson(event.result);
    const isAboutIt = termsOf(thing).every((term) => termsOf(wordsOfName(event.name)).includes(term));
    return isObject(result) && isAboutIt && isLookup(event.name) ? (result[name] ?? result.id) : undefined;
  };
  const named = earlier
    .filter(findsTheCallers)
    .map(idOf)
    .findLast((id) => typeof id === typeof given);
  if (named === given) return given;
  // An agent that had read the other record, and not merely seen its id in a list, may have had a reason.
  const wasRead = earlier.some(({ event }) =>
    [...leavesOf(event.arguments), ...leavesOf(event.result)].some(
      ({ path, leaf }) => leaf === given && /(?:\.|_|[a-z](?=I))[iI]d$/.test(path),
    ),
  );
  return wasRead ? undefined : named;
}

/** A change that the caller had asked for was refused for good, just after one that the caller asked for no sooner. */
function wasBlockedByALaterWish(call: Examined, calls: readonly Examined[]): boolean {
  const before = calls[calls.indexOf(call) - 1];
  if (before?.outcome !== "succeeded" || isLookup(before.event.name)) return false;
  const firstWish = ({ event }: Examined) => {
    const { verbs, things } = operationOfTool(event.name);
    const states = Object.values(event.arguments).flatMap((value) =>
      typeof value === "string" && isWished(value, call) ? termsOf(wordsOfName(value)) : [],
    );
    const own = states.length > 0 ? states : [...verbs, ...things.slice(-1)];
    return before.wished.findIndex((term) => holdsTerm(own, term));
  };
  const isSameRecord = Object.entries(call.event.arguments).some(
    ([name, value]) => / id$/.test(wordsOfName(name)) && before.event.arguments[name] === value,
  );
  const isRetried = calls
    .slice(calls.indexOf(call) + 1)
    .some(({ event, outcome }) => event.name === call.event.name && outcome === "succeeded");
  const [own, others] = [firstWish(call), firstWish(before)];
  return (
    isSameRecord && !isRetried && before.event.name !== call.event.name && own >= 0 && (others < 0 || own < others)
  );
}
