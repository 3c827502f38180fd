import type { Phonemes } from "./pronounce.js";

const VOWELS = "AIOWYaeiuæɑəɛɪʊ";
/** Consonants that are easily taken for each other at 8 kHz. */
const CONFUSABLE = ["pb", "td", "kɡ", "fv", "sz", "mn", "nŋ", "fθ", "sθ", "tθ", "dð", "fs", "bv", "ʃC", "CJ", "ʒJ"];

function substitutionCost(a: string, b: string): number {
  if (a === b) return 0;
  if (VOWELS.includes(a) && VOWELS.includes(b)) return 0.5;
  return CONFUSABLE.includes(a + b) || CONFUSABLE.includes(b + a) ? 0.5 : 1.5;
}

/** How far one word of a name may stray, so that a right first name cannot carry a wrong surname. */
function wordAllowance(word: Phonemes): number {
  return word.length <= 3 ? 0.5 : word.length / 3;
}

/** How far a whole name may stray. Short ones have too many neighbours: "Jon" is not "Joan". */
export function nameAllowance(phonemeCount: number): number {
  if (phonemeCount <= 4) return 0;
  return phonemeCount === 5 ? 0.5 : phonemeCount / 4;
}

/** The edit distance from the words of a name to what was heard, or Infinity if any one word is too far off. */
export function soundDistance(name: Phonemes[], heardWords: Phonemes[]): number {
  const heard = withoutDoubles(heardWords.join(""));
  let reached = new Map([[0, 0]]);
  for (const word of name.map(withoutDoubles)) {
    const next = new Map<number, number>();
    for (const [position, spent] of reached) {
      // Neighbouring words may share a sound, as in "Alder Row".
      const starts = heard[position - 1] === word[0] ? [position, position - 1] : [position];
      for (const start of starts) {
        for (const [length, cost] of prefixDistances(word, heard.slice(start, start + 2 * word.length)).entries()) {
          if (cost > wordAllowance(word)) continue;
          next.set(start + length, Math.min(spent + cost, next.get(start + length) ?? Infinity));
        }
      }
    }
    reached = next;
  }
  return reached.get(heard.length) ?? Infinity;
}

export function withoutDoubles(phonemes: Phonemes): Phonemes {
  return phonemes.replace(/(.)\1+/g, "$1");
}

/** The edit distance from `word` to each prefix of `heard`, by the prefix's length. */
export function prefixDistances(word: Phonemes, heard: Phonemes): number[] {
  let row = Array.from({ length: heard.length + 1 }, (_, length) => length);
  for (const phoneme of word) {
    const above = row;
    row = [];
    for (const [length, cost] of above.entries()) {
      const substituted = (above[length - 1] ?? Infinity) + substitutionCost(phoneme, heard.charAt(length - 1));
      row.push(Math.min(substituted, cost + 1, (row[length - 1] ?? Infinity) + 1));
    }
  }
  return row;
}
