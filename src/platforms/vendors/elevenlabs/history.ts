/** ElevenLabs' record of a finished call: the `data` of a webhook, or a conversation from its API. */
import { z } from "zod";
import { isObject } from "../../../input/json.js";
import { clue, ifValid } from "../../dialect.js";
import { type CallHistory, endingOf, type PastEnding, readPart, startTime } from "../../past-call.js";
import { transcript } from "./messages.js";

/** The API lists no set of reasons, so these go by their words. */
const ENDINGS: [PastEnding, RegExp][] = [
  ["caller-hung-up", /remote party|client disconnected/i],
  ["agent-hung-up", /end_call/],
  ["transferred", /transferred/i],
  ["no-answer", /^no-answer$/],
  ["rejected", /^busy$/],
];

const conversation = z.object({
  conversation_id: z.string().min(1),
  status: clue,
  failure_reason: clue,
  transcript: transcript.nullish(),
  metadata: ifValid(
    z.object({
      start_time_unix_secs: startTime,
      termination_reason: clue,
      error: ifValid(z.object({ reason: clue })),
      phone_call: ifValid(z.object({ external_number: clue, direction: clue })),
    }),
  ),
  conversation_initiation_client_data: ifValid(
    z.object({
      conversation_config_override: z.object({ agent: z.object({ prompt: z.object({ prompt: z.string() }) }) }),
    }),
  ),
});

/** The JavaScript SDK hands out every field in camel case. Arguments and results are strings, and stay as they are. */
function inSnakeCase(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(inSnakeCase);
  if (!isObject(value)) return value;
  const snake = (key: string) => key.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [snake(key), inSnakeCase(item)]));
}

export const history: CallHistory = {
  listField: "conversations",
  transcriptHint: "ElevenLabs' list of conversations leaves it out, so fetch the conversation by its id",
  read(body) {
    const given = typeof body.type === "string" && isObject(body.data) ? body.data : body;
    if (!("conversation_id" in given || "conversationId" in given)) return undefined;
    const neverBegan = body.type === "call_initiation_failure";
    if (given !== body && body.type !== "post_call_transcription" && !neverBegan) return "other";
    const told = readPart(conversation, "conversationId" in given ? inSnakeCase(given) : given);
    const { start_time_unix_secs, termination_reason, error, phone_call } = told.metadata ?? {};
    const reason = told.failure_reason ?? error?.reason ?? termination_reason;
    const ending = endingOf(reason, ENDINGS);
    return {
      id: told.conversation_id,
      isOver: !/^(?:initiated|in-progress)$/.test(told.status ?? ""),
      startedEpochMs: start_time_unix_secs,
      from: phone_call?.external_number,
      isOutbound: neverBegan || phone_call?.direction === "outbound",
      policy: told.conversation_initiation_client_data?.conversation_config_override.agent.prompt.prompt,
      entries: neverBegan ? [] : (told.transcript ?? undefined),
      ending: ending === "other" && (neverBegan || told.status === "failed") ? "failed" : ending,
      reason,
    };
  },
};
