/** The source of `load`: calls on a schedule. Nothing of a call stays in memory once its record is written. */
import { nowMs } from "../../../media/index.js";
import type { CallRecord } from "../../record/record.js";
import type { CallSource, Run } from "../run.js";
import { LoadFolder } from "./folder.js";
import { Mix } from "./mix.js";
import type { LoadSettings } from "./prepare.js";
import { courseAtStart, Schedule, type StageCourse } from "./schedule.js";
import { Stalls } from "./stalls.js";
import { type LoadSummary, summariseLoad } from "./summary.js";

export class ScheduledCalls implements CallSource<LoadSummary> {
  readonly #folder: LoadFolder;
  readonly #mix: Mix;
  readonly #course: StageCourse[];
  #wake = () => {};

  constructor(
    private readonly run: Run,
    private readonly settings: LoadSettings,
  ) {
    this.#folder = new LoadFolder(run.prepared.folder);
    this.#mix = new Mix(run.prepared.plan, settings.sample);
    this.#course = courseAtStart(settings.shape);
    run.file.course = this.#course;
  }

  async placeAll(): Promise<void> {
    const { signal, events, http } = this.run;
    await this.#render().catch((error: unknown) => this.run.fail(error));
    const underWay = new Set<Promise<unknown>>();
    const stalls = new Stalls(2 * this.settings.maxDurationMs);
    const schedule: Schedule = new Schedule(this.settings.shape, nowMs(), {
      onStage(stage, index) {
        http.metrics.loadAimsAt({ [stage.holds]: stage[stage.holds] });
        events.emit("stage", stage, index);
      },
      dial: (stage) => {
        const call = this.#place(stage, schedule, stalls).finally(() => underWay.delete(call));
        underWay.add(call);
      },
    });
    signal.addEventListener("abort", () => this.#wake());
    while (!signal.aborted) {
      const againMs = schedule.run(nowMs());
      if (againMs === undefined) break;
      await this.#sleepUntil(againMs);
    }
    await Promise.all(underWay);
    stalls.close();
    this.#course.splice(0, schedule.course.length, ...schedule.course);
    http.metrics.loadAimsAt({});
  }

  save(record: CallRecord): Promise<void> {
    return this.#folder.save(record);
  }

  records(): Promise<CallRecord[]> {
    return this.#folder.outlines((record) => this.run.engine.grader.isOwed(record));
  }

  summarise(records: CallRecord[]): LoadSummary {
    return summariseLoad(records, { ...this.run.file, course: this.#course }, this.run.prepared.prices);
  }

  /** Makes the audio of every step, so that no call waits for it. */
  async #render(): Promise<void> {
    const { prepared, file, engine, signal, events } = this.run;
    if (file.settings.voice) events.emit("note", "Rendering the caller's lines.");
    for (const call of prepared.plan.slice(0, this.settings.shape.calls)) await engine.placer.render(call, signal);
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

  async #place(stage: number, schedule: Schedule, { stallAt }: Stalls): Promise<void> {
    const { call, sampled } = this.#mix.next(stage);
    let isOnLine = true;
    const onHungUp = () => {
      if (isOnLine) schedule.release();
      isOnLine = false;
      this.#wake();
    };
    await this.run.take(this, call, { attempt: 1, unrecorded: !sampled, load: { stage, sampled }, stallAt, onHungUp });
    // A call that was never dialled never hung up.
    onHungUp();
  }
}
