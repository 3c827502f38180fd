/** Thresholds such as `completion>=0.8`: a path into the summary, a comparison and a number. */
import { InputError, messageOf } from "../input/errors.js";
import { nearest } from "../input/issues.js";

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
const SHARE =
  /(?:[cC]ompletion|Rate|selectivity|^pass(?:At|Hat)K\.\d+|\.change|[iI]nterval\.\w+|^loss\.(?:p\d+|min|max))$/;

export interface ThresholdResult {
  threshold: string;
  actual: number | null;
  passed: boolean;
}

/** Throws for a threshold that is malformed or names no figure, so checking an empty summary validates them. */
export function checkThresholds(thresholds: readonly string[], summary: object): ThresholdResult[] {
  return thresholds.map((threshold) => {
    try {
      const { actual, passed } = readThreshold(threshold, summary);
      return { threshold, actual, passed };
    } catch (error) {
      throw new InputError(`--threshold "${threshold}": ${messageOf(error)}`);
    }
  });
}

export function readThreshold(threshold: string, summary: object) {
  const [, path = "", operator = "", number, unit] = GRAMMAR.exec(threshold) ?? [];
  const compare = COMPARISONS[operator];
  if (!compare)
    throw new InputError("write a figure, a comparison and a number, in quotes: 'responseLatencyMs.p95<1500'");

  const figures = new Map(figuresOf(summary));
  const actual = figures.get(path);
  if (actual === undefined) {
    const within = [...figures.keys()].filter((name) => name.startsWith(`${path}.`));
    const meant = within.length > 0 ? within.join(" or ") : nearest(path, [...figures.keys()]);
    const hint = meant ? `did you mean ${meant}?` : `there are ${Object.keys(summary).join(", ")}`;
    throw new InputError(`there is no figure ${path}; ${hint}`);
  }
  const isShare = SHARE.test(path);
  if (unit === "%" ? !isShare : unit && !path.includes("Ms"))
    throw new InputError(`${path} is not measured in ${unit}`);
  const limit = Number(number) / (unit === "%" ? 100 : 1);
  if (isShare && limit > 1) throw new InputError(`${path} is a share from 0 to 1; write ${limit / 100} or ${limit}%`);
  return { path, actual, passed: actual !== null && compare(actual, limit) };
}

function figuresOf(value: unknown, path = ""): [string, number | null][] {
  if (value === null || typeof value === "number") return [[path, value]];
  if (typeof value !== "object") return [];
  return Object.entries(value).flatMap(([key, inner]) => figuresOf(inner, path ? `${path}.${key}` : key));
}
