/** The main thread's side of media: a pool of worker threads, and a handle for each stream on them. */

import { backgroundLoop } from "../impairment/background.js";
import { checkImpairments } from "../impairment/impairments.js";
import { chooseEngine } from "../sockets/udp-socket.js";
import type { Address, Route, StreamEvent, StreamOptions, StreamReport, WorkerFunctions } from "./protocol.js";
import type { StreamControls } from "./stream-thread.js";
import { ThreadPool } from "./thread-pool.js";

/** About what a stream costs a thread, in streams of plain G.711. */
function loadOf({ sampleRateHz, encrypted }: StreamOptions): number {
  return (sampleRateHz > 8000 ? 10 : 1) + (encrypted ? 2 : 0);
}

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

export class MediaEngine {
  readonly #pool: ThreadPool<WorkerFunctions>;

  constructor(threadCount?: number, loadPerThread?: number, engine = chooseEngine().name) {
    this.#pool = new ThreadPool(new URL("./worker.js", import.meta.url), {
      threadCount,
      loadPerThread,
      workerData: engine,
    });
  }

  async open(options: StreamOptions, listener: (event: StreamEvent) => void): Promise<MediaStream> {
    const { sampleRateHz } = options;
    if (![8000, 16_000].includes(sampleRateHz)) throw new RangeError(`a stream cannot run at ${sampleRateHz} Hz`);
    checkImpairments(options.impairments ?? {});
    const { noise, ...impairments } = options.impairments ?? {};
    const background = noise && (await backgroundLoop(noise, sampleRateHz, impairments.seed));

    const { id, thread, release } = this.#pool.add(loadOf(options), listener);
    const { remote } = thread;
    const address = await remote.open(id, { ...options, impairments, background }).catch((error: unknown) => {
      release();
      throw error;
    });
    let report: Promise<StreamReport> | undefined;
    return {
      ...address,
      ...thread.controlsOf(id, sampleRateHz, options.impairments),
      start: (route, answeredAtMs) => remote.start(id, route, answeredAtMs),
      reroute: (route) => remote.reroute(id, route),
      close(recordFromMs) {
        report ??= remote.close(id, recordFromMs).finally(release);
        return report;
      },
    };
  }

  close(): Promise<void> {
    // Ending a thread in the middle of a native codec's call would abort the process.
    return this.#pool.close(({ remote }) => remote.halt());
  }
}
