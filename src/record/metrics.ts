/** A call's figures, as a function of its events. docs/measurement.md defines each. */
import type { CallEvent, SpeechEvent, ToolEvent } from "./events.js";
import { isFiller } from "./filler.js";
import { coveredMs, gapsIn, type Interval, lengthOf, roundMs } from "./intervals.js";
import type { CallRecord, Turn } from "./record.js";
import { doubtAboutGreeting, doubtAboutReply, isStopInDoubt, type Stall } from "./stalls.js";

const YIELD_WITHIN_MS = 2000;
const STARTLED_WITHIN_MS = 1000;
/** A wait for the agent that lasts longer than this is dead air. */
const DEAD_AIR_MS = 3000;

/** Counted from the call's zero, and absent if they never came. */
export interface Moments {
  ringMs: number | undefined;
  answerMs: number | undefined;
  firstPacketMs: number | undefined;
  endMs: number;
  stalls?: readonly Stall[] | undefined;
}

const UNTIMED = { responseMs: null, toolStartMs: null, toolEndMs: null, realAnswerMs: null, longestGapMs: null };

const between = (from: number | undefined, to: number | undefined) =>
  from === undefined || to === undefined ? null : roundMs(to - from);

/** The time for which the caller was kept on hold, by signalling or by music. */
export const holdsIn = (events: readonly CallEvent[]): (CallEvent & Interval)[] =>
  events.flatMap((event) => (event.type === "hold" || (event.type === "sound" && event.kind === "music") ? event : []));

export function measure(events: readonly CallEvent[], moments: Moments): CallRecord["metrics"] {
  const { ringMs, answerMs, firstPacketMs, endMs, stalls = [] } = moments;
  const speech = events.filter((event) => event.type === "speech");
  const agent = speech.filter(({ speaker }) => speaker === "agent");
  const caller = events
    .filter((event) => event.type === "speech" || event.type === "dtmf")
    .filter(({ speaker }) => speaker === "caller");
  const taken = caller.filter(({ manner }) => manner !== "backchannel");
  const holds = holdsIn(events);
  const turns = taken.map((turn, index) => {
    const window = { startMs: turn.endMs, endMs: taken[index + 1]?.startMs ?? Infinity };
    return timeTurn(turn, window, agent, events, stalls);
  });
  const spokenOver = (manner: SpeechEvent["manner"]) =>
    speech.flatMap((event) => {
      const stopMs = event.manner === manner ? timeToStop(event, agent) : undefined;
      if (stopMs === undefined || isStopInDoubt(stalls, { ...event, endMs: event.startMs + stopMs })) return [];
      return { event: events.indexOf(event), stopMs };
    });

  const call = answerMs === undefined ? undefined : { startMs: answerMs, endMs: Math.max(answerMs, endMs) };
  // A greeting may overtake the 200 by a moment; its first sample after the 200 is then the next one.
  const greeting = agent[0] && answerMs !== undefined ? { answerMs, onsetMs: agent[0].startMs } : undefined;
  const greetingDisturbed = greeting && doubtAboutGreeting(stalls, greeting.answerMs, greeting.onsetMs);
  const firstAudioMs = greeting && !greetingDisturbed ? Math.max(greeting.onsetMs, greeting.answerMs) : undefined;
  return {
    ringMs: between(0, ringMs),
    answerMs: between(0, answerMs),
    firstPacketMs: between(answerMs, firstPacketMs),
    timeToFirstAudioMs: between(answerMs, firstAudioMs),
    dialToFirstAudioMs: between(0, firstAudioMs),
    ...(greetingDisturbed && { greetingDisturbed }),
    responseLatenciesMs: turns.map(({ responseMs }) => responseMs),
    unansweredTurns: turns.filter(({ outcome }) => outcome === "unanswered").length,
    overlappedTurns: turns.filter(({ outcome }) => outcome === "overlapped").length,
    turns,
    deadAirMs: call ? roundMs(lengthOf(deadAirIn(call, agent, taken, events))) : null,
    talkOverMs: call ? roundMs(taken.reduce((sum, turn) => sum + coveredMs(turn, agent), 0)) : null,
    heldMs: call ? roundMs(coveredMs(call, holds)) : null,
    interruptions: spokenOver("interruption").map((each) => ({ ...each, yielded: each.stopMs <= YIELD_WITHIN_MS })),
    backchannels: spokenOver("backchannel").map(({ event, stopMs }) => ({
      event,
      talkedThrough: stopMs > STARTLED_WITHIN_MS,
    })),
    agentInterruptions: taken.filter(
      (turn) =>
        turn.type === "speech" &&
        !turn.manner &&
        agent.some(({ startMs }) => startMs > turn.startMs && startMs < turn.endMs),
    ).length,
  };
}

