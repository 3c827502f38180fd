/** What agents say to cover a wait. */
const WAIT =
  "(?:just |give me |one |a )+(?:moment|second|sec|minute)|hold on|hang on|bear with me|please (?:hold|wait)|stand by";
const WORK = String.raw`(?:let me|i['’]ll|i will|i['’]m|i am|while i)(?: just| quickly| now)? (?:check|look|see|pull|find|verify|search|get that|take a look)\w*`;
const FILLER = new RegExp(String.raw`\b(?:${WAIT}|${WORK})\b`, "i");
const ACKNOWLEDGEMENT =
  /^(?:(?:ok(?:ay)?|sure|alright|all right|right|got it|thanks|thank you|um+|uh+|hm+|well)\W*)+$/i;
const MAX_WORDS = 14;

/** Whether a stretch of speech only asks the caller to wait. */
export const asksToWait = (text: string) =>
  FILLER.test(text) && !text.includes("?") && text.trim().split(/\s+/).length <= MAX_WORDS;

export const isFiller = (text: string) => asksToWait(text) || ACKNOWLEDGEMENT.test(text.trim());
