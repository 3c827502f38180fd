/** A run in this process: it takes calls from a source, has the engine place them, and keeps them in a folder. */
import { randomBytes } from "node:crypto";
import { type EventEmitter, setMaxListeners } from "node:events";
import { InputError } from "../input/errors.js";
import type { CallEvent, CallRecord } from "../record/record.js";
import { checkThresholds, type ThresholdResult } from "../record/thresholds.js";
import type { RunFile } from "../stats/run-file.js";
import { type Summary, verdictOf } from "../stats/summary.js";
import { RunFolder } from "../store/run-folder.js";
import { Engine } from "./engine.js";
import type { Stage } from "./load/shape.js";
import { MinutesCap } from "./minutes-cap.js";
import { outcomeOf, type RunOutcome } from "./outcome.js";
import type { Placement } from "./placer.js";
import type { PlannedCall } from "./plan.js";
import type { Prepared } from "./prepare.js";
import { openResources } from "./resources.js";
import { checkResumable } from "./resume.js";
import { runFileOf } from "./run-file.js";
import type { Http, Services } from "./services.js";

/** So many calls in a row that could not even be dialled show a fault that will not pass by itself. */
const MAX_FAILURES_IN_A_ROW = 3;

export type RunEvents = EventEmitter<{
  /** Something to tell the user beside the results. */
  note: [text: string];
  event: [event: CallEvent, call: PlannedCall];
  line: [connected: boolean];
  record: [record: CallRecord];
  /** A later call gave the evidence that this one's grade was waiting for. */
  regraded: [record: CallRecord];
  stage: [stage: Stage, index: number];
}>;

/** Where the next call comes from, and how its record is kept. */
export interface CallSource<Figures extends Summary> {
  /** Has the run `take` each call when it is due, and resolves when all have ended. */
  placeAll(): Promise<void>;
  save(record: CallRecord): Promise<void>;
  /** Those that are still owed a grade must be whole. */
  records(): Promise<CallRecord[]>;
  summarise(records: CallRecord[]): Figures;
}

export interface RunResult {
  run: RunFile;
  /** In the plan's order. */
  records: CallRecord[];
}

export interface FinishedRun<Figures extends Summary = Summary> extends RunResult {
  summary: Figures;
  thresholds: ThresholdResult[];
  outcome: RunOutcome;
  /** What stopped the run, if dialbench or a provider failed. The calls placed until then are in the summary. */
  failure: unknown;
}

type Order = Pick<Placement, "attempt" | "unrecorded" | "stallAt" | "onHungUp"> & Pick<CallRecord, "load">;

export class Run {
  /** Locks the folder, and starts what the calls need. `services` undoes both. */
  static async open(prepared: Prepared, services: Services, events: RunEvents): Promise<Run> {
    const { folder, options } = prepared;
    const { httpHost: host, httpPort: port = 0, publicUrl } = options;
    const note = (text: string) => void events.emit("note", text);
    await services.own(folder.lock());
    // Another command may have filled the folder while this one was being prepared.
    if (!options.resume) RunFolder.fresh(folder.path);
    const earlier = folder.exists ? await folder.load() : undefined;
    const http = await services.http({ host, port, publicUrl });
    http.router.strays.onStray = ({ reason, description }) => {
      http.metrics.strayEvent(reason);
      note(`A tool event was attached to no call: ${description}`);
    };
    if (port || publicUrl) note(`Tool calls and /metrics: ${http.baseUrl}`);
    const resources = await openResources(prepared, services, http, note);
    const file = runFileOf(prepared, resources);
    if (earlier) checkResumable(earlier.run, file);
    file.startedAt = earlier?.run.startedAt ?? file.startedAt;
    return new Run(prepared, file, earlier, new Engine(file, prepared, resources, note), http, events);
  }

