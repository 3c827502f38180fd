import type { Action, Step } from "../scenario/script.js";
import type { Caller, Move } from "./caller.js";

/** Takes one step after each of the agent's turns, whatever was said, and hangs up after the last reply. */
export class StepCaller implements Caller {
  readonly listens = false;
  #taken = 0;
  readonly #steps: Action[];

  /** No branch's phrases can be heard, so each goes its other way. */
  constructor(steps: readonly Step[]) {
    const flatten = (step: Step): Action[] => ("when" in step ? step.otherwise.flatMap(flatten) : [step]);
    this.#steps = steps.flatMap(flatten);
  }

  async consider(): Promise<Move> {
    const action = this.#steps[this.#taken];
    const commit = () => void this.#taken++;
    return action ? { kind: "act", action, commit } : { kind: "hang-up", reason: "finished", commit };
  }
}
