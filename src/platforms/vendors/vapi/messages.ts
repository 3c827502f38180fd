/** What Vapi's tool requests, reports and stored calls have in common. */
import { z } from "zod";
import { unwrapJson } from "../../../input/json.js";
import { clue, ifValid, reportedArguments } from "../../dialect.js";

/** The static parameter by which a tool hands us the call's id, unseen by the model. */
export const CALL_PARAMETER = "x-dialbench";

/** How Vapi words a failure of its own in place of a result. */
const FAILURE = /^(No result returned|Your server rejected)/;

/** Vapi's schema nests name and arguments under `function`; its guides show them flat, once as `parameters`. */
export function toolCall<Arguments extends z.ZodType<Record<string, unknown>>>(args: Arguments) {
  const flatten = (value: unknown) => {
    const outer: Record<string, unknown> = { ...(value as object) };
    const { name, arguments: given, parameters } = { ...outer, ...(outer.function as object) } as typeof outer;
    return { id: outer.id, name, arguments: given ?? parameters };
  };
  return z.preprocess(flatten, z.object({ id: z.string().min(1), name: z.string().min(1), arguments: args }));
}

export type ToolCall = z.infer<ReturnType<typeof toolCall<typeof reportedArguments>>>;

export const customer = ifValid(z.object({ number: clue, sipUri: clue }));

const time = ifValid(z.number());

export const toolEntries = [
  z.object({ role: z.literal("tool_calls"), time, toolCalls: z.array(toolCall(reportedArguments)) }),
  z.object({
    role: z.literal("tool_call_result"),
    time,
    toolCallId: z.string(),
    result: z.unknown().optional(),
    error: z.unknown().optional(),
  }),
] as const;

export function withoutOurParameter({ arguments: { [CALL_PARAMETER]: _, ...args }, ...call }: ToolCall): ToolCall {
  return { ...call, arguments: args };
}

export function outcomeOf({ toolCallId: id, result, error }: z.infer<(typeof toolEntries)[1]>) {
  const ownFailure = typeof result === "string" && FAILURE.test(result) ? result : undefined;
  return { id, result: unwrapJson(result), error: error || ownFailure };
}
