/** Steps that repeat each of the caller's turns as it was: in the caller's own voice, where the call has audio. */
import type { Pcm } from "../../../media/index.js";
import { MAX_WAV_MS } from "../../input/read-file.js";
import { read } from "../../language/index.js";
import type { DraftedStep } from "../drafted.js";
import { requestsOf } from "./facts.js";
import { keysOf, linesOf, speakable } from "./lines.js";
import type { CallerTurn } from "./turns.js";

/** A soft first or last sound lies outside the edges that were measured. */
const MARGIN_MS = 150;

export interface Replay {
  steps: DraftedStep[];
  /** By the name that the steps give each. */
  clips: Map<string, Pcm>;
}

export function replayOf(turns: readonly CallerTurn[], audio: Pcm | undefined, folder: string): Replay {
  const clips = new Map<string, Pcm>();
  const steps = turns.flatMap((turn, index): DraftedStep[] => {
    const { keys, interrupt } = turn;
    if (keys) return keysOf(keys).map((step) => ({ step }));
    const words = speakable(turn.text ?? "");
    const clip = audio && cut(audio, turn);
    if (!clip) return linesOf(words, interrupt).map((step) => ({ step }));
    const play = `${folder}/turn-${String(index + 1).padStart(2, "0")}.wav`;
    clips.set(play, clip);
    return [
      { step: { play, ...(interrupt && { interrupt }) }, words, isAnswer: requestsOf(read(turn.prompt)).length > 0 },
    ];
  });
  return { steps, clips };
}

/**
 * A recording cannot be edited, so a synthetic voice says each turn whose words were changed. With `answersToo` it also
 * says each answer to a question, which is where a detail that the recogniser garbled is likeliest to be.
 */
export function respoken(
  before: readonly DraftedStep[],
  after: readonly DraftedStep[],
  answersToo: boolean,
): DraftedStep[] {
  return after.flatMap((each, index): DraftedStep[] => {
    const { step, words = "", isAnswer } = each;
    const staysRecorded = !("play" in step) || (words === before[index]?.words && !(answersToo && isAnswer));
    return staysRecorded ? [each] : linesOf(words, step.interrupt).map((spoken) => ({ step: spoken }));
  });
}

function cut({ samples, sampleRateHz }: Pcm, { startMs, endMs }: CallerTurn): Pcm | undefined {
  const fromMs = Math.max(0, startMs - MARGIN_MS);
  const [from, to] = [fromMs, Math.min(endMs + MARGIN_MS, fromMs + MAX_WAV_MS - 1)].map((ms) =>
    Math.round((ms * sampleRateHz) / 1000),
  );
  const clip = samples.slice(from, to);
  return clip.length > 0 ? { samples: clip, sampleRateHz } : undefined;
}
