/** The events and figures of a call of which both sides were only heard. Each goes through a live call's timeline. */
import { Timeline } from "../../call/timeline.js";
import { HarnessError, messageOf } from "../../input/errors.js";
import type { LineEvent } from "../../line/line.js";
import { type CallEvent, startOf } from "../../record/events.js";
import { measure } from "../../record/metrics.js";
import type { CallRecord } from "../../record/record.js";
import type { Transcribe } from "../reader.js";

/** A caller who goes on within this time, before the agent has begun, is still in the same turn. */
const SAME_TURN_MS = 3000;

export type Speaker = "caller" | "agent";

export interface Side {
  events: LineEvent[];
  /** Its audio is missing or could not be read, so its silence means nothing. */
  isUnheard: boolean;
}

/** All on one clock, which need not start at the call's zero. */
export interface Moments {
  zeroMs: number;
  ringAtMs?: number | undefined;
  answerAtMs: number | undefined;
  firstPacketMs?: number | undefined;
  endMs: number;
}

type Utterance = Extract<CallEvent, { type: "speech" | "dtmf" }>;

export async function conversationOf(
  sides: Record<Speaker, Side>,
  moments: Moments,
  transcribe: Transcribe | undefined,
): Promise<Pick<CallRecord, "events" | "metrics" | "unheard">> {
  const agent = await eventsOf(sides.agent, moments, transcribe);
  const caller = turnsOf(await eventsOf(sides.caller, moments, transcribe), agent);
  const events = [...agent, ...caller].sort((a, b) => startOf(a) - startOf(b));
  const since = (atMs: number | undefined) => (atMs === undefined ? undefined : atMs - moments.zeroMs);
  const times = {
    ringMs: since(moments.ringAtMs),
    answerMs: since(moments.answerAtMs),
    firstPacketMs: since(moments.firstPacketMs),
    endMs: moments.endMs - moments.zeroMs,
  };
  const unheard = (["caller", "agent"] as const).filter((speaker) => sides[speaker].isUnheard);
  if (unheard.length === 0) return { events, metrics: measure(events, times) };
  // With one side missing, no turn can be timed and no silence blamed.
  const metrics = { ...measure(sides.agent.isUnheard ? [] : agent, times), deadAirMs: null, talkOverMs: null };
  return { events, metrics: sides.agent.isUnheard ? { ...metrics, heldMs: null } : metrics, unheard };
}

/** A timeline takes whoever it hears for the agent. */
async function eventsOf({ events }: Side, moments: Moments, transcribe: Transcribe | undefined): Promise<CallEvent[]> {
  const { zeroMs, answerAtMs, endMs } = moments;
  const failures: unknown[] = [];
  const timeline = new Timeline(zeroMs, transcribe && { recognise: transcribe }, {
    onEvent() {},
    onFailure: (error) => failures.push(error),
  });
  timeline.connected(zeroMs, answerAtMs);
  const timeOf = (event: LineEvent) => (event.type === "key" ? event.press.endMs : "atMs" in event ? event.atMs : 0);
  for (const event of events.toSorted((a, b) => timeOf(a) - timeOf(b)))
    if (timeOf(event) <= endMs) timeline.hear(event);
  const found = await timeline.finish(endMs);
  const [failure] = failures;
  if (failure) throw new HarnessError(`cannot transcribe: ${messageOf(failure)}`);
  return found;
}

/** The record has one event for each of the caller's turns, where the agent has one for each stretch of speech. */
function turnsOf(heard: readonly CallEvent[], agent: readonly CallEvent[]): Utterance[] {
  const turns: Utterance[] = [];
  for (const event of heard) {
    if (event.type !== "speech" && event.type !== "dtmf") continue;
    const last = turns.at(-1);
    const agentSpoke = (since: Utterance) =>
      agent.some((other) => other.type === "speech" && other.endMs > since.endMs && other.startMs < event.startMs);
    const goesOn = last && event.startMs - last.endMs < SAME_TURN_MS && !agentSpoke(last);
    const whole = goesOn && joined(last, event);
    if (whole) turns.pop();
    turns.push({ ...(whole || event), speaker: "caller" });
  }
  return turns;
}

function joined(first: Utterance, next: Utterance): Utterance | undefined {
  const { startMs } = first;
  if (first.type === "dtmf" && next.type === "dtmf") return { ...next, startMs, digits: first.digits + next.digits };
  if (first.type !== "speech" || next.type !== "speech") return undefined;
  return { ...next, startMs, text: next.text === null ? null : `${first.text ?? ""} ${next.text}`.trim() };
}
