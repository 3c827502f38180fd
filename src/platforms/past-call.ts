/** A call that a vendor handled, as its post-call JSON tells it. */
import { z } from "zod";
import { InputError } from "../input/errors.js";
import { fieldName } from "../input/issues.js";
import { ifValid } from "./dialect.js";
import type { Entry } from "./transcript.js";

export type PastEnding =
  | "caller-hung-up"
  | "agent-hung-up"
  | "transferred"
  | "no-answer"
  | "rejected"
  /** The platform, or a model that it relies on, broke down. */
  | "failed"
  | "other";

export interface PastCall {
  id: string;
  /** False for a call that was fetched while it was still going on. */
  isOver: boolean;
  startedEpochMs?: number | undefined;
  /** The number of the person on the line. */
  from?: string | undefined;
  /** The agent placed the call. */
  isOutbound?: boolean;
  policy?: string | undefined;
  /** In order. Absent where the JSON leaves the transcript out. */
  entries: Entry[] | undefined;
  /** The transcript is of a form that leaves tool calls out. */
  lacksTools?: boolean;
  ending: PastEnding;
  /** The vendor's own words for the ending. */
  reason?: string | undefined;
  transferredTo?: string | undefined;
}

export interface CallHistory {
  /** The field that holds the calls, in one page of the vendor's list. */
  listField: string;
  /** Where a call's transcript is to be had, if its JSON has none. */
  transcriptHint: string;
  /** `undefined` for JSON that is not this vendor's, and `other` for a webhook of its that reports no finished call. */
  read(body: Record<string, unknown>): PastCall | "other" | undefined;
}

/** As milliseconds this is in 1973, and as seconds in the year 5138. */
const LEAST_EPOCH_MS = 1e11;

/** A call's start in epoch milliseconds. An export may have rewritten it in the other unit, or as a date with its zone. */
export const startTime = ifValid(
  z.union([
    z.number().transform((time) => (time < LEAST_EPOCH_MS ? time * 1000 : time)),
    z
      .string()
      .regex(/^\d{4}-\d\d-\d\d[T ]\d\d:[\d:.]+ ?(?:Z|[+-]\d\d:?\d\d)$/)
      .transform(Date.parse),
  ]),
);

/** The first of these endings whose pattern fits the vendor's reason. */
export function endingOf(reason: string | undefined, patterns: [PastEnding, RegExp][]): PastEnding {
  return patterns.find(([, pattern]) => pattern.test(reason ?? ""))?.[0] ?? "other";
}

/** Throws an `InputError` that names the first field which does not fit. */
export function readPart<Schema extends z.ZodType>(schema: Schema, body: unknown): z.infer<Schema> {
  const parsed = schema.safeParse(body);
  if (parsed.success) return parsed.data;
  const { path = [], message } = parsed.error.issues[0] ?? {};
  throw new InputError(`${fieldName(path)}: ${message}`);
}

/** A transcript in plain text, where each turn begins a line with its speaker: `User: Hello.` */
export function entriesInText(text: string | undefined): Entry[] | undefined {
  const [, ...parts] = text?.split(/^(AI|Agent|Assistant|User):/m) ?? [];
  const entries = parts.flatMap((label, at): Entry[] =>
    at % 2 === 0 ? [{ kind: "speech", speaker: label === "User" ? "caller" : "agent", text: parts[at + 1] ?? "" }] : [],
  );
  return entries.length > 0 ? entries : undefined;
}