  readonly #stopping = new AbortController();
  /** Hangs up every call, and places no more. */
  readonly signal: AbortSignal = this.#stopping.signal;
  readonly #cap: MinutesCap | undefined;
  #status: RunFile["status"] = "finished";
  #failure: unknown;
  /** What kept the latest calls from being dialled. */
  #undialled: unknown[] = [];
  #hasDialled = false;

  private constructor(
    readonly prepared: Prepared,
    readonly file: RunFile,
    /** What the folder held of this run already. */
    readonly earlier: RunResult | undefined,
    readonly engine: Engine,
    readonly http: Http,
    readonly events: RunEvents,
  ) {
    const { maxMinutes } = prepared.settings;
    this.#cap = maxMinutes ? new MinutesCap(maxMinutes * 60_000, () => this.#stop("capped")) : undefined;
    setMaxListeners(0, this.signal);
    for (const record of earlier?.records ?? []) engine.grader.learnFrom(record);
  }

  async execute<Figures extends Summary>(
    source: CallSource<Figures>,
    stop?: AbortSignal,
  ): Promise<FinishedRun<Figures>> {
    const { file, engine, prepared } = this;
    const interrupt = () => this.#stop("interrupted");
    if (stop?.aborted) interrupt();
    stop?.addEventListener("abort", interrupt);
    await prepared.folder.create();
    await this.save(source.summarise(this.earlier?.records ?? []));
    await source.placeAll().finally(() => stop?.removeEventListener("abort", interrupt));

    const records = await source.records();
    for (const record of records.filter((each) => engine.grader.isOwed(each))) {
      const before = verdictOf(record);
      await engine.grader.complete(record).then(
        () => source.save(record),
        (error: unknown) => (this.#failure ??= error),
      );
      if (verdictOf(record) !== before) this.events.emit("regraded", record);
    }
    file.status = this.#status;
    const summary = source.summarise(records);
    await this.save(summary);
    const thresholds = checkThresholds(prepared.settings.thresholds, summary);
    const failure = this.#failure ?? (this.#hasDialled ? undefined : this.#undialled[0]);
    return { run: file, records, summary, thresholds, outcome: outcomeOf(records, thresholds, file.status), failure };
  }

  /** Places one call. What goes wrong in it stops the run, and is never thrown. */
  async take(
    source: CallSource<Summary>,
    call: PlannedCall,
    { load, ...order }: Order,
  ): Promise<CallRecord | undefined> {
    const { events, signal } = this;
    const placement: Placement = {
      ...order,
      callId: randomBytes(16).toString("hex"),
      signal,
      onEvent: (event) => events.emit("event", event, call),
      onLine: (connected) => {
        this.#cap?.count(connected);
        events.emit("line", connected);
      },
    };
    const taking = this.engine.take(call, placement, {
      placed: async (record, media, failure) => {
        this.#noteDialling(failure);
        if (load) record.load = load;
        if (media && !order.unrecorded) await this.prepared.folder.saveMedia(record.id, media);
        // Grading can be slow or fail. A record can be graded again, but its call cannot be repeated.
        if (record.scenario && !order.unrecorded) await source.save(record);
      },
      graded: async (record) => {
        await source.save(record);
        events.emit("record", record);
      },
    });
    return taking.catch((error: unknown) => void this.fail(error));
  }

  save(summary: Summary): Promise<void> {
    this.file.summary = summary;
    this.file.strayEvents = (this.earlier?.run.strayEvents ?? 0) + this.http.router.strays.count;
    return this.prepared.folder.saveRun(this.file);
  }

  fail(error: unknown): void {
    if (!this.signal.aborted) this.#failure = error;
    this.#stop("interrupted");
  }

  #noteDialling(failure: unknown): void {
    this.#hasDialled ||= !failure;
    this.#undialled = failure ? [...this.#undialled, failure] : [];
    if (failure instanceof InputError || this.#undialled.length >= MAX_FAILURES_IN_A_ROW) this.fail(failure);
  }

  #stop(status: RunFile["status"]): void {
    if (!this.signal.aborted) this.#status = status;
    this.#stopping.abort();
  }
}
