/** Places a plan's calls, grades each and stores it as it ends. */
import { setMaxListeners } from "node:events";
import pLimit from "p-limit";
import type { CallTiming } from "../call/place-call.js";
import { shownAgent } from "../platforms/agent-file.js";
import type { ChatModel } from "../providers/model/open.js";
import { nextAttempt } from "../record/ending.js";
import { type CallEvent, type CallRecord, FORMAT_VERSION } from "../record/record.js";
import type { Prices } from "../stats/prices.js";
import type { RunFile } from "../stats/run-file.js";
import { summarise, verdictOf } from "../stats/summary.js";
import type { RunStore } from "../store/store.js";
import { RunGrader } from "./grader.js";
import { MinutesCap } from "./minutes-cap.js";
import { type CallResources, Placer } from "./placer.js";
import { contentOf, type PlannedCall } from "./plan.js";
import { attemptsAt, checkResumable } from "./resume.js";

/**
 * `run.json` is summed up from every record, which would take most of a long run's time if each call did it. It is
 * written again when the records have grown by this share. The records are what a resumed run goes by.
 */
const GROWTH_BETWEEN_SAVES = 0.02;

export interface RunSettings extends CallTiming {
  concurrency: number;
  /** How often a call that the caller spoiled is placed again. */
  redials: number;
  repeats: number;
  /** The names of the line conditions, the baseline first. */
  conditions: string[] | undefined;
  seed: number;
  maxMinutes: number | undefined;
  toolTimeUncertaintyMs: number;
  thresholds: string[];
}

export interface RunObserver {
  onEvent(call: PlannedCall, event: CallEvent): void;
  onRecord(call: PlannedCall, record: CallRecord): void;
  /** A later call gave the evidence that this one's grade was waiting for. */
  onRegraded(record: CallRecord): void;
}

export interface RunContext extends CallResources {
  store: RunStore;
  judge: ChatModel | undefined;
  prices: Prices;
  /** What the store holds of this run already. */
  earlier: RunResult | undefined;
  observer: RunObserver;
  /** Hangs up every call and places no more. */
  signal: AbortSignal;
}

export interface RunResult {
  run: RunFile;
  /** In the plan's order. */
  records: CallRecord[];
}

export function executeRun(
  plan: readonly PlannedCall[],
  settings: RunSettings,
  context: RunContext,
): Promise<RunResult> {
  return new Run(plan, settings, context).execute();
}

class Run {
  readonly #file: RunFile;
  readonly #placer: Placer;
  readonly #grader: RunGrader;
  readonly #attempts: Map<PlannedCall, CallRecord[]>;
  /** Stored records of calls that the plan no longer holds, as after fewer repeats were asked for. */
  readonly #unplanned: CallRecord[];
  /** Calls graded before anything had shown that their agent's tool calls reach us. */
  readonly #gradedBlind = new Set<CallRecord>();
  readonly #failed = new AbortController();
  readonly #spent = new AbortController();
  readonly #meter: MinutesCap | undefined;
  readonly #signal: AbortSignal;
  /** How many records `run.json` does not count yet. */
  #unsaved = 0;

  constructor(
    plan: readonly PlannedCall[],
    private readonly settings: RunSettings,
    private readonly context: RunContext,
  ) {
    const { earlier, speech } = context;
    const content = contentOf(plan);
    this.#placer = new Placer(context, settings);
    this.#file = {
      formatVersion: FORMAT_VERSION,
      startedAt: earlier?.run.startedAt ?? new Date().toISOString(),
      status: "running",
      settings: {
        agents: [...context.connectors.keys()].map(shownAgent),
        caller: plan[0] ? this.#placer.callerName(plan[0]) : "steps",
        judge: context.judge?.id ?? null,
        whenUnsure: context.adviser?.id ?? null,
        voice: speech.synthesiser?.id ?? null,
        recogniser: speech.recogniser?.id ?? null,
        ...settings,
      },
      ...content,
      summary: summarise([], content.scenarios),
    };
    if (earlier) checkResumable(earlier.run, this.#file);
    this.#attempts = new Map(plan.map((call) => [call, attemptsAt(call, earlier?.records ?? [])]));
    const planned = new Set([...this.#attempts.values()].flat());
    this.#unplanned = earlier?.records.filter((record) => !planned.has(record)) ?? [];
    this.#grader = new RunGrader(this.#file, context.databases, context);
    const { maxMinutes } = settings;
    this.#meter = maxMinutes ? new MinutesCap(maxMinutes * 60_000, () => this.#spent.abort()) : undefined;
    this.#signal = AbortSignal.any([context.signal, this.#failed.signal, this.#spent.signal]);
    setMaxListeners(0, this.#signal);
  }

  async execute(): Promise<RunResult> {
    for (const record of this.#records) this.#witness(record);
    for (const record of this.#records.filter(({ grade }) => !grade)) await this.#grade(record);
    await this.#save();
    await pLimit(this.settings.concurrency).map(this.#attempts, ([call, attempts]) =>
      this.#complete(call, attempts).catch((error: unknown) => this.#signal.aborted || this.#failed.abort(error)),
    );
    for (const record of this.#gradedBlind) {
      if (!this.#grader.reports(record.agent)) continue;
      const before = verdictOf(record);
      await this.#grade(record);
      if (verdictOf(record) !== before) this.context.observer.onRegraded(record);
    }
    this.#file.status = this.#spent.signal.aborted ? "capped" : this.#signal.aborted ? "interrupted" : "finished";
    await this.#save();
    this.#failed.signal.throwIfAborted();
    return { run: this.#file, records: this.#records };
  }

  get #records(): CallRecord[] {
    return [...this.#attempts.values(), this.#unplanned].flat();
  }

  async #complete(call: PlannedCall, attempts: CallRecord[]): Promise<void> {
    const { store, http, observer } = this.context;
    for (let resuming = true; ; resuming = false) {
      const last = attempts.at(-1);
      const attempt = last ? nextAttempt(last, this.settings.redials, resuming) : 1;
      if (attempt === undefined || this.#signal.aborted) return;
      const { record, ...media } = await this.#placer.place(call, {
        attempt,
        signal: this.#signal,
        onEvent: (event) => observer.onEvent(call, event),
        onLine: (connected) => this.#meter?.count(connected),
      });
      // A record can be graded again, but its call cannot be had again.
      await Promise.all([store.saveMedia(record.id, media), store.saveRecord(record)]);
      this.#witness(record);
      await this.#grade(record);
      if (record.grade) http.metrics.callGraded(record, call.scenario);
      attempts.push(record);
      if (++this.#unsaved >= this.#file.summary.attempts.total * GROWTH_BETWEEN_SAVES) await this.#save();
      observer.onRecord(call, record);
    }
  }

  #witness(record: CallRecord): void {
    this.#grader.witness(record);
    if (!this.#grader.reports(record.agent)) this.#gradedBlind.add(record);
  }

  async #grade(record: CallRecord): Promise<void> {
    record.grade = await this.#grader.grade(record);
    await this.context.store.saveRecord(record);
  }

  #save(): Promise<void> {
    const { scenarios, settings, status } = this.#file;
    const { prices, http } = this.context;
    this.#unsaved = 0;
    this.#file.strayEvents = (this.context.earlier?.run.strayEvents ?? 0) + http.router.strays.count;
    this.#file.summary = summarise(this.#records, scenarios, { ...settings, prices, intervals: status !== "running" });
    return this.context.store.saveRun(this.#file);
  }
}
