/** An agent's report of a tool that it ran itself, placed on our clock. */
import { z } from "zod";
import { text } from "../input/fields.js";
import { readShape } from "../input/request-body.js";
import type { ToolEvent } from "../record/record.js";

/** How far the agent's clock may run ahead of ours and still be believed. */
const MAX_SKEW_MS = 250;

// Many serialisers write an absent field as null.
const report = z.object({
  type: z.literal("tool"),
  name: text,
  arguments: z.record(z.string(), z.unknown(), "must be a JSON object").nullish(),
  result: z.unknown().optional(),
  error: z.unknown().optional(),
  id: z.union([z.string(), z.number()], "must be text or a number").nullish(),
  startedAt: z.unknown().optional(),
  endedAt: z.unknown().optional(),
});

const rfc3339 = z
  .string()
  .transform((time) => time.toUpperCase().replace(" ", "T"))
  .pipe(z.iso.datetime({ offset: true }))
  .transform((time) => Date.parse(time));

export interface Receipt {
  /** When the log opened and when the report came, on the monotonic clock. */
  openedMs: number;
  receivedMs: number;
  /** The wall clock at `receivedMs`. */
  receivedEpochMs: number;
}

export function readReport(body: unknown, receipt: Receipt): ToolEvent {
  const { name, arguments: args, result, error, id, startedAt, endedAt } = readShape(report, body, "a tool event");
  const endedMs = plausibleMs(endedAt, receipt);
  const atMs = endedMs ?? receipt.receivedMs;
  // A clock that got the end wrong is not believed about the start.
  const clockIsWrong = endedMs === undefined && endedAt !== undefined && endedAt !== null;
  const startMs = clockIsWrong ? undefined : plausibleMs(startedAt, receipt);
  return {
    type: "tool",
    name,
    arguments: args ?? {},
    ...(result !== undefined && { result }),
    ...(error !== undefined && error !== null && { error }),
    ...(id !== undefined && id !== null && id !== "" && { id: String(id) }),
    ...(startMs !== undefined && startMs <= atMs && { startMs }),
    atMs,
    timeSource: endedMs === undefined ? "received" : "reported",
  };
}

function plausibleMs(time: unknown, { openedMs, receivedMs, receivedEpochMs }: Receipt): number | undefined {
  const epochMs = rfc3339.safeParse(time).data;
  if (epochMs === undefined) return undefined;
  const ms = receivedMs + (epochMs - receivedEpochMs);
  // Both wall-clock readings are cut to whole milliseconds.
  if (ms < openedMs - 1 || ms > receivedMs + MAX_SKEW_MS) return undefined;
  return Math.min(ms, receivedMs);
}
