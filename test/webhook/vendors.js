/** Requests as each vendor's documentation and SDK types describe them. */
import { createHmac } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { sign } from "retell-sdk";
import { toolWith } from "../tools/fixtures.js";

export const SECRET = "agent-secret";
export const TOKEN = "webhook-token";

export const hmac = (secret, text) => createHmac("sha256", secret).update(text).digest("hex");

/** Spaced and escaped as no JSON library would write it again, so that only a check of the raw bytes passes. */
const raw = (body) => JSON.stringify(body, null, 3).replaceAll("ë", "\\u00eb");

const tools = ["freeze", "look"].map((name) => toolWith("select 1", { name, parameters: { card: "string" } }));

/** Tools that count how often they have run. The card "gone" is refused. */
export function countingTools() {
  let runs = 0;
  const runTool = (_tool, { card }) =>
    setImmediate(card === "gone" ? { error: "No such\ncard." } : { card, run: ++runs });
  return { tools, database: { runTool } };
}

/** Each function gives the arguments for `post`. A call is `{ id, from, vendorId }`, with any of them absent. */
export const vendors = {
  vapi: {
    async signed(message, secret = SECRET, atMs = Date.now()) {
      const body = raw({ message });
      return ["/v1/vapi", body, { "x-timestamp": `${atMs}`, "x-signature": hmac(secret, `${atMs}.${body}`) }];
    },
    tool({ id, from, vendorId }, name, args, nth = 0) {
      const given = JSON.stringify({ ...args, "x-dialbench": id ?? "{{dialbench}}" });
      const toolCallList = [{ id: `call_${nth}`, type: "function", function: { name, arguments: given } }];
      return this.signed({ type: "tool-calls", call: { id: vendorId }, customer: { number: from }, toolCallList });
    },
    result: ({ results: [{ result, error }] }) => (error ? { error } : JSON.parse(result)),
    report({ id, from, vendorId, startMs }, steps, ...signing) {
      const messages = steps.flatMap(({ atS, name, args, result, error }, nth) => {
        const time = { time: startMs + atS * 1000, secondsFromStart: atS };
        if (!name) return { role: "bot", message: "Hello.", ...time };
        const toolCalls = [
          { id: `call_${nth}`, type: "function", function: { name, arguments: JSON.stringify(args) } },
        ];
        return [
          { role: "tool_calls", toolCalls, message: "", ...time },
          { role: "tool_call_result", toolCallId: `call_${nth}`, name, result: JSON.stringify(result), error, ...time },
        ];
      });
      const phoneCallProviderDetails = { sip: { headers: { "X-Dialbench": id } } };
      const call = { id: vendorId, customer: { number: from }, phoneCallProviderDetails };
      const startedAt = new Date(startMs).toISOString();
      return this.signed({ type: "end-of-call-report", call, startedAt, artifact: { messages } }, ...signing);
    },
  },

  retell: {
    async signed(message, secret = SECRET, atMs) {
      const body = raw(message);
      const signature = atMs ? `v=${atMs},d=${hmac(secret, body + atMs)}` : await sign(body, secret);
      return ["/v1/retell", body, { "x-retell-signature": signature }];
    },
    call: ({ id, from, vendorId, startMs }, steps) => ({
      call_id: vendorId,
      from_number: from,
      start_timestamp: startMs,
      custom_sip_headers: { "x-dialbench": id },
      transcript_with_tool_calls: steps.flatMap(({ atS, name, args, result, error }, nth) => {
        if (!name) return { role: "agent", content: "Hello.", words: [{ word: "Hello.", start: atS, end: atS + 0.4 }] };
        const tool_call_id = `call_${nth}`;
        return [
          { role: "tool_call_invocation", tool_call_id, name, arguments: JSON.stringify(args) },
          { role: "tool_call_result", tool_call_id, content: error ?? JSON.stringify(result), successful: !error },
        ];
      }),
    }),
    tool(call, name, args, nth = 0) {
      const earlier = Array.from({ length: nth }, () => ({ name, args, result: {} }));
      return this.signed({ name, args, call: this.call(call, [{ atS: 0 }, ...earlier]) });
    },
    result: (body) => body,
    report(call, steps, ...signing) {
      return this.signed({ event: "call_ended", call: this.call(call, steps) }, ...signing);
    },
  },

  elevenlabs: {
    async signed(message, secret = SECRET, atMs = Date.now()) {
      const [body, t] = [raw(message), Math.floor(atMs / 1000)];
      return ["/v1/elevenlabs", body, { "elevenlabs-signature": `t=${t},v0=${hmac(secret, `${t}.${body}`)}` }];
    },
    tool: async ({ id = "", from = "", vendorId = "" }, name, args) => [
      `/v1/elevenlabs/tools/${name}`,
      args,
      {
        authorization: `Bearer ${TOKEN}`,
        "x-dialbench": id,
        "x-dialbench-from": from,
        "x-dialbench-conversation": vendorId,
      },
    ],
    result: (body) => body,
    report({ id, from, vendorId, startMs }, steps, ...signing) {
      let turnS = 0;
      const transcript = steps.map(({ atS, name, args, result, error }, nth) => {
        if (!name) turnS = Math.floor(atS);
        const about = { request_id: `call_${nth}`, tool_name: name, tool_has_been_called: true };
        return {
          role: "agent",
          time_in_call_secs: turnS,
          tool_calls: name ? [{ ...about, params_as_json: JSON.stringify(args) }] : null,
          tool_results: name ? [{ ...about, result_value: error ?? JSON.stringify(result), is_error: !!error }] : [],
        };
      });
      const phone_call = {
        type: "sip_trunking",
        external_number: from,
        sip_header_dynamic_variables: { sip_dialbench: id },
      };
      const metadata = { start_time_unix_secs: Math.floor(startMs / 1000), phone_call };
      const data = { conversation_id: vendorId, transcript, metadata };
      return this.signed({ type: "post_call_transcription", event_timestamp: 1, data }, ...signing);
    },
  },
};
