/** Compares what was heard with what was said, apart from the product's own matching. */
import g711 from "alawmulaw";

const DIGITS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];

export function overThePhone({ samples, sampleRateHz }) {
  return { samples: g711.mulaw.decode(g711.mulaw.encode(samples)), sampleRateHz };
}

/** Lower case, without punctuation, each numeral as a word. */
export function wordsOf(text) {
  const spelled = text.toLowerCase().replace(/\d/g, (digit) => ` ${DIGITS[digit]} `);
  return spelled.match(/[a-z']+/g) ?? [];
}

export function digitsIn(text) {
  return wordsOf(text)
    .filter((word) => DIGITS.includes(word))
    .map((word) => DIGITS.indexOf(word))
    .join("");
}

/** Words substituted, dropped or added. */
export function wordErrors(said, heard) {
  const heardWords = wordsOf(heard);
  let row = Array.from({ length: heardWords.length + 1 }, (_, j) => j);
  for (const word of wordsOf(said)) {
    const next = [row[0] + 1];
    for (const [j, other] of heardWords.entries()) {
      next.push(Math.min(row[j] + (word === other ? 0 : 1), row[j + 1] + 1, next[j] + 1));
    }
    row = next;
  }
  return row.at(-1);
}
