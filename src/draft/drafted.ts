/** A scenario on its way to being a file, with the comments that will stand in it. */
import type { Assertion } from "../scenario/assertion.js";
import type { Scenario } from "../scenario/scenario.js";
import type { Step } from "../scenario/script.js";

export interface DraftedAssertion {
  assertion: Assertion;
  /** Where it comes from. It holds nothing that was said on the call. */
  why: string;
  /** The same with words or values from the call, which is left out where details are replaced. */
  quote?: string | undefined;
  /** The call was graded by it. */
  isOwn?: boolean;
  /** The call does not show whether this is right, so it is written as a comment. */
  isSuggestion?: boolean;
}

export interface DraftedStep {
  step: Step;
  /** What a recording says. */
  words?: string | undefined;
  /** The recording answers a request for details. */
  isAnswer?: boolean;
}

export interface Drafted extends Omit<Scenario, "caller" | "assertions"> {
  caller: Omit<Scenario["caller"], "steps"> & { steps: DraftedStep[] };
  assertions: DraftedAssertion[];
}

export const scenarioOf = ({ caller, assertions, ...rest }: Drafted): Scenario => ({
  ...rest,
  caller: { ...caller, steps: caller.steps.map(({ step }) => step) },
  assertions: assertions.flatMap(({ assertion, isSuggestion }) => (isSuggestion ? [] : assertion)),
});
