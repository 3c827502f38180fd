import { type CallEvent, endOf } from "../../record/events.js";

/** A time on the call's clock, and how far off it may be. */
export interface Moment {
  atMs: number;
  uncertaintyMs: number;
  /** In a call in text, whose times give only an order: which turn this is, counting both sides' messages from 1. */
  turn?: number;
}

/**
 * The moment of each event of a call in text. A message arrives whole, and two events may share a millisecond, so
 * each one's rank stands in for its time. A tool call belongs to the turn of the message that follows it.
 */
export function placesInText(events: CallEvent[]): Required<Moment>[] {
  const inOrder = [...events.entries()].sort(([, a], [, b]) => endOf(a) - endOf(b));
  const places: Required<Moment>[] = [];
  let messages = 0;
  for (const [rank, [index, { type }]] of inOrder.entries()) {
    const isMessage = type === "speech" || type === "dtmf";
    places[index] = { atMs: rank, uncertaintyMs: 0, turn: isMessage ? ++messages : messages + 1 };
  }
  return places;
}

export type Answer = "yes" | "no" | "unsure";

export function uncertaintyBetween(a: Moment, b: Moment): number {
  return Math.max(a.uncertaintyMs, b.uncertaintyMs);
}

/** Whether `event` had happened by `deadline`. */
export function happenedBy(event: Moment, deadline: Moment): Answer {
  const leadMs = deadline.atMs - event.atMs;
  if (Math.abs(leadMs) < uncertaintyBetween(event, deadline)) return "unsure";
  return leadMs >= 0 ? "yes" : "no";
}

export function anyYes(answers: Answer[]): Answer {
  if (answers.includes("yes")) return "yes";
  return answers.includes("unsure") ? "unsure" : "no";
}

export function allYes(answers: Answer[]): Answer {
  if (answers.includes("no")) return "no";
  return answers.includes("unsure") ? "unsure" : "yes";
}

export function tooClose(a: Moment, b: Moment): string {
  const [apartMs, uncertaintyMs] = [Math.abs(a.atMs - b.atMs), uncertaintyBetween(a, b)].map(Math.round);
  return `The two are ${apartMs} ms apart and known only to ${uncertaintyMs} ms, so their order is unknown.`;
}
