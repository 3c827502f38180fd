/** Figures as people read them. */
import type { Interval } from "../stats/intervals.js";
import type { Tally } from "../stats/numbers.js";
import type { LoadCalls } from "../stats/report.js";
import type { Summary } from "../stats/summary.js";

const UNKNOWN = "-";

type Format = (value: number | null) => string;

export const percent: Format = (share) => (share === null ? UNKNOWN : `${(share * 100).toFixed(1)}%`);

export const millis: Format = (ms) => (ms === null ? UNKNOWN : `${Math.round(ms)} ms`);

export const decimal: Format = (value) => value?.toFixed(2) ?? UNKNOWN;

/** A difference between two shares, in percentage points. */
export const signed: Format = (change) => {
  if (change === null) return UNKNOWN;
  const size = Math.abs(change * 100).toFixed(1);
  return Number(size) === 0 ? size : `${change < 0 ? "-" : "+"}${size}`;
};

export const points = (share: number): string => `${(share * 100).toFixed(1)} points`;

export const money: Format = (amount) =>
  amount === null ? UNKNOWN : amount >= 1 || amount === 0 ? amount.toFixed(2) : amount.toPrecision(2);

/** The figure that a threshold was set against. */
export const measured: Format = (actual) => (actual === null ? "not measured" : String(+actual.toFixed(4)));

export const pValue = (p: number): string => (p < 0.001 ? "p < 0.001" : `p = ${p.toFixed(3)}`);

/** Empty where there is no interval. */
export function range({ low, high }: Interval, format: Format): string {
  return low === null || high === null ? "" : `${format(low)} to ${format(high)}`;
}

export function clipped(text: string, length: number): string {
  if (text.length <= length) return text;
  const letters = [...text];
  return letters.length > length ? `${letters.slice(0, length).join("")}…` : text;
}

export const tallyText = ({ passed, attempted }: Tally): string => `${passed}/${attempted}`;

/** `text (a; b)`, with only the details that there are. */
export function detailed(text: string, ...details: (string | false)[]): string {
  const given = details.filter(Boolean);
  return given.length > 0 ? `${text} (${given.join("; ")})` : text;
}

/** What became of all of a load run's calls. */
export function loadText({ placed, sampled, graded, endings }: LoadCalls, { calls }: Summary): string {
  const ways = Object.entries(endings).map(([ending, count]) => `${count} ${ending}`);
  const scope = graded < calls.attempted ? ` Completion counts only the ${graded} graded.` : "";
  return `Calls: ${placed} placed, ${calls.answered} answered, ${sampled} sampled. Endings: ${ways.join(", ") || "none"}.${scope}`;
}
