/** English as speech recognisers write it. */
export { dictated } from "./address.js";
export { findPhrase, type PhraseOptions, type Span } from "./phrase.js";
export { loadPronunciations } from "./pronounce.js";
export { type Sentence, sentences } from "./sentences.js";
export { digitRuns, spokenWords } from "./tokenise.js";
