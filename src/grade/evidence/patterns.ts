/** Whether what a tool was given, or gave back, fits a pattern. */

import { isObject, unwrapJson } from "../../input/json.js";
import type { CallRecord } from "../../record/record.js";
import { failureOf } from "../../record/tool-failure.js";
import { excessOver, isOperator, type Operator, regexOf } from "../../scenario/pattern.js";
import { isEqual } from "./values.js";

const isScalar = (value: unknown) => typeof value === "string" || typeof value === "number";

function asText(holds: (text: string, part: string) => boolean) {
  return (part: unknown, actual: unknown) =>
    isScalar(actual) && isScalar(part) && holds(String(actual).toLowerCase(), String(part).toLowerCase());
}

const holdsText = asText((text, part) => text.includes(part));

const TESTS: Record<Operator, (operand: unknown, actual: unknown) => boolean> = {
  equals: isEqual,
  not: (pattern, actual) => !fits(pattern, actual),
  oneOf: (patterns, actual) => [patterns].flat().some((pattern) => fits(pattern, actual)),
  min: (limit, actual) => excessOver(limit, actual) >= 0,
  max: (limit, actual) => excessOver(limit, actual) <= 0,
  contains: (part, actual) =>
    Array.isArray(actual) ? actual.some((item) => fits(part, item)) : holdsText(part, actual),
  startsWith: asText((text, part) => text.startsWith(part)),
  endsWith: asText((text, part) => text.endsWith(part)),
  matches: (regex, actual) => isScalar(actual) && regexOf(String(regex)).matcher(String(actual)).find(),
  present: (wanted, actual) => wanted === (actual !== undefined && actual !== null),
  fields: (fields, actual) => isObject(fields) && fieldsFit(fields, actual),
};

function fits(pattern: unknown, actual: unknown): boolean {
  if (Array.isArray(pattern)) {
    return (
      Array.isArray(actual) && actual.length === pattern.length && pattern.every((item, at) => fits(item, actual[at]))
    );
  }
  if (!isObject(pattern)) return isEqual(pattern, actual);
  const operators = Object.keys(pattern).filter(isOperator);
  if (operators.length === 0) return fieldsFit(pattern, actual);
  return operators.every((operator) => TESTS[operator](pattern[operator], actual));
}

export function fieldsFit(patterns: Record<string, unknown>, given: unknown): boolean {
  const actual = unwrapJson(given);
  if (!isObject(actual)) return false;
  return Object.entries(patterns).every(([name, pattern]) =>
    fits(pattern, Object.hasOwn(actual, name) ? actual[name] : undefined),
  );
}

/**
 * Gives an `error` to each tool call whose result fits one of a backend's own forms of failure. The record then says so
 * by itself, and whatever reads it later needs neither the agent file nor the pack.
 */
export function withOwnFailures(record: CallRecord, ...forms: (unknown[] | undefined)[]): CallRecord {
  const patterns = forms.flatMap((each) => each ?? []);
  const events = record.events.map((event) => {
    if (event.type !== "tool" || event.result === undefined || failureOf(event) !== undefined) return event;
    const form = patterns.find((pattern) => fits(pattern, event.result));
    return form === undefined ? event : { ...event, error: `its result fits toolFailsWhen: ${JSON.stringify(form)}` };
  });
  return { ...record, events };
}
