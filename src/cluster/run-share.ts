/** One node's part in one run: it places, grades and settles the calls that it is admitted to. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Prepared } from "../cli/prepare.js";
import { messageOf } from "../input/errors.js";
import type { CallRecord } from "../record/record.js";
import { RunGrader } from "../run/grader.js";
import { Placer } from "../run/placer.js";
import type { RunSettings } from "../run/run.js";
import type { RunFile } from "../stats/run-file.js";
import { verdictOf } from "../stats/summary.js";
import { RunRows } from "../store/run-rows.js";
import type { Admitted, RunLimits } from "./admission.js";
import type { NodeServices } from "./node-services.js";
import type { Cluster } from "./queue.js";
import { failedRecord, type Outcome, settle } from "./settlement.js";

/** A call cannot be had again, so its result waits this long for a database that is away. */
const SAVE = { tries: 60, apartMs: 1000 };
const SPEECH_DIED = /^the local speech process stopped/;

export class RunShare {
  readonly allowance: RunLimits;
  /** No later call of this shift could speak or hear. */
  speechDied = false;
  readonly #settings: RunSettings;
  readonly #placer: Placer;
  readonly #grader: RunGrader;

  static async begin(cluster: Cluster, plant: NodeServices, run: string, prepared: Prepared): Promise<RunShare> {
    const kit = await plant.equip(prepared);
    const { synthesiser, recogniser } = kit.resources.speech;
    const file = await cluster.database.transaction(async (sql) => {
      await sql.query("select from dialbench.runs where id = $1 for no key update", [run]);
      const rows = new RunRows(sql, run);
      const stored = await rows.file();
      Object.assign(stored.settings, { voice: synthesiser?.id ?? null, recogniser: recogniser?.id ?? null });
      if (stored.status === "running") await rows.saveRun(stored);
      return stored;
    });
    return new RunShare(cluster, new RunRows(cluster.database, run), file, prepared, kit);
  }

  private constructor(
    private readonly cluster: Cluster,
    private readonly rows: RunRows,
    file: RunFile,
    private readonly prepared: Prepared,
    private readonly kit: Awaited<ReturnType<NodeServices["equip"]>>,
  ) {
    // The run's own, so that every node times its calls alike.
    this.#settings = { ...prepared.settings, ...file.settings } as RunSettings;
    this.#placer = new Placer(kit.resources, this.#settings);
    this.#grader = new RunGrader(file, kit.resources.databases, prepared);
    this.allowance = { concurrency: this.#settings.concurrency, route: kit.route };
  }

  /** `signal` hangs up, and is this call's alone. */
  async take(admitted: Admitted, signal: AbortSignal): Promise<void> {
    const { id: call } = admitted;
    const { log } = this.cluster;
    const run = this.rows.id;
    const outcome = { ...(await this.#place(admitted, signal)), redials: this.#settings.redials };
    const { record } = outcome;
    this.speechDied ||= record?.end.reason === "harness-error" && SPEECH_DIED.test(record.end.detail ?? "");
    if (record && !record.grade) await this.#grade(record);
    for (let tried = 1; ; tried++) {
      try {
        if (!(await settle(this.cluster, run, call, outcome))) return log.warn({ run, call }, "a result came too late");
        if (record?.grade) this.cluster.metrics.callGraded(record, this.#grader.scenarioOf(record));
        return log.info({ run, call, verdict: record && verdictOf(record), end: record?.end.reason }, "a call ended");
      } catch (error) {
        if (tried === SAVE.tries) throw error;
        await sleep(SAVE.apartMs);
      }
    }
  }

  async #place({ id, ticket, number }: Admitted, signal: AbortSignal): Promise<Outcome> {
    const { database, log } = this.cluster;
    const startedAt = new Date().toISOString();
    let told: Promise<unknown> = Promise.resolve();
    const tell = (write: () => Promise<unknown>) => {
      told = told
        .then(write)
        .catch((error: unknown) => log.warn({ cause: messageOf(error) }, "progress was not saved"));
    };
    this.kit.limiter.numbers.set(signal, number);
    try {
      const call = this.prepared.plan[ticket.index];
      if (!call) throw new Error(`the run has no call ${ticket.index}`);
      const { record, ...media } = await this.#placer.place(call, {
        callId: id,
        attempt: ticket.attempt,
        signal,
        onEvent: (event) => {
          tell(() => this.rows.announce("call.event", { call: id, event }));
          tell(() =>
            database.query("update dialbench.live_calls set latest_event = $2 where id = $1", [
              id,
              JSON.stringify(event),
            ]),
          );
        },
        onLine: (connected) => {
          const column = connected ? "connected_at" : "hung_up_at";
          tell(() => database.query(`update dialbench.live_calls set ${column} = now() where id = $1`, [id]));
        },
      });
      return { record, media };
    } catch (error) {
      if (signal.aborted) return {};
      const record = failedRecord(id, ticket, { reason: "harness-error", detail: messageOf(error), startedAt });
      this.cluster.metrics.callEnded(record);
      return { record };
    } finally {
      await told;
    }
  }

  /** A record that could not be graded is stored all the same, and tried again when the run ends. */
  async #grade(record: CallRecord): Promise<void> {
    try {
      this.#grader.witness(record);
      const shown = "select from dialbench.calls where run = $1 and has_tool_calls limit 1";
      if ((await this.cluster.database.query(shown, [this.rows.id])).length > 0) this.#grader.vouchFor(record.agent);
      record.grade = await this.#grader.grade(record);
    } catch (error) {
      this.cluster.log.error({ call: record.id, cause: messageOf(error) }, "a call could not be graded");
    }
  }
}
