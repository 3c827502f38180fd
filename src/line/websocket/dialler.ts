import { backgroundLoop, type Impairments, type StreamReport, ThreadPool } from "../../../media/index.js";
import { InputError } from "../../input/errors.js";
import type { Connection, Dialler, DialRequest, Ending, Line } from "../line.js";
import { parseWebSocketUrl } from "./address.js";
import type { WebSocketProtocol } from "./framing.js";
import type { SocketEvent, SocketOptions, WorkerFunctions } from "./protocol.js";
import { signatureHeader, type TwilioAccount } from "./twilio-account.js";

export { shownUrl } from "./address.js";
export type { WebSocketProtocol } from "./framing.js";

/** Twilio always names a called number. This one is reserved for fiction. */
const CALLED_NUMBER = "+12025550199";

const PACKET_IMPAIRMENTS = { loss: "loss", jitterMs: "jitter", reorder: "reordering", delayMs: "delay" };

export interface WebSocketDiallerOptions {
  target: string;
  protocol: WebSocketProtocol;
  connectTimeoutMs: number;
  /** Certificates to trust for `wss:`, in PEM. */
  ca?: string | undefined;
  twilio?: TwilioAccount | undefined;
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

/** About what a line costs a thread, in RTP streams of plain G.711. */
const LOAD = 5;

/** Places calls to one WebSocket address. */
export class WebSocketDialler implements Dialler {
  /** `voice_ws` is heard and recorded at 16 kHz, like any wideband call, and converted at the socket. */
  readonly sampleRateHz: number;
  readonly #pool = new ThreadPool<WorkerFunctions, SocketEvent>(new URL("./worker.js", import.meta.url));

  constructor(private readonly options: WebSocketDiallerOptions) {
    parseWebSocketUrl(options.target);
    this.sampleRateHz = options.protocol === "twilio" ? 8000 : 16_000;
  }

  async dial(request: DialRequest): Promise<Connection> {
    checkWebSocketImpairments(request.impairments);
    const options = await this.#socketOptions(request);
    let drop = (_ending: Ending) => {};
    const dropped = new Promise<Ending>((resolve) => {
      drop = resolve;
    });
    const { id, thread, release } = this.#pool.add(LOAD, (event) => {
      if (event.type === "dropped") drop(event.ending);
      else if (event.type === "warning") request.onWarning(event.warning);
      else request.listener(event);
    });
    const { remote } = thread;
    let report: Promise<StreamReport> | undefined;
    const hangUp = () => (report ??= remote.close(id).finally(release));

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
    const line: Line = {
      codec: options.protocol === "twilio" ? "PCMU" : "L16",
      sampleRateHz,
      farEnd: new URL(options.url).host,
      dropped,
      ...thread.controlsOf(id, sampleRateHz, request.impairments),
      hangUp,
    };
    return { ...attempt, status: "answered", line };
  }

  close(): Promise<void> {
    return this.#pool.close();
  }

  async #socketOptions(request: DialRequest): Promise<SocketOptions> {
    const { noise, seed } = request.impairments ?? {};
    const { target, protocol, connectTimeoutMs, ca, twilio = {} } = this.options;
    const url = parseWebSocketUrl(request.target ?? target);
    const custom = { ...twilio.customParameters, ...request.customParameters };
    const call = { "X-Dialbench": request.callId, "X-Dialbench-Url": request.callUrl };
    return {
      url: url.href,
      protocol,
      sampleRateHz: this.sampleRateHz,
      headers: { ...call, ...signatureHeader(twilio, url) },
      parameters: { from_number: request.from ?? "", to_number: CALLED_NUMBER, ...custom, ...call },
      accountSid: twilio.accountSid,
      secrets: [twilio.authToken ?? "", ...Object.values(custom)],
      connectTimeoutMs,
      ca,
      unrecorded: request.unrecorded,
      background: noise && (await backgroundLoop(noise, this.sampleRateHz, seed)),
    };
  }
}
