/** The main thread's side of media: a pool of worker threads, and a handle for each stream on them. */

import { randomInt } from "node:crypto";
import { Worker } from "node:worker_threads";
import { backgroundLoop } from "../impairment/background.js";
import { checkImpairments } from "../impairment/impairments.js";
import { chooseEngine } from "../sockets/udp-socket.js";
import type {
  Address,
  Route,
  StreamEvent,
  StreamOptions,
  StreamReport,
  WorkerFunctions,
  WorkerSettings,
} from "./protocol.js";
import { type StreamControls, StreamThread } from "./stream-thread.js";

/** A small nursery is collected often and briefly, and is too small to bring on full collections. */
const SHORT_PAUSES = { maxYoungGenerationSizeMb: 6 };

export interface MediaStream extends StreamControls {
  /** For RTP. RTCP is received there and on the next port. */
  readonly port: number;
  /** What the STUN server saw, if one was named. */
  readonly publicAddress: Address | undefined;
  /** Starts sending, silence included, one packet every 20 ms. */
  start(route: Route, answeredAtMs: number): Promise<void>;
  /** Before `start`, as for early media, it sets the keys and formats and sends nothing. */
  reroute(route: Route): Promise<void>;
  /** Emits what was still being heard, then resolves with a recording that begins at `recordFromMs`. */
  close(recordFromMs: number): Promise<StreamReport>;
}

type Thread = StreamThread<WorkerFunctions>;

export class MediaEngine {
  readonly #threads = new Set<Thread>();
  #nextId = 0;
  /** Random, so that two processes on a large machine seldom choose the same cores. */
  #nextPlace = randomInt(1024);

  /** Another thread is started, up to `threadCount`, when each has `streamsPerThread`. */
  constructor(
    private readonly threadCount = 1,
    private readonly streamsPerThread = 1,
    private readonly engine = chooseEngine().name,
  ) {}

  async open(options: StreamOptions, listener: (event: StreamEvent) => void): Promise<MediaStream> {
    const { sampleRateHz } = options;
    if (![8000, 16_000].includes(sampleRateHz)) throw new RangeError(`a stream cannot run at ${sampleRateHz} Hz`);
    checkImpairments(options.impairments ?? {});
    const { noise, ...impairments } = options.impairments ?? {};
    const background = noise && (await backgroundLoop(noise, sampleRateHz, impairments.seed));

    const thread = this.#leastBusy();
    const { remote, listeners } = thread;
    const id = this.#nextId++;
    listeners.set(id, listener);
    const address = await remote.open(id, { ...options, impairments, background }).catch((error: unknown) => {
      listeners.delete(id);
      throw error;
    });
    let report: Promise<StreamReport> | undefined;
    return {
      ...address,
      ...thread.controlsOf(id, sampleRateHz, options.impairments),
      start: (route, answeredAtMs) => remote.start(id, route, answeredAtMs),
      reroute: (route) => remote.reroute(id, route),
      close(recordFromMs) {
        report ??= remote.close(id, recordFromMs).finally(() => listeners.delete(id));
        return report;
      },
    };
  }

  async close(): Promise<void> {
    const threads = [...this.#threads];
    this.#threads.clear();
    // Ending a thread in the middle of a native codec's call would abort the process.
    await Promise.allSettled(threads.map(({ remote }) => remote.halt()));
    await Promise.all(threads.map((thread) => thread.close()));
  }

  #leastBusy(): Thread {
    const [idlest] = [...this.#threads].sort((a, b) => a.listeners.size - b.listeners.size);
    return idlest && (idlest.listeners.size < this.streamsPerThread || this.#threads.size >= this.threadCount)
      ? idlest
      : this.#spawn();
  }

  #spawn(): Thread {
    const worker = new Worker(new URL("./worker.js", import.meta.url), {
      workerData: { engine: this.engine, place: this.#nextPlace++ } satisfies WorkerSettings,
      resourceLimits: SHORT_PAUSES,
    });
    const thread: Thread = new StreamThread(worker, () => this.#threads.delete(thread));
    this.#threads.add(thread);
    return thread;
  }
}
