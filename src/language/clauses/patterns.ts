/** Patterns over clauses read words in normal form, one space apart: "I'll" is "i will", and "don't" is "do not". */

/** One pattern that matches any of these, as whole words. */
export function any(...patterns: (RegExp | string)[]): RegExp {
  return new RegExp(`\\b(?:${patterns.map((each) => (typeof each === "string" ? each : each.source)).join("|")})\\b`);
}

export const FINITE = "am|is|are|was|were|has|had|do|does|did";
export const MODAL = "can|could|will|would|shall|should|may|might|must|ought";
export const AUXILIARY = `${FINITE}|have|${MODAL}`;
export const WH = "what|which|where(?:abouts)?|when|whom?|whose|how|why";
export const PREPOSITION = "at|in|on|to|for|from|with|under|by|until|till|around|about|into|via";

/** Words that may come before a clause's own first word without being a part of it. */
export const LEAD_IN =
  "(?:(?:and|or|but|so|then|also|now|well|okay|sure|great|all right|right|yes|yeah|thanks|thank you|lovely|perfect|sorry|oh|hmm|" +
  "certainly|of course|absolutely|got it|no problem|first|next|finally|lastly|please|kindly|just|exactly) )*";
