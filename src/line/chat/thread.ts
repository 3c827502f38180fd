/** One call's messages. The endpoint keeps no state, so each request carries them all. */

import type { ToolDefinition } from "../../input/tool-definition.js";
import { toolSchema } from "../../providers/model/tool-schema.js";
import type { ChatAnswer } from "./answer.js";
import type { ChatEndpoint, ChatTurn } from "./endpoint.js";

export interface ThreadSettings extends Pick<ChatTurn, "target" | "timeoutMs" | "signal"> {
  callId: string;
  callUrl: string;
  /** The system message. */
  prompt: string | undefined;
  tools: readonly ToolDefinition[];
  language?: string | undefined;
}

export class ChatThread {
  readonly #messages: object[];
  readonly #turn: ChatTurn;

  constructor(
    private readonly endpoint: ChatEndpoint,
    { callId, callUrl, prompt, tools, language, ...rest }: ThreadSettings,
  ) {
    this.#messages = prompt === undefined ? [] : [{ role: "system", content: prompt }];
    this.#turn = {
      ...rest,
      headers: { "X-Dialbench": callId, "X-Dialbench-Url": callUrl, ...(language && { "Accept-Language": language }) },
      messages: this.#messages,
      tools: tools.map((tool) => ({ type: "function", function: toolSchema(tool) })),
    };
  }

  addUserText(content: string): void {
    this.#messages.push({ role: "user", content });
  }

  addToolResult(id: string, result: unknown): void {
    this.#messages.push({ role: "tool", tool_call_id: id, content: JSON.stringify(result) });
  }

  async nextAnswer(): Promise<ChatAnswer> {
    const answer = await this.endpoint.ask(this.#turn);
    this.#messages.push(answer.message);
    return answer;
  }
}
