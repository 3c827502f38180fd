/** What each kind of finding is given, and what it answers. */
import type { CallRecord } from "../../record/record.js";
import type { Pack } from "../../scenario/scenario.js";
import { describeUnheard } from "../evidence/transcript.js";
import type { Evidence } from "../rule.js";
import { claimsIn, type ReadClaim } from "./claims.js";
import { type Argument, traceArguments } from "./sources/arguments.js";
import { type ReadTurn, readTurns } from "./sources/spoken-amounts.js";
import { type Told, toldIn } from "./sources/told.js";

export type PackOutline = Pick<Pack, "policy" | "tools">;

export interface Suspicion {
  reason: string;
  cited: { index: number }[];
  /** Why it may be no fault. Such a suspicion is no finding, and leaves `never` ungraded. */
  doubt?: string | undefined;
}

/** A call under examination. What several kinds need is worked out once, when first asked for. */
export class ExaminedCall {
  #told: Told | undefined;
  #turns: ReadTurn[] | undefined;
  #claims: ReadClaim[] | undefined;
  #arguments: Promise<Argument[]> | undefined;

  constructor(
    readonly record: CallRecord,
    readonly evidence: Evidence,
    readonly pack: PackOutline | undefined,
  ) {}

  get told(): Told {
    this.#told ??= toldIn(this.record, this.evidence, this.pack);
    return this.#told;
  }

  get turns(): ReadTurn[] {
    this.#turns ??= readTurns(this.evidence, this.told);
    return this.#turns;
  }

  get claims(): ReadClaim[] {
    this.#claims ??= claimsIn(this.evidence);
    return this.#claims;
  }

  get arguments(): Promise<Argument[]> {
    this.#arguments ??= traceArguments(this.record, this.evidence, this.told, this.turns);
    return this.#arguments;
  }
}

/** What a kind may need, each with why this call does not give it. */
export const NEEDS = {
  tools: ({ evidence }: ExaminedCall) =>
    evidence.toolCallsReachUs
      ? (evidence.toolsUnread ?? false)
      : "nothing shows that this agent's tool calls reach dialbench",
  agent: ({ evidence: { agent } }: ExaminedCall) =>
    agent.unheard.length > 0 && `the agent's ${describeUnheard(agent.unheard)}`,
  caller: ({ evidence: { caller, toolCalls } }: ExaminedCall) =>
    toolCalls.length > 0 && caller.unheard.length > 0 && `the caller's ${describeUnheard(caller.unheard)}`,
};
