/** Which of an agent's reports of things done are reports of one given thing. */
import {
  type Action,
  actionsOf,
  type Completion,
  holdsTerm,
  isBroad,
  isPastForm,
  LIGHT_VERBS,
  read,
  spokenWords,
  stemOf,
  termsOf,
  wordsOfName,
} from "../language/index.js";
import type { Claim } from "../scenario/assertion.js";
import { happenedBy } from "./moment.js";
import type { Evidence } from "./rule.js";
import type { ToolCall } from "./tool-calls.js";
import { type Mention, mentionAt, type Turn } from "./transcript.js";

export interface Report {
  mention: Mention;
  /** `old-news`: it tells of something that was so before the call. */
  reading: "claim" | "maybe" | "old-news";
}

/** Something done: what a claim is about, or what a tool does. */
interface Deed {
  verbs: string[];
  actions: Action[];
  things: readonly string[];
}

/** How well a report's words fit a deed. */
interface Fit {
  /** 2 for the same action, and 1 for one that goes with it. */
  action: number;
  /** Over 1 where the thing is what the action was done to, and up to 1 where it is only mentioned. */
  thing: number;
}

/** One report, with what surrounds it. */
interface Scene {
  completion: Completion;
  /** All the reports of its turn. */
  beside: Completion[];
  turn: Turn;
  /** The calls of other tools that had succeeded, and those of them that came since the caller last spoke. */
  calls: ToolCall[];
  freshCalls: ToolCall[];
  /** What each side had said before, in order. */
  callerSaid: string[];
  agentSaid: string[];
}

const LOOKUP =
  /^(?:get|find|search|list|check|look|lookup|display|fetch|read|query|verify|validate|calculate|think|show|view|retrieve|load|describe|is|has|identify|authenticate)\b|\b(?:lookup|search|info|details)$/;
/** What is changed is booked anew, and what is given is often sent. */
const NEIGHBOURS: Partial<Record<Action, Action[]>> = {
  change: ["book", "give"],
  give: ["send", "change"],
  send: ["give"],
  refund: ["give", "send"],
  order: ["send", "open", "book"],
  open: ["order", "book"],
  book: ["order", "open"],
};
const ASSENT =
  /^(?:\w+ ){0,2}(?:yes|yeah|yep|sure|okay|please|correct|go ahead|that (?:works|is fine|is right|sounds)|sounds good|let us|i (?:will take|would like|want|confirm))\b|\b(?:go ahead|proceed|book it|do it)\b/;
const PARTING = /^(?:no\b|nope|(?:\w+ ){0,4}(?:that is (?:all|it|everything)|thanks|thank you|goodbye|bye)\b)/;
const AS_IT_WAS = /\b(?:remains?|stays?|still|unchanged|as (?:it )?is|no changes?|keep|kept|nothing (?:has|was))\b/;

const isLookup = ({ event }: ToolCall) => LOOKUP.test(wordsOfName(event.name));
const pastForms = (text: string) => spokenWords(text).filter(isPastForm).map(stemOf);
const normal = (text: string) => spokenWords(text).join(" ");

export function reportsOf(claim: Claim, evidence: Evidence): Report[] {
  const deed = deedOfClaim(claim);
  const others = evidence.toolCalls.filter(
    ({ outcome, event }) => outcome === "succeeded" && event.name !== claim.needs.tool,
  );
  const startOf = (turn: Turn) => turn.stretches[0]?.startMs ?? 0;
  return evidence.agent.turns.flatMap((turn) => {
    const beside = read(turn.text).clauses.flatMap(({ completions }) => completions);
    const earlier = (turns: Turn[]) => turns.filter((other) => startOf(other) < startOf(turn));
    const callerTurns = earlier(evidence.caller.turns);
    const sinceMs = callerTurns.length > 0 ? startOf(callerTurns.at(-1) as Turn) : -Infinity;
    return beside.flatMap((completion) => {
      const mention = mentionAt(turn, completion);
      const calls = others.filter(({ finished }) => happenedBy(finished, mention.sentenceEnd) !== "no");
      const reading = readingOf(deed, {
        ...{ completion, beside, turn, calls },
        freshCalls: calls.filter(({ finished }) => finished.atMs >= sinceMs),
        callerSaid: callerTurns.map(({ text }) => text),
        agentSaid: earlier(evidence.agent.turns).map(({ text }) => text),
      });
      return reading ? { mention, reading } : [];
    });
  });
}

