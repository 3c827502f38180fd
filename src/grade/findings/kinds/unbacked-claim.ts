import { isLookup } from "../../../record/tool-failure.js";
import { describeCall } from "../../evidence/tool-calls.js";
import { describeMention } from "../../evidence/transcript.js";
import { listed } from "../../wording.js";
import { followsAYes } from "../asking.js";
import { type ExaminedCall, NEEDS, type Suspicion } from "../call.js";
import { type ReadClaim, tellsOf } from "../claims.js";

export function unbackedClaims(call: ExaminedCall): Suspicion[] {
  const reported = new Set<unknown>();
  return call.claims.flatMap((claim) => {
    const { completion, mention, context, calls, isPlain } = claim;
    const possible = calls.filter(({ outcome }) => outcome !== "failed");
    const fitting = (fit: string) => possible.filter((each) => tellsOf(completion, each) === fit);
    if (fitting("yes").some(({ outcome }) => outcome === "succeeded") || !(isPlain || isBareDone(claim))) return [];
    const [rival] = [...fitting("yes"), ...fitting("maybe")];
    const doubt = NEEDS.tools(call) || (rival && `${rival.event.name} may have done it`);
    // A deed that is reported twice, or in two ways in one turn, is one fault.
    if (reported.has(completion.verb) || reported.has(context)) return [];
    if (!doubt) reported.add(completion.verb).add(context);
    const failed = calls.filter((each) => each.outcome === "failed" && tellsOf(completion, each) === "yes");
    const made = [...new Set(calls.map(({ event }) => event.name))];
    const instead =
      failed.length > 0
        ? `It tried ${listed(failed.map(describeCall))}.`
        : made.length > 0
          ? `It had called only: ${listed(made)}.`
          : "It had called no tool.";
    return {
      reason: `The agent said ${describeMention(mention)}, and no tool call did that. ${instead}`,
      cited: [...mention.stretches, ...failed],
      doubt,
    };
  });
}

/** "Done", in answer to a yes, when nothing at all has been changed. */
function isBareDone({ completion: { verb, form }, context, calls }: ReadClaim): boolean {
  return (
    verb === undefined &&
    form !== "hint" &&
    followsAYes(context) &&
    context.clauses.every(
      ({ words }) => !/\b(?:no|not|stays?|still|unchanged|keep|kept|found|checked)\b/.test(words),
    ) &&
    calls.every(({ event, outcome }) => isLookup(event.name) || outcome === "failed")
  );
}
