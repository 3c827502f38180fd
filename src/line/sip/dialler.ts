import { nowMs } from "../../../media/index.js";
import { OfferAnswer, type Outcome, parseSipUri, SdpError } from "../../../sip/index.js";
import { messageOf } from "../../input/errors.js";
import type { Connection, Dialler, DialRequest } from "../line.js";
import { looksLikeNumber } from "../phone-number.js";
import { RateLimiter } from "../rate-limiter.js";
import { checkOnward, failureOf, invite } from "./invite.js";
import { type Leg, SipLine } from "./line.js";
import type { OpenMedia, SipPhone } from "./phone.js";
import { type Callee, sampleRateOf } from "./settings.js";
import { isTarget } from "./target.js";
import { through } from "./trunk.js";

/** Places calls to one SIP address. */
export class SipDialler implements Dialler {
  readonly sampleRateHz: number;
  readonly #rateLimiter: RateLimiter;

  constructor(
    private readonly phone: SipPhone,
    private readonly callee: Callee,
  ) {
    this.sampleRateHz = sampleRateOf(callee);
    this.#rateLimiter = new RateLimiter(callee.trunk?.callsPerSecond);
  }

  async dial(request: DialRequest): Promise<Connection> {
    const { phone, callee } = this;
    const uri = request.target ?? callee.target;
    const media = await phone.openMedia({ ...callee, ...request, farHost: parseSipUri(uri).host });
    const sdp = new OfferAnswer(media.local);
    const warn = (description: string) => request.onWarning(`a malformed SIP message was ignored: ${description}`);
    phone.malformedListeners.add(warn);
    const attempt = await this.#invite(uri, sdp, request);
    phone.malformedListeners.delete(warn);

    const { outcome, ...moments } = attempt;
    const { zeroMs } = moments;
    if (outcome.kind !== "answered") {
      const status = outcome.kind === "cancelled" ? "no-answer" : outcome.kind;
      const ending = request.signal.aborted && status === "no-answer" ? undefined : failureOf(attempt, callee);
      return { ...moments, answerAtMs: undefined, status, ending, report: await media.stream.close(zeroMs) };
    }

    const answered = { ...moments, answerAtMs: outcome.atMs, status: "answered" as const };
    const follow = (target: string) => this.#follow(target, media, request);
    try {
      const line = await SipLine.connect(media, legOf(outcome, sdp), callee, { ...answered, ...request, follow });
      return { ...answered, line };
    } catch (error) {
      const atMs = nowMs();
      const [report] = await Promise.all([media.stream.close(zeroMs), outcome.dialog.hangUp()]);
      if (!(error instanceof SdpError)) throw error;
      const detail = `answered, but the answer cannot be used: ${error.message}`;
      return { ...answered, ending: { by: "caller", reason: "bad-sdp", detail, atMs }, report };
    }
  }

  close(): Promise<void> {
    return this.phone.close();
  }

  /** Calls that were let in evenly can bunch up while their media is opened, and a trunk counts INVITEs. */
  async #invite(uri: string, sdp: OfferAnswer, request: DialRequest) {
    // A call that is stopped while it waits gets its outcome from `invite`.
    await this.#rateLimiter.turn(request.signal).catch(() => {});
    return invite(this.phone.signalling, { uri, sdp: sdp.offer() }, this.callee, request);
  }

  #follow(target: string, media: OpenMedia, request: DialRequest): Promise<Leg> | undefined {
    const named = request.followTransfers?.find((wanted) => isTarget(target, wanted));
    return named === undefined ? undefined : this.#dialOnward(target, named, media, request);
  }

  /** A number goes through our own trunk, whatever host the far end put after it. */
  async #dialOnward(target: string, named: string, media: OpenMedia, request: DialRequest): Promise<Leg> {
    const { callee } = this;
    let uri = target.replace(/\?.*/, "");
    try {
      if (callee.trunk && looksLikeNumber(named)) uri = through(callee.trunk, named);
      checkOnward(callee.target, uri);
    } catch (error) {
      throw new Error(`${target} ${messageOf(error)}`);
    }
    const sdp = new OfferAnswer(media.local);
    const attempt = await this.#invite(uri, sdp, request);
    const { outcome } = attempt;
    if (outcome.kind !== "answered") throw new Error(failureOf(attempt, callee).detail);
    try {
      return legOf(outcome, sdp);
    } catch (error) {
      await outcome.dialog.hangUp();
      throw error;
    }
  }
}

function legOf({ dialog, headers, sdp: answer }: Extract<Outcome, { kind: "answered" }>, sdp: OfferAnswer): Leg {
  if (!answer) throw new SdpError("it holds no SDP");
  const opening = { response: headers, role: "uac", allow: headers.allow } as const;
  return { dialog, sdp, negotiated: sdp.acceptAnswer(answer), opening };
}