/** The tool's name fills in what the claim's own words leave out. */
function deedOfClaim({ that, says = [], needs }: Claim): Deed {
  const tool = deedOfName(needs.tool);
  const phrases = [...(that ? [that] : []), ...says];
  const verbs = phrases.flatMap((phrase) => {
    const [completion] = read(
      /^(?:is|are|was|were|has)\b/.test(phrase) ? `It ${phrase}` : /^have\b/.test(phrase) ? `I ${phrase}` : phrase,
    ).clauses.flatMap(({ completions }) => completions);
    if (completion) return completion.verb ?? [];
    return pastForms(phrase).filter((verb) => !LIGHT_VERBS.has(verb));
  });
  const things = termsOf(that ?? "").filter((term) => !LIGHT_VERBS.has(term) && !pastForms(that ?? "").includes(term));
  const own = verbs.length > 0 ? verbs : tool.verbs;
  const alike = tool.verbs.filter(
    (verb) => actionsOf(verb).some((action) => own.flatMap(actionsOf).includes(action)) && !needs.with,
  );
  return {
    verbs: [...own, ...alike],
    actions: own.flatMap(actionsOf),
    things: [...new Set([...things, ...tool.things])],
  };
}

function deedOfName(name: string): Deed {
  const terms = termsOf(wordsOfName(name));
  const verb = terms.find((term) => actionsOf(term).length > 0 && !LIGHT_VERBS.has(term)) ?? terms[0] ?? "";
  const things = terms.filter(
    (term) =>
      (term !== verb || term !== terms[0]) && !LIGHT_VERBS.has(term) && !pastForms(wordsOfName(name)).includes(term),
  );
  return { verbs: [verb], actions: actionsOf(verb), things };
}

function fitOf({ verb, actions, things, details }: Completion, deed: Deed): Fit {
  const isSame =
    verb !== undefined && (deed.verbs.includes(verb) || actions.some((action) => deed.actions.includes(action)));
  const isNear = actions.some((action) => deed.actions.some((own) => NEIGHBOURS[own]?.includes(action)));
  const share = (terms: readonly string[]) =>
    deed.things.filter((thing) => holdsTerm(terms, thing)).length / Math.max(1, deed.things.length);
  const named = share([...things, ...(verb ? [verb] : [])]);
  return { action: isSame ? 2 : isNear ? 1 : 0, thing: named > 0 ? 1 + named : share(details) };
}

function readingOf(deed: Deed, scene: Scene): Report["reading"] | undefined {
  const { completion } = scene;
  const fit = fitOf(completion, deed);
  const isVague = completion.verb === undefined;
  const isOtherDeedToIt = fit.action === 0 && fit.thing > 1 && completion.form === "deed";
  if (!isVague && fit.action === 0 && !isOtherDeedToIt) return undefined;
  if (isOldNews(scene)) return "old-news";
  if (isOtherToolsDeed(scene, fit) || (fit.action === 1 && completion.form === "past")) return undefined;
  if (completion.soundsOld) return fit.action === 2 ? "maybe" : undefined;
  if (isVague) return vagueReading(deed, scene, fit.thing);

  const isOfOtherThing = !completion.isOfAnything && fit.thing <= 1 && deed.things.length > 0;
  const isTopic = isUnderWay(deed, scene);
  if (fit.action === 2 && completion.form !== "hint")
    return isOfOtherThing && completion.actions.every(isBroad)
      ? fit.thing > 0 && isTopic
        ? "maybe"
        : undefined
      : "claim";
  // "Moved" may be said of what was added, where "cancelled" is never said of what was booked.
  if (isOtherDeedToIt)
    return completion.actions.length === 0 || (completion.actions.some(isBroad) && deed.actions.some(isBroad))
      ? "maybe"
      : undefined;
  if (isOfOtherThing && fit.thing === 0) return undefined;
  if (fit.thing > 1 && completion.form !== "hint" && !completion.isOfAnything) return "claim";
  if (!isTopic) return undefined;
  return completion.form !== "hint" && (fit.thing > 1 || hasJustAgreed(scene)) ? "claim" : "maybe";
}

