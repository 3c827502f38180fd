/** Where each of a call's events lies in time, and what to call it. The pages import this too, so it needs nothing of Node. */

import type { Interval } from "../record/intervals.js";
import type { CallEvent, ToolEvent, Turn } from "../record/record.js";
import type { Assertion } from "../scenario/assertion.js";
import type { CallView } from "./views.js";

type CallRecord = CallView["record"];
export type SipMessage = NonNullable<CallRecord["sip"]>[number];

export const plain = (value: unknown) => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""));

const seconds = (ms: number) => `${(ms / 1000).toFixed(1)} s`;

/** The caller's wait after a turn, up to the agent's next speech or the end of the caller's patience. */
export interface Wait extends Interval {
  turn: Turn;
}

/** From here a wait is drawn as slow: a caller begins to wonder whether anyone is there. */
export const SLOW_MS = 2000;

export function spanOf(event: CallEvent): Interval {
  if (event.type === "tool") return { startMs: event.startMs ?? event.atMs, endMs: event.atMs };
  return event.type === "transfer" ? { startMs: event.atMs, endMs: event.atMs } : event;
}

/** What to play for an event. One that makes no sound is heard by what surrounds it. */
export function playbackSpanOf(event: CallEvent): Interval {
  const { startMs, endMs } = spanOf(event);
  const marginMs = event.type === "tool" || event.type === "transfer" ? 2000 : 150;
  return { startMs: startMs - marginMs, endMs: endMs + marginMs };
}

export function lengthOf({ end, events, sip = [] }: CallRecord): number {
  return Math.max(100, end.atMs, ...events.map((event) => spanOf(event).endMs), ...sip.map(({ atMs }) => atMs));
}

export function waitsOf({ metrics, events, end }: CallRecord): Wait[] {
  return metrics.turns.flatMap((turn) => {
    const event = events[turn.event];
    if (!event) return [];
    const startMs = spanOf(event).endMs;
    const next = events.find((each) => "speaker" in each && spanOf(each).startMs >= startMs && isTurn(each));
    const endMs = turn.outcome === "overlapped" ? startMs : next ? spanOf(next).startMs : end.atMs;
    return { turn, startMs, endMs: Math.max(startMs, endMs) };
  });
}

/** A wait is heard with the end of the question and the start of the answer. */
export const playbackSpanOfWait = ({ startMs, endMs }: Interval): Interval => ({
  startMs: startMs - 1000,
  endMs: endMs + 1500,
});

/** An assertion on a latency cites an event, and is about the silence beside it. */
export function silenceCited(record: CallRecord, index: number, rule: Assertion | undefined): Interval | undefined {
  const event = record.events[index];
  if (!rule?.metric || !event || event.type === "tool" || event.manner) return undefined;
  if (event.speaker === "caller") return waitsOf(record).find(({ turn }) => turn.event === index);
  const { answerMs, dialToFirstAudioMs } = record.metrics;
  return answerMs === null || dialToFirstAudioMs === null
    ? undefined
    : { startMs: answerMs, endMs: dialToFirstAudioMs };
}

export const describeSilence = ({ startMs, endMs }: Interval, cited: CallEvent): string =>
  `A wait of ${seconds(endMs - startMs)} ${cited.speaker === "caller" ? "after" : "before"}: ${describe(cited)}`;

const isTurn = (event: CallEvent) => (event.type === "speech" ? event.manner !== "backchannel" : event.type === "dtmf");

export const isSlow = ({ outcome, responseMs }: Turn) => outcome === "unanswered" || (responseMs ?? 0) >= SLOW_MS;

export function actorOf(event: CallEvent): "caller" | "agent" | "tool" | "line" {
  if (event.type === "speech" || event.type === "dtmf") return event.speaker;
  return event.type === "tool" ? "tool" : "line";
}

export const hasNoResult = ({ timeSource, result }: ToolEvent) => timeSource === "transcript" && result === undefined;

const SOUNDS = { tone: "Tone", music: "Music", noise: "Noise", announcement: "Announcement" };

export function describe(event: CallEvent): string {
  if (event.type === "tool") {
    const given = Object.entries(event.arguments).map(([name, value]) => `${name}: ${plain(value)}`);
    return `${event.name}(${given.join(", ")})`;
  }
  if (event.type === "transfer") return `Transfer to ${event.target}`;
  if (event.type === "dtmf") return `Presses ${event.digits}`;
  const length = seconds(event.endMs - event.startMs);
  if (event.type === "hold") return `On hold, ${length}`;
  if (event.type === "sound") return `${SOUNDS[event.kind]}, ${length}`;
  return event.text || `(${event.file ?? (event.text === null ? "speech" : "no words made out")}, ${length})`;
}

/** `INVITE` and `INVITE` for a request; `200` and `200 OK` for a response. */
export function nameOf({ text }: SipMessage): { short: string; long: string; failed: boolean } {
  const [, status, reason] = /^SIP\/2\.0 (\d{3}) ?(.*)/.exec(text) ?? [];
  if (status) return { short: status, long: `${status} ${reason}`, failed: Number(status) >= 400 };
  const method = /^\S{0,16}/.exec(text)?.[0] ?? "";
  return { short: method, long: method, failed: false };
}
