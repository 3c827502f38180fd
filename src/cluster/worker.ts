/** The loop that every node runs: it takes calls while it has room, hangs up those of stopped runs, and ends runs. */
import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../input/errors.js";
import { admit } from "./admission.js";
import { claimRun, closeRun, type DueRun } from "./closing.js";
import type { Membership } from "./membership.js";
import type { Cluster } from "./queue.js";
import { RunShare } from "./run-share.js";
import { CONNECTED_MS, settleLostCalls } from "./settlement.js";
import { stopRun } from "./submit.js";

const TICK_MS = 250;
const TICKS_PER_SWEEP = 4;
/** Leaves some of a new run's calls for the other nodes. */
const TAKEN_PER_TICK = 5;

interface OpenRun extends DueRun {
  done: number;
  live: number;
  overspent: boolean | null;
}

const OPEN_RUNS = `select id, queue, request, planned, stop, live, spent_ms + live_ms >= cap_ms as overspent,
    (select count(result_of)::int from dialbench.calls where run = runs.id) as done
  from dialbench.runs, lateral (select count(*)::int as live, coalesce(sum(${CONNECTED_MS}), 0) as live_ms
    from dialbench.live_calls where run = runs.id) calls
  where ended_at is null and status = 'running' order by schedule is null, created_at`;

export class Worker {
  draining = false;
  private readonly cluster: Cluster;
  readonly #queues: Set<string>;
  /** By run. A run that this node is getting ready for, or cannot place, has no share. */
  readonly #shares = new Map<string, RunShare | undefined>();
  readonly #calls = new Map<string, { run: string; hangUp: AbortController }>();
  readonly #closing = new Set<string>();
  readonly #tasks = new Set<Promise<unknown>>();
  readonly #loop: Promise<void>;
  /** How often the database has failed to answer. */
  #failures = 0;

  constructor(
    private readonly node: Parameters<typeof RunShare.begin>[0],
    private readonly membership: Membership,
  ) {
    this.cluster = node.cluster;
    this.#queues = new Set(node.catalog.queues);
    membership.onLapse = () => {
      for (const { hangUp } of this.#calls.values()) hangUp.abort();
    };
    this.#loop = this.#run();
  }

  /** Takes no more calls, and resolves when those in progress have been stored. */
  close(): Promise<void> {
    this.draining = true;
    return this.#loop;
  }

  async #run(): Promise<void> {
    let lastCause: string | undefined;
    for (let tick = 0; !this.draining || this.#tasks.size > 0; tick++) {
      try {
        if (tick % TICKS_PER_SWEEP === 0)
          await settleLostCalls(this.cluster, this.membership.id, [...this.#calls.keys()]);
        await this.#tick();
        lastCause = undefined;
      } catch (error) {
        this.#failures++;
        const cause = messageOf(error);
        if (cause !== lastCause) this.cluster.log.error({ cause }, "the database failed");
        lastCause = cause;
      }
      await sleep(TICK_MS);
    }
  }

  async #tick(): Promise<void> {
    if ([...this.#shares.values()].some((share) => share?.speechDied)) {
      this.node.services.forgetSpeech();
      this.#shares.clear();
    }
    const runs = await this.cluster.database.query<OpenRun>(OPEN_RUNS);
    for (const id of this.#shares.keys()) if (!runs.some((run) => run.id === id)) this.#shares.delete(id);
    for (const run of runs) {
      const { id, queue, stop, live } = run;
      const ours = this.#queues.has(queue);
      const complete = run.done === run.planned;
      if (stop) for (const call of this.#calls.values()) if (call.run === id) call.hangUp.abort();
      if (live === 0 && (stop || (complete && ours))) await this.#end(id);
      else if (run.overspent && !complete) await stopRun(this.cluster.database, id, "capped");
      else if (ours && !stop && !this.draining && this.node.catalog.options.slots > 0) await this.#work(run);
    }
  }

  async #work(run: OpenRun): Promise<void> {
    if (!this.#shares.has(run.id)) this.#spawn(this.#begin(run));
    const room = (this.#shares.get(run.id)?.limits.concurrency ?? 0) - run.live;
    for (
      let left = Math.min(room, TAKEN_PER_TICK);
      left > 0 && this.#calls.size < this.node.catalog.options.slots;
      left--
    ) {
      const admitted = await admit(this.cluster, this.membership.id, run.queue, (id) => this.#shares.get(id)?.limits);
      const share = admitted && this.#shares.get(admitted.job.run);
      if (!admitted || !share) return;
      const hangUp = new AbortController();
      setMaxListeners(0, hangUp.signal);
      this.#calls.set(admitted.id, { run: admitted.job.run, hangUp });
      const failures = this.#failures;
      const taking = share.take(admitted, hangUp.signal, () => this.#failures > failures);
      this.#spawn(taking.finally(() => this.#calls.delete(admitted.id)));
    }
  }

  /** A node that cannot get ready leaves the run to the others, and the last of them stops it. */
  async #begin({ id, queue, request }: OpenRun): Promise<void> {
    const { database } = this.cluster;
    this.#shares.set(id, undefined);
    try {
      this.#shares.set(id, await RunShare.begin(this.node, id, request));
    } catch (error) {
      const [{ noneIsAble = false } = {}] = await database
        .query<{ noneIsAble: boolean }>(
          `update dialbench.runs set unable = unable || $2::text where id = $1 returning not exists (
            select from dialbench.nodes where slots > 0 and $3 = any (queues) and nodes.id <> all (unable)) as "noneIsAble"`,
          [id, this.membership.id, queue],
        )
        .catch((cause: unknown) => {
          this.#shares.delete(id);
          throw cause;
        });
      if (noneIsAble) await stopRun(database, id, "interrupted", messageOf(error));
      throw error;
    }
  }

  async #end(id: string): Promise<void> {
    const due = this.#closing.has(id) ? undefined : await claimRun(this.cluster, id, this.membership.id);
    if (!due) return;
    this.#closing.add(id);
    this.#spawn(
      closeRun(this.cluster, due, this.node.catalog, this.node.services).finally(() => this.#closing.delete(id)),
    );
  }

  #spawn(work: Promise<unknown>): void {
    const task = work
      .catch((error: unknown) => this.cluster.log.error({ cause: messageOf(error) }, "work on a run failed"))
      .finally(() => this.#tasks.delete(task));
    this.#tasks.add(task);
  }
}
