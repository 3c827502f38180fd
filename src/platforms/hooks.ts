/** Asks an agent's own backend to get ready for a call, and afterwards what state it is in. */
import { z } from "zod";
import { HarnessError } from "../input/errors.js";
import { text, values } from "../input/fields.js";
import { fieldName } from "../input/issues.js";
import { causeOf, exchange } from "../input/post.js";
import { readJsonObject } from "../input/request-body.js";
import type { PlatformFields } from "./agent-fields.js";

const LIMITS = { timeoutMs: 30_000, maxBytes: 8 * 1024 * 1024 };

// A hook may be a route that answers with other things besides, or writes an absent field as null.
const ANSWERS = {
  beforeCall: z.object({
    facts: z.record(z.string(), text).nullish(),
    customParameters: z.record(z.string(), text).nullish(),
    target: text
      .pipe(z.string().regex(/^(sips?|wss?|https?):[!-~]+$/i, "must be a sip: or ws: URI, or a chat URL"))
      .nullish(),
  }),
  afterCall: z.object({ database: z.record(z.string(), z.array(values)).nullish() }),
};

type Answer<Name extends keyof typeof ANSWERS> = z.infer<(typeof ANSWERS)[Name]>;

/** `undefined` when the agent has no such hook. */
export async function runHook<Name extends keyof typeof ANSWERS>(
  hooks: PlatformFields["hooks"],
  hook: Name,
  call: object,
  signal?: AbortSignal,
): Promise<Answer<Name> | undefined> {
  const url = hooks?.[hook];
  if (!url) return undefined;
  try {
    const headers = {
      "content-type": "application/json",
      ...(hooks.token && { authorization: `Bearer ${hooks.token}` }),
    };
    const { status, type, body } = await exchange(url, headers, JSON.stringify({ hook, ...call }), LIMITS, signal);
    const content = body.toString().trim();
    if (status >= 300) throw new Error(`it answered ${status} ${content.slice(0, 200)}`.trim());
    // A bare "OK" is how many frameworks answer with nothing.
    const answer = ANSWERS[hook].safeParse(/json/i.test(type) || /^[{[]/.test(content) ? readJsonObject(body) : {});
    if (answer.success) return answer.data as Answer<Name>;
    throw new Error(answer.error.issues.map(({ path, message }) => `${fieldName(path)}: ${message}`).join("; "));
  } catch (error) {
    signal?.throwIfAborted();
    // The rest of the URL may hold a secret.
    throw new HarnessError(`the ${hook} hook at ${new URL(url).host} failed: ${causeOf(error)}`);
  }
}
