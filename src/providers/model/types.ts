/** What a model was asked and answered. */
export type Usage = { model: string; inputTokens: number; outputTokens: number; estimated?: boolean | undefined };

export type JsonSchema = Record<string, unknown>;

export interface ToolRequest {
  id: string;
  name: string;
  /** JSON as the model wrote it, which may not parse. */
  arguments: string;
  /** Must go back with the request as it came. Gemini keeps its thought signature here. */
  extraContent?: unknown;
}

export type Message =
  | { role: "system" | "user"; content: string }
  | { role: "assistant"; content: string; toolRequests?: ToolRequest[] }
  | { role: "tool"; content: string; requestId: string };

export interface ChatRequest {
  messages: readonly Message[];
  tools?: readonly { name: string; description: string; parameters: JsonSchema }[];
  /** The model sees the tools but must answer in words. */
  wordsOnly?: boolean;
  /** Asks for JSON of this shape. */
  format?: { name: string; schema: JsonSchema };
  /** Asks for the likeliest answer rather than a varied one, where the model allows that. */
  repeatable?: boolean;
  /** Streams the answer, and is called with all of its text so far. Not for requests with tools. */
  onText?(text: string): void;
  /** For the request as a whole, its retries and its body included. */
  timeoutMs: number;
  signal?: AbortSignal | undefined;
  /** The tally to which the request's tokens are added. */
  usage?: Usage;
}

export interface ChatReply {
  text: string;
  toolRequests: ToolRequest[];
  /** Why the model declined to answer, if it did. */
  refusal: string | undefined;
  /** The answer stops at the limit of tokens. */
  truncated: boolean;
}

export interface ChatModel {
  /** The model's name, with no address and no key. */
  readonly id: string;
  /** Says when the model will be shut down, if that has been announced. */
  readonly notice?: string | undefined;
  /** Rejects with the signal's reason if that aborts, and otherwise only with a `HarnessError`. */
  reply(request: ChatRequest): Promise<ChatReply>;
}

export const noUsage = (model: ChatModel): Usage => ({ model: model.id, inputTokens: 0, outputTokens: 0 });
