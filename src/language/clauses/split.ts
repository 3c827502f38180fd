/** Finds where clauses begin by their words, since a recogniser's punctuation cannot be relied on. */
import { sentences } from "../words/sentences.js";
import { Gap, type Span, type Token } from "../words/token.js";
import { readWords } from "../words/words.js";
import { AUXILIARY, LEAD_IN, MODAL, PREPOSITION, WH } from "./patterns.js";

export interface ClauseText extends Span {
  /** As it was written. */
  text: string;
  /** In normal form, with no punctuation. */
  words: string;
  /** The same, with its commas. */
  listed: string;
  /** Which of the text's sentences it belongs to. */
  sentence: number;
  /** It is the last of a sentence that ends with a question mark. */
  endsQuestion: boolean;
}

const INVERSION = `(?:(?:${MODAL}) (?:i|we|you|that|it|this|there)|(?:do|did|have|are|were) (?:you|we|i)|am i|(?:is|was|does) (?:that|this|there)|is it|(?:is|was) not it)\\b`;
const JOIN = "(?:(?:and|or|but|so|also|then|now) )*";
/** A question about its own subject has no inversion: "which other day would suit you". */
const WHICH_SUITS = `which (?:(?!(?:${AUXILIARY}|i|we|you|it|the|case|means)\\b)\\w+ ){1,3}(?:(?:${AUXILIARY}) )?\\w+ (?:for )?(?:you|best|better)\\b`;
const STARTS = {
  question: new RegExp(
    `^${JOIN}(?:(?:${PREPOSITION}) )?(?:${WH})(?: \\w+){0,4}? ${INVERSION}|^${JOIN}(?:what|who|where|when) (?:is|are|was|were)\\b|^${JOIN}which (?:one|works|suits)|^${JOIN}${WHICH_SUITS}|^${JOIN}(?:what|how) (?:about|else|time|day|date)\\b|^(?:${PREPOSITION}) which (?!i|we|you|it|the|case)\\w+|^how (?:many|much)\\b`,
  ),
  joinedQuestion: new RegExp(`^(?:and|also|or|so) (?:(?:${PREPOSITION}) )?(?:${WH})\\b`),
  inversion: new RegExp(`^${JOIN}${INVERSION}`),
  subject: new RegExp(`^${JOIN}(?:(?:i|we) (?:${AUXILIARY}|just|need|only|already|also)|let (?:me|us))\\b`),
  contrast: /^(?:but|so(?! that| far| much| long| on)|because|okay and|(?:just|only) (?:the|your|need))\b/,
  afterComma: new RegExp(
    `^${JOIN}(?:i|we|let|it|that|there|you|please|just|first|then|now|any|tell|give|read|say|(?:(?:${PREPOSITION}) )?(?:what|where|when|who|how))\\b`,
  ),
};
const ONLY_LEAD_IN = new RegExp(`^${LEAD_IN}$`);
/** The clause so far is waiting for the rest of itself: "what time", "tell me", "so that". */
const UNFINISHED = new RegExp(
  `(?:^${LEAD_IN}(?:(?:${PREPOSITION}) )?(?:${WH})(?: (?!(?:${AUXILIARY})\\b)\\w+){0,6}|` +
    `\\b(?:${AUXILIARY}|${PREPOSITION}|${WH}|not|if|whether|once|while|unless|before|after|as|that|so|but|because|know|see|check|out|asked|ask|tell me|confirm|sure|think|what|all|and|or|of)) $`,
);
const LEADS_INTO_QUESTION = new RegExp(
  `^${LEAD_IN}(?:(?:${PREPOSITION}|${WH}) )+$|\\b(?:know|ask|asked|tell (?:me|us)|see|check|out|sure|confirm|about|is|on|with|of) $`,
);
const ASKING = new RegExp(`^${LEAD_IN}(?:${INVERSION}|any )|\\b(?:need|want|with|like|is|be|do|for|about) $`);
const LOOKAHEAD_WORDS = 9;

export function splitClauses(text: string): ClauseText[] {
  return sentences(text).flatMap((sentence, index) => {
    const groups = groupsOf(sentence.text, withInitialsJoined(readWords(sentence.text)));
    return groups.map((tokens, at): ClauseText => {
      const next = groups[at + 1]?.[0];
      const start = sentence.start + (at === 0 ? 0 : (tokens[0]?.start ?? 0));
      const end = next ? sentence.start + next.start : sentence.end;
      return {
        start,
        end,
        text: text.slice(start, end).trim(),
        words: tokens.map(({ word }) => word).join(" "),
        listed: tokens.map(({ word, gap }, place) => (place > 0 && gap === Gap.comma ? `, ${word}` : word)).join(" "),
        sentence: index,
        endsQuestion: !next && /\?\W*$/.test(sentence.text),
      };
    });
  });
}

function groupsOf(sentence: string, tokens: Token[]): Token[][] {
  const groups: Token[][] = [];
  let sofar = "";
  for (const [index, token] of tokens.entries()) {
    const ahead = tokens
      .slice(index, index + LOOKAHEAD_WORDS)
      .map(({ word }) => word)
      .join(" ");
    const between = sentence.slice(tokens[index - 1]?.end ?? 0, token.start);
    if (index === 0 || /[;:—]/.test(between) || startsClause(sofar, ahead, token.gap === Gap.comma)) {
      groups.push([]);
      sofar = "";
    }
    groups.at(-1)?.push(token);
    sofar += `${token.word} `;
  }
  return groups;
}

function startsClause(sofar: string, ahead: string, afterComma: boolean): boolean {
  if (ONLY_LEAD_IN.test(sofar)) return false;
  if (STARTS.joinedQuestion.test(ahead)) return true;
  if (STARTS.question.test(ahead)) return afterComma || !LEADS_INTO_QUESTION.test(sofar);
  if (!afterComma && (UNFINISHED.test(sofar) || /^(?:any|what) (?:\w+ ){1,2}$/.test(sofar))) return false;
  if (afterComma && STARTS.afterComma.test(ahead)) return true;
  // "The one that I have" and "whatever you can" go on.
  const isRelative =
    !afterComma &&
    /^(?:i|we) /.test(ahead) &&
    /\b(?:the|any|every|your|an?) (?:\w+ ){1,2}$|(?:thing|else|more) $/.test(sofar);
  if (/^anything (?:else|more)/.test(ahead)) return !ASKING.test(sofar);
  return STARTS.inversion.test(ahead) || STARTS.contrast.test(ahead) || (STARTS.subject.test(ahead) && !isRelative);
}

/** "D O B" is one word, and so is "e mail". */
function withInitialsJoined(tokens: Token[]): Token[] {
  const joined: Token[] = [];
  let isInitials = false;
  for (const token of tokens) {
    const last = joined.at(-1);
    const isLetter = /^[a-z]$/.test(token.word);
    const joins: boolean =
      isInitials && token.gap === Gap.space && (isLetter || (last?.word === "e" && token.word === "mail"));
    if (last && joins) joined[joined.length - 1] = { ...last, word: last.word + token.word, end: token.end };
    else joined.push(token);
    isInitials = isLetter && (joins || token.word !== "a");
  }
  return joined;
}
