import type { z } from "zod";
import { messageOf } from "./errors.js";
import { isDeeperThan, isObject, MAX_DEPTH } from "./json.js";
import { RequestError } from "./request-error.js";

export const MAX_BODY_BYTES = 256 * 1024;
/** For requests that carry a whole transcript or a batch of spans. */
export const MAX_LARGE_BODY_BYTES = 4 * 1024 * 1024;

/** An empty body is an empty object. */
export function readJsonObject(body: Buffer | undefined): Record<string, unknown> {
  const text = new TextDecoder().decode(body);
  if (text.trim() === "") return {};
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new RequestError(400, `the body is not JSON: ${messageOf(error)}`);
  }
  if (!isObject(value)) throw new RequestError(400, "the body must be a JSON object");
  if (isDeeperThan(MAX_DEPTH, value)) throw new RequestError(400, `the body is nested more than ${MAX_DEPTH} deep`);
  return value;
}

/** `undefined` for whatever `readJsonObject` refuses. */
export function tryJsonObject(body: Buffer): Record<string, unknown> | undefined {
  try {
    return readJsonObject(body);
  } catch {
    return undefined;
  }
}

/** `what` completes "not ...", as in "a tool event". */
export function readShape<Schema extends z.ZodType>(schema: Schema, body: unknown, what: string): z.infer<Schema> {
  const parsed = schema.safeParse(body);
  if (parsed.success) return parsed.data;
  const mistakes = parsed.error.issues
    .slice(0, 5)
    .map(({ path, message }) => `${path.join(".") || "body"}: ${message}`);
  throw new RequestError(400, `not ${what}: ${mistakes.join("; ")}`);
}
