/** One call from dialling to its record. */
import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { nowMs } from "../../media/clock.js";
import type { Pcm } from "../../media/pcm.js";
import type { StreamReport } from "../../media/protocol.js";
import type { Caller } from "../caller/caller.js";
import { messageOf } from "../errors.js";
import type { Connection, Dialler, Ending } from "../line/line.js";
import type { Recogniser } from "../speech/types.js";
import type { DeskCall, ToolDesk, ToolLog } from "../tools/desk.js";
import { converse, type TurnTiming } from "./converse.js";
import { diagnose } from "./diagnosis.js";
import { measure } from "./metrics.js";
import { type CallEvent, type CallRecord, FORMAT_VERSION } from "./record.js";
import { roundMs, Timeline } from "./timeline.js";
import type { Voice } from "./voice.js";

const MAX_WARNINGS = 20;

export interface CallTiming extends TurnTiming {
  maxDurationMs: number;
  /** How long after the hang-up a tool event still counts. */
  lateEventsMs: number;
}

export interface CallOrder {
  about: Pick<CallRecord, "agent" | "scenario">;
  dialler: Dialler;
  caller: Caller;
  voice: Voice;
  clips: ReadonlyMap<string, Pcm>;
  recogniser: Recogniser | undefined;
  tools: { desk: ToolDesk; baseUrl: string } & Pick<DeskCall, "from" | "hosted">;
  timing: CallTiming;
  /** Hangs up, with the record saying that the call was interrupted. */
  signal: AbortSignal;
  onEvent(event: CallEvent): void;
}

export interface FinishedCall {
  record: CallRecord;
  recording: StreamReport["recording"];
}

export function placeCall(order: CallOrder): Promise<FinishedCall> {
  return new Call(order).run();
}

class Call {
  readonly #id = randomBytes(16).toString("hex");
  readonly #warnings = new Set<string>();
  /** Aborts with the `Ending` that came first from outside the conversation. */
  readonly #over = new AbortController();
  readonly #timeline: Timeline;
  readonly #log: ToolLog;
  #failure: string | undefined;

  constructor(private readonly order: CallOrder) {
    const { desk, from, hosted } = order.tools;
    this.#timeline = new Timeline(nowMs(), order.recogniser, { onEvent: order.onEvent, onFailure: this.#fail });
    this.#log = desk.open({ id: this.#id, from, hosted, onEvent: (event) => this.#timeline.add(event) });
  }

  async run(): Promise<FinishedCall> {
    const { dialler, timing, signal, tools, about } = this.order;
    const limit = `the call reached its longest duration of ${timing.maxDurationMs / 1000} s`;
    const timer = setTimeout(() => this.#stop("max-duration", limit), timing.maxDurationMs);
    const interrupt = () => this.#stop("interrupted", "dialbench was stopped");
    signal.addEventListener("abort", interrupt);
    if (signal.aborted) interrupt();
    try {
      const connection = await dialler.dial({
        callId: this.#id,
        callUrl: `${tools.baseUrl}/v1/calls/${this.#id}`,
        signal: this.#over.signal,
        listener: this.#timeline.hear,
        onWarning: this.#warn,
      });
      this.#timeline.connected(connection.zeroMs, connection.answerAtMs);
      const { ending, report } = await this.#talk(connection);
      if (connection.line && about.agent.tools !== "none") await this.#awaitLateEvents(ending.atMs);
      await this.#log.close();
      return { record: await this.#record(connection, ending, report), recording: report.recording };
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", interrupt);
      await this.#log.close();
    }
  }

  async #talk(connection: Connection): Promise<{ ending: Ending; report: StreamReport }> {
    const { signal } = this.#over;
    if (!connection.line) return { ending: connection.ending ?? signal.reason, report: connection.report };
    const { line } = connection;
    const { caller, voice, clips, timing } = this.order;
    void line.dropped.then((ending) => this.#over.abort(ending));
    const conversation = converse({
      line,
      caller,
      timing,
      signal,
      timeline: this.#timeline,
      tools: this.#log,
      prepare: (action) => voice.prepare(action, clips, signal),
    }).then(
      (ending) => this.#over.abort(ending),
      (error: unknown) => signal.aborted || this.#fail(error),
    );
    if (!signal.aborted) await new Promise((resolve) => signal.addEventListener("abort", resolve));
    // Hanging up cuts off what the caller is saying, which the conversation has yet to put on the timeline.
    const [report] = await Promise.all([line.hangUp(), conversation]);
    return { ending: signal.reason, report };
  }

  /** One late event often brings another, so each starts the wait again, up to three times its length. */
  async #awaitLateEvents(hungUpMs: number): Promise<void> {
    const { timing, signal } = this.order;
    const leftMs = () => {
      const quietSinceMs = Math.max(hungUpMs, this.#log.lastActivityMs ?? 0);
      return Math.min(quietSinceMs + timing.lateEventsMs, hungUpMs + 3 * timing.lateEventsMs) - nowMs();
    };
    while (leftMs() > 0 && !signal.aborted) await sleep(leftMs(), undefined, { signal }).catch(() => {});
  }

  async #record(connection: Connection, ended: Ending, media: StreamReport): Promise<CallRecord> {
    const { zeroMs, line } = connection;
    const events = await this.#timeline.finish();
    const database = await this.order.tools.hosted?.database
      .snapshot()
      .catch((error: unknown) => void this.#fail(error));
    if (this.#log.overflow > 0) this.#fail(`${this.#log.overflow} tool events past the limit were turned away`);
    if (media.packets.malformed > 0) this.#warn(`${media.packets.malformed} malformed RTP packets were ignored`);
    if (media.sendError) this.#warn(`some RTP could not be sent: ${media.sendError}`);

    const failure = this.#failure ?? this.#log.failure;
    const ending: Ending = failure
      ? { by: "harness", reason: "harness-error", detail: failure, atMs: ended.atMs }
      : ended;
    const end = line ? diagnose(ending, { events, media, farEnd: line.farEnd, zeroMs }) : ending;
    const since = (atMs: number | undefined) => (atMs === undefined ? undefined : atMs - zeroMs);
    return {
      formatVersion: FORMAT_VERSION,
      id: this.#id,
      startedAt: new Date(Date.now() - (nowMs() - zeroMs)).toISOString(),
      ...this.order.about,
      connection: { status: connection.status, sipStatus: connection.sipStatus, codec: line?.codec ?? null },
      end: { ...end, atMs: roundMs(end.atMs - zeroMs) },
      metrics: measure(events, {
        ringMs: since(connection.ringAtMs),
        answerMs: since(connection.answerAtMs),
        firstPacketMs: since(media.firstPacketMs),
        endMs: end.atMs - zeroMs,
      }),
      packets: { ...media.packets },
      warnings: [...this.#warnings],
      events,
      database,
    };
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
