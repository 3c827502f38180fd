import { z } from "zod";
import { readShape } from "../../../input/request-body.js";
import { callIdIn, clue, type Dialect, ifValid, variables } from "../../dialect.js";
import { timedReport } from "../../timed-report.js";
import { BEARER_PLACEHOLDER, type ExportedTool, type Vendor } from "../../vendor.js";
import { history } from "./history.js";
import { transcript } from "./messages.js";

/** A tool request has no envelope, so its definition binds these headers to dynamic variables. */
const CLUE_HEADERS = { id: "X-Dialbench", from: "X-Dialbench-From", vendorId: "X-Dialbench-Conversation" };

const TOLERANCE_MS = 30 * 60_000;
/** The call's start and each turn's are both cut to whole seconds. */
const SLACK_MS = 2000;

const conversation = z.object({
  conversation_id: clue,
  transcript,
  metadata: ifValid(
    z.object({
      start_time_unix_secs: ifValid(z.number()),
      call_duration_secs: ifValid(z.number()),
      phone_call: ifValid(z.object({ external_number: clue, sip_header_dynamic_variables: variables })),
    }),
  ),
  conversation_initiation_client_data: ifValid(z.object({ dynamic_variables: variables })),
});

const postCall = z.object({ data: conversation });

function reportOf({ transcript, metadata }: z.infer<typeof conversation>) {
  const { start_time_unix_secs: start = NaN, call_duration_secs: duration = Infinity } = metadata ?? {};
  return timedReport(transcript, {
    zeroEpochMs: start * 1000,
    endEpochMs: (start + duration) * 1000,
    slackMs: SLACK_MS,
  });
}

const dialect: Dialect = {
  name: "ElevenLabs",
  credential: "ElevenLabs-Signature",
  toolNameInPath: true,

  signature({ header, raw }) {
    const field = (name: string) =>
      new RegExp(String.raw`(?:^|,)\s*${name}=(\w+)`).exec(header("elevenlabs-signature") ?? "")?.[1];
    const [time, hex] = [field("t"), field("v0")];
    if (!time || !hex) return undefined;
    const epochMs = Number(time) * 1000;
    return { header: "ElevenLabs-Signature", hex, signed: [`${time}.`, raw], epochMs, toleranceMs: TOLERANCE_MS };
  },

  read(body, { tool, header }) {
    if (tool !== undefined) {
      const hints = Object.fromEntries(
        Object.entries(CLUE_HEADERS).map(([key, name]) => [key, clue.parse(header(name))]),
      );
      // ElevenLabs has no setting to retry a tool, so only something in between can, and must then say so.
      const key = header("idempotency-key") || undefined;
      return { kind: "tools", hints, invocations: [{ name: tool, arguments: body, key }] };
    }
    const { type } = readShape(z.object({ type: z.string() }), body, "an ElevenLabs webhook event");
    if (type !== "post_call_transcription") return { kind: "other" };
    const { data } = readShape(postCall, body, "an ElevenLabs post-call report");
    const { phone_call, start_time_unix_secs } = data.metadata ?? {};
    const dynamic = data.conversation_initiation_client_data?.dynamic_variables;
    const hints = {
      id: callIdIn(phone_call?.sip_header_dynamic_variables, dynamic),
      from: phone_call?.external_number ?? clue.parse(dynamic?.system__caller_id),
      vendorId: data.conversation_id,
      startedEpochMs: start_time_unix_secs && start_time_unix_secs * 1000,
    };
    return { kind: "report", hints, report: reportOf(data) };
  },
};

/** ElevenLabs has the model fill in only the properties that have a description. */
function described({ properties, ...schema }: ExportedTool["parameters"]): ExportedTool["parameters"] {
  const entries = Object.entries(properties).map(([name, property]) => [name, { description: name, ...property }]);
  return { ...schema, properties: Object.fromEntries(entries) };
}

export const elevenlabs: Vendor = {
  targets: "the imported number, or a URI",
  sipServer: {
    host: "sip.rtc.elevenlabs.io",
    transports: ["tcp", "tls", "udp"],
    codecs: ["PCMU", "PCMA"],
    user: /^\+?\d+$/,
  },
  dialect,
  history,
  exportPack(policy, tools, { url, byNumber }) {
    // A conversation fails to start if a tool names a variable that it lacks.
    const request_headers = {
      Authorization: BEARER_PLACEHOLDER,
      [CLUE_HEADERS.vendorId]: { variable_name: "system__conversation_id" },
      [byNumber ? CLUE_HEADERS.from : CLUE_HEADERS.id]: {
        variable_name: byNumber ? "system__caller_id" : "sip_dialbench",
      },
    };
    return {
      conversation_config: { agent: { prompt: { prompt: policy } } },
      tools: tools.map(({ name, description, parameters }) => ({
        tool_config: {
          type: "webhook",
          name,
          description,
          api_schema: {
            url: `${url}/v1/elevenlabs/tools/${name}`,
            method: "POST",
            request_headers,
            request_body_schema: described(parameters),
          },
        },
      })),
    };
  },
};
