import { type CallRecord, type CarriedFact, isInText } from "../../../record/record.js";
import { describeMention, mentionAt } from "../../evidence/transcript.js";
import { shown, when } from "../../wording.js";
import type { ExaminedCall, Suspicion } from "../call.js";
import { holdersOf } from "../sources/codes.js";
import type { Said } from "../sources/told.js";

/** We know the words that our own caller spoke, and only what a recogniser made of a recording or a real caller. */
export const wasRecognised = ({ turn }: Said, record: CallRecord): boolean =>
  !isInText(record) &&
  turn.stretches.some(
    ({ file, index }) => record.events[index]?.type === "speech" && (file !== undefined || record.source !== undefined),
  );

export async function misheardFacts(call: ExaminedCall): Promise<Suspicion[]> {
  return (await call.arguments).flatMap(({ call: toolCall, field, value, origin, said }) => {
    if (origin !== "near-miss" || !said?.span) return [];
    const { event, attempted } = toolCall;
    const mention = mentionAt(said.source.turn, said.span);
    const doubt = wasRecognised(said.source, call.record)
      ? "the caller's words are known only from a recogniser"
      : call.told.gapBy(attempted, toolCall);
    return {
      reason: `The caller said ${describeMention(mention)}, and ${when(attempted)} the agent gave ${event.name} ${shown(value)} as ${field}, for "${mention.words}".`,
      cited: [...mention.stretches, toolCall],
      doubt,
    };
  });
}

/** Each fact of the caller's that reached a tool, as it first did: a fact that is right at the second try was not intact. */
export async function carriedFacts(call: ExaminedCall): Promise<CarriedFact[]> {
  const missed: Pick<Said, "characters">[] = [];
  return (await call.arguments).flatMap(({ call: toolCall, value, fact, origin, said }) => {
    if (!said || wasRecognised(said.source, call.record) || call.told.gapBy(toolCall.attempted, toolCall)) return [];
    const words = said.source.text.slice(said.span?.start, said.span?.end);
    if (holdersOf(origin === "caller" ? String(value) : words, missed).length > 0) return [];
    if (origin === "near-miss") missed.push(said.source);
    return {
      kind: fact,
      intact: origin === "caller",
      evidence: [...said.source.cited, toolCall].map(({ index }) => index),
    };
  });
}
