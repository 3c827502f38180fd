/** The main thread's side of media: a pool of worker threads, and a handle for each stream on them. */
import { Worker } from "node:worker_threads";
import { type BirpcReturn, createBirpc } from "birpc";
import { clipEdges } from "../hearing/speech-edges.js";
import { backgroundLoop } from "../impairment/background.js";
import { muffled } from "../impairment/filters.js";
import { checkImpairments } from "../impairment/impairments.js";
import { seededRandom } from "../impairment/random.js";
import type { Played } from "../rtp/sender.js";
import type {
  Address,
  EngineFunctions,
  Route,
  StreamEvent,
  StreamOptions,
  StreamReport,
  StreamStatus,
  WorkerFunctions,
} from "./protocol.js";

/** Packets die young. A small nursery is collected often and briefly, and is too small to bring on full collections. */
const SHORT_PAUSES = { maxYoungGenerationSizeMb: 6 };

export interface MediaStream {
  /** For RTP. RTCP is received there and on the next port. */
  readonly port: number;
  /** What the STUN server saw, if one was named. */
  readonly publicAddress: Address | undefined;
  /** Starts sending, silence included, one packet every 20 ms. */
  start(route: Route, answeredAtMs: number): Promise<void>;
  /** Before `start`, as for early media, it sets the keys and formats and sends nothing. */
  reroute(route: Route): Promise<void>;
  /** Queues audio at the stream's rate. The times are those of its sound, without the silence around it. */
  play(samples: Int16Array): Promise<Played | undefined>;
  press(keys: string): Promise<Played | undefined>;
  /** Drops what is queued. */
  stop(): Promise<void>;
  status(): Promise<StreamStatus>;
  /** Emits what was still being heard, then resolves with a recording that begins at `recordFromMs`. */
  close(recordFromMs: number): Promise<StreamReport>;
}

interface Thread {
  worker: Worker;
  remote: BirpcReturn<WorkerFunctions, EngineFunctions>;
  listeners: Map<number, (event: StreamEvent) => void>;
}

export class MediaEngine {
  readonly #threads = new Set<Thread>();
  #nextId = 0;

  /** Another thread is started, up to `threadCount`, when each has `streamsPerThread`. */
  constructor(
    private readonly threadCount = 1,
    private readonly streamsPerThread = 1,
  ) {}

  async open(options: StreamOptions, listener: (event: StreamEvent) => void): Promise<MediaStream> {
    const { sampleRateHz } = options;
    if (![8000, 16_000].includes(sampleRateHz)) throw new RangeError(`a stream cannot run at ${sampleRateHz} Hz`);
    checkImpairments(options.impairments ?? {});
    const { noise, muffle = 0, ...impairments } = options.impairments ?? {};
    const background = noise && (await backgroundLoop(noise, sampleRateHz, impairments.seed));
    const muffleDraw = seededRandom(impairments.seed ?? 0, "muffle");

    const { remote, listeners } = this.#leastBusy();
    const id = this.#nextId++;
    listeners.set(id, listener);
    const address = await remote.open(id, { ...options, impairments, background }).catch((error: unknown) => {
      listeners.delete(id);
      throw error;
    });
    let report: Promise<StreamReport> | undefined;
    return {
      ...address,
      start: (route, answeredAtMs) => remote.start(id, route, answeredAtMs),
      reroute: (route) => remote.reroute(id, route),
      play(clean) {
        const samples = muffleDraw() < Number(muffle) ? muffled({ samples: clean, sampleRateHz }) : clean;
        return remote.play(id, samples, clipEdges({ samples, sampleRateHz }));
      },
      press: (keys) => remote.press(id, keys),
      stop: async () => remote.stop(id),
      status: async () => remote.status(id),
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
    for (const { remote } of threads) remote.$close();
    await Promise.all(threads.map(({ worker }) => worker.terminate()));
  }

  #leastBusy(): Thread {
    const [idlest] = [...this.#threads].sort((a, b) => a.listeners.size - b.listeners.size);
    return idlest && (idlest.listeners.size < this.streamsPerThread || this.#threads.size >= this.threadCount)
      ? idlest
      : this.#spawn();
  }

  #spawn(): Thread {
    const worker = new Worker(new URL("./worker.js", import.meta.url), { resourceLimits: SHORT_PAUSES });
    const listeners: Thread["listeners"] = new Map();
    const remote = createBirpc<WorkerFunctions, EngineFunctions>(
      { emit: (id, event) => listeners.get(id)?.(event) },
      { post: (message) => worker.postMessage(message), on: (handle) => worker.on("message", handle), timeout: -1 },
    );
    const thread = { worker, remote, listeners };
    worker.on("error", (error: Error) => {
      this.#threads.delete(thread);
      for (const listener of listeners.values()) listener({ type: "failed", cause: error.message });
      remote.$close(error);
    });
    this.#threads.add(thread);
    return thread;
  }
}
