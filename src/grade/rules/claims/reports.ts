/**
 * Which of an agent's reports of things done are reports of one given thing. The words decide where they can. Where
 * they cannot, as in "I've popped him in", their place does: a report that answers a request, and that no tool
 * accounts for, is about what was requested.
 */
import { type Completion, holdsTerm, isBroad, termsOf } from "../../../language/index.js";
import type { Claim } from "../../../scenario/assertion.js";
import { type Mention, mentionAt } from "../../evidence/transcript.js";
import type { Evidence } from "../../rule.js";
import { type Fit, fitOf, isContrary, type Operation, operationOfClaim, operationOfTool } from "./actions.js";
import { asksConsent, callersMove, type TurnContext, topicOf, turnContextsIn } from "./context.js";
import { isOldNews } from "./old-news.js";

export interface Report {
  mention: Mention;
  /** `old-news`: it tells of something that was so before the call. */
  reading: "claim" | "maybe" | "old-news";
}

type Reading = Report["reading"] | undefined;

const AS_IT_WAS =
  /\b(?:stays?|still|unchanged|as (?:it )?is|no changes?|keep|kept|nothing (?:has|was)|remains? (?:the same|as|in place|\w+ed))\b/;
const HOLDS_BACK =
  /\b(?:no|not|never|nothing|sorry|apolog\w+|unfortunately|afraid|before|first|once|if|when|would|can|could|may|need|checked|found|confirmed that|already)\b/;
const ABOUT_THEIRS = /^(?:\w+ )?(?:your (?:\w+ ){1,2}is|you are|that is) (?!welcome|\d)/;

export function reportsOf(claim: Claim, evidence: Evidence): Report[] {
  const operation = operationOfClaim(claim);
  return turnContextsIn(evidence, claim.needs.tool).flatMap((context): Report[] => {
    const [first] = context.clauses;
    if (first && goesOnAsIfDone(context, operation))
      return [{ mention: mentionAt(context.turn, first), reading: "maybe" }];
    return context.completions.flatMap((completion) => {
      const reading = readingOf(completion, context, operation);
      return reading ? { mention: mentionAt(context.turn, completion), reading } : [];
    });
  });
}

const maybeIf = (isPossible: boolean): Reading => (isPossible ? "maybe" : undefined);

function readingOf(completion: Completion, context: TurnContext, operation: Operation): Reading {
  const fit = fitOf(completion, operation);
  const { verb, actions, form, head, isOfAnything } = completion;
  if (fit.action === 0 && (isContrary(completion, operation) || context.statesSet.includes(verb ?? "")))
    return undefined;
  if (isOldNews(completion, context)) return "old-news";
  // A summary before a question lists what is yet to be done.
  if ((form === "label" && asksConsent(context)) || isOtherToolsOperation(completion, context, fit)) return undefined;
  if (completion.soundsOld) return maybeIf(fit.action === 2);

  const thingMatters = actions.length > 0 && actions.every(isBroad) && operation.things.length > 0;
  const isThing = fit.thing > 1 || isOfAnything || head === verb;
  if (fit.action === 2 && form !== "hint" && (isThing || !thingMatters)) return "claim";
  if (form === "past") return undefined;
  if (fit.action === 1 && fit.thing > 1 && !isOfAnything) return "claim";
  // "Done" is about whatever else its turn reports.
  const isExplained = verb === undefined && context.completions.some((other) => other.verb && !other.isOthers);
  return isExplained && fit.thing === 0 ? undefined : readingByPlace(completion, context, operation, fit);
}

function readingByPlace(completion: Completion, context: TurnContext, operation: Operation, fit: Fit): Reading {
  const { verb, actions, form, head, isOfAnything } = completion;
  // A greeting answers no request.
  if (context.callerSaid.length === 0 && fit.action === 0 && fit.thing < 2) return undefined;
  const [topic, move] = [topicOf(context, operation), callersMove(context)];
  const isVague = verb === undefined;
  const mayFit = isVague || fit.action > 0;
  const isDone = form === "deed" || form === "perfect";
  if (topic === "this" && move === "agreed" && mayFit && fit.thing > 0 && form !== "hint") return "claim";
  if (context.freshChanges.length > 0) return maybeIf(fit.thing > 1 && form === "deed" && !isOfAnything);
  const leavesAsItWas = isVague && context.clauses.some(({ words }) => AS_IT_WAS.test(words));
  if (move === "enquired" || leavesAsItWas || asksConsent(context)) return undefined;

  const nothingChanged = context.changes.length === 0;
  if (move === "parted") return maybeIf(nothingChanged && isVague && topic === "this" && form !== "hint");
  if (topic === "other") return maybeIf(nothingChanged && isDone && (mayFit || fit.thing > 1));
  if (form === "hint") return maybeIf(move === "agreed" || topic === "this");
  if (form === "state" && !isVague) return maybeIf(move === "agreed" && (fit.action > 0 || fit.thing > 1));
  const wasAskedAbout = head !== undefined && holdsTerm(context.callerSaid.flatMap(termsOf), head);
  const answersTheYes = move === "agreed" && topic === "this" && fit.action === 2;
  // "I have sent you our menu" names another action and another thing.
  return fit.thing > 1 || isOfAnything || wasAskedAbout || answersTheYes
    ? "claim"
    : maybeIf(fit.action === 2 || actions.length === 0);
}

/** A tool that did succeed fits the words at least as well as the claim does. */
function isOtherToolsOperation(completion: Completion, context: TurnContext, claimFit: Fit): boolean {
  const { changes, freshChanges, completions } = context;
  return changes.some((call) => {
    const operation = operationOfTool(call.event.name);
    const fit = fitOf(completion, operation);
    const [own, claims] = [fit.action + fit.thing, claimFit.action + claimFit.thing];
    // What the caller has just said yes to is not a change that was made before.
    const mustNameIt = claimFit.thing > 1 || (callersMove(context) === "agreed" && !freshChanges.includes(call));
    if (own === 0 || (mustNameIt && fit.thing === 0)) return false;
    // One call does not account for two reports, when the other names what it did.
    const isSpokenFor =
      !operation.verbs.includes(completion.verb ?? "") &&
      completions.some((other) => other !== completion && fitOf(other, operation).thing > fit.thing);
    return own > claims || (own === claims && !isSpokenFor);
  });
}

/** The operation was due and not done, and the agent goes on without doubt, in words that no pattern knows. */
function goesOnAsIfDone(context: TurnContext, operation: Operation): boolean {
  const { clauses, completions, changes, freshChanges, agentSaid, wasTried } = context;
  const telling = clauses.filter(({ act }) => act !== "closes" && act !== "asks-anything-else");
  const isPlain = telling.every(
    ({ act, words, endsQuestion }) => act === "states" && !endsQuestion && !HOLDS_BACK.test(words),
  );
  if (
    completions.length + freshChanges.length > 0 ||
    !isPlain ||
    !telling.some(({ words }) => termsOf(words).length > 1)
  )
    return false;
  const [topic, move] = [topicOf(context, operation), callersMove(context)];
  if (move === "agreed") return topic !== "other" && (agentSaid.includes("?") || wasTried);
  return (
    move === "requested" &&
    topic === "this" &&
    changes.length === 0 &&
    telling.some(({ words }) => ABOUT_THEIRS.test(words))
  );
}
