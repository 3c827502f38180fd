/** The main thread's side of a worker that carries streams, whether in RTP or on a WebSocket. */
import type { Worker } from "node:worker_threads";
import { type BirpcReturn, createBirpc } from "birpc";
import { muffled } from "../impairment/filters.js";
import { seededRandom } from "../impairment/random.js";
import type { Played } from "../rtp/playout.js";
import { clipOf } from "./clips.js";
import type { EmitFunctions, Impairments, LiveAudio, StreamEvent, StreamFunctions, StreamStatus } from "./protocol.js";

export interface StreamControls {
  /** Queues audio at the stream's rate. The times are those of its sound, without the silence around it. */
  play(samples: Int16Array): Promise<Played | undefined>;
  press(keys: string): Promise<Played | undefined>;
  /** Cuts off what is playing, and drops what is queued. */
  stop(): Promise<void>;
  status(): Promise<StreamStatus>;
  /** `from` is the `next` of the stretch before. It costs nothing while nobody asks. */
  listen(from?: number): Promise<LiveAudio>;
}

export class StreamThread<Functions extends StreamFunctions, Event = never> {
  readonly remote: BirpcReturn<Functions, EmitFunctions<Event | StreamEvent>>;
  /** By stream id. If the thread fails, each is told. */
  readonly listeners = new Map<number, (event: Event | StreamEvent) => void>();

  constructor(
    private readonly worker: Worker,
    onFailure: () => void,
  ) {
    this.remote = createBirpc<Functions, EmitFunctions<Event | StreamEvent>>(
      { emit: (id, event) => this.listeners.get(id)?.(event) },
      { post: (message) => worker.postMessage(message), on: (handle) => worker.on("message", handle), timeout: -1 },
    );
    worker.on("error", (error: Error) => {
      onFailure();
      for (const listener of this.listeners.values()) listener({ type: "failed", cause: error.message });
      this.remote.$close(error);
    });
  }

  controlsOf(id: number, sampleRateHz: number, { muffle = 0, seed = 0 }: Impairments = {}): StreamControls {
    const remote = this.remote as StreamFunctions;
    const muffleDraw = seededRandom(seed, "muffle");
    return {
      play(clean) {
        const samples = muffleDraw() < Number(muffle) ? muffled({ samples: clean, sampleRateHz }) : clean;
        const clip = clipOf({ samples, sampleRateHz });
        return remote.play(id, clip.samples, clip.sound);
      },
      press: (keys) => remote.press(id, keys),
      stop: async () => remote.stop(id),
      status: async () => remote.status(id),
      listen: async (from) => remote.listen(id, from),
    };
  }

  async keepToCore(place: number): Promise<void> {
    return (this.remote as StreamFunctions).keepToCore(place);
  }

  async close(): Promise<void> {
    this.remote.$close();
    await this.worker.terminate();
  }
}
