/** Figures and tables as people read them. */
import type { Interval } from "../stats/intervals.js";
import { printable, type Terminal } from "./terminal.js";

const LABEL_WIDTH = 21;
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

export const pValue = (p: number): string => (p < 0.001 ? "p < 0.001" : `p = ${p.toFixed(3)}`);

/** Empty where there is no interval. */
export function range({ low, high }: Interval, format: Format): string {
  return low === null || high === null ? "" : `${format(low)} to ${format(high)}`;
}

/** `text (a; b)`, with only the details that there are. */
export function detailed(text: string, ...details: (string | false)[]): string {
  const given = details.filter(Boolean);
  return given.length > 0 ? `${text} (${given.join("; ")})` : text;
}

export function printRow(terminal: Terminal, label: string, value: string): void {
  terminal.print(printable(`${label.padEnd(LABEL_WIDTH - 1)} ${value}`));
}

/** After an empty line. Prints nothing for no rows. */
export function printTable(terminal: Terminal, header: readonly string[], rows: readonly (readonly string[])[]): void {
  if (rows.length === 0) return;
  const widths = header.map((title, column) => Math.max(title.length, ...rows.map((row) => row[column]?.length ?? 0)));
  const line = (cells: readonly string[]) =>
    printable(cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ")).trimEnd();
  terminal.print();
  terminal.note(line(header));
  for (const row of rows) terminal.print(line(row));
}
