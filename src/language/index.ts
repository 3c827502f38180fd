/** What English words mean, in any trade, typed or as a recogniser writes them. */

export { type Action, actionsOf, isBroad, LIGHT_VERBS } from "./clauses/actions.js";
export { type Act, isVerbless, WAVES_OFF } from "./clauses/acts.js";
export { type AnswerKind, type End, endNamedBy, kindsNamedBy } from "./clauses/answer-kinds.js";
export type { Completion } from "./clauses/completions.js";
export { courtesyOf } from "./clauses/courtesies.js";
export { type Detail, detailsIn, type Phrase, phrasesIn } from "./clauses/details.js";
export { nearestAct } from "./clauses/nearest-act.js";
export { any } from "./clauses/patterns.js";
export type { Request } from "./clauses/requests.js";
export { isAdverb, isLeftOpen, isStatement } from "./clauses/statement.js";
export { Meaning } from "./meaning.js";
export { type Clause, type Reading, read } from "./reading.js";
export * from "./terms.js";
export { dayNumber, dayOf, partsOfDay, weekdayOf } from "./values/calendar.js";
export { spelledIn } from "./values/codes.js";
export { isNear, isOneSlipFrom } from "./values/near.js";
export { holdsTerm, isContentWord, isPastForm, participleOf, stemOf, termsOf, wordsOfName } from "./words/stems.js";
