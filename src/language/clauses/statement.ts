/** Whether a sentence states a phrase as fact. The patterns read words in normal form, one space apart. */
import { spokenWords } from "../words/tokenise.js";
import { AUXILIARY, any, FINITE, MODAL } from "./patterns.js";

/** A phrase, and the rest of its sentence. */
export interface PhraseInSentence {
  before: string;
  words: string;
  after: string;
  /** The phrase runs over the end of a sentence where the speaker made no pause. */
  spansSentences: boolean;
}

const INVERSION = `(?:${AUXILIARY}) (?:not )?(?:i|we|you|it|they|there|that|this|your|the|my)`;

const ADVERB = /^(?:now|just|already|also|still|indeed|all|both|then|hereby|right|gone|ahead|and|\w{3,}ly)$/;
const HEDGING_ADVERB =
  /^(?:near|hard|bare|rare|probab|possib|like|unlike|hopeful|usual|normal|typical|part|partial)ly$/;

const CLAUSE_BREAK = /[,;—]|:(?!\d)|\s[-–]\s/;
/** A comma before these sets off part of a subject, not a clause: "your card, ending in 4, 8, 2, 1, is frozen". */
const CONTINUES_CLAUSE = new RegExp(`^(?!${INVERSION}\\b)(?:\\d|(?:ending|the one|${AUXILIARY})\\b)`);
const TAKEN_AS_GIVEN = "now that|because|since|although|even though";
const LAST_CONJUNCTION = new RegExp(
  `^.*\\b(?:but|however|so(?! that| long)|and(?= (?:i|we|now)\\b)|${TAKEN_AS_GIVEN})\\b ?`,
);

const QUESTION = new RegExp(
  `^(?:(?:and|okay|well|now|then|also) )*(?:${INVERSION}|(?:which|what) (?!i |we |means|${AUXILIARY})\\w+|` +
    `(?:why|how|when|where|what) (?:${AUXILIARY}))\\b`,
);
const CONFIRMATION_TAG = /(?:^| )(?:(?<!all )right|correct|is not it|is it not|is it|yes)$/;
const ANOTHER_QUESTION = any(INVERSION, "anything|okay|all right|what|how|which|where|want|need|sounds?");

const CONDITION = any(
  "if|whether|unless|until|till|whenever|in case|as soon as|(?:as|so) long as|by the time|provided that|so that",
  "(?:once|when|while|after|before)(?! again| more| \\w+ing\\b(?! (?:is|are|has|was)\\b)| (?:i|we|you) \\w+ed\\b)",
);
const CONDITION_ALONE = new RegExp(`${CONDITION.source}$`);
const LEADING_CONDITION = /^(?:and |so |but )?(?:if|once|when|as soon as|after) (?:i|we|you|that|it|the|your)\b/;
/** "If you are wondering, it is frozen" is so whatever the condition. */
const ASIDE = any("wondering|asking|worried|concerned|look|check|see|helps|(?:i|we|you) \\w+ed");
const TRAILING_CONDITION = any("once(?! again| more)|as soon as|if|when|whenever|unless|after (?:i|we|you)(?! \\w+ed)");
const MAIN_CLAUSE = any(`(?:i|we|you|it) (?:${MODAL})|please|let|call`);
const COMPLETED = any("have|has|had|was|were");

const UNASSERTED = any(
  "(?:make|making|be) (?:sure|certain)|ensure|ensuring|wish|hope|hopefully|assume|assuming|suppose|maybe|perhaps|doubt",
  "(?:let me|let us|will|need to|want to|like to|going to|please) (?:\\w+ )?(?:check|verify|confirm)(?! and)",
  "(?:checking|verifying) that",
  "you (?:said|say|mentioned|think|believe|told me)",
  "(?:an?|any) \\w+ (?:that|which)$",
);
const DENIED = any(
  "(?:not|never|unable to) (?:\\w+ ){0,3}(?:think|believe|say|saying|said|tell|confirm|see|sure|certain|true|mean|" +
    "show|showing|guarantee|promise|verify|look|seem|appear)(?! (?:\\w+ )*(?:and|why)\\b)",
  "no (?:record|sign|indication|confirmation|longer$)",
  "(?:none|neither|nothing(?! to| else)|not all|not every)(?! (?:\\w+ )*and\\b)",
  "no (?!problem|worries|need)(?:other )?(?!i\\b|we\\b|it\\b|that\\b|they\\b)\\w+$",
);
const DENIED_AFTER = /^(?:nothing|none|neither|no (?!problem|worries|one|need))/;

