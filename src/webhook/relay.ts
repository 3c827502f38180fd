/** Passes a vendor's tool request on to the agent's own backend, so that we see the tool call and time it ourselves. */
import { unwrapJson } from "../input/json.js";
import { causeOf, type Exchanged, exchange } from "../input/post.js";
import { MAX_BODY_BYTES } from "../input/request-body.js";
import type { Dialect } from "../platforms/dialect.js";
import type { ToolAnswer, ToolLog } from "../tools/call-log.js";
import type { Invocation } from "../tools/retries.js";

/** The longest that any of the vendors waits by default. */
const LIMITS = { timeoutMs: 120_000, maxBytes: MAX_BODY_BYTES };

export interface Forwarded {
  backend: string;
  headers: Record<string, string>;
  /** Unchanged, so that the backend can check the vendor's signature too. */
  raw: Buffer;
}

/** The backend gets the request once, whatever number of tool calls it holds, and not at all if it is a retry. */
export function relay(log: ToolLog, dialect: Dialect, invocations: Invocation[], request: Forwarded) {
  let sent: Promise<Exchanged> | undefined;
  const forward = async (invocation: Invocation): Promise<ToolAnswer> => {
    try {
      sent ??= exchange(urlFor(request.backend, invocation.name), request.headers, request.raw, LIMITS);
      const { status, ...relayed } = await sent;
      const result = unwrapJson(relayed.body.toString());
      if (status >= 300) return { status, relayed, result, error: `the backend answered ${status}` };
      return { status, relayed, result, ...dialect.unwrap?.(result, invocation) };
    } catch (cause) {
      return {
        status: 502,
        result: { error: `the backend at ${new URL(request.backend).host} failed: ${causeOf(cause)}` },
      };
    }
  };
  return invocations.map((invocation) => log.relay(invocation, () => forward(invocation)));
}

function urlFor(backend: string, tool: string): string {
  if (!/^[\w-]+$/.test(tool)) throw new Error("a tool's name may hold only ASCII letters, digits, '_' and '-'");
  return backend.replaceAll("{tool}", tool);
}
