/** Thresholds such as `completion>=0.8`: a path into the summary, a comparison and a number. */
import { InputError } from "../errors.js";
import { nearest } from "../scenario/issues.js";
import type { Summary } from "./summary.js";

const COMPARISONS: Record<string, (actual: number, limit: number) => boolean> = {
  "<": (actual, limit) => actual < limit,
  "<=": (actual, limit) => actual <= limit,
  ">": (actual, limit) => actual > limit,
  ">=": (actual, limit) => actual >= limit,
  "=": (actual, limit) => actual === limit,
  "==": (actual, limit) => actual === limit,
  "!=": (actual, limit) => actual !== limit,
};

const GRAMMAR = /^\s*([^\s<>=!]+)\s*(<=|>=|==|!=|<|>|=)\s*(-?(?:\d+\.?\d*|\.\d+))\s*(%|ms)?\s*$/;

export interface ThresholdResult {
  threshold: string;
  actual: number | null;
  passed: boolean;
}

/** Throws for a threshold that is malformed or names no figure, so checking an empty summary validates them. */
export function checkThresholds(thresholds: readonly string[], summary: Summary): ThresholdResult[] {
  const figures = new Map(figuresOf(summary));
  return thresholds.map((threshold) => {
    const refuse = (why: string) => new InputError(`--threshold "${threshold}": ${why}`);
    const [, path = "", operator = "", number, unit] = GRAMMAR.exec(threshold) ?? [];
    const compare = COMPARISONS[operator];
    if (!compare) throw refuse("write a figure, a comparison and a number, in quotes: 'responseLatencyMs.p95<1500'");

    const actual = figures.get(path);
    if (actual === undefined) {
      const meant = nearest(path, [...figures.keys()]);
      throw refuse(
        `the summary has no ${path}; ${meant ? `did you mean ${meant}?` : `it has ${[...figures.keys()].join(", ")}`}`,
      );
    }
    const isShare = path.endsWith("completion");
    if (unit && (unit === "%") !== isShare) throw refuse(`${path} is not measured in ${unit}`);
    const limit = Number(number) / (unit === "%" ? 100 : 1);
    if (isShare && limit > 1) throw refuse(`${path} is a share from 0 to 1; write ${limit / 100} or ${limit}%`);
    return { threshold, actual, passed: actual !== null && compare(actual, limit) };
  });
}

function figuresOf(value: unknown, path = ""): [string, number | null][] {
  if (value === null || typeof value === "number") return [[path, value]];
  if (typeof value !== "object") return [];
  return Object.entries(value).flatMap(([key, inner]) => figuresOf(inner, path ? `${path}.${key}` : key));
}
