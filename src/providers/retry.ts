/** How a request to a hosted provider is tried again, and how its failure is worded. */
import { setTimeout as sleep } from "node:timers/promises";

const MAX_RETRIES = 3;
const FIRST_RETRY_MS = 250;
const MAX_DETAIL_CHARACTERS = 300;

/** The HTTP answer behind an SDK's error. */
export interface Refusal {
  status: number | undefined;
  headers: Headers | undefined;
}

/** Returns false at once if the failure will not pass, or if another try would begin after the deadline. */
export async function waitToRetry(
  refusal: Refusal | undefined,
  retries: number,
  deadlineMs: number,
  signal: AbortSignal,
) {
  const status = refusal?.status;
  const passing = !status || status === 408 || status === 429 || status >= 500;
  const backOffMs = FIRST_RETRY_MS * 2 ** retries * (1 + Math.random() / 4);
  const delayMs = Number(refusal?.headers?.get("retry-after")) * 1000 || backOffMs;
  if (!passing || retries >= MAX_RETRIES || performance.now() + delayMs > deadlineMs) return false;
  return sleep(delayMs, true, { signal });
}

/** One short line, with the key masked, since servers and `fetch` may quote it. */
export function quotable(reason: string, key: string | undefined): string {
  return (key ? reason.replaceAll(key, "[key]") : reason).replace(/\s+/g, " ").slice(0, MAX_DETAIL_CHARACTERS);
}
