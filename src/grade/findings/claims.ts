/** The agent's reports of things done, and which tool calls each may be about. */
import { isObject, unwrapJson } from "../../input/json.js";
import {
  type Action,
  actionsOf,
  type Clause,
  type Completion,
  holdsTerm,
  isBroad,
  termsOf,
  wordsOfName,
} from "../../language/index.js";
import { isLookup } from "../../record/tool-failure.js";
import type { ToolCall } from "../evidence/tool-calls.js";
import { type Mention, mentionAt } from "../evidence/transcript.js";
import type { Evidence } from "../rule.js";
import { clausesOf, fitOf, isContrary, operationOfTool } from "../rules/claims/actions.js";
import { asksConsent, callersMove, type TurnContext, turnContextsIn } from "../rules/claims/context.js";
import { findsABooking, isOldNews, statedIn } from "../rules/claims/old-news.js";
import { enquires, followsAYes } from "./asking.js";

export interface ReadClaim {
  completion: Completion;
  mention: Mention;
  context: TurnContext;
  /** The calls that were made before the caller spoke again. One that is made late still did it. */
  calls: ToolCall[];
  /** The words leave no doubt that the agent reports a deed of its own. */
  isPlain: boolean;
}

export function claimsIn(evidence: Evidence): ReadClaim[] {
  return turnContextsIn(evidence, "").flatMap((context) => {
    const endMs = context.turn.stretches.at(-1)?.endMs ?? 0;
    const nextMs =
      evidence.caller.turns.map(({ stretches }) => stretches[0]?.startMs ?? 0).find((atMs) => atMs > endMs) ?? Infinity;
    const calls = evidence.toolCalls.filter(
      ({ attempted, event }) => attempted.atMs - attempted.uncertaintyMs <= nextMs || event.timeSource === "received",
    );
    return context.completions.flatMap((completion) => {
      const { form, actions, soundsOld } = completion;
      if (form === "past" || soundsOld || (form === "label" && asksConsent(context)) || isOldNews(completion, context))
        return [];
      const changesSomething = actions.some((action) => action !== "verify" && action !== "connect");
      const mention = mentionAt(context.turn, completion);
      const isPlain = changesSomething && isNews(completion, mention, context);
      return { completion, mention, context, calls, isPlain };
    });
  });
}

/** Whether the caller asked for what is reported, and did not only ask about it. */
function answersARequest({ actions }: Completion, context: TurnContext): boolean {
  const namesIt = ({ words }: Clause) =>
    termsOf(words).some((term) => actionsOf(term).some((each) => actions.includes(each)));
  const wasAskedFor = context.callerSaid.flatMap(clausesOf).some((clause) => namesIt(clause) && !enquires(clause));
  return followsAYes(context) || wasAskedFor;
}

/** "It has been sent" and "your table is booked" may only pass on what a lookup found. */
function isNews(completion: Completion, { words }: Mention, context: TurnContext): boolean {
  const { form, actions } = completion;
  if (form === "hint") return false;
  if (form === "deed" && /^(?:I|we)\b|\b(?:successfully|now|just)\b/i.test(words)) return true;
  const [lastWord = ""] = termsOf(words).slice(-1);
  const wasFound = context.lookups.some(({ event }) =>
    termsOf(wordsOfName(statedIn(event.result).join(" "))).includes(lastWord),
  );
  if (wasFound && !followsAYes(context)) return false;
  if (form === "deed" || form === "perfect")
    return context.lookups.length === 0 || answersARequest(completion, context);
  const saysItExists = (actions.includes("book") || actions.includes("order")) && context.lookups.some(findsABooking);
  return (
    !asksConsent(context) &&
    (followsAYes(context) ||
      (answersARequest(completion, context) && !saysItExists && callersMove(context) !== "enquired"))
  );
}

/** What a backend may do by itself along with what it was asked. */
const SIDE_EFFECTS: Partial<Record<Action, Action[]>> = {
  cancel: ["refund", "send"],
  book: ["pay", "send"],
  order: ["pay", "send"],
  change: ["pay", "refund", "send"],
  open: ["send"],
  pay: ["send"],
  refund: ["send"],
};

const CHANNELS = termsOf("email text");

/** Whether the call is what the report tells of. */
export function tellsOf(completion: Completion, { event }: ToolCall): "yes" | "maybe" | "no" {
  const operation = operationOfTool(event.name);
  const fit = fitOf(completion, operation);
  const { verb, actions, things, isOfAnything, head } = completion;
  if (isLookup(event.name))
    return fit.action === 2 && /\b(?:and|or|then)\b/.test(wordsOfName(event.name)) ? "yes" : "no";
  if (verb === undefined) return "yes";
  const [given, answered] = [event.arguments, event.result].map((data) =>
    termsOf(wordsOfName(filledIn(data).join(" ")).slice(0, 5000)),
  );
  const all = [...(given ?? []), ...(answered ?? [])];
  const setsIt = termsOf(
    wordsOfName(
      Object.values(event.arguments)
        .filter((value) => typeof value === "string")
        .join(" "),
    ),
  ).flatMap(actionsOf);
  if (holdsTerm(all, verb) || actions.some((action) => !isBroad(action) && setsIt.includes(action))) return "yes";
  const holdsThing = things.some((thing) => holdsTerm(all, thing));
  if (fit.action === 2)
    return !actions.every(isBroad) || fit.thing > 0 || holdsThing || isOfAnything || head === verb ? "yes" : "maybe";
  if (operation.actions.length === 0) return "maybe";
  const follows = operation.actions.some((own) => SIDE_EFFECTS[own]?.some((effect) => actions.includes(effect)));
  // To issue something is not to email it.
  if (CHANNELS.includes(verb) && head !== "confirm" && head !== "receipt") return "no";
  if (isContrary(completion, operation)) return follows ? "maybe" : "no";
  if (fit.thing > 1) return "yes";
  const isPartOfIt = holdsThing && !isOfAnything && actions.every(isBroad);
  return follows || isPartOfIt || (fit.action === 1 && (fit.thing > 0 || operation.actions.includes("change")))
    ? "maybe"
    : "no";
}

/** The texts of some data, and the names of its fields that hold something. */
function filledIn(given: unknown): string[] {
  const data = unwrapJson(given);
  if (typeof data === "string") return [data];
  if (Array.isArray(data)) return data.flatMap(filledIn);
  return isObject(data) ? Object.entries(data).flatMap(([key, value]) => (value ? [key, ...filledIn(value)] : [])) : [];
}