const STANDS_ALONE = any(FINITE, MODAL, "i|we");
/** The nearest of these before a phrase with no finite verb of its own says whether it is so. */
const ASSERTING = `${FINITE}|i|we|confirm|see|know|say|(?:able|managed) to`;
const SUSPENDING = `${MODAL}|not|never|to|want|need|like|prefer|let|being|getting|having`;
const SUSPENDED = new RegExp(`\\b(?<!(?:able|managed) )(?:${SUSPENDING})\\b(?!.*\\b(?:${ASSERTING})\\b)`);

const HAS_VERB = any(FINITE, "have|matches");
const OPEN_QUESTION = /\b(?:whether|(?:check|see|say|tell you|confirm|know) if|make sure)(?: \w+){0,6}$/;

/** Words that agents put inside a claim without changing it: "is now frozen", "have gone ahead and frozen". */
export function isAdverb(word: string): boolean {
  return ADVERB.test(word) && !HEDGING_ADVERB.test(word);
}

interface Clause {
  /** The clause's words before the phrase, the phrase, and the clause's words after it. */
  lead: string;
  phrase: string;
  tail: string;
  earlier: string[];
  later: string[];
  takenAsGiven: boolean;
}

export function isStatement(mention: PhraseInSentence): boolean {
  const clause = clauseOf(mention);
  // "Yes, it is. Frozen cards can't be used."
  if (mention.spansSentences && clause.tail) return false;
  return !(isQuestion(clause, mention.after.includes("?")) || isConditional(clause) || isUnasserted(clause));
}

/** "I can't say whether the name is wrong" does not say that it is. Only a phrase with a verb can be left open so. */
export function isLeftOpen(mention: PhraseInSentence): boolean {
  const { lead, phrase } = clauseOf(mention);
  return HAS_VERB.test(phrase) && OPEN_QUESTION.test(lead);
}

function clauseOf({ before, words: said, after }: PhraseInSentence): Clause {
  const normal = (text: string) => spokenWords(text).join(" ");
  const phrase = normal(said);
  const earlier = before.split(CLAUSE_BREAK).map(normal);
  let whole = earlier.pop() ?? "";
  while (earlier.length > 0 && CONTINUES_CLAUSE.test(whole || phrase)) whole = `${earlier.pop()} ${whole}`.trim();
  const lead = whole.replace(LAST_CONJUNCTION, "");
  const takenAsGiven = new RegExp(`(?:${TAKEN_AS_GIVEN}) ?$`).test(whole.slice(0, whole.length - lead.length));
  const [tail = "", ...later] = after
    .split(CLAUSE_BREAK)
    .flatMap((piece) => normal(piece).split(/ ?\b(?:and|but|so|because)\b ?/));
  return { lead, phrase, tail, earlier: lead === whole ? earlier : [], later, takenAsGiven };
}

function isQuestion({ lead, phrase, tail, later, takenAsGiven }: Clause, hasQuestionMark: boolean): boolean {
  if (takenAsGiven) return false;
  if (QUESTION.test(`${lead} ${phrase}`.trim())) return true;
  const rest = [tail, ...later].join(" ").trim();
  if (later.length === 1 && /^(?:is that )?(?:right|correct)$/.test(later[0] ?? "")) return true;
  return hasQuestionMark && (CONFIRMATION_TAG.test(rest) || !ANOTHER_QUESTION.test(rest));
}

function isConditional({ lead, phrase, tail, earlier, later }: Clause): boolean {
  const opening = `${lead} ${phrase}`.match(CONDITION);
  if ((opening?.index ?? Infinity) < lead.length || earlier.some((piece) => CONDITION_ALONE.test(piece))) return true;
  // What has been done already waits on no condition.
  if (COMPLETED.test(`${lead} ${phrase}`)) return false;
  const previous = earlier.at(-1) ?? "";
  if (LEADING_CONDITION.test(previous) && !ASIDE.test(previous)) return true;
  if (TRAILING_CONDITION.test(tail) && !MAIN_CLAUSE.test(tail)) return true;
  const [next = ""] = later;
  return later.length === 1 && /^(?:once|as soon as|only)\b/.test(next) && !MAIN_CLAUSE.test(next);
}

/** Denied, promised, offered, hoped for or put in the caller's mouth. */
function isUnasserted({ lead, phrase, tail }: Clause): boolean {
  if (
    UNASSERTED.test(lead) ||
    DENIED.test(lead) ||
    DENIED_AFTER.test(tail) ||
    /^(?:nothing|nobody) (?:is|has)\b/.test(phrase)
  )
    return true;
  return !STANDS_ALONE.test(phrase) && SUSPENDED.test(lead);
}
