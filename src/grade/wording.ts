/** The pieces that reasons are written from. */
import type { Moment } from "./evidence/moment.js";

const LONGEST_VALUE = 200;
const MOST_ITEMS = 5;

export function seconds(ms: number): string {
  return `${(ms / 1000).toFixed(2)} s`;
}

/** "at 4.20 s", or in a call in text "in turn 3". */
export function when({ atMs, turn }: Pick<Moment, "atMs" | "turn">): string {
  return turn === undefined ? `at ${seconds(atMs)}` : `in turn ${turn}`;
}

export function anyOf(phrases: string[]): string {
  return phrases.map((phrase) => `"${phrase}"`).join(" or ");
}

export function listed(items: string[]): string {
  const more = items.length > MOST_ITEMS ? [`and ${items.length - MOST_ITEMS} more`] : [];
  return [...items.slice(0, MOST_ITEMS), ...more].join("; ");
}

export function shown(value: unknown): string {
  const json = JSON.stringify(value, (_key, inner) => (typeof inner === "bigint" ? String(inner) : inner)) ?? "nothing";
  return json.length > LONGEST_VALUE ? `${json.slice(0, LONGEST_VALUE)}…` : json;
}
