/** The events of a call in text. Their order is exact, so no two of them overlap or share a moment. */
import { nowMs } from "../../media/index.js";
import type { CallEvent, SpeechEvent, ToolEvent } from "../record/events.js";
import { roundMs } from "../record/intervals.js";

/** The least difference that a record keeps. */
const STEP_MS = 0.1;

interface Entry {
  event: SpeechEvent | ToolEvent;
  /** On the absolute clock. */
  atMs: number;
}

export class TextTimeline {
  readonly zeroMs = nowMs();
  readonly #entries: Entry[] = [];

  constructor(private readonly onEvent: (event: CallEvent) => void) {}

  /** The event's own times give only its length. `atMs` gives its place. */
  add(event: Entry["event"], atMs = nowMs()): void {
    const entry = { event, atMs };
    this.#entries.push(entry);
    this.onEvent(this.#timed(entry, 0).event);
  }

  /** In order, with times counted from zero. */
  events(): CallEvent[] {
    let lastMs = 0;
    return this.#entries
      .toSorted((a, b) => a.atMs - b.atMs)
      .map((entry) => {
        const { event, endMs } = this.#timed(entry, lastMs);
        lastMs = endMs;
        return event;
      });
  }

  #timed({ event, atMs }: Entry, afterMs: number): { event: CallEvent; endMs: number } {
    const lengthMs = event.type === "tool" ? event.atMs - (event.startMs ?? event.atMs) : 0;
    const startMs = roundMs(Math.max(afterMs + STEP_MS, atMs - this.zeroMs - lengthMs));
    const endMs = roundMs(Math.max(startMs + STEP_MS, atMs - this.zeroMs));
    if (event.type === "speech") return { event: { ...event, startMs, endMs }, endMs };
    // The sender's doubt about its clock says nothing about an order that we saw ourselves.
    const { uncertaintyMs: _, ...tool } = event;
    return { event: { ...tool, ...(event.startMs !== undefined && { startMs }), atMs: endMs }, endMs };
  }
}
