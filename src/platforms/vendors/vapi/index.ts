import { z } from "zod";
import { unwrapJson } from "../../../input/json.js";
import { readShape } from "../../../input/request-body.js";
import { refusalIn } from "../../../tools/call-log.js";
import type { CallHints } from "../../../tools/router.js";
import { callIdIn, clue, type Dialect, ifValid, variables } from "../../dialect.js";
import { timedReport } from "../../timed-report.js";
import { label, listOf } from "../../transcript.js";
import { BEARER_PLACEHOLDER, type Vendor } from "../../vendor.js";
import { history } from "./history.js";
import {
  artifactMessages,
  CALL_PARAMETER,
  customer,
  entriesOf,
  messageList,
  messagesIn,
  toolCalls,
} from "./messages.js";

const TOLERANCE_MS = 5 * 60_000;

const about = z.object({
  customer,
  startedAt: ifValid(z.iso.datetime({ offset: true })),
  call: ifValid(
    z.object({
      id: clue,
      customer,
      assistantOverrides: ifValid(z.object({ variableValues: variables })),
      phoneCallProviderDetails: ifValid(z.object({ sip: z.object({ headers: variables }) })),
    }),
  ),
});

const inMessage = <Schema extends z.ZodType>(message: Schema) => z.object({ message });
const anyMessage = inMessage(z.object({ type: z.string().optional(), toolCallList: z.unknown().optional() }));
const toolRequest = inMessage(
  about.extend({ toolCallList: toolCalls.refine((calls) => calls.some(({ name }) => name), "must name a tool") }),
);
const endOfCall = inMessage(
  about.extend({ artifact: z.object({ ...artifactMessages, variableValues: variables }), messages: messageList }),
);

const anything = z.unknown().optional();
const backendAnswer = z.object({
  results: listOf(z.object({ toolCallId: label, result: anything, error: anything })),
  error: anything,
});

function hintsIn(message: z.infer<typeof about>, ...more: (Record<string, unknown> | undefined)[]): CallHints {
  const { call, startedAt } = message;
  const caller = message.customer ?? call?.customer;
  return {
    // What the platform saw comes before arguments, in which a model could have a hand.
    id: callIdIn(call?.phoneCallProviderDetails?.sip.headers, call?.assistantOverrides?.variableValues, ...more),
    from: caller?.number ?? caller?.sipUri,
    vendorId: call?.id,
    startedEpochMs: startedAt ? Date.parse(startedAt) : undefined,
  };
}

const dialect: Dialect = {
  name: "Vapi",
  credential: "the secret as X-Vapi-Secret or a bearer token, or an HMAC-SHA256 in x-signature with x-timestamp",
  reportCanBearToken: true,

  plainSecret: ({ header }) => header("x-vapi-secret") || header("authorization")?.replace(/^Bearer +/i, ""),

  signature({ header, raw }) {
    const [hex, time] = [header("x-signature"), header("x-timestamp")];
    if (!hex || !time) return undefined;
    // Vapi does not say whether it counts seconds or milliseconds.
    const epochMs = Number(time) * (time.length > 11 ? 1 : 1000);
    return { header: "x-signature", hex, signed: [`${time}.`, raw], epochMs, toleranceMs: TOLERANCE_MS };
  },

  read(body) {
    const { type, toolCallList } = readShape(anyMessage, body, "a Vapi message").message;
    if (type === "end-of-call-report") {
      const { message } = readShape(endOfCall, body, "a Vapi end-of-call-report");
      const report = timedReport(messagesIn(message)?.flatMap(entriesOf), { zeroEpochMs: 0, slackMs: 0 });
      return { kind: "report", hints: hintsIn(message, message.artifact.variableValues), report };
    }
    if (type ? type !== "tool-calls" : !toolCallList) return { kind: "other" };
    const { message } = readShape(toolRequest, body, "a Vapi tool-calls message");
    const hints = hintsIn(message, ...message.toolCallList.map((call) => ({ [CALL_PARAMETER]: call.ourParameter })));
    const invocations = message.toolCallList.flatMap(({ id, name, arguments: args }) =>
      name ? { id, name, arguments: args } : [],
    );
    return { kind: "tools", hints, invocations };
  },

  envelope: (answered) => ({
    results: answered.map(({ invocation: { id, name }, answer }) => {
      // Both must be strings of one line.
      const error = refusalIn(answer, name)?.replace(/\s+/g, " ");
      return { toolCallId: id, name, ...(error === undefined ? { result: JSON.stringify(answer.result) } : { error }) };
    }),
  }),

  unwrap(answer, { id }) {
    const { results, error } = backendAnswer.safeParse(answer).data ?? {};
    const own = results?.find(({ toolCallId }) => toolCallId === id);
    if (!own) return { result: undefined, error: error || "the backend's answer holds no result for this tool call" };
    return { result: unwrapJson(own.result), error: own.error || undefined };
  },
};

export const vapi: Vendor = {
  targets: "the name in the assistant's SIP address, a URI, or a phone number with a trunk",
  sipServer: { host: "sip.vapi.ai", transports: ["udp", "tcp", "tls"], codecs: ["PCMU"], user: /^(?!\+\d+$)[\w.+-]+$/ },
  concurrency: 10,
  dialect,
  history,
  exportPack(policy, tools, { url, byNumber }) {
    const server = { url: `${url}/v1/vapi`, headers: { Authorization: BEARER_PLACEHOLDER } };
    const parameters = byNumber ? undefined : [{ key: CALL_PARAMETER, value: "{{dialbench}}" }];
    return {
      model: {
        provider: "<PROVIDER>",
        model: "<MODEL>",
        messages: [{ role: "system", content: policy }],
        tools: tools.map((tool) => ({ type: "function", function: tool, server, parameters })),
      },
    };
  },
};
