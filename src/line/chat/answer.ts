/** Reads the body of a chat completion. Whatever an agent sends is a stranger's text, so its shape is checked. */
import { z } from "zod";
import { readShape } from "../../input/request-body.js";

const MAX_TEXT_CHARACTERS = 20_000;
const MAX_TOOL_CALLS = 32;

const toolCall = z.looseObject({
  id: z.string().nullish(),
  // Some servers send the arguments as an object, where the protocol has JSON in a string.
  function: z.looseObject({ name: z.string().min(1), arguments: z.unknown().optional() }),
});

const message = z.looseObject({
  content: z.union([z.string(), z.array(z.looseObject({ text: z.string().optional() }))], "must be text").nullish(),
  refusal: z.string().nullish(),
  tool_calls: z.array(toolCall).max(MAX_TOOL_CALLS, `holds more than the limit of ${MAX_TOOL_CALLS}`).nullish(),
});

const completion = z.object({
  choices: z.tuple([z.object({ message, finish_reason: z.unknown().optional() })], z.unknown(), "must be a list"),
});

export type ChatAnswer = ReturnType<typeof readAnswer>;

/** `spareId` begins the ids of tool calls that came without one. Throws what is wrong with the body. */
export function readAnswer(body: unknown, spareId: string) {
  const [{ message, finish_reason: finish }] = readShape(completion, body, "a chat completion").choices;
  const { content, refusal } = message;
  const written = Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : content;
  const text = written?.trim() || refusal?.trim() || "";
  // Each call keeps its other fields, since some models must be given their own signatures back.
  const calls = (message.tool_calls ?? []).map((call, index) => {
    const { name, arguments: given } = call.function;
    const args = typeof given === "string" ? given : JSON.stringify(given ?? {});
    return { ...call, id: call.id || `${spareId}_${index}`, type: "function", function: { name, arguments: args } };
  });
  if (!text && calls.length === 0) {
    throw new Error(`empty, with no text and no tool call${finish === "length" ? ", at its limit of tokens" : ""}`);
  }
  if (text.length > MAX_TEXT_CHARACTERS) throw new Error(`longer than the limit of ${MAX_TEXT_CHARACTERS} characters`);
  return {
    text,
    toolRequests: calls.map((call) => ({ id: call.id, ...call.function })),
    /** It stops at the server's limit of tokens. */
    truncated: finish === "length",
    /** The answer as later requests repeat it. */
    message: { role: "assistant", content: text || null, ...(calls.length > 0 && { tool_calls: calls }) },
  };
}
