import { messageOf } from "../errors.js";
import { RequestError } from "../tools/request-error.js";

export const MAX_BODY_BYTES = 256 * 1024;
/** A body ends up in the call's record, and JSON nested thousands deep can be read but not written. */
const MAX_DEPTH = 64;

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
  if (!isContainer(value) || Array.isArray(value)) throw new RequestError(400, "the body must be a JSON object");
  if (isDeeperThan(MAX_DEPTH, value)) throw new RequestError(400, `the body is nested more than ${MAX_DEPTH} deep`);
  return value;
}

const isContainer = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

function isDeeperThan(depth: number, value: unknown): boolean {
  return isContainer(value) && (depth === 0 || Object.values(value).some((item) => isDeeperThan(depth - 1, item)));
}
