/** What goes on within an answered call, on any back end: new offers, session timers, digits and transfers. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Negotiated, OfferAnswer } from "../sdp.js";
import type { Dialog, DialogRequest, Headers } from "../signalling.js";
import { DTMF_RELAY, digitBody, readDigit } from "./digits.js";
import { afterTooSmall, SessionTimer, timerReply } from "./session-timer.js";

const SDP = "application/sdp";
/** RFC 3261 section 14.1 has a request that met glare wait a moment. */
const GLARE_WAIT_MS = 2100;
const MAX_REFRESH_TRIES = 3;

export interface SessionListener {
  /** Rejects if the media cannot be used. */
  onMedia(negotiated: Negotiated, atMs: number): Promise<void>;
  onDigit(key: string, atMs: number, durationMs: number): void;
  /** `report` tells the far end how the transfer went, as a status line such as "200 OK". */
  onTransfer(target: string, atMs: number, report: (status: string) => Promise<void>): void;
  onExpired(detail: string): void;
  onWarning(warning: string): void;
}

/** The 2xx that set the call up, our role in that transaction, and the methods that the far end allows. */
export interface Opening {
  response: Headers;
  role: "uac" | "uas";
  allow: string | undefined;
}

/** The address in a Refer-To header. */
export const referTarget = (value: string): string | undefined =>
  (/<([^>]*)>/.exec(value)?.[1] ?? value.split(";")[0])?.trim();

export class Session {
  readonly #timer = new SessionTimer({
    refresh: (intervalS) => this.#warnOf("the session refresh", this.#refresh(intervalS)),
    expire: (intervalS) => this.listener.onExpired(`the far end did not refresh the session within ${intervalS} s`),
  });

  constructor(
    readonly dialog: Dialog,
    private readonly sdp: OfferAnswer,
    private readonly opening: Opening,
    private readonly listener: SessionListener,
  ) {
    dialog.onRequest((request) => this.#warnOf(request.method, this.#handle(request)));
    this.#timer.restart(opening.response, opening.role);
    void dialog.ended.then(() => this.#timer.stop());
  }

  async sendDigit(key: string): Promise<void> {
    const { status, reason } = await this.dialog.request("INFO", { contentType: DTMF_RELAY, body: digitBody(key) });
    if (status >= 300) this.listener.onWarning(`a key press by INFO was answered with ${status} ${reason}`);
  }

  #handle(request: DialogRequest): Promise<unknown> {
    if (request.method === "INVITE" || request.method === "UPDATE") return this.#renegotiate(request);
    if (request.method === "REFER") return this.#transfer(request);
    if (request.method !== "INFO") return request.respond(501, "Not Implemented");
    const digit = readDigit(request.headers["content-type"] ?? "", request.body);
    if (digit) this.listener.onDigit(digit.key, request.atMs, digit.durationMs);
    return digit || !request.body
      ? request.respond(200, "OK")
      : request.respond(415, "Unsupported Media Type", { headers: { Accept: DTMF_RELAY } });
  }

  async #renegotiate(request: DialogRequest): Promise<void> {
    const { method, sdp: offer, atMs } = request;
    let sdp: string | undefined;
    try {
      const answer = offer ? this.sdp.answer(offer) : undefined;
      if (answer) await this.listener.onMedia(answer.negotiated, atMs);
      sdp = answer?.sdp ?? (method === "INVITE" ? this.sdp.offer() : undefined);
    } catch (error) {
      await request.respond(488, "Not Acceptable Here");
      throw error;
    }
    const headers = timerReply(request.headers);
    this.#timer.restart(headers, "uas");
    const ackBody = await request.respond(200, "OK", { headers, sdp });
    if (!offer && ackBody) await this.listener.onMedia(this.sdp.acceptAnswer(ackBody), atMs);
  }

  async #transfer(request: DialogRequest): Promise<void> {
    const target = referTarget(request.headers["refer-to"] ?? request.headers.r ?? "");
    if (!target) {
      await request.respond(400, "Missing Refer-To");
      throw new Error("it names no target");
    }
    // RFC 4488 lets the far end do without news of the transfer.
    const wantsNews = !/^\s*false/i.test(request.headers["refer-sub"] ?? "");
    const id = Number.parseInt(request.headers.cseq ?? "", 10);
    const notify = async (status: string, state: string) => {
      if (!wantsNews) return;
      const headers = { Event: Number.isNaN(id) ? "refer" : `refer;id=${id}`, "Subscription-State": state };
      await this.dialog.request("NOTIFY", { headers, contentType: "message/sipfrag", body: `SIP/2.0 ${status}\r\n` });
    };
    const trying = request
      .respond(202, "Accepted", { headers: wantsNews ? {} : { "Refer-Sub": "false" } })
      .then(() => notify("100 Trying", "active;expires=60"));
    this.listener.onTransfer(target, request.atMs, (status) =>
      trying.then(() => notify(status, "terminated;reason=noresource")),
    );
    await trying;
  }

  async #refresh(intervalS: number): Promise<void> {
    const byUpdate = /\bUPDATE\b/.test(this.opening.allow ?? "");
    let headers: Headers = { Supported: "timer", "Session-Expires": `${intervalS};refresher=uac` };
    for (let tries = 1; ; tries++) {
      const response = await (byUpdate
        ? this.dialog.request("UPDATE", { headers })
        : this.dialog.request("INVITE", { headers, contentType: SDP, body: this.sdp.unchanged }));
      const { status, reason, sdp, atMs } = response;
      if (status < 300) {
        this.#timer.restart(response.headers, "uac");
        return sdp && !byUpdate ? this.listener.onMedia(this.sdp.acceptAnswer(sdp), atMs) : undefined;
      }
      const failure = `it was answered with ${status} ${reason}`;
      if (status === 408 || status === 481) return this.listener.onExpired(`the session refresh failed: ${failure}`);
      if (tries === MAX_REFRESH_TRIES || (status !== 422 && status !== 491)) throw new Error(failure);
      if (status === 491) await sleep(GLARE_WAIT_MS, undefined, { ref: false });
      headers = { ...headers, ...afterTooSmall(response.headers) };
    }
  }

  #warnOf(what: string, work: Promise<unknown>): void {
    work.catch((error: Error) => this.listener.onWarning(`${what}: ${error.message}`));
  }
}
