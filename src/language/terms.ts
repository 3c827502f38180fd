/** Words, values and phrases, without the reading of clauses. This is all that the reference agent may import. */
export { findAsWritten, holdsValue } from "./phrases/as-written.js";
export { findNearPhrase } from "./phrases/near-phrase.js";
export { findPhrase, type PhraseOptions } from "./phrases/phrase.js";
export { compare, type Likeness } from "./values/compare.js";
export { meets, type Range, rangesIn } from "./values/ranges.js";
export type { DateParts, Found, ReadingOptions, Value, ValueKind, ValueOf } from "./values/value.js";
export { valueOfText, valuesIn } from "./values/values.js";
export { dictated } from "./words/address.js";
export { loadPronunciations } from "./words/pronounce.js";
export { type Sentence, sentences } from "./words/sentences.js";
export { overlaps, type Span } from "./words/token.js";
export { digitRuns, spokenWords } from "./words/tokenise.js";
