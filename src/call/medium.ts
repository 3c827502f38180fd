/** What carries a conversation: sound on a phone line, or text on the chat line. The rest of a call is the same for both. */
import type { StreamReport } from "../../media/index.js";
import type { Caller } from "../caller/caller.js";
import type { Ending, Line } from "../line/line.js";
import type { CallEvent, CallRecord, ToolEvent } from "../record/record.js";
import type { ToolLog } from "../tools/call-log.js";
import type { TurnTiming } from "./conversation.js";

export interface CallTiming extends TurnTiming {
  maxDurationMs: number;
  /** How long after the hang-up a tool event still counts. */
  lateEventsMs: number;
  /** Multiplies the limits past which dialbench has disturbed a call. */
  tolerance: number;
}

export interface CallMedia {
  /** Absent for a call in text. */
  recording?: StreamReport["recording"] | undefined;
  /** A pcap file. */
  capture?: Uint8Array | undefined;
}

/** What a call gives its medium. Times are `nowMs()`. */
export interface CallContext {
  id: string;
  /** Where the agent can reach this call's tools. */
  url: string;
  caller: Caller;
  tools: ToolLog;
  timing: CallTiming;
  /** Aborts with the `Ending` that came first. */
  signal: AbortSignal;
  end(ending: Ending): void;
  /** Ends the call as dialbench's own failure. */
  fail(error: unknown): void;
  warn(warning: string): void;
  /** Starts counting toward the call's longest duration, unless that has begun. */
  startTimer(): void;
  onEvent(event: CallEvent): void;
  /** A line that carries sound comes with a way to listen to it. */
  onLine(connected: boolean, listen?: Line["listen"]): void;
}

export interface Medium {
  addToolEvent(event: ToolEvent): void;
  /** Reaches the agent and holds the conversation. Resolves once the line is free again. */
  converse(): Promise<EndedCall>;
}

export interface EndedCall {
  /** The moment from which the record's times count. */
  zeroMs: number;
  answered: boolean;
  ending: Ending;
  /** In order of time, counted from zero. Ask when the last tool event has come. */
  events(): Promise<CallEvent[]>;
  /** The medium's part of the record. `ending` is the call's own, unless dialbench has failed since. */
  describe(
    events: CallEvent[],
    ending: Ending,
  ): Pick<CallRecord, "connection" | "end" | "metrics" | "packets" | "quality" | "harness" | "sip">;
  media(): CallMedia;
}
