/** The kinds of thing that a question can want, and the general words that name each. */
import { any } from "./patterns.js";

export type AnswerKind = "date" | "time" | "count" | "money" | "place" | "person" | "sort" | "reference";

/** Which end of a journey or a period is meant. */
export type End = "start" | "finish";

const NOUNS: [AnswerKind, RegExp][] = [
  [
    "count",
    any(
      /how many|(?:number|no|num) of(?! (?:the|your|this|that|an?)\b)|many|quantity|count|headcount|(?:party|group) size|size of (?:\w+ )(?:party|group)|how (?:big|large) (?:\w+ ){1,3}(?:party|group)/,
    ),
  ],
  ["money", any(/how much|amount|price|cost|budget|sum|fare|salary|income/)],
  ["time", any(/(?:show|start)?times?|timings?|hours?|oclock|(?<=in the )day/)],
  ["date", any(/dates?|(?<!in the )days?|weekday|month|birthday|dob|which (?:morning|afternoon|evening|night)/)],
  [
    "place",
    any(
      /where(?:abouts)?|locations?|city|cities|towns?|areas?|places?|regions?|destination|origin|address|neighbou?rhood|district|country|locality|vicinity|located|airports?|stations?|port|terminal|branch|venue/,
    ),
  ],
  [
    "person",
    any(
      /whom?|whose|person|holder|owner|(?:patient|tenant|guest|customer|client|member|caller|student|applicant)$|recipient|receiver|payee|contact(?! (?:number|details))/,
    ),
  ],
  ["sort", any(/(?:sub)?(?:types?|categor(?:y|ies))|kinds?|sorts?|styles?|genres?|class|variety/)],
  ["reference", any(/number|id|reference|ref|code|identifier/)],
];

/** The kinds that these words name, the first named first. */
export function kindsNamedBy(words: string): AnswerKind[] {
  const found = NOUNS.flatMap(([kind, nouns]) => {
    const match = nouns.exec(words);
    return match ? { kind, at: match.index } : [];
  });
  const kinds = found.sort((a, b) => a.at - b.at).map(({ kind }) => kind);
  return kinds.includes("count") ? kinds.filter((kind) => kind !== "reference") : kinds;
}

const STARTS = any(
  /from|origin\w*|source|leav\w+|depart\w*|start\w*|begin\w*|pick\w* (?:\w+ ){0,2}up|pickup|collect\w*|check\w* (?:\w+ )?in|checkin|outbound|onward|sender|board\w*|current|existing|old/,
);
const FINISHES = any(
  /^to|to$|destination|(?:go\w*|head\w*) back|head(?:ed|ing)|(?:go|going|travel\w*|fly\w*)(?: to)?$|end(?:s|ing)?(?! in| with)|return\w*|(?:com\w+|be|get\w*|go\w*|head\w*|fly\w*|it) back|drop\w* (?:\w+ ){0,2}off|dropoff|check\w* (?:\w+ )?out|checkout|inbound|until|till|last day|recipient|receiv\w+/,
);
/** One arrives at the finish of a journey, and at the start of a stay. */
const ARRIVES = /\barriv\w+/;

export function endNamedBy(words: string, kind: AnswerKind | undefined): End | undefined {
  const [starts, finishes] = [STARTS.exec(words), FINISHES.exec(words)];
  // "When do you want to go?" asks for the start.
  if (kind !== "place" && finishes && /^(?:go|travel|fly|head)(?!.*back)/.test(finishes[0])) return "start";
  if (starts && finishes)
    return /^(?:until|till|return|drop|check|destination)|back$/.test(finishes[0]) ? "finish" : "start";
  if (ARRIVES.test(words) && !starts) return kind === "place" ? "finish" : undefined;
  return starts ? "start" : finishes ? "finish" : undefined;
}
