/** One request to the chat completions API and its answer, whole or streamed. */
import type OpenAI from "openai";
import type { Tuning } from "./parameters.js";
import type { ChatReply, ChatRequest, Message, ToolRequest } from "./types.js";

const CHARACTERS_PER_TOKEN = 4;

type Body = OpenAI.ChatCompletionCreateParamsNonStreaming;
type ToolCall = OpenAI.ChatCompletionMessageFunctionToolCall & { extra_content?: unknown };

export function exchange(client: OpenAI, model: string, tuning: Tuning, request: ChatRequest): Promise<ChatReply> {
  const { messages, tools, wordsOnly, format, onText } = request;
  const body: Body = {
    model,
    messages: messages.map(wireMessage),
    ...tuning,
    ...(format && { response_format: { type: "json_schema", json_schema: { ...format, strict: true } } }),
    ...(tools?.length && {
      tools: tools.map((tool) => ({ type: "function", function: tool })),
      ...(wordsOnly && { tool_choice: "none" }),
    }),
  };
  return (onText ? streamed : whole)(client, body, request);
}

async function whole(client: OpenAI, body: Body, request: ChatRequest): Promise<ChatReply> {
  const completion = await client.chat.completions.create(body, { signal: request.signal });
  const { message, finish_reason: finish } = completion?.choices?.[0] ?? {};
  if (!message) throw new Error("the answer is not a chat completion");
  count(request, completion.usage, JSON.stringify(message));
  const toolRequests = (message.tool_calls ?? []).flatMap((call) => ("function" in call ? toolRequestOf(call) : []));
  return { ...outcome(finish, message.refusal), text: textOf(message.content), toolRequests };
}

async function streamed(client: OpenAI, body: Body, request: ChatRequest): Promise<ChatReply> {
  const { signal, onText } = request;
  const chunks = await client.chat.completions.create(
    { ...body, stream: true, stream_options: { include_usage: true } },
    { signal },
  );
  let text = "";
  let refusal = "";
  let finish: string | undefined;
  let usage: OpenAI.CompletionUsage | undefined;
  try {
    for await (const chunk of chunks) {
      signal?.throwIfAborted();
      const choice = chunk.choices?.[0];
      const more = textOf(choice?.delta?.content);
      usage = chunk.usage ?? usage;
      finish = choice?.finish_reason || finish;
      refusal += choice?.delta?.refusal ?? "";
      text += more;
      if (more) onText?.(text);
    }
  } finally {
    count(request, usage, text);
  }
  // The SDK ends a stream quietly when it is aborted or cut.
  signal?.throwIfAborted();
  if (!finish) throw new Error("the stream ended before the answer did");
  return { ...outcome(finish, refusal), text, toolRequests: [] };
}

function toolRequestOf({ id, function: called, extra_content: extraContent }: ToolCall): ToolRequest {
  return { id, name: called.name, arguments: called.arguments, ...(extraContent !== undefined && { extraContent }) };
}

const textOf = (content: unknown) => (typeof content === "string" ? content : "");

function outcome(finish: string | undefined, refusal: string | null | undefined) {
  const filtered = finish === "content_filter" ? "stopped by a content filter" : undefined;
  return { refusal: refusal || filtered, truncated: finish === "length" };
}

/** A stream that is stopped early is still paid for, though its count never comes. */
function count({ usage, messages }: ChatRequest, reported: OpenAI.CompletionUsage | undefined, output: string): void {
  if (!usage) return;
  const tokens = (given: number | undefined, text: string) => {
    if (given !== undefined && Number.isInteger(given) && given >= 0) return given;
    usage.estimated = true;
    return Math.ceil(text.length / CHARACTERS_PER_TOKEN);
  };
  usage.inputTokens += tokens(reported?.prompt_tokens, messages.map(({ content }) => content).join("\n"));
  usage.outputTokens += tokens(reported?.completion_tokens, output);
}

function wireMessage(message: Message): OpenAI.ChatCompletionMessageParam {
  const { content } = message;
  if (message.role === "tool") return { role: "tool", content, tool_call_id: message.requestId };
  if (message.role !== "assistant" || !message.toolRequests?.length) return { role: message.role, content };
  const calls = message.toolRequests.map(
    ({ id, extraContent, ...call }): ToolCall => ({
      id,
      type: "function",
      function: call,
      extra_content: extraContent,
    }),
  );
  return { role: "assistant", content: content || null, tool_calls: calls };
}
