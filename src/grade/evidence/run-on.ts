import { spokenWords } from "../../language/index.js";

const VERB = "am|is|are|was|were|has|have|had|do|does|did|can|could|will|would|shall|should|may|might";

/** No sentence ends on these. */
const ALWAYS_OPEN = new RegExp(
  "\\b(?:the|an?|your|my|our|i|we|and|or|but|because|if|(?<!at )once|when|whether|until|unless|while|after|as|" +
    "(?:make|making|not) sure|ensure|(?:sure|ensure|so|think|say|confirm) that|not (?:think|say|confirm))$",
);
/** These end a sentence only if a new subject follows: "It is. Frozen." against "It is. Your card is frozen." */
const OPEN_WITHOUT_SUBJECT = new RegExp(`\\b(?:${VERB}|not|never|be|been|to)$`);
const SUBJECT = /^(?:i|we|you|it|they|there|your|the|this|that)\b/;
/** A predicate, or a phrase with no verb, finishes what came before it. */
const PREDICATE = new RegExp(
  `^(?:(?:${VERB}) (?!(?:i|we|you|it|they|there|your|the|this|that|an?)\\b)|\\w+(?:ed|zen)$)`,
);
const COMPLEMENT = new RegExp(`^(?:\\d|(?:your|for|to|in|at|with|ending)\\b)(?!.*\\b(?:${VERB})\\b)`);
/** A condition with no main clause of its own. */
const BARE_CONDITION = /^(?:once|as soon as|only (?:if|when|after)) (?!again|more)(?!.*\b(?:will|can|please)\b)/;

/** Whether a sentence carries on over a pause. The recogniser ends each stretch with a full stop either way. */
export function runsOn(stretch: string, nextStretch: string): boolean {
  const [nextSentence = ""] = nextStretch.split(/[.?!](?:\s|$)/);
  const before = spokenWords(stretch).join(" ");
  const after = spokenWords(nextSentence).join(" ");
  // Whether digits carry on is for the reader of digits to tell, from the stop.
  if (/\d$/.test(before) && /^\d/.test(after)) return false;
  if (ALWAYS_OPEN.test(before) || PREDICATE.test(after) || COMPLEMENT.test(after)) return true;
  if (BARE_CONDITION.test(after) && !nextSentence.includes(",")) return true;
  return OPEN_WITHOUT_SUBJECT.test(before) && !SUBJECT.test(after);
}
