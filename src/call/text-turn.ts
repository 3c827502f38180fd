/** What a caller does in text, where the agent speaks only when it is spoken to and nothing waits on a timer. */
import type { Caller, Move } from "../caller/caller.js";
import { HarnessError } from "../input/errors.js";
import { isEnglish } from "../input/language.js";
import { partsOf } from "../scenario/script.js";

/** It asks for nothing and agrees to nothing, so it gives the agent no ground that the scenario does not. */
const WAITING = "Thank you, I'll wait.";
const WAITING_IN_ANY_LANGUAGE = "...";

/** The caller's next move, already committed. It is a `listen` only if the caller has nothing to say for now. */
export async function nextMove(caller: Caller, heard: string | undefined, signal: AbortSignal): Promise<Move> {
  const move = await caller.consider(heard, signal);
  signal.throwIfAborted();
  move.commit();
  // On the phone the caller would wait a moment in case the agent goes on. Here it cannot.
  const goesOn = move.kind === "listen" && move.patience === "brief" && heard !== undefined;
  return goesOn ? nextMove(caller, undefined, signal) : move;
}

export async function textOf(move: Exclude<Move, { kind: "hang-up" }>, language?: string): Promise<string> {
  if (move.kind === "listen") return isEnglish(language) ? WAITING : WAITING_IN_ANY_LANGUAGE;
  if (move.kind === "speak") {
    const sentences: string[] = [];
    for await (const sentence of move.sentences) sentences.push(withoutPauses(sentence));
    return sentences.join(" ");
  }
  const { action } = move;
  if ("say" in action) return withoutPauses(action.say);
  // Steps with keys are refused before the call, but a model caller may still choose to press some.
  if ("dtmf" in action) return action.dtmf;
  throw new HarnessError("the caller can only write on the chat line");
}

const withoutPauses = (line: string) =>
  partsOf(line)
    .filter((part) => typeof part === "string")
    .join(" ");
