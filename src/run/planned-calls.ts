/** The source of `run` and `call`: a plan's calls, so many at a time, each with its redials. */
import pLimit from "p-limit";
import { nextAttempt } from "../record/ending.js";
import type { CallRecord } from "../record/record.js";
import { type Summary, summarise } from "../stats/summary.js";
import type { PlannedCall } from "./plan.js";
import { attemptsAt } from "./resume.js";
import type { CallSource, Run } from "./run.js";

/**
 * `run.json` is summed up from every record, which would take most of a long run's time if each call did it. It is
 * written again when the records have grown by this share. The records are what a resumed run goes by.
 */
const GROWTH_BETWEEN_SAVES = 0.02;

export class PlannedCalls implements CallSource<Summary> {
  readonly #attempts: Map<PlannedCall, CallRecord[]>;
  /** Stored records of calls that the plan no longer holds, as after fewer repeats were asked for. */
  readonly #unplanned: CallRecord[];
  /** How many records `run.json` does not count yet. */
  #unsaved = 0;

  constructor(private readonly run: Run) {
    const stored = run.earlier?.records ?? [];
    this.#attempts = new Map(run.prepared.plan.map((call) => [call, attemptsAt(call, stored)]));
    const planned = new Set([...this.#attempts.values()].flat());
    this.#unplanned = stored.filter((record) => !planned.has(record));
  }

  async placeAll(): Promise<void> {
    await pLimit(this.run.prepared.settings.concurrency).map(this.#attempts, ([call, attempts]) =>
      this.#complete(call, attempts).catch((error: unknown) => this.run.fail(error)),
    );
  }

  save(record: CallRecord): Promise<void> {
    return this.run.prepared.folder.saveRecord(record);
  }

  async records(): Promise<CallRecord[]> {
    return [...this.#attempts.values(), this.#unplanned].flat();
  }

  summarise(records: CallRecord[]): Summary {
    const { scenarios, settings, status } = this.run.file;
    const { prices } = this.run.prepared;
    return summarise(records, scenarios, { ...settings, prices, intervals: status !== "running" });
  }

  async #complete(call: PlannedCall, attempts: CallRecord[]): Promise<void> {
    const { run } = this;
    const { redials } = run.prepared.settings;
    const stored = attempts.at(-1);
    // Whether the caller's guesses spoiled a call is known only from its grade.
    if (stored && !stored.grade) await this.save(await run.engine.grader.complete(stored));
    let attempt = stored ? nextAttempt(stored, redials, true) : 1;
    while (attempt !== undefined && !run.signal.aborted) {
      const record = await run.take(this, call, { attempt });
      if (!record) return;
      attempts.push(record);
      if (++this.#unsaved >= run.file.summary.attempts.total * GROWTH_BETWEEN_SAVES) {
        this.#unsaved = 0;
        await run.save(this.summarise(await this.records()));
      }
      attempt = nextAttempt(record, redials, false);
    }
  }
}
