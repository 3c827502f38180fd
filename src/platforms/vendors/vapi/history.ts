/** Vapi's record of a finished call: an end-of-call report, or a call from its API. */
import { z } from "zod";
import { isObject } from "../../../input/json.js";
import { clue, ifValid } from "../../dialect.js";
import {
  type CallHistory,
  endingOf,
  entriesInText,
  type PastCall,
  type PastEnding,
  readPart,
  startTime,
} from "../../past-call.js";
import { artifactMessages, customer, entriesOf, messageList, messagesIn } from "./messages.js";

const ENDINGS: [PastEnding, RegExp][] = [
  ["caller-hung-up", /^customer-ended-call/],
  ["agent-hung-up", /^assistant-(?:ended-call|said-end-call)/],
  ["transferred", /^assistant-forwarded-call|hook-executed-transfer/],
  ["no-answer", /did-not-answer/],
  ["rejected", /^customer-busy|rejected$/],
  ["failed", /error|failed|shutdown|assistant-not-/],
];

/** A report and a call both have these. */
const account = z.object({
  customer,
  startedAt: startTime,
  endedReason: clue,
  destination: customer,
  artifact: ifValid(z.object({ ...artifactMessages, transcript: ifValid(z.string()) })),
  messages: messageList,
  transcript: ifValid(z.string()),
});

const identity = z.object({ id: z.string().min(1), type: clue, customer });
const report = account.extend({ call: identity.nullish() });
/** Vapi's schema lets a report leave its call out. */
const UNNAMED = { id: "unnamed" };
const call = account.extend({ ...identity.shape, status: clue });

function pastCallOf(told: z.infer<typeof account>, { id, type, customer }: z.infer<typeof identity>): PastCall {
  const transcript = messagesIn(told);
  const person = told.customer ?? customer;
  return {
    id,
    isOver: true,
    startedEpochMs: told.startedAt,
    from: person?.number ?? person?.sipUri,
    isOutbound: type === "outboundPhoneCall",
    policy: transcript?.flatMap((each) => (each.role === "system" ? each.message || [] : [])).join("\n\n"),
    entries: transcript?.flatMap(entriesOf) ?? entriesInText(told.artifact?.transcript ?? told.transcript),
    lacksTools: !transcript,
    ending: endingOf(told.endedReason, ENDINGS),
    reason: told.endedReason,
    transferredTo: told.destination?.number ?? told.destination?.sipUri,
  };
}

export const history: CallHistory = {
  listField: "results",
  transcriptHint: "it needs `artifact.messages`, which an assistant's `artifactPlan` can switch off",
  read(body) {
    const message = isObject(body.message) ? body.message : body;
    // The `call` inside a report is as it was at the start, so its status says nothing.
    if (message.type === "end-of-call-report") {
      const told = readPart(report, message);
      return pastCallOf(told, told.call ?? UNNAMED);
    }
    if (message !== body) return typeof message.type === "string" && isObject(message.call) ? "other" : undefined;
    if (!["orgId", "assistantId", "artifact", "endedReason"].some((field) => field in body)) return undefined;
    const told = readPart(call, body);
    const isGoingOn = /^(?:scheduled|queued|ringing|in-progress|forwarding)$/.test(told.status ?? "");
    return { ...pastCallOf(told, told), isOver: !isGoingOn };
  },
};
