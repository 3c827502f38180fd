/** OpenAI's chat messages, in the forms that logs really hold. Many serialisers write an absent field as null. */
import { z } from "zod";

const id = z.union([z.string(), z.number()], "must be text or a number").transform(String).nullish();

const part = z.union([
  z.string(),
  z.object({
    type: z.string().optional(),
    text: z.string().nullish(),
    refusal: z.string().nullish(),
    transcript: z.string().nullish(),
  }),
]);

/** Tool calls in another vendor's form would be dropped unseen, and `neverCalls` would then pass. */
const isToolPart = (given: z.infer<typeof part>) => typeof given !== "string" && /tool|function/.test(given.type ?? "");

/** Parts that hold no words, such as images, are passed over. */
const words = z
  .union([z.string(), z.array(part)], "must be text, or a list of parts")
  .refine(
    (content) => typeof content === "string" || !content.some(isToolPart),
    "holds a tool call or result as a part; OpenAI's form has `tool_calls` and the role `tool`",
  )
  .transform((content) =>
    [content]
      .flat()
      .flatMap((each) => (typeof each === "string" ? each : (each.text ?? each.refusal ?? each.transcript ?? [])))
      .join("\n"),
  );

const name = z.string("must name the tool").min(1, "must name the tool");
const functionCall = z.object({ name, arguments: z.unknown().optional() });

const toolCall = z.union(
  [
    z.object({ id, function: functionCall }).transform((call) => ({ id: call.id, ...call.function })),
    z
      .object({ id, custom: z.object({ name, input: z.unknown().optional() }) })
      .transform((call) => ({ id: call.id, name: call.custom.name, arguments: call.custom.input })),
    functionCall.extend({ id }),
  ],
  "must have `function.name`",
);

const message = z.discriminatedUnion(
  "role",
  [
    z.object({ role: z.enum(["system", "developer", "user"]), content: words.nullish() }),
    z.object({
      role: z.literal("assistant"),
      content: words.nullish(),
      refusal: z.string().nullish(),
      audio: z.object({ transcript: z.string().nullish() }).nullish(),
      tool_calls: z.array(toolCall, "must be a list").nullish(),
      function_call: functionCall.nullish(),
    }),
    z.object({
      role: z.enum(["tool", "function"]),
      tool_call_id: id,
      name: z.string().nullish(),
      content: z.unknown().optional(),
    }),
  ],
  "must be a message whose role is system, developer, user, assistant, tool or function",
);

export const chatTranscript = z.object(
  { id, messages: z.array(message, "must be a list of chat messages").min(1, "must not be empty") },
  "must be a JSON object with `messages`",
);

/** A tool's answer in parts, as opposed to an answer that is itself a list. */
export const textParts = z.array(z.object({ type: z.literal("text"), text: z.string() })).min(1);

export type Message = z.infer<typeof message>;
export type ToolCall = Omit<z.infer<typeof toolCall>, "id"> & { id?: string | null | undefined };
export type ToolAnswer = Extract<Message, { role: "tool" | "function" }>;
