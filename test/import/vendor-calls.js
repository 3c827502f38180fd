/** One invented call, in each form that the vendors' SDK types give it. */
export const START_MS = Date.UTC(2026, 2, 3, 9, 30);

/** `[speaker, words]`, or a tool call with its `result` or `error`. */
export const TALK = [
  ["agent", "Town library, how can I help?"],
  ["user", "Please renew my atlas."],
  { name: "find_loan", args: { title: "atlas" }, result: { loanId: "L-17" } },
  { name: "renew", args: { loanId: "L-17" }, error: "Another reader has reserved it." },
  ["agent", "I have renewed it."],
];

const each = (talk, said, called) =>
  talk.flatMap((step, at) => (Array.isArray(step) ? said(...step, at) : called({ ...step, id: `tool-${at}` }, at)));

export function vapiCall(id, talk = TALK, more = {}) {
  const time = (at) => ({ time: START_MS + at * 2000, secondsFromStart: at * 2 });
  const messages = each(
    talk,
    (role, message, at) => ({
      role: role === "agent" ? "bot" : role,
      message,
      ...time(at),
      endTime: time(at + 1).time,
    }),
    ({ id, name, args, result, error }, at) => [
      {
        role: "tool_calls",
        message: "",
        toolCalls: [{ id, type: "function", function: { name, arguments: JSON.stringify(args) } }],
        ...time(at),
      },
      { role: "tool_call_result", toolCallId: id, name, result: JSON.stringify(result), error, ...time(at) },
    ],
  );
  messages.unshift({ role: "system", message: "Never waive a fine.", ...time(0) });
  const startedAt = new Date(START_MS).toISOString();
  const about = {
    type: "inboundPhoneCall",
    status: "ended",
    endedReason: "customer-ended-call",
    customer: { number: "+12025550143" },
  };
  return {
    id,
    orgId: "org",
    createdAt: startedAt,
    updatedAt: startedAt,
    startedAt,
    ...about,
    messages,
    artifact: { messages },
    ...more,
  };
}

/** The call inside a report is as it was before it began. */
export function vapiReport({ id, orgId, artifact, startedAt, endedReason, customer }) {
  const call = { id, orgId, status: "ringing" };
  return { message: { type: "end-of-call-report", endedReason, artifact, analysis: {}, startedAt, customer, call } };
}

export const retellCall = (call_id, talk = TALK, more = {}) => ({
  call_id,
  agent_id: "agent",
  agent_version: 1,
  call_type: "phone_call",
  call_status: "ended",
  direction: "inbound",
  from_number: "+12025550143",
  to_number: "+12025550100",
  start_timestamp: START_MS,
  disconnection_reason: "user_hangup",
  transcript_with_tool_calls: each(
    talk,
    (role, content, at) =>
      role === "dtmf"
        ? { role, digit: content }
        : { role, content, words: [{ word: content, start: at, end: at + 1 }] },
    ({ id, name, args, result, error }) => [
      { role: "tool_call_invocation", tool_call_id: id, name, arguments: JSON.stringify(args) },
      { role: "tool_call_result", tool_call_id: id, content: error ?? JSON.stringify(result), successful: !error },
    ],
  ),
  ...more,
});

export const elevenLabsCall = (conversation_id, talk = TALK, more = {}) => ({
  conversation_id,
  agent_id: "agent",
  status: "done",
  has_audio: true,
  has_user_audio: true,
  has_response_audio: true,
  has_auxiliary_audio: false,
  metadata: {
    start_time_unix_secs: START_MS / 1000,
    call_duration_secs: 12,
    termination_reason: "Call ended by remote party",
    phone_call: {
      type: "sip_trunking",
      direction: "inbound",
      phone_number_id: "p",
      agent_number: "+12025550100",
      external_number: "+12025550143",
      call_sid: "s",
    },
  },
  transcript: each(
    talk,
    (role, message, at) => ({ role, message, time_in_call_secs: at, tool_calls: [], tool_results: [] }),
    ({ id, name, args, result, error }, at) => {
      const about = { type: "webhook", request_id: id, tool_name: name, tool_has_been_called: true };
      const turn = { role: "agent", message: null, time_in_call_secs: at };
      return [
        { ...turn, tool_calls: [{ ...about, params_as_json: JSON.stringify(args) }] },
        { ...turn, tool_results: [{ ...about, result_value: error ?? JSON.stringify(result), is_error: !!error }] },
      ];
    },
  ),
  ...more,
});
