/** One POST to a server of the user's, with limits on its time and on the size of its answer. */
import { messageOf } from "./errors.js";

export interface Exchanged {
  status: number;
  type: string;
  body: Buffer;
}

/** A redirect is not followed, since it would carry the request's secrets elsewhere or drop its body. */
export async function exchange(
  url: string,
  headers: Record<string, string>,
  body: string | Buffer,
  { timeoutMs, maxBytes }: { timeoutMs: number; maxBytes: number },
  signal?: AbortSignal,
): Promise<Exchanged> {
  const timeout = AbortSignal.timeout(timeoutMs);
  try {
    const either = signal ? AbortSignal.any([signal, timeout]) : timeout;
    const response = await fetch(url, { method: "POST", headers, body, redirect: "manual", signal: either });
    const answer = await readAtMost(maxBytes, response.body ?? []);
    if (!answer) throw new Error(`its answer is over ${maxBytes} bytes`);
    return { status: response.status, type: response.headers.get("content-type") ?? "", body: answer };
  } catch (error) {
    throw timeout.aborted ? new Error(`it did not answer within ${timeoutMs / 1000} s`) : error;
  }
}

/** `undefined` for a longer body, of which no more is read. */
export async function readAtMost(maxBytes: number, body: AsyncIterable<Uint8Array> | []): Promise<Buffer | undefined> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body) {
    bytes += chunk.length;
    if (bytes > maxBytes) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** `fetch` hides the reason behind "fetch failed", and a host with several addresses fails with one for each. */
export function causeOf(error: unknown): string {
  if (error instanceof AggregateError) return error.errors.map(causeOf).join("; ");
  return error instanceof TypeError && error.cause ? causeOf(error.cause) : messageOf(error);
}
