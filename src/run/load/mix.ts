/** Which call comes next, and whether it is one of those that are recorded and transcribed. */

import { ROUNDING_ERROR } from "../../stats/numbers.js";
import type { PlannedCall } from "../plan.js";

export class Mix {
  /** Each kind goes through the plan by itself, or a sample of every tenth call might only ever meet a tenth of it. */
  readonly #taken = { sampled: 0, unsampled: 0 };
  #stage = -1;
  #inStage = 0;

  constructor(
    private readonly plan: readonly PlannedCall[],
    private readonly share: number,
  ) {}

  /** Sampled calls are evenly spaced, from the first call of each stage on. */
  next(stage: number): { call: PlannedCall; sampled: boolean } {
    if (stage !== this.#stage) [this.#stage, this.#inStage] = [stage, 0];
    const owed = (calls: number) => Math.ceil(calls * this.share - ROUNDING_ERROR);
    const sampled = owed(this.#inStage) < owed(++this.#inStage);
    const index = this.#taken[sampled ? "sampled" : "unsampled"]++;
    const call = this.plan[index % this.plan.length];
    if (!call) throw new Error("a load run needs a call to place");
    return { call: { ...call, repeat: Math.floor(index / this.plan.length) + 1 }, sampled };
  }
}
