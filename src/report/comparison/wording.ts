/** A comparison in words, for the terminal, Markdown and the pages. It needs nothing of Node. */
import type { AlignedTurn, ChangeView, ComparedTurn, ComparisonView } from "../views.js";

export const CHANGE_TITLES = { newlyFailing: "Newly failing", flaky: "Flaky", newlyPassing: "Newly passing" };

export type ChangeKind = keyof typeof CHANGE_TITLES;

export const CHANGE_KINDS = Object.keys(CHANGE_TITLES) as ChangeKind[];

export const SIDES = ["baseline", "candidate"] as const;

export const nameOfChange = ({ id, conditions, sourceId }: ChangeView): string =>
  sourceId ?? (conditions ? `${id} (${conditions})` : id);

/** Why the one call of the two that missed did so. */
export const reasonOfChange = ({ baseline, candidate }: ChangeView): string =>
  candidate.reasons[0] ?? baseline.reasons[0] ?? "";

export function countsOf(comparison: Record<ChangeKind, { length: number }>): string {
  return CHANGE_KINDS.map((kind) => `${comparison[kind].length} ${CHANGE_TITLES[kind].toLowerCase()}`).join(", ");
}

export function conclusionOf({ regression, tooFewCalls, detectableDrop }: ComparisonView): string {
  if (regression) return "Regression: the drop is significant.";
  if (!tooFewCalls) return "No significant regression.";
  const drop = detectableDrop === null ? "any drop" : `a drop of less than ${Math.round(100 * detectableDrop)} points`;
  return `No significant regression, but there were too few calls to tell: ${drop} could have gone unseen.`;
}

/** The turn at which the two calls part, between its neighbours. */
export function turnsAroundParting({ turns, partsAt }: ChangeView): (AlignedTurn & { parts: boolean })[] {
  if (partsAt === null) return [];
  return turns.map((turn, at) => ({ ...turn, parts: at === partsAt })).slice(Math.max(0, partsAt - 1), partsAt + 2);
}

/** A turn's tool calls and then its words, each with its time where it has one. */
export function linesOf({ tools, text, waitMs }: ComparedTurn): string[] {
  const timed = (line: string, what: string, ms: number | null) =>
    ms === null ? line : `${line} (${what} ${Math.round(ms)} ms)`;
  return [
    ...tools.map((tool) => timed(tool.failed ? `${tool.text} → error` : tool.text, "took", tool.tookMs)),
    ...(text ? [timed(text, "after", waitMs)] : []),
  ];
}
