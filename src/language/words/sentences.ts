import { Gap } from "./token.js";
import { readWords } from "./words.js";

export interface Sentence {
  text: string;
  start: number;
  end: number;
}

/** The sentences of a text, with their punctuation. The stop in "Dr. Lee", "1.50" or "example.com" ends none. */
export function sentences(text: string): Sentence[] {
  const words = readWords(text);
  const found: Sentence[] = [];
  let from = 0;
  for (const [index, word] of words.entries()) {
    const next = words[index + 1];
    if (next && next.gap !== Gap.stop) continue;
    const between = text.slice(word.end, next?.start);
    const closing = /[.?!…\n]+["'”’)]*/.exec(between);
    const to = word.end + (next && closing ? closing.index + closing[0].length : between.length);
    const sentence = text.slice(from, to);
    const start = to - sentence.trimStart().length;
    found.push({ text: sentence.trim(), start, end: start + sentence.trim().length });
    from = to;
  }
  return found;
}
