/** Retell's transcript, whether of a call that we placed or of a stored one. */
import { z } from "zod";
import { unwrapJson } from "../../../input/json.js";
import { ifValid, toolArguments } from "../../dialect.js";
import { type Entry, label, listOf, timeEntry, transcriptOf, words } from "../../transcript.js";

/** With `speak_during_execution`, the model writes what to say meanwhile as one more argument. It is not the tool's. */
export const ownArguments = toolArguments.transform(({ execution_message: _, ...args }) => args);

const secondsAsMs = ifValid(z.number().transform((seconds) => seconds * 1000));

const utterance = z.object({
  role: label,
  content: z.unknown().optional(),
  words: listOf(z.object({ start: secondsAsMs })),
  digit: label,
  tool_call_id: label,
  name: label,
  arguments: ownArguments,
  successful: ifValid(z.boolean()),
  time_sec: secondsAsMs,
});

/** What a `transfer_target` says is left out: that is neither the caller nor the agent. */
function entriesOf(given: z.infer<typeof utterance>): Entry[] {
  const { role, content, digit, tool_call_id: id, name, time_sec: atMs } = given;
  switch (role) {
    case "agent":
    case "user": {
      const speaker = role === "user" ? "caller" : "agent";
      return [...timeEntry(given.words[0]?.start), { kind: "speech", speaker, text: words.parse(content) }];
    }
    case "dtmf":
      return digit ? [{ kind: "keys", digits: digit }] : [];
    case "tool_call_invocation":
      return [{ kind: "call", id, name, arguments: given.arguments, atMs }];
    case "tool_call_result": {
      const error = given.successful === false ? content || "Retell marked it as failed" : undefined;
      return [{ kind: "result", id, name, result: unwrapJson(content), error, atMs }];
    }
    default:
      return [];
  }
}

export const transcript = ifValid(transcriptOf(utterance).transform((utterances) => utterances.flatMap(entriesOf)));

/** An agent that stores no personal data has only the second. */
export const transcriptsWithTools = {
  transcript_with_tool_calls: transcript,
  scrubbed_transcript_with_tool_calls: transcript,
};

export const withToolCalls = (call: z.infer<z.ZodObject<typeof transcriptsWithTools>>): Entry[] | undefined =>
  call.transcript_with_tool_calls ?? call.scrubbed_transcript_with_tool_calls;
