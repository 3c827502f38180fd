/**
 * Sends requests to an agent's chat endpoint. It never retries, since a failure is a result of the test. `fetch`
 * would not do, as it takes no certificates of the user's and refuses some ports.
 */

import http from "node:http";
import https from "node:https";
import { messageOf } from "../../input/errors.js";
import { readAtMost } from "../../input/post.js";
import { tryJsonObject } from "../../input/request-body.js";
import { withoutSecrets } from "../websocket/address.js";
import { completionsUrl } from "./address.js";
import { type ChatAnswer, readAnswer } from "./answer.js";

const MAX_ANSWER_BYTES = 2 ** 20;
const MAX_QUOTED_CHARACTERS = 300;
/** Shorter than servers keep an idle connection, so that no request is sent down one that is being closed. */
const IDLE_MS = 1000;
/** Local servers are given a word such as "none" for a key, which the agent may also say. */
const PLACEHOLDER_KEY = /^(?:[a-z]{1,15}|.{1,5})$/i;

const ADVICE: Record<number, string> = {
  401: "check `apiKey` in the agent file",
  403: "check `apiKey` in the agent file",
  404: "check the URL's path, which is usually /v1, and the agent file's `model`",
  429: "lower --concurrency, or raise the agent's rate limit",
};

export interface ChatSettings {
  target: string;
  model?: string | undefined;
  apiKey?: string | undefined;
  reasoningEffort?: string | undefined;
  /** Certificates to trust. */
  ca?: string | undefined;
}

export interface ChatTurn {
  /** Asked in place of the endpoint's own target. */
  target?: string | undefined;
  headers: Record<string, string>;
  messages: readonly object[];
  tools: readonly object[];
  timeoutMs: number;
  signal: AbortSignal;
}

/** The endpoint gave no answer that can be used. `status` is the call's, if this was its first request. */
export class ChatFailure extends Error {
  constructor(
    readonly status: "unreachable" | "no-answer" | "rejected",
    message: string,
  ) {
    super(message);
  }
}

export class ChatEndpoint {
  readonly #plain = new http.Agent({ keepAlive: true, timeout: IDLE_MS });
  readonly #secure: https.Agent;

  constructor(private readonly settings: ChatSettings) {
    this.#secure = new https.Agent({ keepAlive: true, timeout: IDLE_MS, ca: settings.ca });
  }

  /** Rejects with the signal's reason if that aborts, and otherwise with a `ChatFailure` that holds no secret. */
  async ask(turn: ChatTurn): Promise<ChatAnswer> {
    const url = completionsUrl(turn.target ?? this.settings.target);
    const { status, bytes } = await this.#post(url, turn);
    const quoted = (text: string) => this.#quote(text, url);
    if (status >= 300) {
      const said = quoted(complaintIn(bytes));
      const advice = adviceOn(status, said);
      const cause = `the agent answered HTTP ${status}${said && ` (${said})`}${advice ? `; ${advice}` : ""}`;
      throw new ChatFailure("rejected", cause);
    }
    const body = tryJsonObject(bytes);
    if (!body || (body.error && !body.choices)) {
      const what = body ? "an error" : "not a JSON object";
      throw new ChatFailure("rejected", `the agent's answer is ${what}: ${quoted(complaintIn(bytes))}`);
    }
    try {
      return readAnswer(this.#withoutKey(body), `call_${turn.messages.length}`);
    } catch (error) {
      throw new ChatFailure("rejected", `the agent's answer is ${quoted(messageOf(error))}`);
    }
  }

  async close(): Promise<void> {
    this.#plain.destroy();
    this.#secure.destroy();
  }

  async #post(url: URL, { headers, messages, tools, timeoutMs, signal }: ChatTurn) {
    signal.throwIfAborted();
    const { model, apiKey, reasoningEffort } = this.settings;
    const [client, agent] = url.protocol === "https:" ? [https, this.#secure] : [http, this.#plain];
    const timeout = AbortSignal.timeout(Math.ceil(timeoutMs));
    const request = client.request(url, {
      method: "POST",
      agent,
      signal: AbortSignal.any([signal, timeout]),
      headers: {
        ...headers,
        "Content-Type": "application/json",
        Accept: "application/json",
        ...(apiKey && { Authorization: `Bearer ${apiKey}` }),
      },
    });
    try {
      const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
        request.on("response", resolve).on("error", reject);
        request.end(
          JSON.stringify({ model, messages, reasoning_effort: reasoningEffort, ...(tools.length > 0 && { tools }) }),
        );
      });
      const status = response.statusCode ?? 0;
      const bytes = await readAtMost(MAX_ANSWER_BYTES, response);
      if (bytes) return { status, bytes };
      throw new ChatFailure("rejected", `the agent's answer (HTTP ${status}) is over the limit of 1 MiB`);
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof ChatFailure) throw error;
      if (timeout.aborted) {
        const cause = `the request timed out: no answer came within ${timeoutMs / 1000} s; --reply-timeout allows longer`;
        throw new ChatFailure("no-answer", cause);
      }
      throw new ChatFailure("unreachable", `the connection to ${url.host} ${this.#quote(whyLost(error), url)}`);
    }
  }

  /** Servers quote what they were sent, keys included. */
  #quote(text: string, url: URL): string {
    const { apiKey } = this.settings;
    const shown = withoutSecrets(apiKey ? text.replaceAll(apiKey, "***") : text, url);
    return shown.replace(/\s+/g, " ").trim().slice(0, MAX_QUOTED_CHARACTERS);
  }

  #withoutKey(body: object): unknown {
    const { apiKey } = this.settings;
    if (!apiKey || PLACEHOLDER_KEY.test(apiKey)) return body;
    return JSON.parse(JSON.stringify(body), (_, value) =>
      typeof value === "string" ? value.replaceAll(apiKey, "***") : value,
    );
  }
}

function adviceOn(status: number, complaint: string): string | undefined {
  if (status < 400) return "redirects are not followed, so give the final URL";
  return complaint.includes("reasoning_effort") ? "set `reasoningEffort` in the agent file" : ADVICE[status];
}

/** The message of an error in OpenAI's form, or else the whole body. */
function complaintIn(bytes: Buffer): string {
  const body = tryJsonObject(bytes);
  const { message } = (body?.error ?? {}) as { message?: unknown };
  if (typeof message === "string") return message;
  // Written again, so that no escape hides a key from being masked.
  return body && bytes.length > 0 ? JSON.stringify(body) : bytes.toString();
}

function whyLost(error: unknown): string {
  const { code } = error as NodeJS.ErrnoException;
  if (code === "ECONNREFUSED") return "was refused (ECONNREFUSED); check that the agent is listening there";
  if (code === "ECONNRESET") return "was closed before the answer was whole (ECONNRESET)";
  return `failed: ${messageOf(error) || code}`;
}
