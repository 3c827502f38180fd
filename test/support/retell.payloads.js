/** What Retell sends and accepts, in the types of Retell's SDK. It has none for the outermost object of a request. */
/** @import Retell from "retell-sdk" */
/** @import { Call, Step } from "./call-steps.payloads.js" */
import { outcomeText } from "./call-steps.payloads.js";

/** @type {(step: Step) => NonNullable<Retell.PhoneCallResponse["transcript_with_tool_calls"]>} */
function utterancesOf(step) {
  if ("role" in step) {
    const { role, text, atS } = step;
    if (role === "dtmf") return [{ role, digit: text }];
    const speaker = role === "user" || role === "transfer_target" ? role : "agent";
    return [{ role: speaker, content: text, words: [{ word: text, start: atS, end: atS + 0.4 }] }];
  }
  const { id: tool_call_id, name, args, error } = step;
  return [
    { role: "tool_call_invocation", tool_call_id, name, arguments: JSON.stringify(args) },
    { role: "tool_call_result", tool_call_id, content: outcomeText(step), successful: !error },
  ];
}

/** @type {(call: Call, steps: Step[]) => Retell.PhoneCallResponse} */
export const call = ({ id, vendorId = "", from = "", startMs }, steps) => ({
  call_id: vendorId,
  agent_id: "agent",
  agent_version: 1,
  call_type: "phone_call",
  call_status: "ended",
  direction: "inbound",
  from_number: from,
  to_number: "+12025550100",
  start_timestamp: startMs,
  disconnection_reason: "user_hangup",
  custom_sip_headers: id ? { "x-dialbench": id } : undefined,
  transcript_with_tool_calls: steps.flatMap(utterancesOf),
});

/** The call of an agent that stores no personal data. @type {(call: Retell.PhoneCallResponse) => Retell.PhoneCallResponse} */
export const scrubbed = ({ transcript_with_tool_calls, ...call }) => ({
  ...call,
  scrubbed_transcript_with_tool_calls: transcript_with_tool_calls,
});

/** The call before any of its tools has answered. @type {(call: Retell.PhoneCallResponse) => Retell.PhoneCallResponse} */
export const awaitingResults = ({ transcript_with_tool_calls, ...call }) => ({
  ...call,
  transcript_with_tool_calls: transcript_with_tool_calls?.filter(({ role }) => role !== "tool_call_result"),
});

/** @type {(event: NonNullable<Retell.AgentCreateParams["webhook_events"]>[number], call: Retell.PhoneCallResponse) => object} */
export const event = (event, call) => ({ event, call });

/** @type {(name: string, args: object, call: Retell.PhoneCallResponse) => object} */
export const toolRequest = (name, args, call) => ({ name, args, call });

/** @type {(items: Retell.PhoneCallResponse[]) => Retell.CallListResponse} */
export const page = (items) => ({ items, has_more: false });

/** A pack with the one tool `look`. @type {(policy: string, url: string) => Retell.LlmCreateParams} */
export const exported = (policy, url) => ({
  general_prompt: policy,
  general_tools: [
    {
      type: "custom",
      name: "look",
      description: "Looks.",
      parameters: {
        type: "object",
        properties: { card: { type: "string", description: "Which." } },
        required: ["card"],
      },
      url: `${url}/v1/retell`,
      speak_after_execution: true,
    },
  ],
});
