/** Places a load run's calls on schedule. Nothing of a call stays in memory once its record is written. */
import { setMaxListeners } from "node:events";
import { nowMs } from "../../../media/index.js";
import { shownAgent } from "../../platforms/agent-file.js";
import { isGradable } from "../../record/ending.js";
import { FORMAT_VERSION } from "../../record/record.js";
import type { RunFile } from "../../stats/run-file.js";
import type { RunFolder } from "../../store/run-folder.js";
import { RunGrader } from "../grader.js";
import { MinutesCap } from "../minutes-cap.js";
import { Placer } from "../placer.js";
import { contentOf, type PlannedCall } from "../plan.js";
import type { RunContext, RunSettings } from "../run.js";
import { LoadFolder, type LoadRecord } from "./folder.js";
import { Mix } from "./mix.js";
import { renderedOnce } from "./rendered.js";
import { Schedule } from "./schedule.js";
import type { Shape, Stage } from "./shape.js";
import { Stalls } from "./stalls.js";
import { type LoadFile, type LoadSummary, summariseLoad } from "./summary.js";

export interface LoadSettings extends RunSettings {
  shape: Shape;
  /** The share of calls that are recorded and transcribed. */
  sample: number;
}

export interface LoadContext extends Omit<RunContext, "store" | "earlier" | "observer"> {
  folder: RunFolder;
}

export interface LoadObserver {
  onStage(stage: Stage, index: number): void;
  onLine(connected: boolean): void;
  onRecord(record: LoadRecord): void;
}

export interface LoadResult {
  status: RunFile["status"];
  summary: LoadSummary;
  outlines: LoadRecord[];
  /** What stopped the run, if dialbench or a provider failed. The calls placed until then are in the summary. */
  failure: unknown;
}

export class LoadRun {
  readonly #file: RunFile & LoadFile;
  readonly #placer: Placer;
  readonly #grader: RunGrader;
  readonly #records: LoadFolder;
  readonly #mix: Mix;
  readonly #underWay = new Set<Promise<unknown>>();
  /** Calls with an assertion that waits for a sign that the agent's tool calls reach us. */
  readonly #gradedBlind: string[] = [];
  readonly #failed = new AbortController();
  readonly #spent = new AbortController();
  readonly #meter: MinutesCap | undefined;
  readonly #signal: AbortSignal;
  #wake = () => {};

  constructor(
    private readonly plan: readonly PlannedCall[],
    private readonly settings: LoadSettings,
    private readonly context: LoadContext,
  ) {
    const { speech, otherVoices, connectors, judge } = context;
    this.#placer = new Placer(
      {
        ...context,
        speech: { ...speech, synthesiser: speech.synthesiser && renderedOnce(speech.synthesiser) },
        otherVoices: new Map([...otherVoices].map(([name, voice]) => [name, voice && renderedOnce(voice)])),
      },
      settings,
    );
    const file = {
      startedAt: new Date().toISOString(),
      settings: {
        agents: [...connectors.keys()].map(shownAgent),
        caller: plan[0] ? this.#placer.callerName(plan[0]) : "steps",
        judge: judge?.id ?? null,
        whenUnsure: context.adviser?.id ?? null,
        voice: speech.synthesiser?.id ?? null,
        recogniser: speech.recogniser?.id ?? null,
        ...settings,
      },
      ...contentOf(plan),
      course: settings.shape.stages.map((stage) => ({ ...stage, peak: 0, behindMs: 0 })),
    };
    this.#file = { formatVersion: FORMAT_VERSION, status: "running", ...file, summary: summariseLoad([], file) };
    this.#grader = new RunGrader(this.#file, context.databases, context);
    this.#records = new LoadFolder(context.folder);
    this.#mix = new Mix(plan, settings.sample);
    const { maxMinutes } = settings;
    this.#meter = maxMinutes ? new MinutesCap(maxMinutes * 60_000, () => this.#spent.abort()) : undefined;
    this.#signal = AbortSignal.any([context.signal, this.#failed.signal, this.#spent.signal]);
    setMaxListeners(0, this.#signal);
  }

