import { nowMs } from "../../media/clock.js";
import type { Codec } from "../../media/codecs.js";
import { MediaEngine } from "../../media/engine.js";
import { startUserAgent } from "../../sip/embedded/user-agent.js";
import { localAddressFor } from "../../sip/local-address.js";
import { SdpError } from "../../sip/sdp.js";
import type { Outcome, Signalling } from "../../sip/signalling.js";
import { parseSipUri } from "../../sip/uri.js";
import type { Connection, Dialler, DialRequest, Ending } from "./line.js";
import { SAMPLE_RATE_HZ, SipMedia } from "./sip-media.js";

export interface SipDiallerOptions {
  target: string;
  fromUser: string;
  codecs: readonly Codec[];
  /** How long to wait for any response, and then for an answer. */
  responseTimeoutMs: number;
  ringTimeoutMs: number;
}

const REJECTION_HINTS: Record<number, string> = {
  401: "the far end wants credentials",
  403: "the far end does not accept calls from this address or number",
  404: "check the user part of the URI",
  407: "the far end wants credentials",
  480: "the agent is not running or not registered",
  486: "the agent is busy, or nothing is set up to take this call",
  488: "the far end accepts none of the offered codecs, or wants encrypted media",
  503: "the far end is overloaded or down",
};

/** Places calls to one SIP address. */
export class SipDialler implements Dialler {
  readonly sampleRateHz = SAMPLE_RATE_HZ;
  readonly #engine = new MediaEngine();

  static async start(options: SipDiallerOptions): Promise<SipDialler> {
    // A name that does not resolve is each call's failure, with a record that says so, and not the command's.
    const host = await localAddressFor(parseSipUri(options.target).host).catch(() => "127.0.0.1");
    const calls = new Set<DialRequest>();
    const signalling = await startUserAgent({
      host,
      responseTimeoutMs: options.responseTimeoutMs,
      onMalformed(description) {
        for (const call of calls) call.onWarning(`a malformed SIP message was ignored: ${description}`);
      },
    });
    return new SipDialler(options, signalling, calls);
  }

  private constructor(
    private readonly options: SipDiallerOptions,
    private readonly signalling: Signalling,
    /** Calls that are waiting for their answer. */
    private readonly dialling: Set<DialRequest>,
  ) {}

  async dial(request: DialRequest): Promise<Connection> {
    const media = await SipMedia.open(
      this.#engine,
      this.signalling.address.host,
      this.options.codecs,
      request.listener,
    );
    const { outcome, ringAtMs, sipStatus } = await this.#invite(request, media.sdp.offer());
    const zeroMs = outcome.sentAtMs;
    const attempt = { zeroMs, ringAtMs, sipStatus };
    if (outcome.kind !== "answered") {
      const status = outcome.kind === "cancelled" ? "no-answer" : outcome.kind;
      const ending = request.signal.aborted && status === "no-answer" ? undefined : this.#failure(outcome, ringAtMs);
      return { ...attempt, answerAtMs: undefined, status, ending, report: await media.stream.close(zeroMs) };
    }

    const answered = { ...attempt, answerAtMs: outcome.atMs, status: "answered" as const };
    try {
      if (!outcome.sdp) throw new SdpError("it holds no SDP");
      const negotiated = media.sdp.acceptAnswer(outcome.sdp);
      return { ...answered, line: await media.connect(outcome.dialog, negotiated, { ...answered, ...request }) };
    } catch (error) {
      const atMs = nowMs();
      const [report] = await Promise.all([media.stream.close(zeroMs), outcome.dialog.hangUp()]);
      if (!(error instanceof SdpError)) throw error;
      const detail = `answered, but the answer cannot be used: ${error.message}`;
      return { ...answered, ending: { by: "caller", reason: "bad-sdp", detail, atMs }, report };
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.signalling.close(), this.#engine.close()]);
  }

  async #invite(request: DialRequest, sdp: string) {
    let ringAtMs: number | undefined;
    let sipStatus: number | null = null;
    const call = this.signalling.invite({
      uri: this.options.target,
      fromUser: this.options.fromUser,
      headers: { "X-Dialbench": request.callId, "X-Dialbench-Url": request.callUrl },
      sdp,
      onProgress({ status, atMs }) {
        sipStatus = status;
        if (status >= 180) ringAtMs ??= atMs;
      },
    });
    let cancelled: Promise<void> | undefined;
    const cancel = () => {
      cancelled ??= call.cancel();
    };
    const ringTimer = setTimeout(cancel, this.options.ringTimeoutMs);
    request.signal.addEventListener("abort", cancel);
    if (request.signal.aborted) cancel();
    this.dialling.add(request);

    const outcome = await call.outcome;
    this.dialling.delete(request);
    clearTimeout(ringTimer);
    request.signal.removeEventListener("abort", cancel);
    await cancelled;
    return { outcome, ringAtMs, sipStatus: "status" in outcome ? outcome.status : sipStatus };
  }

  #failure(outcome: Exclude<Outcome, { kind: "answered" }>, ringAtMs: number | undefined): Ending {
    const { atMs } = outcome;
    if (outcome.kind === "unreachable") return { by: "network", reason: "unreachable", detail: outcome.cause, atMs };
    if (outcome.kind === "rejected") {
      const hint = REJECTION_HINTS[outcome.status];
      const detail = `rejected with ${outcome.status} ${outcome.reason}${hint ? `: ${hint}` : ""}`;
      return { by: "agent", reason: "rejected", detail, atMs };
    }
    const waited = `${ringAtMs === undefined ? "did not ring or answer in" : "rang for"} ${this.options.ringTimeoutMs / 1000} s`;
    const detail = `${waited}: check that the agent is running and is set up to take this call`;
    return { by: "caller", reason: "no-answer", detail, atMs };
  }
}
