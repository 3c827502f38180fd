/** Shares streams out over worker threads by their load, which is counted in streams of plain G.711. */
import { randomInt } from "node:crypto";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type { StreamEvent, StreamFunctions } from "./protocol.js";
import { StreamThread } from "./stream-thread.js";

/** A smaller load gains nothing from a second thread: each thread pays for waking. */
const LOAD_PER_THREAD = 250;
/** A thread this busy keeps to one core, since Linux may put two that wake in the same millisecond on the same one. */
const BUSY_LOAD = 200;
/** A small nursery is collected often and briefly, and is too small to bring on full collections. */
const SHORT_PAUSES = { maxYoungGenerationSizeMb: 6 };

export interface PoolOptions {
  threadCount?: number | undefined;
  /** Another thread is started, up to `threadCount`, when each has this load. */
  loadPerThread?: number | undefined;
  workerData?: unknown;
}

export class ThreadPool<Functions extends StreamFunctions, Event = never> {
  readonly #loads = new Map<StreamThread<Functions, Event>, { load: number; hasCore: boolean }>();
  #nextId = 0;
  /** Random, so that two processes on a large machine seldom choose the same cores. */
  #nextCore = randomInt(1024);

  constructor(
    private readonly script: URL,
    private readonly options: PoolOptions = {},
  ) {}

  /** Gives a new stream its id and its thread, until `release` is called. */
  add(load: number, listener: (event: Event | StreamEvent) => void) {
    const [thread, state] = this.#leastBusy();
    const id = this.#nextId++;
    thread.listeners.set(id, listener);
    state.load += load;
    if (state.load >= BUSY_LOAD && !state.hasCore) {
      state.hasCore = true;
      // If the thread has failed, its streams are told.
      thread.keepToCore(this.#nextCore++).catch(() => {});
    }
    const release = () => {
      if (thread.listeners.delete(id)) state.load -= load;
    };
    return { id, thread, release };
  }

  /** `finish` has its say with each thread before that is ended. */
  async close(finish?: (thread: StreamThread<Functions, Event>) => unknown): Promise<void> {
    const threads = [...this.#loads.keys()];
    this.#loads.clear();
    await Promise.allSettled(threads.map((thread) => finish?.(thread)));
    await Promise.all(threads.map((thread) => thread.close()));
  }

  #leastBusy() {
    const { threadCount = availableParallelism(), loadPerThread = LOAD_PER_THREAD, workerData } = this.options;
    const [idlest] = [...this.#loads].sort(([, a], [, b]) => a.load - b.load);
    if (idlest && (idlest[1].load < loadPerThread || this.#loads.size >= threadCount)) return idlest;
    const worker = new Worker(this.script, { workerData, resourceLimits: SHORT_PAUSES });
    const thread: StreamThread<Functions, Event> = new StreamThread(worker, () => this.#loads.delete(thread));
    const state = { load: 0, hasCore: false };
    this.#loads.set(thread, state);
    return [thread, state] as const;
  }
}
