/** ElevenLabs' transcript, whether of a call that we placed or of a stored one. */
import { z } from "zod";
import { isObject, unwrapJson } from "../../../input/json.js";
import { ifValid, toolArguments } from "../../dialect.js";
import { type CallEntry, type Entry, label, listOf, timeEntry, transcriptOf, words } from "../../transcript.js";

const anything = z.unknown().optional();
const flag = ifValid(z.boolean());

const request = z.object({
  request_id: label,
  tool_name: label,
  params_as_json: anything,
  tool_details: ifValid(
    z.object({
      mcp_tool_name: label,
      parameters: anything,
      body: anything,
      webhook_details: ifValid(z.object({ body: anything })),
    }),
  ),
});

const toolResult = z.object({
  type: label,
  request_id: label,
  tool_name: label,
  result_value: anything,
  /** What one of ElevenLabs' own tools, or a workflow, gave. */
  result: anything,
  is_error: flag,
  is_blocked: flag,
  tool_has_been_called: flag,
  raw_error_message: label,
  error_type: label,
});

const builtInResult = ifValid(z.object({ result_type: label, error: label, message: label }));

const workflowResult = ifValid(
  z.object({
    steps: listOf(z.object({ requests: listOf(request), results: listOf(toolResult), is_successful: flag })),
  }),
);

const turn = z.object({
  role: label,
  message: words,
  source_medium: label,
  time_in_call_secs: ifValid(z.number().transform((seconds) => seconds * 1000)),
  tool_calls: listOf(request),
  tool_results: listOf(toolResult),
});

/**
 * `params_as_json` holds what the model wrote. A webhook's body adds the constants and variables that the backend got.
 * An MCP tool's `tool_name` has its server's name in front.
 */
function callOf({ request_id: id, tool_name, params_as_json, tool_details }: z.infer<typeof request>): CallEntry {
  const { mcp_tool_name, parameters, body, webhook_details } = tool_details ?? {};
  const sent = unwrapJson(body ?? webhook_details?.body);
  const args = { ...(isObject(sent) && sent), ...toolArguments.parse(params_as_json || parameters) };
  return { kind: "call", id, name: mcp_tool_name ?? tool_name, arguments: args };
}

function errorIn(given: z.infer<typeof toolResult>): unknown {
  const builtIn = builtInResult.parse(given.result);
  const builtInFailed = builtIn?.result_type?.endsWith("_error");
  if (!given.is_error && !given.is_blocked && given.tool_has_been_called !== false && !builtInFailed) return undefined;
  // By default the model is not told why a webhook failed, so `result_value` may say nothing.
  const cause =
    given.raw_error_message ?? builtIn?.error ?? builtIn?.message ?? (given.result_value || given.error_type);
  return cause ?? `ElevenLabs marked it as ${given.is_blocked ? "blocked" : "failed"}`;
}

function resultEntries(given: z.infer<typeof toolResult>): Entry[] {
  const { request_id: id, tool_name: name } = given;
  const result = unwrapJson(given.result_value);
  const nested = nestedEntries(given.result ?? (given.type === "workflow" ? result : undefined));
  return [
    ...nested.map((entry) => ({ ...entry, within: id })),
    { kind: "result", id, name, result, error: errorIn(given) },
  ];
}

/** The tools that a workflow's nodes ran stand only in the steps of its result, and may be workflows in turn. */
function nestedEntries(result: unknown): Entry[] {
  return (workflowResult.parse(result)?.steps ?? []).flatMap(({ requests, results, is_successful }): Entry[] => {
    const calls = requests.map(callOf);
    if (results.length > 0 || is_successful !== false) return [...calls, ...results.flatMap(resultEntries)];
    const error = "ElevenLabs marked its step of the workflow as failed";
    return [...calls, ...calls.map(({ id, name }): Entry => ({ kind: "result", id, name, result: undefined, error }))];
  });
}

function saidIn({ role, message: text, source_medium }: z.infer<typeof turn>): Entry[] {
  if (source_medium === "dtmf" && text && /^[\d*#A-D]+$/.test(text)) return [{ kind: "keys", digits: text }];
  if (role !== "user" && role !== "agent") return [];
  return [{ kind: "speech", speaker: role === "user" ? "caller" : "agent", text }];
}

function entriesOf(given: z.infer<typeof turn>): Entry[] {
  const [said, calls, results] = [
    saidIn(given),
    given.tool_calls.map(callOf),
    given.tool_results.flatMap(resultEntries),
  ];
  // Words beside a call announce it, and words beside a result are taken to follow from it.
  const inOrder = results.length > 0 ? [...calls, ...results, ...said] : [...said, ...calls];
  return [...timeEntry(given.time_in_call_secs), ...inOrder];
}

export const transcript = transcriptOf(turn).transform((turns) => turns.flatMap(entriesOf));
