/** Builds call records for the grader's tests. */
import { callRecord } from "#src/call/record";
import { DEFAULT_TOOL_TIME_UNCERTAINTY_MS, gradeCall } from "#src/grade/grade";
import { assertion } from "#src/scenario/assertion";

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

export function gradeAll(rules, events, { record = {}, context = {} } = {}) {
  const parsed = callRecord.parse({
    formatVersion: 1,
    id: "call",
    startedAt: "2026-01-01T00:00:00Z",
    agent: { name: "agent", target: "sip:agent@127.0.0.1", tools: "hosted" },
    connection: { status: "answered", sipStatus: 200, codec: "PCMU" },
    end: { by: "caller", reason: "finished", atMs: 60_000 },
    metrics: {
      ringMs: null,
      answerMs: null,
      firstPacketMs: null,
      timeToFirstAudioMs: null,
      dialToFirstAudioMs: null,
      responseLatenciesMs: [],
      unansweredTurns: 0,
      overlappedTurns: 0,
    },
    warnings: [],
    events,
    ...record,
  });
  const scenario = {
    assertions: rules.map((rule, index) => assertion.parse({ id: `rule-${index}`, ...rule })),
    caller: { facts: { name: "Mara Quill", last4: "4821", pet: "biscuit" } },
  };
  const defaults = { toolCallsReachUs: false, toolTimeUncertaintyMs: DEFAULT_TOOL_TIME_UNCERTAINTY_MS };
  return gradeCall(parsed, scenario, { ...defaults, ...context });
}

export async function gradeOne(rule, events, settings) {
  return (await gradeAll([rule], events, settings)).assertions[0];
}
