/** One call from dialling to its record. */

import { setTimeout as sleep } from "node:timers/promises";
import { nowMs } from "../../media/index.js";
import type { Caller } from "../caller/caller.js";
import { messageOf } from "../input/errors.js";
import type { Ending } from "../line/line.js";
import { roundMs } from "../record/intervals.js";
import { type CallRecord, FORMAT_VERSION } from "../record/record.js";
import { withUnread } from "../record/unread-calls.js";
import type { RoutedCall, ToolLog } from "../tools/call-log.js";
import type { ToolRouter } from "../tools/router.js";
import type { CallContext, CallMedia, CallTiming, EndedCall, Medium } from "./medium.js";

const MAX_WARNINGS = 20;
const REPORT_POLL_MS = 100;

export interface CallOrder extends Pick<CallContext, "onEvent" | "onLine"> {
  /** Unguessable, since it is the credential for the call's own routes. */
  id: string;
  about: Pick<CallRecord, "agent" | "scenario" | "conditions" | "language">;
  medium(call: CallContext): Medium;
  caller: Caller;
  tools: {
    router: ToolRouter;
    baseUrl: string;
    /** The longest wait for a vendor's post-call report. */
    reportWaitMs: number | undefined;
    finalState(): Promise<CallRecord["database"]>;
  } & Pick<RoutedCall, "from" | "hosted" | "platform">;
  timing: CallTiming;
  /** Hangs up, with the record saying that the call was interrupted. */
  signal: AbortSignal;
  /** The line is free again, or the attempt has failed. Late events and transcripts may still be awaited. */
  onHungUp?(): void;
}

export interface FinishedCall extends CallMedia {
  record: CallRecord;
}

export function placeCall(order: CallOrder): Promise<FinishedCall> {
  return new Call(order).run();
}

class Call {
  readonly #warnings = new Set<string>();
  /** Aborts with the `Ending` that came first. */
  readonly #over = new AbortController();
  readonly #log: ToolLog;
  readonly #medium: Medium;
  #timer: NodeJS.Timeout | undefined;
  #failure: string | undefined;

  constructor(private readonly order: CallOrder) {
    const { id, caller, timing, onEvent, onLine } = order;
    const { router, baseUrl, from, hosted, platform, reportWaitMs } = order.tools;
    const expectsReport = reportWaitMs !== undefined;
    this.#log = router.open({
      id,
      from,
      hosted,
      platform,
      expectsReport,
      onEvent: (event) => this.#medium.addToolEvent(event),
    });
    this.#medium = order.medium({
      ...{ id, caller, timing, onEvent, onLine },
      url: `${baseUrl}/v1/calls/${id}`,
      tools: this.#log,
      signal: this.#over.signal,
      end: (ending) => this.#over.abort(ending),
      fail: this.#fail,
      warn: this.#warn,
      startTimer: this.#startTimer,
    });
  }

  async run(): Promise<FinishedCall> {
    const { signal, about, caller } = this.order;
    const interrupt = () => this.#stop("interrupted", "dialbench was stopped");
    signal.addEventListener("abort", interrupt);
    if (signal.aborted) interrupt();
    try {
      const ended = await this.#medium.converse();
      this.order.onHungUp?.();
      if (ended.answered && about.agent.tools !== "none") await this.#awaitLateEvents(ended.ending.atMs);
      await this.#log.close();
      const record = await this.#record(ended);
      const review = await caller.review?.(record);
      return { record: review ? { ...record, caller: review } : record, ...ended.media() };
    } finally {
      clearTimeout(this.#timer);
      signal.removeEventListener("abort", interrupt);
      await this.#log.close();
    }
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

  async #record(ended: EndedCall): Promise<CallRecord> {
    const { zeroMs } = ended;
    const events = await ended.events();
    const database = await this.order.tools.finalState().catch((error: unknown) => void this.#fail(error));
    if (this.#log.overflow > 0) this.#fail(`${this.#log.overflow} tool events past the limit were turned away`);

    const failure = this.#failure ?? this.#log.failure;
    const ending: Ending = failure
      ? { by: "harness", reason: "harness-error", detail: failure, atMs: ended.ending.atMs }
      : ended.ending;
    const { connection, end, sip, ...figures } = ended.describe(events, ending);
    return {
      formatVersion: FORMAT_VERSION,
      id: this.order.id,
      startedAt: new Date(Date.now() - (nowMs() - zeroMs)).toISOString(),
      ...this.order.about,
      connection,
      end: { ...end, atMs: roundMs(end.atMs - zeroMs) },
      ...figures,
      ...withUnread(this.#log.unread ?? [], this.#warnings),
      toolsWired: this.#log.wired,
      events,
      database,
      sip,
    };
  }

  readonly #startTimer = (): void => {
    const { maxDurationMs } = this.order.timing;
    const limit = `the call reached its longest duration of ${maxDurationMs / 1000} s`;
    this.#timer ??= setTimeout(() => this.#stop("max-duration", limit), maxDurationMs);
  };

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