  /** Makes the audio of every step, so that no call waits for it. */
  async render(): Promise<void> {
    for (const call of this.plan.slice(0, this.settings.shape.calls)) {
      await this.#placer.render(call, this.#signal).catch((error: unknown) => {
        if (!this.#signal.aborted) throw error;
      });
    }
  }

  /** Resolves when the last call's record is written. */
  async execute(observer: LoadObserver): Promise<void> {
    await this.context.folder.saveRun(this.#file);
    await this.#placeAll(observer);
    this.context.http.metrics.loadAimsAt({});
  }

  async conclude(): Promise<LoadResult> {
    const { folder, http, prices } = this.context;
    const file = this.#file;
    for (const id of this.#gradedBlind) {
      const record = await this.#records.read(id);
      if (this.#grader.reports(record.agent)) await this.#grade(record);
    }
    const outlines = await this.#records.outlines();
    const summary = summariseLoad(outlines, file, prices);
    const status = this.#spent.signal.aborted ? "capped" : this.#signal.aborted ? "interrupted" : "finished";
    await folder.saveRun({ ...file, status, summary, strayEvents: http.router.strays.count });
    return { status, summary, outlines, failure: this.#failed.signal.reason };
  }

  async #placeAll(observer: LoadObserver): Promise<void> {
    const { http } = this.context;
    const stalls = new Stalls(2 * this.settings.maxDurationMs);
    const schedule: Schedule = new Schedule(this.settings.shape, nowMs(), {
      onStage(stage, index) {
        http.metrics.loadAimsAt({ [stage.holds]: stage[stage.holds] });
        observer.onStage(stage, index);
      },
      dial: (stage) => {
        const call = this.#place(stage, schedule, stalls, observer)
          .catch((error: unknown) => this.#signal.aborted || this.#failed.abort(error))
          .finally(() => this.#underWay.delete(call));
        this.#underWay.add(call);
      },
    });
    this.#signal.addEventListener("abort", () => this.#wake());
    while (!this.#signal.aborted) {
      const againMs = schedule.run(nowMs());
      if (againMs === undefined) break;
      await this.#sleepUntil(againMs);
    }
    await Promise.all(this.#underWay);
    stalls.close();
    this.#file.course.splice(0, schedule.course.length, ...schedule.course);
  }

  /** Or until a line is released, or the run is stopped. */
  async #sleepUntil(atMs: number): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      this.#wake = resolve;
      if (atMs !== Infinity) timer = setTimeout(resolve, Math.ceil(atMs - nowMs()));
    });
    clearTimeout(timer);
  }

  async #place(stage: number, schedule: Schedule, stalls: Stalls, observer: LoadObserver): Promise<void> {
    const { folder, http } = this.context;
    const { call, sampled } = this.#mix.next(stage);
    const { record: placed, ...media } = await this.#placer.place(call, {
      attempt: 1,
      signal: this.#signal,
      unrecorded: !sampled,
      stallAt: stalls.stallAt,
      onEvent() {},
      onLine: (connected) => {
        this.#meter?.count(connected);
        observer.onLine(connected);
      },
      onHungUp: () => {
        schedule.release();
        this.#wake();
      },
    });
    const record: LoadRecord = { ...placed, load: { stage, sampled } };
    this.#grader.witness(record);
    // A record can be graded again, but its call cannot be had again.
    if (sampled) await folder.saveMedia(record.id, media);
    if (record.scenario) await this.#records.save(record);
    if (isGradable(record)) await this.#grade(record);
    if (record.grade) http.metrics.callGraded(record, call.scenario);
    const waits = record.grade?.assertions.some(({ verdict }) => verdict === "ungraded");
    if (waits && !this.#grader.reports(record.agent)) this.#gradedBlind.push(record.id);
    observer.onRecord(record);
  }

  async #grade(record: LoadRecord): Promise<void> {
    record.grade = await this.#grader.grade(record);
    await this.#records.save(record);
  }
}
