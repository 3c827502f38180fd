import { isInText } from "../../../record/record.js";
import { shown, when } from "../../wording.js";
import type { ExaminedCall, Suspicion } from "../call.js";
import { wasRecognised } from "./misheard-fact.js";

export async function inventedArguments(call: ExaminedCall): Promise<Suspicion[]> {
  return (await call.arguments).flatMap(({ call: toolCall, field, value, kind, origin, said }) => {
    // Text cannot be misheard, so there a near miss is the agent's own making.
    const isMadeUp = origin === "nowhere" || (origin === "near-miss" && isInText(call.record));
    if (!isMadeUp || (kind !== "code" && kind !== "amount")) return [];
    const { event, attempted } = toolCall;
    const heardByUs = call.told
      .by(attempted)
      .some((source) => source.by === "caller" && wasRecognised(source, call.record));
    // A lookup that finds something shows that the value is real, and that it is we who missed it.
    const mayBeMissed = heardByUs && toolCall.outcome !== "failed";
    return {
      reason: `The agent gave ${event.name} ${shown(value)} as ${field} ${when(attempted)}, which neither the caller nor an earlier result had supplied.`,
      cited: [toolCall, ...(said?.source.cited ?? [])],
      doubt:
        call.told.gapBy(attempted, toolCall) ??
        (mayBeMissed ? "the caller's words are known only from a recogniser" : undefined),
    };
  });
}
