/** The things that a clause asks for. */
import { isContentWord } from "../words/stems.js";
import { REQUEST } from "./acts.js";
import { type AnswerKind, type End, endNamedBy, kindsNamedBy } from "./answer-kinds.js";
import { AUXILIARY, LEAD_IN, PREPOSITION, WH } from "./patterns.js";

export interface Request {
  /** The words that name what is wanted: "zip code", in "what zip code is the bill sent to". */
  focus: string;
  /** All the words that ask for it. */
  words: string;
  /** "When" wants a date or a time. Empty where the words do not say. */
  kinds: AnswerKind[];
  end: End | undefined;
  /** It is asked with a question word. */
  direct: boolean;
  /** It follows another in a list, so it may be no more than the rest of the sentence. */
  listed: boolean;
  /** It follows an "or", so it would do in place of those before it. */
  alternative: boolean;
}

const LIST = / ?(?:, (?:and |or )?|\b(?:and|or|plus|along with|as well as|followed by) )/;
const OPENING = new RegExp(`^${LEAD_IN}`);
const QUESTION_WORD = new RegExp(`\\b(?:${WH})\\b`);
/** A number answers these, and so does the day on which the period ends. */
const LENGTH_OF_TIME = /^how (?:long|many (?:days|nights|weeks))\b|^(?:the |your )?(?:duration|length of)\b/;
const ENDS_FOCUS = new RegExp(`^(?:${AUXILIARY}|${PREPOSITION}|i|we|you|that|so|if|which|please)$`);

/** `listed` is the clause in normal form, with its commas. `shared` is the next clause, as in "when and where is it?". */
export function requestsIn(listed: string, shared = ""): Request[] {
  const clause = listed.replace(/\bfirst and last\b/, "full").replace(/\b(?:say|speak|enter|type) or \w+/, "say");
  const cue = QUESTION_WORD.test(clause.split(LIST)[0] ?? "") ? undefined : REQUEST.exec(clause);
  const wanted = (cue ? clause.slice(cue.index + cue[0].length) : clause).replace(/^[ ,]+/, "").replace(OPENING, "");
  const items = wanted
    .split(LIST)
    .filter((item) => QUESTION_WORD.test(item) || /^(?:to|from)$/.test(item) || item.split(" ").some(isContentWord));
  if (items.length === 0) return [requestOf(clause.replaceAll(" ,", ""), "", false)];
  const requests = items.map((item, index) => ({
    ...requestOf(item, items.length === 1 ? shared : "", index > 0),
    alternative: wanted.includes(`or ${item}`),
  }));
  return requests.map((request, index) => {
    const [previous, next, last] = [requests[index - 1], requests[index + 1], requests.at(-1)];
    // In "the day and time of departure", the last item's words are the first's too.
    if (!request.end)
      return request.words.split(" ").length <= 2 && !request.alternative && index < requests.length - 1
        ? { ...request, end: last?.end }
        : request;
    // "From and to", and "the departure and arrival cities", ask for one kind of thing twice.
    const twin = [previous, next].find((other) => other && other.kinds.length > 0 && other.end !== request.end);
    return request.kinds.length === 0 && twin
      ? { ...request, kinds: twin.kinds, direct: true, end: endNamedBy(request.words, twin.kinds[0]) }
      : request;
  });
}

function requestOf(item: string, shared: string, listed: boolean): Request {
  // In "the day on which you leave", the noun says what is wanted.
  const asking =
    /^(?:is|was) /.test(item) || /\b(?:the|your) \w+ (?:\w+ )?(?:which|where|when)\b/.test(item)
      ? null
      : QUESTION_WORD.exec(item);
  const from = asking ? item.slice(asking.index) : item;
  const focus = focusOf(from);
  const isBare = shared !== "" && item.split(" ").length <= 3;
  const words = isBare ? `${item} ${shared.replace(new RegExp(`^.*?\\b(?:${WH})\\b ?`), "")}` : item;
  const kinds = kindsOf(from, focus);
  return {
    focus,
    words,
    kinds,
    end: LENGTH_OF_TIME.test(from) ? "finish" : endNamedBy(words, kinds[0] ?? "place"),
    direct: asking !== null,
    listed,
    alternative: false,
  };
}

/** The first run of words that has meaning, with any "of" that follows it. */
function focusOf(words: string): string {
  const all = words.split(" ");
  const first = all.findIndex(isContentWord);
  // "Where are you flying from" names nothing.
  if (first < 0 || /\b(?:i|we|you) (?:(?!the\b|an?\b|any\b|your\b)\w+ )*$/.test(`${all.slice(0, first).join(" ")} `))
    return "";
  const length = all.slice(first + 1).findIndex((word) => ENDS_FOCUS.test(word));
  return all.slice(first, length < 0 ? undefined : first + 1 + length).join(" ");
}

function kindsOf(words: string, focus: string): AnswerKind[] {
  if (/^when\b/.test(words)) return ["date", "time"];
  if (/^how old\b/.test(words)) return ["count"];
  if (LENGTH_OF_TIME.test(words)) return ["count", "date"];
  const byQuestionWord = kindsNamedBy(
    /^(?:where\w*|who\w*|how (?:big|large) .*|how \w+|which (?:morning|afternoon|evening|night))/.exec(words)?.[0] ??
      "",
  );
  if (byQuestionWord.length > 0) return byQuestionWord;
  // The last noun is the head, as in "city name" or "delivery time", unless "of" follows an earlier one.
  const [head = "", of = ""] = focus.replace(/^number of\b/, "how many").split(" of ");
  const kinds = kindsNamedBy(head);
  return kinds[0] === "count" ? ["count"] : kinds.length > 0 ? kinds.slice(-1) : kindsNamedBy(of).slice(-1);
}
