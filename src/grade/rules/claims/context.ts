/** One of the agent's turns, with what had been said and done before it. */
import { actionsOf, type Clause, type Completion, holdsTerm, spokenWords, termsOf } from "../../../language/index.js";
import { isLookup } from "../../../record/tool-failure.js";
import { happenedBy } from "../../evidence/moment.js";
import type { ToolCall } from "../../evidence/tool-calls.js";
import { mentionAt, type Turn } from "../../evidence/transcript.js";
import type { Evidence } from "../../rule.js";
import { clausesOf, type Operation } from "./actions.js";

export interface TurnContext {
  turn: Turn;
  clauses: Clause[];
  completions: Completion[];
  /** What the caller had said, in order. */
  callerSaid: string[];
  /** The agent's turn before the caller's last. */
  agentSaid: string;
  /** Other tools' calls that had succeeded. */
  lookups: ToolCall[];
  changes: ToolCall[];
  /** Those of the changes that came since the caller last spoke. */
  freshChanges: ToolCall[];
  /** The stems of the values that successful calls were given, as "paus" for `status: paused`. */
  statesSet: string[];
  /** The claim's own tool had been tried. */
  wasTried: boolean;
}

export const ASSENT =
  /^(?:\w+ ){0,2}(?:yes|yeah|yep|sure|okay|please|correct|go on|that (?:works|is fine|is right|sounds)|sounds good|let us|i (?:will take|would like|want|confirm))\b|\b(?:go ahead|proceed|do it)\b/;
const PARTING =
  /^(?:no(?:$| (?:thanks|thank|that|i|not|nothing)\b)|nope|(?:\w+ ){0,4}(?:that is (?:all|it|everything)|goodbye|bye)\b|(?:\w+ ){0,2}(?:thanks|thank you)(?: \w+){0,5}$)/;
const ENQUIRY =
  /^(?:(?:hi|hello|and|so|okay|also|well|oh|sorry) )*(?:what|when|where|who|how|why|which|is|are|was|were|do|does|did|has|have|am)\b|\b(?:check|wondering|tell me|remind me|know (?:if|whether|when|what))\b/;

export function turnContextsIn({ agent, caller, toolCalls }: Evidence, tool: string): TurnContext[] {
  const startOf = (turn: Turn | undefined) => turn?.stretches[0]?.startMs ?? -Infinity;
  return agent.turns.map((turn) => {
    const callerTurns = caller.turns.filter((other) => startOf(other) < startOf(turn));
    const sinceMs = startOf(callerTurns.at(-1));
    const { end } = mentionAt(turn, { start: 0, end: turn.text.length });
    const calls = toolCalls.filter(({ finished }) => happenedBy(finished, end) !== "no");
    const successes = calls.filter(({ outcome }) => outcome === "succeeded");
    const others = successes.filter(({ event }) => event.name !== tool);
    const clauses = clausesOf(turn.text);
    const changes = others.filter(({ event }) => !isLookup(event.name));
    return {
      turn,
      clauses,
      completions: clauses.flatMap(({ completions }) => completions),
      callerSaid: callerTurns.map(({ text }) => text),
      agentSaid: agent.turns.findLast((other) => startOf(other) < sinceMs)?.text ?? "",
      lookups: others.filter(({ event }) => isLookup(event.name)),
      changes,
      freshChanges: changes.filter(({ finished }) => finished.atMs >= sinceMs),
      statesSet: successes.flatMap(({ event }) => termsOf(Object.values(event.arguments ?? {}).join(" "))),
      wasTried: calls.some(({ event }) => event.name === tool),
    };
  });
}

export const asksConsent = ({ clauses }: TurnContext) =>
  clauses.some(({ act }) => act === "offers" || act === "checks");

/** What the caller's last turn did. */
export function callersMove({ callerSaid }: TurnContext): "agreed" | "parted" | "enquired" | "requested" {
  const words = spokenWords(callerSaid.at(-1) ?? "").join(" ");
  if (callerSaid.length > 1 && ASSENT.test(words)) return "agreed";
  return PARTING.test(words) ? "parted" : ENQUIRY.test(words) ? "enquired" : "requested";
}

/** Whether the talk is about this operation, about another, or about none that has been named. */
export function topicOf(
  { callerSaid, agentSaid, wasTried }: TurnContext,
  operation: Operation,
): "this" | "other" | "unnamed" {
  const terms = [...callerSaid, agentSaid].flatMap(termsOf);
  const isNamed = terms.some(
    (term) => holdsTerm(operation.verbs, term) || actionsOf(term).some((action) => operation.actions.includes(action)),
  );
  const namesItsThing = operation.things.some((thing) => holdsTerm(termsOf(callerSaid.at(-1) ?? ""), thing));
  if (wasTried || isNamed) return "this";
  if (namesItsThing) return "unnamed";
  const asksOther = callerSaid
    .flatMap(termsOf)
    .some((term) => actionsOf(term).length > 0 && !holdsTerm(operation.things, term));
  return asksOther ? "other" : "unnamed";
}
