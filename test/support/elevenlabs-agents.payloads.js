/** What ElevenLabs' agents send and accept, in the types that its SDK gives to the JSON on the wire. */
/** @import * as Wire from "@elevenlabs/elevenlabs-js/serialization/index.js" */
/** @import { Call, Called } from "./call-steps.payloads.js" */
import { outcomeText } from "./call-steps.payloads.js";

/**
 * A tool call may have `details` of its request, and `outcome` to add to its result. One with `nodes` is a workflow,
 * each of whose nodes ran those tool calls.
 * @typedef {Wire.ConversationHistoryTranscriptToolCallCommonModelOutput.Raw} Request
 * @typedef {Wire.ConversationHistoryTranscriptOtherToolsResultCommonModel.Raw} Result
 * @typedef {Wire.ConversationHistoryTranscriptResponseModelToolResultsItem.Raw} AnyResult
 * @typedef {Called & { details?: Request["tool_details"], outcome?: (result: Result) => AnyResult, nodes?: Tool[][] }} Tool
 * @typedef {import("./call-steps.payloads.js").Said | (Tool & { atS: number })} Step
 */

/** @type {(tool: Tool) => Request} */
const request = ({ id, name, args = {}, details, nodes }) => ({
  type: nodes ? "workflow" : "webhook",
  request_id: id,
  tool_name: name,
  params_as_json: JSON.stringify(args),
  tool_has_been_called: true,
  tool_details: details,
});

/** @type {(tool: Tool) => AnyResult} */
function resultOf(tool) {
  const { id, name, error, outcome, nodes } = tool;
  /** @type {Result} */
  const result = {
    type: "webhook",
    request_id: id,
    tool_name: name,
    result_value: outcomeText(tool),
    is_error: !!error,
    tool_has_been_called: true,
  };
  if (!nodes) return outcome?.(result) ?? result;
  /** @type {Wire.WorkflowToolResponseModelOutputStepsItem.Raw[]} */
  const steps = nodes.flatMap((tools, at) => [
    { type: "edge", step_latency_secs: 0, edge_id: `edge_${at}`, target_node_id: `node_${at}` },
    {
      type: "nested_tools",
      step_latency_secs: 0.2,
      node_id: `node_${at}`,
      requests: tools.map(request),
      results: tools.map(resultOf),
      is_successful: tools.every(({ error }) => !error),
    },
  ]);
  return { ...result, type: "workflow", result: { steps } };
}

/** @type {(body: object) => Request["tool_details"]} */
export const webhookDetails = (body) => ({
  type: "webhook",
  method: "POST",
  url: "https://example.com",
  body: JSON.stringify(body),
});

/** @type {(name: string) => Request["tool_details"]} */
export const mcpDetails = (name) => ({
  type: "mcp",
  mcp_server_id: "m",
  mcp_server_name: "Desk",
  integration_type: "mcp_server",
  approval_policy: "auto_approve_all",
  mcp_tool_name: name,
});

/** The places besides `is_error` and `result_value` in which a result tells of a failure. @satisfies {Record<string, Tool["outcome"]>} */
export const failures = {
  hidden: (result) => ({ ...result, is_error: true, result_value: "", raw_error_message: "HTTP 409" }),
  blocked: (result) => ({ ...result, is_blocked: true, result_value: "" }),
  notCalled: (result) => ({ ...result, tool_has_been_called: false, result_value: "", error_type: "abandoned" }),
  builtIn: (result) => ({
    ...result,
    type: "system",
    result: { result_type: "transfer_to_number_error", error: "Busy." },
  }),
};

/** Only speech moves the time on. @type {(steps: Step[]) => Wire.ConversationHistoryTranscriptResponseModel.Raw[]} */
function turnsOf(steps) {
  let time_in_call_secs = 0;
  return steps.flatMap(
    /** @returns {Wire.ConversationHistoryTranscriptResponseModel.Raw[]} */
    (step) => {
      if ("role" in step) {
        time_in_call_secs = Math.floor(step.atS);
        const role = step.role === "user" ? "user" : "agent";
        return [{ role, message: step.text, time_in_call_secs, tool_calls: null, tool_results: [] }];
      }
      return [
        { role: "agent", message: null, time_in_call_secs, tool_calls: [request(step)] },
        { role: "agent", message: null, time_in_call_secs, tool_results: [resultOf(step)] },
      ];
    },
  );
}

/** @type {(call: Call, steps: Step[]) => Wire.GetConversationResponseModel.Raw} */
export const conversation = ({ id, vendorId = "", from = "", startMs = Date.now() }, steps) => ({
  conversation_id: vendorId,
  agent_id: "agent",
  status: "done",
  has_audio: true,
  has_user_audio: true,
  has_response_audio: true,
  has_auxiliary_audio: false,
  metadata: {
    start_time_unix_secs: Math.floor(startMs / 1000),
    call_duration_secs: Math.ceil(steps.at(-1)?.atS ?? 0) + 2,
    termination_reason: "Call ended by remote party",
    phone_call: {
      type: "sip_trunking",
      direction: "inbound",
      phone_number_id: "p",
      agent_number: "+12025550100",
      external_number: from,
      call_sid: "s",
      sip_header_dynamic_variables: id ? { sip_dialbench: id } : null,
    },
  },
  transcript: turnsOf(steps),
});

/** The SDK has no type for a webhook's outermost object. @type {(data: Wire.GetConversationResponseModel.Raw) => object} */
export const report = (data) => ({ type: "post_call_transcription", event_timestamp: 1, data });

/**
 * A pack with the one tool `look`.
 * @type {(policy: string, url: string) => { conversation_config: Wire.ConversationalConfig.Raw, tools: Wire.ToolRequestModel.Raw[] }}
 */
export const exported = (policy, url) => ({
  conversation_config: { agent: { prompt: { prompt: policy } } },
  tools: [
    {
      tool_config: {
        type: "webhook",
        name: "look",
        description: "Looks.",
        api_schema: {
          url: `${url}/v1/elevenlabs/tools/look`,
          method: "POST",
          request_headers: {
            Authorization: "Bearer <DIALBENCH_WEBHOOK_TOKEN>",
            "X-Dialbench-Conversation": { variable_name: "system__conversation_id" },
            "X-Dialbench": { variable_name: "sip_dialbench" },
          },
          request_body_schema: {
            type: "object",
            properties: { card: { type: "string", description: "Which." } },
            required: ["card"],
          },
        },
      },
    },
  ],
});
