/** A call's figures, from its events' times alone. */
import type { CallEvent, CallRecord } from "./record.js";
import { roundMs } from "./timeline.js";

interface Interval {
  startMs: number;
  endMs: number;
}

/** `moments` are counted from the call's zero, and absent if they never came. */
export function measure(
  events: readonly CallEvent[],
  moments: { ringMs: number | undefined; answerMs: number | undefined; firstPacketMs: number | undefined },
): CallRecord["metrics"] {
  const spoken = events.filter((event) => event.type === "speech" || event.type === "dtmf");
  const agent = spoken.filter(({ type, speaker }) => type === "speech" && speaker === "agent");
  const turns = spoken.filter(({ speaker }) => speaker === "caller");
  const responses = turns.map((turn, index) => responseTo(turn, turns[index + 1], agent));

  const { ringMs, answerMs, firstPacketMs } = moments;
  // A greeting may overtake the 200 by a moment; its first sample after the 200 is then the next one.
  const firstAudioMs = agent[0] && answerMs !== undefined ? Math.max(agent[0].startMs, answerMs) : undefined;
  const between = (from: number | undefined, to: number | undefined) =>
    from === undefined || to === undefined ? null : roundMs(to - from);
  return {
    ringMs: between(0, ringMs),
    answerMs: between(0, answerMs),
    firstPacketMs: between(answerMs, firstPacketMs),
    timeToFirstAudioMs: between(answerMs, firstAudioMs),
    dialToFirstAudioMs: between(0, firstAudioMs),
    responseLatenciesMs: responses.map((response) => (typeof response === "number" ? response : null)),
    unansweredTurns: responses.filter((response) => response === "unanswered").length,
    overlappedTurns: responses.filter((response) => response === "overlapped").length,
  };
}

function responseTo(turn: Interval, nextTurn: Interval | undefined, agent: readonly Interval[]) {
  const overlaps = ({ startMs, endMs }: Interval) =>
    startMs < turn.endMs && (startMs > turn.startMs || endMs > turn.endMs);
  if (agent.some(overlaps)) return "overlapped";
  const reply = agent.find(({ startMs }) => startMs >= turn.endMs);
  return reply && reply.startMs <= (nextTurn?.startMs ?? Infinity) ? roundMs(reply.startMs - turn.endMs) : "unanswered";
}
