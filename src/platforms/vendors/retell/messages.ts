/** The tool calls in a Retell transcript, whether of a call that we placed or of a stored one. */
import { z } from "zod";
import { unwrapJson } from "../../../input/json.js";
import { ifValid, reportedArguments } from "../../dialect.js";

const tool = { tool_call_id: z.string(), time_sec: ifValid(z.number()) };

export const toolEntries = [
  z.object({ role: z.literal("tool_call_invocation"), ...tool, name: z.string().min(1), arguments: reportedArguments }),
  z.object({
    role: z.literal("tool_call_result"),
    ...tool,
    content: z.unknown().optional(),
    successful: ifValid(z.boolean()),
  }),
] as const;

export function outcomeOf({ tool_call_id: id, content, successful }: z.infer<(typeof toolEntries)[1]>) {
  const error = successful === false ? content || "Retell marked it as failed" : undefined;
  return { id, result: unwrapJson(content), error };
}
