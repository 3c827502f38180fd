import OpenAI from "openai";
import { HarnessError, messageOf } from "../../input/errors.js";
import { causeOf } from "../cause.js";
import { DEFAULTS } from "../defaults.js";
import { quotable, waitToRetry } from "../retry.js";
import { exchange } from "./exchange.js";
import { Parameters } from "./parameters.js";
import type { ModelSpec } from "./spec.js";
import type { ChatModel, ChatReply, ChatRequest } from "./types.js";

/** A model behind OpenAI's chat completions API, which other servers also speak. */
export class CompatibleModel implements ChatModel {
  readonly id: string;
  readonly #client: OpenAI;
  readonly #parameters: Parameters;

  constructor(
    private readonly spec: ModelSpec,
    readonly notice?: string,
  ) {
    this.#parameters = new Parameters(spec);
    this.id = spec.name;
    const headers = {
      "content-type": "application/json",
      ...(spec.key && { authorization: `Bearer ${spec.key.value}` }),
    };
    this.#client = new OpenAI({
      baseURL: spec.baseUrl,
      // The SDK insists on a key, and adds headers from several OPENAI_* variables. Other servers get none of that.
      apiKey: spec.key?.value ?? "none",
      ...(!(spec.isDefaultServer && spec.key) && { fetch: (url, init) => fetch(url, { ...init, headers }) }),
      // Its own retries sleep through an abort, and its log would mix with the command's output.
      maxRetries: 0,
      logLevel: "off",
    });
  }

  async reply(request: ChatRequest): Promise<ChatReply> {
    const { signal, timeoutMs } = request;
    signal?.throwIfAborted();
    const stop = new AbortController();
    const either = signal ? AbortSignal.any([signal, stop.signal]) : stop.signal;
    const timer = setTimeout(() => stop.abort(this.#failure(`timed out after ${timeoutMs / 1000} s`)), timeoutMs);
    try {
      return await this.#withRetries(request, either);
    } catch (error) {
      throw either.aborted ? either.reason : this.#failure(this.#explain(error));
    } finally {
      clearTimeout(timer);
    }
  }

  async #withRetries(request: ChatRequest, signal: AbortSignal): Promise<ChatReply> {
    const deadlineMs = performance.now() + request.timeoutMs;
    // Text that has been handed on may have been spoken, and a second answer would not follow from it.
    let wasStreamed = false;
    const onText = (text: string) => {
      wasStreamed = true;
      request.onText?.(text);
    };
    for (let retries = 0; ; ) {
      const { tuning, mend } = this.#parameters.for(request);
      try {
        return await exchange(this.#client, this.id, tuning, {
          ...request,
          signal,
          onText: request.onText && onText,
        });
      } catch (error) {
        const refusal = refusalIn(error);
        if ((refusal?.status === 400 || refusal?.status === 422) && mend(messageOf(error))) continue;
        const isFinal = wasStreamed || (refusal?.status === 429 && refusal.code === "insufficient_quota");
        if (isFinal || !(await waitToRetry(refusal, retries++, deadlineMs, signal))) throw error;
      }
    }
  }

  #explain(error: unknown): string {
    const status = refusalIn(error)?.status;
    if (!status) return causeOf(error);
    const { key, isDefaultServer } = this.spec;
    const detail = `(HTTP ${status}): ${messageOf(error).replace(/^\d{3} /, "")}`;
    if (status === 401 && key) return `${key.variable} was refused ${detail}`;
    if (status === 401) return `${isDefaultServer ? "set OPENAI_API_KEY" : "add #KEY_VARIABLE to its URL"} ${detail}`;
    if (status === 404) return `check its name, and the URL's path, which is usually /v1 ${detail}`;
    if (/tools with reasoning_effort/i.test(detail)) {
      return `it cannot stop reasoning, so it takes no tools here: use ${DEFAULTS.openai.chat.name} ${detail}`;
    }
    return `${status === 429 ? "over the rate limit or quota" : "refused"} ${detail}`;
  }

  /** Carries no `cause`, which may hold the key. */
  #failure(reason: string): HarnessError {
    const { key, baseUrl } = this.spec;
    return new HarnessError(`model ${this.id} at ${new URL(baseUrl).host} failed: ${quotable(reason, key?.value)}`);
  }
}

function refusalIn(error: unknown) {
  return error instanceof OpenAI.APIError ? error : undefined;
}
