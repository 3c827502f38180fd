/** One call from dialling to its record. */
import { setTimeout as sleep } from "node:timers/promises";
import { nowMs } from "../../media/clock.js";
import type { Pcm } from "../../media/pcm.js";
import type { StreamReport } from "../../media/protocol.js";
import type { Caller } from "../caller/caller.js";
import { messageOf } from "../errors.js";
import type { Connection, Dialler, DialRequest, Ending } from "../line/line.js";
import type { Recogniser } from "../speech/types.js";
import type { DeskCall, ToolDesk, ToolLog } from "../tools/desk.js";
import { Conversation, type TurnTiming } from "./converse.js";
import { diagnose, warningsAbout } from "./diagnosis.js";
import { measure } from "./metrics.js";
import { type CallEvent, type CallRecord, FORMAT_VERSION } from "./record.js";
import { selfCheck } from "./self-check.js";
import { SipTrace } from "./sip-trace.js";
import { roundMs, Timeline } from "./timeline.js";
import type { Voice } from "./voice.js";

const MAX_WARNINGS = 20;
/** An agent that gets its ACK later than this may greet late through no fault of its own. */
const MAX_STALL_MS = 100;
const REPORT_POLL_MS = 100;
const NO_AUDIO = { sent: new Int16Array(), received: new Int16Array(), sampleRateHz: 8000 };

export interface CallTiming extends TurnTiming {
  maxDurationMs: number;
  /** How long after the hang-up a tool event still counts. */
  lateEventsMs: number;
  /** Multiplies the limits past which dialbench has disturbed a call. */
  tolerance: number;
}

export interface CallOrder {
  /** Unguessable, since it is the credential for the call's own routes. */
  id: string;
  about: Pick<CallRecord, "agent" | "scenario" | "conditions">;
  /** The kind of line that the dialler opens. */
  line: string;
  dialler: Dialler;
  dial: Pick<DialRequest, "from" | "target" | "headers" | "impairments" | "followTransfers" | "unrecorded">;
  caller: Caller;
  voice: Voice;
  clips: ReadonlyMap<string, Pcm>;
  recogniser: Recogniser | undefined;
  tools: {
    desk: ToolDesk;
    baseUrl: string;
    /** The longest wait for a vendor's post-call report. */
    reportWaitMs: number | undefined;
    finalState(): Promise<CallRecord["database"]>;
  } & Pick<DeskCall, "hosted" | "platform">;
  timing: CallTiming;
  /** Hangs up, with the record saying that the call was interrupted. */
  signal: AbortSignal;
  onEvent(event: CallEvent): void;
  onLine(connected: boolean): void;
  /** The line is free again, or the attempt has failed. Late events and transcripts may still be awaited. */
  onHungUp?(): void;
  /** For how long this thread stood still around a moment. */
  stallAt?: ((atMs: number) => number) | undefined;
}

export interface CallMedia {
  recording: StreamReport["recording"];
  /** A pcap file. */
  capture: Uint8Array | undefined;
}

export interface FinishedCall extends CallMedia {
  record: CallRecord;
}

export function placeCall(order: CallOrder): Promise<FinishedCall> {
  return new Call(order).run();
}

class Call {
  readonly #warnings = new Set<string>();
  /** Aborts with the `Ending` that came first from outside the conversation. */
  readonly #over = new AbortController();
  readonly #timeline: Timeline;
  readonly #log: ToolLog;
  readonly #sip = new SipTrace((warning) => this.#warn(warning));
  #conversation: Conversation | undefined;
  #failure: string | undefined;