/** Why each greeting or turn that dialbench disturbed has no figures. */
export const disturbedTurnsOf = ({ greetingDisturbed, turns }: CallRecord["metrics"]): string[] =>
  [greetingDisturbed, ...turns.map(({ disturbed }) => disturbed)].filter((reason) => reason !== undefined);

/** `window` runs from the turn's end to the caller's next turn. */
function timeTurn(
  turn: CallEvent & Interval,
  window: Interval,
  agent: readonly SpeechEvent[],
  events: readonly CallEvent[],
  stalls: readonly Stall[],
): Turn {
  const within = (atMs: number) => atMs >= window.startMs && atMs <= window.endMs;
  const holds = holdsIn(events);
  const after = (atMs: number | undefined) =>
    atMs === undefined
      ? null
      : roundMs(atMs - turn.endMs - coveredMs({ startMs: turn.endMs, endMs: Math.max(turn.endMs, atMs) }, holds));
  const tools = events.filter(
    (event): event is ToolEvent => event.type === "tool" && event.timeSource !== "post-call" && within(event.atMs),
  );
  const toolEndMs = tools.at(-1)?.atMs;
  const [toolStartMs] = tools.flatMap(({ startMs }) => startMs ?? []).sort((a, b) => a - b);

  const overlapped = agent.some(
    ({ startMs, endMs }) => startMs < turn.endMs && (startMs > turn.startMs || endMs > turn.endMs),
  );
  const reply = overlapped ? [] : agent.filter(({ startMs }) => within(startMs));
  // What is said before a tool has answered cannot hold its result.
  const informed = reply.filter(({ startMs }) => startMs >= (toolEndMs ?? 0));
  const candidates = informed.length > 0 ? informed : reply;
  const real = candidates.find(({ text }) => !text || !isFiller(text));
  const gaps = gapsIn({ startMs: turn.endMs, endMs: reply.at(-1)?.endMs ?? turn.endMs }, [...reply, ...holds]);
  const onsetsMs = reply.map(({ startMs }) => startMs);
  const disturbed = doubtAboutReply(stalls, turn.endMs, onsetsMs);
  return {
    event: events.indexOf(turn),
    outcome: overlapped ? "overlapped" : reply.length > 0 ? "answered" : "unanswered",
    responseMs: after(reply[0]?.startMs),
    toolStartMs: after(toolStartMs),
    toolEndMs: after(toolEndMs),
    realAnswerMs: after(real?.startMs),
    longestGapMs: reply.length > 0 ? roundMs(Math.max(0, ...gaps.map((gap) => lengthOf([gap])))) : null,
    ...(disturbed && { ...UNTIMED, disturbed }),
  };
}

/** How long the agent went on after the caller began. Nothing if it was not speaking then. */
function timeToStop(over: Interval, agent: readonly Interval[]): number | undefined {
  const [first, ...rest] = agent.filter(({ startMs, endMs }) => startMs < over.endMs && endMs > over.startMs);
  return first && first.startMs <= over.startMs ? roundMs((rest.at(-1) ?? first).endMs - over.startMs) : undefined;
}

/** Long silences in which it was the agent's turn. One that the caller broke after the agent had spoken is ours. */
function deadAirIn(
  call: Interval,
  agent: readonly SpeechEvent[],
  caller: readonly Interval[],
  events: readonly CallEvent[],
): Interval[] {
  const audible = events.filter((event) => event.type === "sound" || event.type === "hold");
  return gapsIn(call, [...agent, ...caller, ...audible]).filter((gap) => {
    const before = agent.find(({ endMs }) => endMs === gap.startMs);
    const agentHadFinished = before && !(before.text && isFiller(before.text));
    const agentResumed = agent.some(({ startMs }) => startMs === gap.endMs);
    return lengthOf([gap]) > DEAD_AIR_MS && (agentResumed || !agentHadFinished);
  });
}
