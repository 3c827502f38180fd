/** An answered SIP call as a `Line`: one RTP stream, steered by the session above it. */
import { lookup } from "node:dns/promises";
import { isIPv6 } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { findCodec, nowMs, type Played, type Route, type StreamReport } from "../../../media/index.js";
import {
  type Dialog,
  type DialogEnd,
  KEY_MS,
  type Negotiated,
  type OfferAnswer,
  type Opening,
  SdpError,
  Session,
} from "../../../sip/index.js";
import { messageOf } from "../../input/errors.js";
import type { Ending, Line, LineListener } from "../line.js";
import type { OpenMedia } from "./phone.js";
import { type AudioSettings, sampleRateOf } from "./settings.js";

/** After a transfer is reported done, the far end has this long to hang up before we do. */
const TRANSFER_BYE_MS = 2000;

/** A dialog, and what was agreed when it was set up. */
export interface Leg {
  dialog: Dialog;
  sdp: OfferAnswer;
  negotiated: Negotiated;
  opening: Opening;
}

export interface LineCall {
  zeroMs: number;
  answerAtMs: number;
  listener: LineListener;
  onWarning(warning: string): void;
  /** Dials a transfer's target, or returns nothing if it is not one to follow. Rejects if it cannot be reached. */
  follow?(target: string): Promise<Leg> | undefined;
}

export class SipLine implements Line {
  readonly sampleRateHz: number;
  readonly dropped: Promise<Ending>;
  readonly play: Line["play"];
  readonly stop: Line["stop"];
  readonly status: Line["status"];
  readonly listen: Line["listen"];
  #drop!: (ending: Ending) => void;
  #session: Session;
  #negotiated: Negotiated;
  #held = false;
  #closed = false;
  #transfer: { done: Promise<void>; ending?: Ending } | undefined;

  /** Starts sending. Throws `SdpError` if the far end's address cannot be used. */
  static async connect(media: OpenMedia, leg: Leg, audio: AudioSettings, call: LineCall): Promise<SipLine> {
    const route = await routeOf(leg.negotiated, media);
    const started = media.stream.start(route, call.answerAtMs);
    const line = new SipLine(media, leg, audio, call);
    line.#noteHold(route, call.answerAtMs);
    await started;
    return line;
  }

  private constructor(
    private readonly media: OpenMedia,
    leg: Leg,
    private readonly audio: AudioSettings,
    private readonly call: LineCall,
  ) {
    ({ play: this.play, stop: this.stop, status: this.status, listen: this.listen } = media.stream);
    this.sampleRateHz = sampleRateOf(audio);
    this.dropped = new Promise((resolve) => {
      this.#drop = resolve;
    });
    this.#negotiated = leg.negotiated;
    this.#session = this.#sessionOf(leg);
  }

  get codec(): string {
    return this.#negotiated.send.map(({ name }) => findCodec(name)).find(Boolean)?.format.name ?? "";
  }

  get encrypted(): boolean {
    return this.#negotiated.srtp !== undefined;
  }

  get farEnd(): string {
    return this.#negotiated.host;
  }

  async press(keys: string): Promise<Played | undefined> {
    if (this.audio.dtmfMode !== "info") return this.media.stream.press(keys);
    const startMs = nowMs();
    let endMs = startMs;
    for (const [index, key] of [...keys].entries()) {
      if (index > 0) await sleep(KEY_MS);
      if (this.#closed) return { startMs, endMs, cutOff: true };
      endMs = nowMs();
      await this.#session.sendDigit(key);
    }
    return { startMs, endMs, cutOff: false };
  }

  async hangUp(): Promise<StreamReport> {
    this.#closed = true;
    const [report] = await Promise.all([this.media.stream.close(this.call.zeroMs), this.#session.dialog.hangUp()]);
    return report;
  }

  #sessionOf({ dialog, sdp, opening }: Leg): Session {
    const { listener, onWarning } = this.call;
    const isCurrent = () => this.#session === session && !this.#closed;
    const session: Session = new Session(dialog, sdp, opening, {
      onWarning,
      onMedia: async (negotiated, atMs) => void (isCurrent() && (await this.#use(negotiated, atMs))),
      onDigit: (key, atMs, durationMs) =>
        listener({ type: "key", press: { key, startMs: atMs - durationMs, endMs: atMs, byInfo: true } }),
      onExpired: (detail) =>
        isCurrent() && this.#drop({ by: "network", reason: "session-expired", detail, atMs: nowMs() }),
      onTransfer: (target, atMs, report) => {
        listener({ type: "transfer", target, atMs });
        const following = this.call.follow?.(target);
        const ending: Ending = { by: "agent", reason: "transferred", atMs };
        this.#transfer = following
          ? { done: this.#moveTo(following, report) }
          : { done: this.#leave(ending, report), ending };
      },
    });
    void dialog.ended.then(async (end) => {
      const ending = this.#transfer?.ending;
      if (!ending) await this.#transfer?.done;
      if (end.by !== "local" && isCurrent()) this.#drop(ending ?? endingOf(end));
    });
    return session;
  }

  async #leave(ending: Ending, report: (status: string) => Promise<void>): Promise<void> {
    await Promise.race([report("200 OK"), sleep(TRANSFER_BYE_MS, undefined, { ref: false })]);
    await sleep(TRANSFER_BYE_MS, undefined, { ref: false });
    this.#drop(ending);
  }

  /** The stream stays, so the recording and the clock run on. */
  async #moveTo(following: Promise<Leg>, report: (status: string) => Promise<void>): Promise<void> {
    const previous = this.#session.dialog;
    let leg: Leg | undefined;
    try {
      leg = await following;
      await this.#use(leg.negotiated, nowMs());
      if (this.#closed) return await leg.dialog.hangUp();
      this.#session = this.#sessionOf(leg);
      void report("200 OK").then(() => previous.hangUp());
    } catch (error) {
      this.call.onWarning(`the transfer failed: ${messageOf(error)}`);
      await Promise.all([leg?.dialog.hangUp(), report("503 Service Unavailable")]);
    }
  }

  async #use(negotiated: Negotiated, atMs: number): Promise<void> {
    const route = await routeOf(negotiated, this.media);
    this.#negotiated = negotiated;
    this.#noteHold(route, atMs);
    await this.media.stream.reroute(route);
  }

  #noteHold({ held = false }: Route, atMs: number): void {
    if (held !== this.#held) this.call.listener({ type: "hold", held, atMs });
    this.#held = held;
  }
}

async function routeOf({ host, direction, ...rest }: Negotiated, { local }: OpenMedia): Promise<Route> {
  const { address } = await lookup(host, { family: isIPv6(local.host) ? 6 : 4 }).catch(() => {
    throw new SdpError(`the media address ${host} cannot be resolved`);
  });
  const sending = direction === "sendrecv" || direction === "sendonly";
  const rtcp = rest.rtcp !== "mux" && rest.rtcp.host === host ? { port: rest.rtcp.port } : rest.rtcp;
  return { ...rest, host: address, rtcp, sending, held: !sending };
}

function endingOf({ by, atMs }: DialogEnd): Ending {
  if (by === "backend") {
    const detail = "the connection to the drachtio server was lost: check that it is running";
    return { by: "harness", reason: "harness-error", detail, atMs };
  }
  return by === "remote"
    ? { by: "agent", reason: "hung-up", atMs }
    : { by: "network", reason: "no-ack", detail: "our 200 was never acknowledged: check the public address", atMs };
}
