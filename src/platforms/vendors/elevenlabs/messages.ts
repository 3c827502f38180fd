/** The tool calls in a turn of an ElevenLabs transcript, whether of a call that we placed or of a stored one. */
import { z } from "zod";
import { unwrapJson } from "../../../input/json.js";
import { ifValid, reportedArguments } from "../../dialect.js";

export const toolFields = {
  tool_calls: z
    .array(z.object({ request_id: z.string(), tool_name: z.string().min(1), params_as_json: reportedArguments }))
    .nullish(),
  tool_results: z
    .array(
      z.object({
        request_id: z.string(),
        result_value: z.unknown().optional(),
        is_error: ifValid(z.boolean()),
        tool_has_been_called: ifValid(z.boolean()),
      }),
    )
    .nullish(),
};

type Turn = z.infer<z.ZodObject<typeof toolFields>>;

export const callsIn = ({ tool_calls }: Turn) =>
  (tool_calls ?? []).map(({ request_id: id, tool_name: name, params_as_json }) => ({
    id,
    name,
    arguments: params_as_json,
  }));

export const outcomesIn = ({ tool_results }: Turn) =>
  (tool_results ?? []).map(({ request_id: id, result_value, is_error, tool_has_been_called }) => {
    const failed = is_error || tool_has_been_called === false;
    const error = failed ? result_value || "ElevenLabs marked it as failed" : undefined;
    return { id, result: unwrapJson(result_value), error };
  });
