/** A scripted loopback stand-in for OpenAI's chat completions API. */

import { once } from "node:events";
import { createServer } from "node:http";
import { json as readJson } from "node:stream/consumers";
import * as openai from "./openai.payloads.js";

/** What each answer claims to have cost. */
export const TOKENS = { input: 100, output: 10 };

/** The judge's answer. */
export const verdict = (verdict, evidence = [0], more = {}) => ({
  json: { reason: `Scripted ${verdict}.`, evidence, restsOnNoToolCall: false, verdict, ...more },
});

/** The validity check's answer. A fault needs the index of one of the caller's events, and words from it. */
export const validity = (fault = "none", line = null, quote = "", more = {}) => ({
  json: { reason: "Scripted.", fault, line, quote, agentCausedIt: false, ...more },
});

/** Gives each answer once, and the last one from then on. */
export const inTurn =
  (...answers) =>
  () =>
    answers.length > 1 ? answers.shift() : answers[0];

/**
 * `answer(request)` may be async. A request has `role` ("caller", "validity", "judge" or "brain"), `last` (the last
 * message's text), `body`, `headers`, and `closed`, which resolves to whether the answer was sent to its end.
 *
 * An answer is text, or an object with some of:
 * - `text`, `json`, `refusal`, or `tools: [{ name, arguments, ...more }]`; `finish`; `usage: false`
 * - `chunks`: a stream's pieces, each text, a raw delta or a promise to wait for
 * - `status`, with `message`, `code` and `headers`; or `raw`, a body to send as it is
 * - `fault`: "hang" or "reset" at once; or after a stream's text, "stall", "cut" or "garbage"
 *
 * `spec` names a model on this server, for `--caller`, `--judge` or `--brain`.
 */
export async function startChatServer(answer) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const closed = once(response, "close").then(() => response.writableEnded);
    const body = await readJson(incoming).catch(() => undefined);
    if (incoming.url !== "/v1/chat/completions" || !body) return refuse(response, { status: 404, message: "no route" });
    const unknown = Object.keys(body).find((name) => !openai.FIELDS.chat.includes(name));
    if (unknown) return refuse(response, { status: 400, message: `Unknown parameter: ${unknown}` });
    const request = { role: roleOf(body), last: body.messages.at(-1).content, body, headers: incoming.headers, closed };
    requests.push(request);
    const given = await answer(request);
    const reply = typeof given === "string" ? { text: given } : given;
    if (reply.fault === "hang") return;
    if (reply.fault === "reset") return void response.destroy();
    if (reply.status) return refuse(response, reply);
    if (reply.raw) return void response.end(reply.raw);
    return (body.stream ? sendStream : sendWhole)(response, reply, body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}/v1`;
  return {
    url,
    spec: `scripted@${url}`,
    requests,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

function roleOf({ response_format: format, stream }) {
  if (format) return format.json_schema.name === "validity" ? "validity" : "judge";
  return stream ? "caller" : "brain";
}

const textOf = ({ text, json }) => (json === undefined ? text : JSON.stringify(json));
const usageOf = ({ usage }) => (usage === false ? undefined : openai.usage(TOKENS.input, TOKENS.output));

function sendJson(response, status, body, headers) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

function refuse(response, { status, message = "try again later", code, headers }) {
  sendJson(response, status, openai.error(message, code), headers);
}

function sendWhole(response, reply, { messages }) {
  const calls = reply.tools?.map(({ name, arguments: args = {}, ...more }, index) => ({
    ...openai.toolCall(
      `call_${messages.length}_${index}`,
      name,
      typeof args === "string" ? args : JSON.stringify(args),
    ),
    ...more,
  }));
  const message = { content: textOf(reply), refusal: reply.refusal, tool_calls: calls };
  sendJson(response, 200, openai.completion(message, reply.finish ?? (calls ? "tool_calls" : "stop"), usageOf(reply)));
}

async function sendStream(response, reply, { stream_options: options }) {
  const send = (data) => response.write(`data: ${JSON.stringify(data)}\n\n`);
  const sendDelta = (delta, finish) => send(openai.chunk(delta, finish));
  response.writeHead(200, { "content-type": "text/event-stream" });
  sendDelta({ role: "assistant", content: null, refusal: reply.refusal });
  for (const pending of reply.chunks ?? textOf(reply)?.match(/.{1,3}/gsu) ?? []) {
    const chunk = await pending;
    if (chunk) sendDelta(typeof chunk === "string" ? { content: chunk } : chunk);
  }
  if (reply.fault === "stall") return;
  if (reply.fault) return void response.end(reply.fault === "garbage" ? "data: {oops\n\n" : "");
  sendDelta({}, reply.finish ?? "stop");
  if (options?.include_usage) send(openai.lastChunk(usageOf(reply)));
  response.end("data: [DONE]\n\n");
}
