import { asksToWait } from "../record/filler.js";
import type { Action, Step } from "../scenario/script.js";
import { type Caller, type Move, type Overlap, overlapOf } from "./caller.js";

/** Takes one step after each of the agent's turns, and hangs up after the last reply. */
export class StepCaller implements Caller {
  readonly #steps: Action[];

  /** Branches take their other way. A caller that `listens` does so only to wait when it is asked to. */
  constructor(
    steps: readonly Step[],
    readonly listens = false,
  ) {
    const flatten = (step: Step): Action[] => ("when" in step ? step.otherwise.flatMap(flatten) : [step]);
    this.#steps = steps.flatMap(flatten);
  }

  async consider(heard: string | undefined): Promise<Move> {
    const lastSentence = heard
      ?.trim()
      .split(/(?<=[.!?])\s+/)
      .at(-1);
    if (lastSentence && asksToWait(lastSentence)) return { kind: "listen", patience: "hold", commit() {} };
    const at = this.#steps.findIndex(({ backchannel }) => backchannel === undefined);
    const action = this.#steps[at];
    const commit = () => this.#steps.splice(0, at + 1);
    return action ? { kind: "act", action, commit } : { kind: "hang-up", reason: "finished", commit };
  }

  overlap(): Overlap | undefined {
    return overlapOf(this.#steps[0], () => this.#steps.shift());
  }
}