  constructor(private readonly order: CallOrder) {
    const { desk, hosted, platform } = order.tools;
    this.#timeline = new Timeline(nowMs(), order.recogniser, { onEvent: order.onEvent, onFailure: this.#fail });
    this.#log = desk.open({
      id: order.id,
      from: order.dial.from,
      hosted,
      platform,
      onEvent: (event) => this.#timeline.add(event),
    });
  }

  async run(): Promise<FinishedCall> {
    const { id, dialler, dial, timing, signal, tools, about } = this.order;
    const limit = `the call reached its longest duration of ${timing.maxDurationMs / 1000} s`;
    const startTimer = () => setTimeout(() => this.#stop("max-duration", limit), timing.maxDurationMs);
    // The wait for an agent's call is no part of that call.
    let timer = dialler.waitsForCalls ? undefined : startTimer();
    const interrupt = () => this.#stop("interrupted", "dialbench was stopped");
    signal.addEventListener("abort", interrupt);
    if (signal.aborted) interrupt();
    try {
      const connection = await dialler.dial({
        ...dial,
        callId: id,
        callUrl: `${tools.baseUrl}/v1/calls/${id}`,
        signal: this.#over.signal,
        listener: this.#timeline.hear,
        onWarning: this.#warn,
        onSip: this.#sip.add,
      });
      this.#timeline.connected(connection.zeroMs, connection.answerAtMs);
      timer ??= startTimer();
      const { ending, report } = await this.#talk(connection);
      this.order.onHungUp?.();
      if (connection.line && about.agent.tools !== "none") await this.#awaitLateEvents(ending.atMs);
      await this.#log.close();
      const record = await this.#record(connection, ending, report);
      const review = await this.order.caller.review?.(record);
      return {
        record: review ? { ...record, caller: review } : record,
        recording: report?.recording ?? NO_AUDIO,
        capture: report?.packetLog && this.#sip.capture(report.packetLog, Date.now() - nowMs()),
      };
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", interrupt);
      await this.#log.close();
    }
  }

  async #talk(connection: Connection): Promise<{ ending: Ending; report: StreamReport | undefined }> {
    const { signal } = this.#over;
    if (!connection.line) return { ending: connection.ending ?? signal.reason, report: connection.report };
    const { line } = connection;
    const { caller, voice, clips, timing, onLine } = this.order;
    onLine(true);
    void line.dropped.then((ending) => this.#over.abort(ending));
    const parties = { line, caller, voice, clips, timing, signal, timeline: this.#timeline, tools: this.#log };
    this.#conversation = new Conversation({ ...parties, inbound: connection.inbound ?? false });
    const conversation = this.#conversation.hold().then(
      (ending) => this.#over.abort(ending),
      (error: unknown) => signal.aborted || this.#fail(error),
    );
    if (!signal.aborted) await new Promise((resolve) => signal.addEventListener("abort", resolve));
    onLine(false);
    // Hanging up cuts off what the caller is saying, which the conversation has yet to put on the timeline.
    const [report] = await Promise.all([line.hangUp(), conversation]);
    return { ending: signal.reason, report };
  }

  /** One late event often brings another, so each starts the wait again, up to three times its length. */
  async #awaitLateEvents(hungUpMs: number): Promise<void> {
    const { timing, signal, tools } = this.order;
    const { reportWaitMs = 0 } = tools;
    while (this.#log.awaitingReport && !signal.aborted) {
      if (nowMs() > hungUpMs + reportWaitMs) {
        return this.#fail(`no post-call report came within ${reportWaitMs / 1000} s: check the vendor's webhook URL`);
      }
      await sleep(REPORT_POLL_MS);
    }
    const leftMs = () => {
      const quietSinceMs = Math.max(hungUpMs, this.#log.lastActivityMs ?? 0);
      return Math.min(quietSinceMs + timing.lateEventsMs, hungUpMs + 3 * timing.lateEventsMs) - nowMs();
    };
    while (leftMs() > 0 && !signal.aborted) await sleep(leftMs(), undefined, { signal }).catch(() => {});
  }

  async #record(connection: Connection, ended: Ending, media: StreamReport | undefined): Promise<CallRecord> {
    const { zeroMs, line } = connection;
    const events = await this.#timeline.finish(ended.atMs);
    const database = await this.order.tools.finalState().catch((error: unknown) => void this.#fail(error));
    if (this.#log.overflow > 0) this.#fail(`${this.#log.overflow} tool events past the limit were turned away`);
    for (const warning of media ? warningsAbout(media) : []) this.#warn(warning);

    const failure = this.#failure ?? this.#log.failure;
    const ending: Ending = failure
      ? { by: "harness", reason: "harness-error", detail: failure, atMs: ended.atMs }
      : ended;
    const end =
      line && media ? diagnose(ending, { events, media, farEnd: line.farEnd, zeroMs, line: this.order.line }) : ending;
    const since = (atMs: number | undefined) => (atMs === undefined ? undefined : atMs - zeroMs);
    return {
      formatVersion: FORMAT_VERSION,
      id: this.order.id,
      startedAt: new Date(Date.now() - (nowMs() - zeroMs)).toISOString(),
      ...this.order.about,
      connection: {
        status: connection.status,
        sipStatus: connection.sipStatus,
        codec: line?.codec ?? null,
        line: this.order.line,
        encrypted: line?.encrypted,
        inbound: connection.inbound,
        from: this.order.dial.from,
      },
      end: { ...end, atMs: roundMs(end.atMs - zeroMs) },
      metrics: measure(events, {
        ringMs: since(connection.ringAtMs),
        answerMs: since(connection.answerAtMs),
        firstPacketMs: since(media?.firstPacketMs),
        endMs: end.atMs - zeroMs,
      }),
      packets: media && { ...media.packets },
      quality: line && media && { ...media.quality },
      harness: this.#selfCheck(connection, ended, line && media),
      warnings: [...this.#warnings],
      events,
      database,
      sip: this.#sip.forRecord(zeroMs),
    };
  }

  #selfCheck({ answerAtMs, sipStatus }: Connection, ended: Ending, media?: StreamReport): CallRecord["harness"] {
    const { tolerance } = this.order.timing;
    const check = media && selfCheck(media.pacingErrorMs, this.#conversation?.thinkingMs ?? [], tolerance);
    // A refusal is the far end's own whenever we read it. A timeout may have passed with the answer lying unread.
    const dueMs = answerAtMs ?? (sipStatus ? undefined : ended.atMs);
    const stallMs = dueMs === undefined ? 0 : (this.order.stallAt?.(dueMs) ?? 0);
    if (check?.disturbed || stallMs <= MAX_STALL_MS * tolerance) return check;
    return { ...check, disturbed: `it stood still for ${Math.round(stallMs)} ms when the answer was due` };
  }

  #stop(reason: Ending["reason"], detail: string): void {
    this.#over.abort({ by: "harness", reason, detail, atMs: nowMs() } satisfies Ending);
  }

  readonly #fail = (error: unknown): void => {
    this.#failure ??= messageOf(error);
    this.#stop("harness-error", this.#failure);
  };

  readonly #warn = (warning: string): void => {
    if (this.#warnings.size < MAX_WARNINGS) this.#warnings.add(warning);
  };
}
