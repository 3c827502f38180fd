/** The nearest thing to some phrases that the agent did say, to show beside a failure. */
import { findNearPhrase, sentences, spokenWords, valuesIn } from "../../language/index.js";
import { type Mention, mentionAt, type Transcript } from "../evidence/transcript.js";

/** With less in common than this, a sentence would only mislead. */
const LEAST_SCORE = 0.2;

/** Runs of three letters, so that "booking" is near "booked". */
function trigramsOf(text: string): Set<string> {
  const normal = ` ${spokenWords(text).join(" ")} `;
  return new Set(Array.from({ length: normal.length - 2 }, (_, at) => normal.slice(at, at + 3)));
}

/** A near miss comes first, then a sentence with a value of the same kind, then the one with most letters in common. */
export async function nearestTo(
  phrases: string[],
  { turns, today, language }: Transcript,
): Promise<Mention | undefined> {
  const featuresOf = (text: string) => ({
    trigrams: trigramsOf(text),
    kinds: valuesIn(text, { today }).map(({ kind }) => kind),
  });
  const wanted = phrases.map(featuresOf);
  let best: { score: number; mention: () => Mention } | undefined;
  for (const turn of turns) {
    for (const phrase of phrases) {
      const [near] = await findNearPhrase(turn.text, phrase, { today, language });
      if (near) return mentionAt(turn, near);
    }
    for (const sentence of sentences(turn.text)) {
      const said = featuresOf(sentence.text);
      for (const { trigrams, kinds } of wanted) {
        const shared = [...trigrams].filter((trigram) => said.trigrams.has(trigram)).length / (trigrams.size || 1);
        const score = shared + Number(kinds.some((kind) => said.kinds.includes(kind)));
        if (!best || score >= best.score) best = { score, mention: () => mentionAt(turn, sentence) };
      }
    }
  }
  return best && best.score >= LEAST_SCORE ? best.mention() : undefined;
}
