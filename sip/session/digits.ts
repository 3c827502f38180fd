/** Key presses in INFO requests. */

export const DTMF_RELAY = "application/dtmf-relay";
export const KEY_MS = 160;

const KEYS = "0123456789*#ABCD";
const MAX_KEY_MS = 10_000;

export const digitBody = (key: string) => `Signal=${key}\r\nDuration=${KEY_MS}\r\n`;

/** Reads `application/dtmf-relay` and the bare `application/dtmf`. Some ends write * and # as 10 and 11. */
export function readDigit(contentType: string, body: string): { key: string; durationMs: number } | undefined {
  if (!/^application\/dtmf(?:-relay)?\b/i.test(contentType)) return undefined;
  const signal = (/^Signal *= *(\S+)/im.exec(body)?.[1] ?? body).trim().toUpperCase();
  const key = /^\d\d?$/.test(signal) ? KEYS[Number(signal)] : [...KEYS].find((each) => each === signal);
  const durationMs = Math.min(Number(/^Duration *= *(\d+)/im.exec(body)?.[1] ?? KEY_MS), MAX_KEY_MS);
  return key === undefined ? undefined : { key, durationMs };
}
