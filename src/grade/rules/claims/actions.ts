/** What a claim is about, or what a tool does, and how well a report's words fit that. */
import {
  type Action,
  actionsOf,
  type Clause,
  type Completion,
  holdsTerm,
  isPastForm,
  LIGHT_VERBS,
  read,
  spokenWords,
  stemOf,
  termsOf,
  wordsOfName,
} from "../../../language/index.js";
import type { Claim } from "../../../scenario/assertion.js";

export interface Operation {
  /** All of these are stems. */
  verbs: string[];
  actions: Action[];
  things: readonly string[];
}

export interface Fit {
  /** 2 for the same action, and 1 for one that goes with it. */
  action: number;
  /** Over 1 where the thing is what the action was done to, and up to 1 where it is only mentioned. */
  thing: number;
}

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

/** Each claim and each kind of finding asks about the same turns. */
const remembered = new Map<string, Clause[]>();
const REMEMBERED_TEXTS = 1000;

export function clausesOf(text: string): Clause[] {
  if (remembered.size >= REMEMBERED_TEXTS) remembered.clear();
  const clauses = remembered.get(text) ?? read(text).clauses;
  remembered.set(text, clauses);
  return clauses;
}

export const completionsOf = (text: string) => clausesOf(text).flatMap(({ completions }) => completions);
const pastForms = (text: string) => spokenWords(text).filter(isPastForm).map(stemOf);
const thingsIn = (text: string) =>
  termsOf(text).filter((term) => !LIGHT_VERBS.has(term) && !pastForms(text).includes(term));

/** The tool's name fills in what the claim's own words leave out. */
export function operationOfClaim({ that = "", says = [], needs }: Claim): Operation {
  const tool = operationOfTool(needs.tool);
  const stated = [that, ...says].flatMap((phrase) => {
    const subject = /^(?:is|are|was|were|has)\b/.test(phrase) ? "It " : /^have\b/.test(phrase) ? "I " : "";
    const [completion] = completionsOf(subject + phrase);
    return completion ? (completion.verb ?? []) : pastForms(phrase).filter((verb) => !LIGHT_VERBS.has(verb));
  });
  const verbs = stated.length > 0 ? stated : tool.verbs;
  return { verbs, actions: verbs.flatMap(actionsOf), things: [...new Set([...thingsIn(that), ...tool.things])] };
}

export function operationOfTool(name: string): Operation {
  const words = wordsOfName(name);
  const terms = termsOf(words);
  const verb = terms.find((term) => actionsOf(term).length > 0 && !LIGHT_VERBS.has(term)) ?? terms[0] ?? "";
  const things = thingsIn(words).filter((term) => term !== terms[0]);
  return { verbs: [verb], actions: actionsOf(verb), things };
}

export function fitOf({ verb, actions, isLight, things, head, details }: Completion, operation: Operation): Fit {
  const isSame =
    [verb, isLight ? head : undefined].some((term) => term !== undefined && holdsTerm(operation.verbs, term)) ||
    actions.some((action) => operation.actions.includes(action));
  const isNear = actions.some((action) => operation.actions.some((own) => NEIGHBOURS[own]?.includes(action)));
  const share = (terms: readonly string[]) =>
    operation.things.filter((thing) => holdsTerm(terms, thing)).length / Math.max(1, operation.things.length);
  const named = share([...things, ...(verb ? [verb] : [])]);
  return { action: isSame ? 2 : isNear ? 1 : 0, thing: named > 0 ? 1 + named : share(details) };
}

/** Pairs of which nobody would say one and mean the other. */
const OPPOSITES: [Action, Action[]][] = [
  ["cancel", ["book", "order", "open", "unblock", "send", "change", "refund", "pay"]],
  ["block", ["unblock", "order", "send", "book"]],
  ["unblock", ["order", "send", "book"]],
  ["refund", ["pay", "book", "order", "change"]],
  ["pay", ["book", "order"]],
];

/** Whether the report plainly tells of something else: "cancelled" is never said of what was booked. */
export function isContrary({ actions }: Completion, operation: Operation): boolean {
  const isOpposite = (a: Action, b: Action) =>
    OPPOSITES.some(([one, others]) => (a === one && others.includes(b)) || (b === one && others.includes(a)));
  const isAside = (action: Action) =>
    (action === "verify" || action === "connect") && !operation.actions.includes(action);
  return (
    actions.length > 0 &&
    actions.every(
      (action) =>
        isAside(action) || (operation.actions.length > 0 && operation.actions.every((own) => isOpposite(action, own))),
    )
  );
}
