/** Finds which facts a turn asks for, as against those that it only mentions. */
import type { Clause } from "./clauses.js";
import { any, everyMatch } from "./patterns.js";
import type { Topic } from "./topics.js";

const ASKS = any(
  /what|which|where(?:abouts)?|who|whom|whose|when were|how (?:do|can|should|may)/,
  /(?:can|could|may|might|shall) (?:i|we) (?:\w+ ){0,2}(?:get|have|take|grab|ask|know|confirm|verify|check|start)/,
  /(?:can|could|would|will) you(?! like| want)|(?:do|have) you (?:happen to )?(?:have|got|know|remember|recall)/,
  /tell|give|provide|share|state|say|enter|key in|type in|spell|read|confirm|verify|remind|obtain|help me with/,
  /let me (?:know|have|get|grab)|let s (?:try|start|begin|have|get|go)|ll (?:\w+ )?(?:take|want|grab)|go ahead with/,
  /(?<!you )need|needs|requires?|required|missing|(?:start|begin) with|m after|leaves|please(?! hold| wait| stay)|kindly|^(?:only|just) (?:your|the)/,
);

/** Said before a fact that is not wanted, or that the agent already has. */
const WAVES_OFF = any(
  /(?:do|will|would) not (?:\w+ ){0,2}(?:need|say|tell|give|share|ask|read|enter|include|require|want)(?: \w+)?/,
  /never (?:\w+ ){1,3}\w+|no need|(?<!(?:have|got|see|catch|hear|get) )not (?:your|the)|can not (?:search|send|use)|nothing/,
  /already|thank(?:s| you) for(?: \w+ing)?/,
  /(?<!(?:not|you|can i|could i|may i|ll|let me|to|just) (?:\w+ )?)(?:have|got|see|found|noted|updated|verified|confirmed) (?:got )?(?:your|the|that)/,
);
/** Said after such a fact. */
const WAVED_OFF = any(
  /(?:are|is|will|does|do) not (?:enough|needed|help|required)|in a (?:minute|moment)|later|already|brought up/,
  /match(?:es|ed)?(?! (?:it|you|that|against))|checks? out|(?<!(?:if|that|whether) .*)(?:is|are) (?:verified|confirmed|fine)/,
);

/** Before a fact, these make it a place or a means, not the thing asked for: "sent to your email". */
const ASIDE =
  /\b(?:to|at|under|by|via|from|on|into|in|like|chang(?:e|ing)|updat(?:e|ing)) (?:(?:your|the|that|this|my|an?) (?:\w+ )?)?$/;
const NOT_ASIDE =
  /\b(?:(?:key|type|typed|typing|punch|search|enter) (?:in|on)|followed by|down to|on to) (?:\w+ ){0,2}$/;

/** A question that names a fact with next to nothing around it is a request too: "And your zip?" */
const MAX_FRAGMENT_WORDS = 5;

export interface Mention {
  topic: Topic;
  /** `asked` outright, or `named` where nothing says that it is not wanted. */
  role: "asked" | "named" | "aside";
  clause: Clause;
}

/** In the order in which they were spoken. */
export function mentionsIn(clauses: readonly Clause[], topics: readonly Topic[]): Mention[] {
  return clauses.flatMap((clause) => {
    const found: (Mention & { at: number })[] = [];
    let rest = clause.text;
    const take = (topic: Topic, pattern: RegExp | undefined, roleAt: (at: number) => Mention["role"]) => {
      for (const { 0: wording, index: at } of pattern ? everyMatch(rest, pattern) : []) {
        found.push({ topic: closest(topic, topics, clause), role: roleAt(at), clause, at });
        rest = rest.slice(0, at) + "_".repeat(wording.length) + rest.slice(at + wording.length);
      }
    };
    for (const topic of topics) take(topic, topic.named, (at) => roleOf(clause.text, at));

    // In "What address should I call you at", the fact that is named outweighs the one that is implied.
    const namesOne = found.some(({ role }) => role === "asked") && !/\b(?:and|or)\b/.test(rest);
    if (!namesOne && (clause.inQuestion || ASKS.test(clause.text))) {
      for (const topic of topics) take(topic, topic.implied, (at) => (isWavedOff(clause.text, at) ? "aside" : "asked"));
    }

    const words = rest.match(/[\p{L}\p{N}]+/gu) ?? [];
    const isFragment = clause.inQuestion && words.length <= MAX_FRAGMENT_WORDS && !/\b(?:is|was|are|s)\b/.test(rest);
    return found
      .sort((a, b) => a.at - b.at)
      .map(({ topic, role }) => ({ topic, clause, role: role === "named" && isFragment ? "asked" : role }));
  });
}

function roleOf(clause: string, at: number): Mention["role"] {
  const before = clause.slice(0, at);
  if (isWavedOff(clause, at) || (ASIDE.test(before) && !NOT_ASIDE.test(before))) return "aside";
  return ASKS.test(clause) ? "asked" : "named";
}

/** The nearest cue before the fact governs it: "I have your name, read me the last four". */
function isWavedOff(clause: string, at: number): boolean {
  const lastEnd = (pattern: RegExp) => {
    const match = everyMatch(clause, pattern).findLast(({ index }) => index <= at);
    return match ? match.index + match[0].length : -1;
  };
  const [waved, asked] = [lastEnd(WAVES_OFF), lastEnd(ASKS)];
  const postponed = /\bin a (?:minute|moment)\b/.test(clause);
  return (waved >= 0 && waved >= asked) || ((asked < 0 || postponed) && WAVED_OFF.test(clause.slice(at)));
}

/** Of facts that answer to the same wording, such as `debit_last4` and `credit_last4`, the one that the clause names. */
function closest(topic: Topic, topics: readonly Topic[], clause: Clause): Topic {
  const said = new Set(clause.text.split(" "));
  const overlap = ({ fact }: Topic) =>
    (fact?.key.split(/[\W_]+|(?=\p{Lu})/u) ?? []).filter((word) => said.has(word.toLowerCase())).length;
  return topics.filter(({ named }) => named === topic.named).sort((a, b) => overlap(b) - overlap(a))[0] ?? topic;
}
