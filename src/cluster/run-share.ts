/** One node's part in one run: it gives the engine the calls that it is admitted to, and settles them. */
import { setTimeout as sleep } from "node:timers/promises";
import type { CallMedia } from "../call/medium.js";
import { messageOf } from "../input/errors.js";
import type { CallRecord } from "../record/record.js";
import { Engine } from "../run/engine.js";
import { hasUngraded } from "../run/grader.js";
import type { Placement } from "../run/placer.js";
import type { Prepared } from "../run/prepare.js";
import { openResources } from "../run/resources.js";
import { speechNamesIn } from "../run/run-file.js";
import type { Http, Services } from "../run/services.js";
import { verdictOf } from "../stats/summary.js";
import { RunRows } from "../store/run-rows.js";
import type { Admitted, RunLimits } from "./admission.js";
import type { Catalog } from "./catalog.js";
import type { LiveAudio } from "./live-audio.js";
import type { Cluster } from "./queue.js";
import { type Outcome, settle } from "./settlement.js";
import { sharedLimiter } from "./shared-limiter.js";

/** A call cannot be repeated, so its result waits this long for a database that is away. */
const SAVE = { tries: 60, apartMs: 1000 };
const SPEECH_DIED = /^the local speech process stopped/;

export interface NodeParts {
  cluster: Cluster;
  catalog: Catalog;
  /** Speech models, lines and call databases: started for the first run that needs them, and kept. */
  services: Services;
  audio: LiveAudio;
}

export class RunShare {
  /** No later call of this share could speak or hear. */
  speechDied = false;

  static async begin(
    { cluster, catalog, services, http, audio }: NodeParts & { http: Http },
    run: string,
    request: string,
  ) {
    const note = (text: string) => cluster.log.warn({ run }, text);
    const own = await catalog.prepare(JSON.parse(request));
    const [route] = own.routes.values();
    if (!route) throw new Error("the run has no agent");
    const resources = await openResources(own, services, http, note);
    const file = await cluster.database.transaction(async (sql) => {
      await sql.query("select from dialbench.runs where id = $1 for no key update", [run]);
      const rows = new RunRows(sql, run);
      const stored = await rows.file();
      Object.assign(stored.settings, speechNamesIn(resources));
      if (stored.status === "running") await rows.saveRun(stored);
      return stored;
    });
    // The run's own settings, so that every node times its calls alike.
    const prepared = { ...own, settings: { ...own.settings, ...file.settings } } as Prepared;
    const limits = { concurrency: prepared.settings.concurrency, route };
    const engine = new Engine(file, prepared, resources, note);
    return new RunShare(cluster, audio, new RunRows(cluster.database, run), prepared, engine, limits);
  }

  private constructor(
    private readonly cluster: Cluster,
    private readonly audio: LiveAudio,
    private readonly rows: RunRows,
    private readonly prepared: Prepared,
    private readonly engine: Engine,
    readonly limits: RunLimits,
  ) {}

  /** `signal` hangs up, and is this call's alone. `hadOutage` says whether the database has been away since it began. */
  async take(admitted: Admitted, signal: AbortSignal, hadOutage: () => boolean): Promise<void> {
    const { id, job } = admitted;
    const { database } = this.cluster;
    const call = this.prepared.plan[job.index];
    if (!call) throw new Error(`the run has no call ${job.index}`);
    const limiter = sharedLimiter(database, this.limits.route, admitted);
    const { written, ...progress } = this.#progressOf(id);
    let kept: CallMedia | undefined;
    const placement = { callId: id, attempt: job.attempt, signal, limiter, ...progress };
    const record = await this.engine.take(call, placement, {
      placed: async ({ end, agent }, media) => {
        kept = media;
        this.speechDied ||= end.reason === "harness-error" && SPEECH_DIED.test(end.detail ?? "");
        await written();
        // A call on another node may have shown it. If that cannot be learnt now, the run's end grades this one again.
        const shown = "select from dialbench.calls where run = $1 and has_tool_calls limit 1";
        const found = await database.query(shown, [this.rows.id]).catch(() => []);
        if (found.length > 0) this.engine.grader.reporting.add(agent.name);
      },
      graded: (graded) => this.#settle(id, { record: graded, media: kept }, hadOutage),
    });
    if (!record) await this.#settle(id, {}, hadOutage);
  }

  async #settle(call: string, { record, media }: Outcome, hadOutage: () => boolean): Promise<void> {
    const { log } = this.cluster;
    const run = this.rows.id;
    const { redials } = this.prepared.settings;
    for (let tried = 1; ; tried++) {
      try {
        const outage = tried > 1 || hadOutage();
        const outcome = {
          record: record && outage ? withoutDoubtfulGrade(record) : record,
          media,
          redials,
          hadOutage: outage,
        };
        if (!(await settle(this.cluster, run, call, outcome))) return log.warn({ run, call }, "a result came too late");
        return log.info({ run, call, verdict: record && verdictOf(record), end: record?.end.reason }, "a call ended");
      } catch (error) {
        if (tried === SAVE.tries) throw error;
        await sleep(SAVE.apartMs);
      }
    }
  }

  /** Writes what the live pages show, in order. `written` waits for all of it. */
  #progressOf(call: string): Pick<Placement, "onEvent" | "onLine"> & { written(): Promise<unknown> } {
    const { database, log } = this.cluster;
    let writing: Promise<unknown> = Promise.resolve();
    const write = (next: () => Promise<unknown>) => {
      writing = writing.then(next).catch((error) => log.warn({ cause: messageOf(error) }, "progress was not saved"));
    };
    const update = (change: string, ...values: string[]) =>
      write(() => database.query(`update dialbench.live_calls set ${change} where id = $1`, [call, ...values]));
    return {
      onEvent: (event) => {
        write(() => this.rows.announce("call.event", { call, event }));
        update("latest_event = $2", JSON.stringify(event));
      },
      onLine: (connected, listen) => {
        if (listen) this.audio.lines.set(call, listen);
        else this.audio.lines.delete(call);
        update(`${connected ? "connected_at" : "hung_up_at"} = now()`);
      },
      written: () => writing,
    };
  }
}

/** An outage leaves `sql` assertions ungraded. A record that is stored with no grade gets one when its run ends. */
const withoutDoubtfulGrade = (record: CallRecord): CallRecord =>
  record.grade && hasUngraded(record.grade) ? { ...record, grade: undefined } : record;
