/** Retell's record of a finished call: the `call` of a webhook, or one from its API. */
import { z } from "zod";
import { isObject } from "../../../input/json.js";
import { clue, ifValid } from "../../dialect.js";
import { type CallHistory, endingOf, entriesInText, type PastEnding, readPart, startTime } from "../../past-call.js";
import { transcript, transcriptsWithTools, withToolCalls } from "./messages.js";

const ENDINGS: [PastEnding, RegExp][] = [
  ["caller-hung-up", /^user_hangup$/],
  ["agent-hung-up", /^agent_hangup$/],
  ["transferred", /^(?:call_transfer|transfer_bridged)$/],
  ["no-answer", /^(?:dial_no_answer|error_user_not_joined|registered_call_timeout)$/],
  ["rejected", /^(?:dial_busy|user_declined|marked_as_spam|scam_detected)$|concurrency|payment/],
  ["failed", /error|failed|invalid|^telephony_provider/],
];

const call = z.object({
  call_id: z.string().min(1),
  call_status: clue,
  direction: clue,
  from_number: clue,
  to_number: clue,
  start_timestamp: startTime,
  disconnection_reason: clue,
  transfer_destination: clue,
  ...transcriptsWithTools,
  transcript_object: transcript,
  transcript: ifValid(z.string()),
});

export const history: CallHistory = {
  listField: "items",
  transcriptHint: "Retell's list of calls leaves it out, so fetch the call by its id",
  read(body) {
    const given = typeof body.event === "string" && isObject(body.call) ? body.call : body;
    if (!("call_id" in given)) return undefined;
    if (given !== body && body.event !== "call_ended" && body.event !== "call_analyzed") return "other";
    const told = readPart(call, given);
    const withTools = withToolCalls(told);
    const isOutbound = told.direction === "outbound";
    return {
      id: told.call_id,
      isOver: given !== body || !/^(?:registered|ongoing)$/.test(told.call_status ?? ""),
      startedEpochMs: told.start_timestamp,
      from: isOutbound ? told.to_number : told.from_number,
      isOutbound,
      entries: withTools ?? told.transcript_object ?? entriesInText(told.transcript),
      lacksTools: !withTools,
      ending: endingOf(told.disconnection_reason, ENDINGS),
      reason: told.disconnection_reason,
      transferredTo: told.transfer_destination,
    };
  },
};
