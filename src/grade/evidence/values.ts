/** Compares what a scenario's YAML expects with what a tool was given or a query returned. */
import { isObject } from "../../input/json.js";

const DECIMAL = /^[+-]?(?:\d+\.?\d*|\.\d+)$/;

/** Every key of `expected`, at any depth, is in `actual`. Lists match item by item. */
export function isSubset(expected: unknown, actual: unknown): boolean {
  return matches(expected, actual, true);
}

export function isEqual(expected: unknown, actual: unknown): boolean {
  return matches(expected, actual, false);
}

function matches(expected: unknown, actual: unknown, allowsMore: boolean): boolean {
  if (actual instanceof Date) return typeof expected === "string" && Date.parse(expected) === actual.getTime();
  if (Array.isArray(expected)) {
    if (!Array.isArray(actual) || actual.length !== expected.length) return false;
    return expected.every((item, index) => matches(item, actual[index], allowsMore));
  }
  if (!isObject(expected)) return isSameScalar(expected, typeof actual === "bigint" ? String(actual) : actual);
  if (!isObject(actual)) return false;
  const keys = Object.keys(expected);
  if (!allowsMore && keys.length !== Object.keys(actual).length) return false;
  return keys.every((key) => Object.hasOwn(actual, key) && matches(expected[key], actual[key], allowsMore));
}

function isSameScalar(expected: unknown, actual: unknown): boolean {
  if (typeof expected === "string" && typeof actual === "number") {
    return DECIMAL.test(expected) && Number(expected) === actual;
  }
  // PostgreSQL returns a numeric as text, padded to its scale. Leading zeros do count: 189 is not "0189".
  if (typeof expected === "number" && typeof actual === "string") {
    return String(expected) === actual.replace(/(\.\d*[1-9])0+$|\.0+$/, "$1");
  }
  return expected === actual;
}