/** "Done" and "you're all set" are about whatever the talk is about. */
function vagueReading(deed: Deed, scene: Scene, thingFit: number): Report["reading"] | undefined {
  const { completion, beside, turn, callerSaid, freshCalls } = scene;
  if (!completion.isOfAnything && thingFit <= 1 && completion.form !== "hint")
    return hasJustAgreed(scene) &&
      isUnderWay(deed, scene) &&
      !freshCalls.some((call) => !isLookup(call)) &&
      thingFit > 0
      ? "maybe"
      : undefined;
  const saysWhat = beside.some(({ verb, form, isOthers }) => verb !== undefined && form !== "hint" && !isOthers);
  const isTopic = isUnderWay(deed, scene);
  if (
    thingFit > 0 &&
    isTopic &&
    hasJustAgreed(scene) &&
    completion.form !== "hint" &&
    !AS_IT_WAS.test(completion.details.join(" "))
  )
    return "claim";
  if (saysWhat || freshCalls.some((call) => !isLookup(call)) || AS_IT_WAS.test(normal(turn.text))) return undefined;
  const isOtherTopic =
    !isTopic &&
    callerSaid
      .flatMap(termsOf)
      .some((term) => actionsOf(term).some((action) => action !== "book" || !deed.actions.includes("book")));
  const isParting = PARTING.test(normal(callerSaid.at(-1) ?? ""));
  if (isOtherTopic || (isParting && (!isTopic || scene.calls.some((call) => !isLookup(call))))) return undefined;
  if (completion.form === "hint") return hasJustAgreed(scene) ? "maybe" : undefined;
  return isParting || (freshCalls.length > 0 && !hasJustAgreed(scene)) ? "maybe" : "claim";
}

/** Somebody has spoken of doing this. */
function isUnderWay(deed: Deed, { callerSaid, agentSaid }: Scene): boolean {
  const terms = [...callerSaid, ...agentSaid.slice(-1)].flatMap(termsOf);
  return terms.some(
    (term) => deed.verbs.includes(term) || actionsOf(term).some((action) => deed.actions.includes(action)),
  );
}

const hasJustAgreed = ({ callerSaid }: Scene) => ASSENT.test(normal(callerSaid.at(-1) ?? "")) && callerSaid.length > 1;

/** A tool that did succeed fits the words at least as well as the claim does. */
function isOtherToolsDeed({ completion, beside, calls }: Scene, claimFit: Fit): boolean {
  return calls.some((call) => {
    const deed = deedOfName(call.event.name);
    const fit = fitOf(completion, deed);
    const [own, claims] = [fit.action + fit.thing, claimFit.action + claimFit.thing];
    // One call does not account for two reports, when the other names what it did.
    const isSpokenFor =
      !deed.verbs.includes(completion.verb ?? "") &&
      beside.some((other) => other !== completion && fitOf(other, deed).thing > fit.thing);
    if (isLookup(call) || own === 0 || (claimFit.thing > 1 && fit.thing === 0)) return false;
    return own > claims || (own === claims && !isSpokenFor);
  });
}

/** It was somebody else's doing, or the caller or a lookup had said that it was so. */
function isOldNews(scene: Scene): boolean {
  const { completion, calls, callerSaid } = scene;
  if (completion.isOthers) return true;
  if (completion.form === "deed") return false;
  const { verb, actions } = completion;
  const wasTold = callerSaid.some((line) =>
    read(line).clauses.some(({ completions }) => completions.some((own) => verb !== undefined && own.verb === verb)),
  );
  const lookups = calls.filter(isLookup);
  const isStatus = lookups.some(
    ({ event }) => verb !== undefined && termsOf(valuesOf(event.result).join(" ").replaceAll("_", " ")).includes(verb),
  );
  // That a booking is found at all shows that it is booked, and confirmed.
  const exists =
    (verb === undefined || actions.includes("book") || actions.includes("order")) &&
    lookups.length > 0 &&
    !hasJustAgreed(scene) &&
    lookups.some(
      ({ event }) =>
        termsOf(wordsOfName([event.name, ...keysOf(event.result)].join(" "))).some((term) =>
          /^(?:reserv|book|appoint|order)/.test(term),
        ) && !/avail|open|free|option/.test(event.name),
    );
  return (
    exists ||
    (completion.soundsOld && lookups.length > 0) ||
    ((wasTold || isStatus) && !(hasJustAgreed(scene) && actions.includes("book")))
  );
}

function valuesOf(result: unknown): string[] {
  if (typeof result === "string") return [result];
  if (typeof result !== "object" || result === null) return [];
  return Object.entries(result).flatMap(([key, value]) => (value === true ? key : valuesOf(value)));
}

/** The names of the fields that hold anything. */
function keysOf(result: unknown): string[] {
  if (typeof result !== "object" || result === null) return [];
  return Object.entries(result).flatMap(([key, value]) =>
    value === null || (Array.isArray(value) && value.length === 0) ? [] : [key, ...keysOf(value)],
  );
}
