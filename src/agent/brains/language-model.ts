/** Riley with a language model as its brain. It knows a pack's policy and tools, and nothing of any scenario. */
import { z } from "zod";
import { parseJson } from "../../input/json.js";
import type { ToolDefinition } from "../../input/tool-definition.js";
import { sentences } from "../../language/terms.js";
import { speakable, withoutThinking } from "../../providers/model/speakable.js";
import { toolSchema } from "../../providers/model/tool-schema.js";
import type { ChatModel, Message, ToolRequest } from "../../providers/model/types.js";
import type { Talk } from "../talk.js";

const MODEL_TIMEOUT_MS = 30_000;
const TOOL_TIMEOUT_MS = 15_000;
const MAX_TURNS = 60;
/** Within one turn. */
const MAX_TOOL_ROUNDS = 8;
const MAX_TOOLS_A_ROUND = 8;
const MAX_TURN_CHARACTERS = 600;
const HANG_UP = /\[HANG[ _]?UP\]/i;
const GOODBYE = "Thank you for calling. Goodbye.";
const AT_A_LOSS = "I'm sorry, something went wrong on my side. Could you say that again?";

const ON_THE_PHONE = `You are answering a phone call, so begin with a greeting. Your words are read aloud, so keep to one or two short sentences, with no lists or markdown. The caller's words come from a speech recogniser: names may be spelled by ear, and numbers written as words. When the caller has finished, say goodbye and end with [HANG UP].`;

export interface BrainOptions {
  model: ChatModel;
  policy: string | undefined;
  tools: readonly ToolDefinition[];
}

/** Holds one conversation, and returns the parting words. `callUrl` is the call's address on the dialbench server. */
export type Brain = (talk: Talk, callUrl: string | undefined, signal: AbortSignal) => Promise<string>;

export function modelBrain({ model, policy, tools: definitions }: BrainOptions): Brain {
  const tools = definitions.map(toolSchema);

  return async (talk, callUrl, signal) => {
    const messages: Message[] = [
      { role: "system", content: policy ? `${policy}\n\n${ON_THE_PHONE}` : ON_THE_PHONE },
      // Many chat templates need the user to go first, and a small model answers a stage direction with another.
      { role: "user", content: "Hello?" },
    ];

    /** Runs the tools that the model asks for, until it answers in words. */
    async function think(): Promise<string> {
      for (let round = 0; ; round++) {
        const wordsOnly = round === MAX_TOOL_ROUNDS;
        const reply = await model.reply({ messages, tools, wordsOnly, signal, timeoutMs: MODEL_TIMEOUT_MS });
        if (wordsOnly || reply.toolRequests.length === 0) return reply.refusal ?? reply.text;
        const content = toSay(reply.text);
        if (content) talk.mention(content);
        const requests = reply.toolRequests.slice(0, MAX_TOOLS_A_ROUND);
        // Servers parse the arguments that they are sent back, and fail on those that they let through themselves.
        const toolRequests = requests.map((each) => ({ ...each, arguments: JSON.stringify(argumentsOf(each) ?? {}) }));
        messages.push({ role: "assistant", content, toolRequests });
        for (const request of requests) {
          const known = tools.some(({ name }) => name === request.name);
          const result = known ? await runTool(request, callUrl, signal) : { error: "There is no such tool." };
          messages.push({ role: "tool", requestId: request.id, content: JSON.stringify(result) });
        }
      }
    }

    for (let turn = 0; turn < MAX_TURNS; turn++) {
      const answer = withoutThinking(await think());
      const words = toSay(answer);
      if (HANG_UP.test(answer) && turn > 0 && !words.endsWith("?")) return words || GOODBYE;
      const content = words || AT_A_LOSS;
      messages.push({ role: "assistant", content }, { role: "user", content: await talk.ask(content) });
    }
    return GOODBYE;
  };
}

function toSay(answer: string): string {
  const words = speakable(answer);
  return words.slice(0, sentences(words).findLast(({ end }) => end <= MAX_TURN_CHARACTERS)?.end ?? MAX_TURN_CHARACTERS);
}

function argumentsOf(request: ToolRequest): Record<string, unknown> | undefined {
  return z.record(z.string(), z.unknown()).safeParse(parseJson(request.arguments || "{}")).data;
}

/** A failure is a result like any other, for the model to tell the caller of. */
export async function runTool(
  request: ToolRequest,
  callUrl: string | undefined,
  signal: AbortSignal,
): Promise<unknown> {
  const args = argumentsOf(request);
  if (!args) return { error: "The arguments must be a JSON object." };
  if (!callUrl) return { error: "This call has no tools." };
  const timeout = AbortSignal.timeout(TOOL_TIMEOUT_MS);
  try {
    const response = await fetch(`${callUrl}/tools/${request.name}`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(args),
      signal: AbortSignal.any([signal, timeout]),
    });
    return await response.json();
  } catch {
    signal.throwIfAborted();
    return { error: timeout.aborted ? "The tool timed out." : "The tool cannot be reached." };
  }
}
