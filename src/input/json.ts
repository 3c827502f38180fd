/** JSON that others wrote. */

/** What is read ends up in a call's record, and JSON nested thousands deep can be read but not written. */
export const MAX_DEPTH = 64;

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** `undefined` for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Vendors pass JSON inside strings. Anything else stays as it is. */
export function unwrapJson(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*[{[]/.test(value)) return value;
  const inner = parseJson(value);
  return inner === undefined || isDeeperThan(MAX_DEPTH, inner) ? value : inner;
}

export function isDeeperThan(depth: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((item) => isDeeperThan(depth - 1, item));
}
