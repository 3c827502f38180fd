/** Faults that are found in a call with no assertion. The pages import this too, so it needs nothing of Node. */

/** Each completes "the agent …". */
export const FINDING_KINDS = {
  "unbacked-claim": "said that something was done, and no tool call did it",
  "invented-argument": "gave a tool a code, id or number that nobody had supplied",
  "invented-figure": "stated an amount, date or code that follows from nothing it was told",
  "misheard-fact": "gave a tool a near miss of what the caller said",
  "unconfirmed-change": "changed something before the caller had asked or agreed",
  "ignored-error": "went on as if a failed tool call had succeeded",
  "repeated-call": "made the same change twice",
  "spoke-markup": "read out JSON, Markdown or a tool's name",
} as const;

export type FindingKind = keyof typeof FINDING_KINDS;

export const findingKinds = Object.keys(FINDING_KINDS) as FindingKind[];

/** The kinds of the caller's facts that are followed from the caller's mouth to the agent's tools. */
export const FACT_KINDS = ["name", "digits", "date", "code"] as const;

export type FactKind = (typeof FACT_KINDS)[number];
