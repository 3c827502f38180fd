import { Worker } from "node:worker_threads";
import { type BirpcReturn, createBirpc } from "birpc";
import {
  backgroundLoop,
  clipEdges,
  type Impairments,
  muffled,
  type StreamReport,
  seededRandom,
} from "../../../media/index.js";
import { InputError } from "../../input/errors.js";
import type { Connection, Dialler, DialRequest, Ending, Line } from "../line.js";
import { parseWebSocketUrl } from "./address.js";
import type { WebSocketProtocol } from "./framing.js";
import type { DiallerFunctions, SocketEvent, SocketOptions, WorkerFunctions } from "./protocol.js";

export { shownUrl } from "./address.js";
export { WEBSOCKET_PROTOCOLS, type WebSocketProtocol } from "./framing.js";

/** Twilio always names a called number. This one is reserved for fiction. */
const CALLED_NUMBER = "+12025550199";

const PACKET_IMPAIRMENTS = { loss: "loss", jitterMs: "jitter", reorder: "reordering", delayMs: "delay" };

export interface WebSocketDiallerOptions {
  target: string;
  protocol: WebSocketProtocol;
  connectTimeoutMs: number;
  /** Certificates to trust for `wss:`, in PEM. */
  ca?: string | undefined;
}

interface Thread {
  worker: Worker;
  remote: BirpcReturn<WorkerFunctions, DiallerFunctions>;
  listeners: Map<number, (event: SocketEvent) => void>;
}

/** Refuses the impairments that only packets can suffer. */
export function checkWebSocketImpairments(impairments: Impairments | undefined): void {
  const named = Object.entries(PACKET_IMPAIRMENTS).flatMap(([key, name]) =>
    impairments?.[key as keyof Impairments] ? name : [],
  );
  if (named.length === 0) return;
  throw new InputError(
    `a WebSocket line has no packets, so it cannot have ${named.join(" or ")}: dial the agent over SIP, or keep to noise and muffling`,
  );
}

/** Places calls to one WebSocket address. */
export class WebSocketDialler implements Dialler {
  /** `voice_ws` is heard and recorded at 16 kHz, like any wideband call, and converted at the socket. */
  readonly sampleRateHz: number;
  #thread: Thread | undefined;
  #nextId = 0;

  constructor(private readonly options: WebSocketDiallerOptions) {
    parseWebSocketUrl(options.target);
    this.sampleRateHz = options.protocol === "twilio" ? 8000 : 16_000;
  }

  async dial(request: DialRequest): Promise<Connection> {
    checkWebSocketImpairments(request.impairments);
    const options = await this.#socketOptions(request);
    this.#thread ??= this.#spawn();
    const { remote, listeners } = this.#thread;
    const id = this.#nextId++;
    const dropped = new Promise<Ending>((drop) => {
      listeners.set(id, (event) => {
        if (event.type === "dropped") drop(event.ending);
        else if (event.type === "warning") request.onWarning(event.warning);
        else request.listener(event);
      });
    });
    let report: Promise<StreamReport> | undefined;
    const hangUp = () => (report ??= remote.close(id).finally(() => listeners.delete(id)));

    const connecting = remote.connect(id, options);
    // If the thread has failed, `connecting` says so.
    const giveUp = () => void remote.giveUp(id).catch(() => {});
    request.signal.addEventListener("abort", giveUp);
    if (request.signal.aborted) giveUp();
    const { zeroMs, openAtMs, failure } = await connecting.finally(() =>
      request.signal.removeEventListener("abort", giveUp),
    );

    const attempt = { zeroMs, ringAtMs: undefined, answerAtMs: openAtMs, sipStatus: null };
    if (openAtMs === undefined) {
      const status = failure?.reason === "rejected" || failure?.reason === "unreachable" ? failure.reason : "no-answer";
      return { ...attempt, status, ending: failure, report: await hangUp() };
    }
    const { sampleRateHz } = this;
    const { muffle = 0, seed = 0 } = request.impairments ?? {};
    const muffleDraw = seededRandom(seed, "muffle");
    const line: Line = {
      codec: options.protocol === "twilio" ? "PCMU" : "L16",
      sampleRateHz,
      farEnd: new URL(options.url).host,
      dropped,
      play(clean) {
        const samples = muffleDraw() < Number(muffle) ? muffled({ samples: clean, sampleRateHz }) : clean;
        return remote.play(id, samples, clipEdges({ samples, sampleRateHz }));
      },
      press: (keys) => remote.press(id, keys),
      stop: async () => remote.stop(id),
      status: async () => remote.status(id),
      hangUp,
    };
    return { ...attempt, status: "answered", line };
  }

  async close(): Promise<void> {
    const thread = this.#thread;
    this.#thread = undefined;
    thread?.remote.$close();
    await thread?.worker.terminate();
  }

  async #socketOptions(request: DialRequest): Promise<SocketOptions> {
    const { noise, seed } = request.impairments ?? {};
    const { target, protocol, connectTimeoutMs, ca } = this.options;
    const call = { "X-Dialbench": request.callId, "X-Dialbench-Url": request.callUrl };
    return {
      url: parseWebSocketUrl(request.target ?? target).href,
      protocol,
      sampleRateHz: this.sampleRateHz,
      headers: { ...request.headers, ...call },
      parameters: { ...call, from_number: request.from ?? "", to_number: CALLED_NUMBER },
      connectTimeoutMs,
      ca,
      unrecorded: request.unrecorded,
      background: noise && (await backgroundLoop(noise, this.sampleRateHz, seed)),
    };
  }

  #spawn(): Thread {
    const worker = new Worker(new URL("./worker.js", import.meta.url));
    const listeners: Thread["listeners"] = new Map();
    const remote = createBirpc<WorkerFunctions, DiallerFunctions>(
      { emit: (id, event) => listeners.get(id)?.(event) },
      { post: (message) => worker.postMessage(message), on: (handle) => worker.on("message", handle), timeout: -1 },
    );
    worker.on("error", (error: Error) => {
      this.#thread = undefined;
      for (const listener of listeners.values()) listener({ type: "failed", cause: error.message });
      remote.$close(error);
    });
    return { worker, remote, listeners };
  }
}
