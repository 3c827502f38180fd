/** Builds call records from events, as a call with those events would have left them. */
import { measure } from "#src/record/metrics";
import { callRecord } from "#src/record/record";

const speech =
  (speaker) =>
  (text, startMs = 0, endMs = startMs + 2000, more = {}) => ({
    type: "speech",
    speaker,
    startMs,
    endMs,
    text,
    ...more,
  });

export const agent = speech("agent");
export const caller = speech("caller");

export function tool(name, atMs, more = {}) {
  return { type: "tool", name, arguments: {}, result: {}, atMs, timeSource: "hosted", ...more };
}

export function recordOf(events, changes = {}) {
  const end = changes.end ?? { by: "caller", reason: "finished", atMs: 60_000 };
  return callRecord.parse({
    formatVersion: 1,
    id: "call",
    startedAt: "2026-01-01T00:00:00Z",
    agent: { name: "agent", target: "sip:agent@127.0.0.1", tools: "hosted" },
    connection: { status: "answered", sipStatus: 200, codec: "PCMU" },
    end,
    metrics: measure(events, { answerMs: 0, endMs: end.atMs }),
    warnings: [],
    events,
    ...changes,
  });
}
