/** What Vapi's tool requests, reports and stored calls have in common. */
import { z } from "zod";
import { unwrapJson } from "../../../input/json.js";
import { clue, ifValid, toolArguments } from "../../dialect.js";
import { type Entry, label, listOf, timeEntry, transcriptOf, words } from "../../transcript.js";

/** The static parameter by which a tool hands us the call's id, unseen by the model. */
export const CALL_PARAMETER = "x-dialbench";

/** How Vapi words a failure of its own in place of a result. */
const FAILURE = /^(No result returned|Your server rejected)/;

const anything = z.unknown().optional();
const named = { name: label, arguments: anything, parameters: anything };

/** Vapi's schema nests name and arguments under `function`; its guides show them flat, once as `parameters`. */
export const toolCalls = listOf(
  z
    .object({ id: label, ...named, function: ifValid(z.object(named)) })
    .transform(({ id, function: nested, ...flat }) => {
      const given = nested?.arguments ?? nested?.parameters ?? flat.arguments ?? flat.parameters;
      const { [CALL_PARAMETER]: ourParameter, ...args } = toolArguments.parse(given);
      return { id, name: nested?.name ?? flat.name, arguments: args, ourParameter };
    }),
);

export const customer = ifValid(z.object({ number: clue, sipUri: clue }));

const message = z.object({
  role: label,
  message: words,
  time: ifValid(z.number()),
  toolCalls,
  toolCallId: label,
  name: label,
  result: anything,
  error: anything,
});

type Message = z.infer<typeof message>;

export const messageList = ifValid(transcriptOf(message));

/** A workflow keeps each node's messages too. */
export const artifactMessages = { messages: messageList, nodes: listOf(z.object({ messages: messageList })) };

interface Account {
  artifact?: z.infer<z.ZodObject<typeof artifactMessages>> | undefined;
  messages?: Message[] | undefined;
}

/** `undefined` where the assistant's `artifactPlan` keeps none. */
export function messagesIn({ artifact, messages }: Account): Message[] | undefined {
  const inNodes = artifact?.nodes.flatMap((node) => node.messages ?? []);
  return artifact?.messages ?? messages ?? (inNodes?.length ? inNodes : undefined);
}

export function entriesOf({ role, message: text, time: atMs, toolCalls, ...answer }: Message): Entry[] {
  switch (role) {
    case "user":
    case "bot":
    case "assistant":
      return [
        ...timeEntry(atMs),
        { kind: "speech", speaker: role === "user" ? "caller" : "agent", text },
        ...callsOf(toolCalls, atMs),
      ];
    case "tool_calls":
      // A message that lists no call still shows that one was made.
      return toolCalls.length > 0 ? callsOf(toolCalls, atMs) : [{ kind: "call", arguments: {}, atMs }];
    case "tool_call_result": {
      const { toolCallId: id, name, result, error } = answer;
      const ownFailure = typeof result === "string" && FAILURE.test(result) ? result : undefined;
      return [{ kind: "result", id, name, result: unwrapJson(result), error: error || ownFailure, atMs }];
    }
    default:
      return callsOf(toolCalls, atMs);
  }
}

const callsOf = (calls: Message["toolCalls"], atMs: number | undefined): Entry[] =>
  calls.map(({ ourParameter: _, ...call }) => ({ kind: "call", ...call, atMs }));
