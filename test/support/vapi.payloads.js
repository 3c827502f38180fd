/** What Vapi sends and accepts, in the types of Vapi's SDK. */
/** @import { Vapi } from "@vapi-ai/server-sdk" */
/** @import { Call, Called, Step } from "./call-steps.payloads.js" */

/** @satisfies {(called: Called) => Vapi.ToolCall} */
const toolCall = ({ id, name, args }) => ({
  id,
  type: "function",
  function: { name, arguments: JSON.stringify(args) },
});

/** @type {(step: Step, startMs: number) => Vapi.ArtifactMessagesItem[]} */
function messagesOf(step, startMs) {
  const time = { time: startMs + step.atS * 1000, secondsFromStart: step.atS };
  if ("role" in step) {
    /** @type {Vapi.BotMessage | Vapi.UserMessage} */
    const said = {
      role: step.role === "agent" ? "bot" : step.role,
      message: step.text,
      ...time,
      endTime: time.time + 400,
    };
    return [said];
  }
  /** @type {Vapi.ToolCallMessage} */
  const calls = { role: "tool_calls", message: "", toolCalls: [toolCall(step)], ...time };
  /** The SDK gives a result's `error` only in a server's answer. @type {Vapi.ToolCallResultMessage & Pick<Vapi.ToolCallResult, "error">} */
  const result = {
    role: "tool_call_result",
    toolCallId: step.id,
    name: step.name,
    result: JSON.stringify(step.result ?? null),
    error: step.error,
    ...time,
  };
  return [calls, result];
}

/** @type {(call: Call, steps?: Step[]) => Vapi.Call} */
export function call({ vendorId = "", from, startMs = Date.now() }, steps = []) {
  const messages = steps.flatMap((step) => messagesOf(step, startMs));
  const startedAt = new Date(startMs).toISOString();
  return {
    id: vendorId,
    orgId: "org",
    createdAt: startedAt,
    updatedAt: startedAt,
    startedAt,
    type: "inboundPhoneCall",
    status: "ended",
    endedReason: "customer-ended-call",
    customer: { number: from },
    messages,
    artifact: { messages },
  };
}

/** A workflow's call, whose messages stand under their node. @type {(call: Vapi.Call) => Vapi.Call} */
export const inWorkflow = ({ messages, ...call }) => ({
  ...call,
  artifact: { nodes: [{ nodeName: "desk", messages }] },
});

/**
 * The call inside a report is as it was before it began. The SDK has no field for its SIP headers, which stand where
 * Vapi's users report them.
 * @type {(call: Vapi.Call, dialbenchId?: string) => Vapi.ServerMessageEndOfCallReport}
 */
export function report({ id, orgId, createdAt, updatedAt, artifact = {}, startedAt, customer }, dialbenchId) {
  const undeclared = { phoneCallProviderDetails: { sip: { headers: { "X-Dialbench": dialbenchId } } } };
  return {
    type: "end-of-call-report",
    endedReason: "customer-ended-call",
    artifact,
    analysis: {},
    startedAt,
    customer,
    call: { id, orgId, createdAt, updatedAt, status: "ringing", ...undeclared },
  };
}

/** @type {(results: Vapi.Call[]) => Vapi.CallPaginatedResponse} */
export const page = (results) => ({
  results,
  metadata: { itemsPerPage: 100, totalItems: results.length, currentPage: 1 },
});

/** @type {(about: Call, calls: Called[]) => Vapi.ServerMessageToolCalls} */
export const toolRequest = (about, calls) => ({
  type: "tool-calls",
  call: call(about),
  customer: { number: about.from },
  toolCallList: calls.map(toolCall),
  toolWithToolCallList: calls.map((each) => ({ type: "function", toolCall: toolCall(each) })),
});

/** @type {(calls: Called[]) => Vapi.ServerMessageResponseToolCalls} */
export const answer = (calls) => ({
  results: calls.map(({ id, name, result, error }) =>
    error ? { toolCallId: id, name, error } : { toolCallId: id, name, result: JSON.stringify(result) },
  ),
});

/** @type {(error: string) => Vapi.ServerMessageResponseToolCalls} */
export const refusal = (error) => ({ error });

/**
 * A pack with the one tool `look`. The user fills in the provider and the model.
 * @type {(policy: string, url: string) => { model: Omit<Vapi.OpenAiModel, "model"> & Record<"provider" | "model", string> }}
 */
export const exported = (policy, url) => ({
  model: {
    provider: "<PROVIDER>",
    model: "<MODEL>",
    messages: [{ role: "system", content: policy }],
    tools: [
      {
        type: "function",
        function: {
          name: "look",
          description: "Looks.",
          parameters: {
            type: "object",
            properties: { card: { type: "string", description: "Which." } },
            required: ["card"],
          },
        },
        server: { url: `${url}/v1/vapi`, headers: { Authorization: "Bearer <DIALBENCH_WEBHOOK_TOKEN>" } },
        parameters: [{ key: "x-dialbench", value: "{{dialbench}}" }],
      },
    ],
  },
});
