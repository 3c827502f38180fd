/** Each vendor's requests, signed and addressed as it sends them. */
import { createHmac } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { sign } from "retell-sdk";
import * as elevenLabs from "../support/elevenlabs-agents.payloads.js";
import * as retell from "../support/retell.payloads.js";
import * as vapi from "../support/vapi.payloads.js";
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

/** A step with no `name` is the agent's speech. */
const stepsOf = (steps) =>
  steps.map((step, nth) => (step.name ? { id: `call_${nth}`, ...step } : { role: "agent", text: "Hello.", ...step }));

/** Each function gives the arguments for `post`. A call is `{ id, from, vendorId }`, with any of them absent. */
export const vendors = {
  vapi: {
    async signed(message, secret = SECRET, atMs = Date.now()) {
      const body = raw({ message });
      return ["/v1/vapi", body, { "x-timestamp": `${atMs}`, "x-signature": hmac(secret, `${atMs}.${body}`) }];
    },
    tool(call, name, args, nth = 0) {
      const given = { ...args, "x-dialbench": call.id ?? "{{dialbench}}" };
      return this.signed(vapi.toolRequest(call, [{ id: `call_${nth}`, name, args: given }]));
    },
    result: ({ results: [{ result, error }] }) => (error ? { error } : JSON.parse(result)),
    report(call, steps, ...signing) {
      return this.signed(vapi.report(vapi.call(call, stepsOf(steps)), call.id), ...signing);
    },
  },

  retell: {
    async signed(message, secret = SECRET, atMs) {
      const body = raw(message);
      const signature = atMs ? `v=${atMs},d=${hmac(secret, body + atMs)}` : await sign(body, secret);
      return ["/v1/retell", body, { "x-retell-signature": signature }];
    },
    tool(call, name, args, nth = 0) {
      const earlier = Array.from({ length: nth }, () => ({ atS: 0, name, args, result: {} }));
      return this.signed(retell.toolRequest(name, args, retell.call(call, stepsOf([{ atS: 0 }, ...earlier]))));
    },
    result: (body) => body,
    report(call, steps, ...signing) {
      return this.signed(retell.event("call_ended", retell.call(call, stepsOf(steps))), ...signing);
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
    report(call, steps, ...signing) {
      return this.signed(elevenLabs.report(elevenLabs.conversation(call, stepsOf(steps))), ...signing);
    },
  },
};
