import { lookup } from "node:dns/promises";
import { isIPv6 } from "node:net";
import { type Codec, findCodec, TELEPHONE_EVENT } from "../../media/codecs.js";
import type { MediaEngine, MediaStream } from "../../media/engine.js";
import type { Route } from "../../media/protocol.js";
import { type Negotiated, OfferAnswer, SdpError } from "../../sip/sdp.js";
import type { Dialog, DialogEnd, DialogRequest } from "../../sip/signalling.js";
import { messageOf } from "../errors.js";
import type { Ending, Line, LineListener } from "./line.js";

export const SAMPLE_RATE_HZ = 8000;

/** One call's RTP stream and the SDP that describes it. It becomes a `Line` once there is a dialog. */
export class SipMedia {
  static async open(engine: MediaEngine, host: string, codecs: readonly Codec[], listener: LineListener) {
    const formats = [...codecs.map(({ format }) => format), TELEPHONE_EVENT];
    const stream = await engine.open({ host, sampleRateHz: SAMPLE_RATE_HZ, receive: formats }, listener);
    return new SipMedia(stream, new OfferAnswer({ host, port: stream.port, formats }), host);
  }

  private constructor(
    readonly stream: MediaStream,
    readonly sdp: OfferAnswer,
    private readonly host: string,
  ) {}

  /** Starts sending. Throws `SdpError` if the far end's address cannot be used. */
  async connect(
    dialog: Dialog,
    negotiated: Negotiated,
    call: { zeroMs: number; answerAtMs: number; onWarning(warning: string): void },
  ): Promise<Line> {
    const { stream } = this;
    dialog.onRequest((request) => {
      this.#renegotiate(request).catch((error: unknown) => call.onWarning(`${request.method}: ${messageOf(error)}`));
    });
    await stream.start(await this.#route(negotiated), call.answerAtMs);
    return {
      codec: negotiated.send.map(({ name }) => findCodec(name)).find(Boolean)?.format.name ?? "",
      sampleRateHz: SAMPLE_RATE_HZ,
      farEnd: negotiated.host,
      dropped: new Promise((resolve) => void dialog.ended.then((end) => end.by !== "local" && resolve(endingOf(end)))),
      play: stream.play,
      press: stream.press,
      stop: stream.stop,
      status: stream.status,
      async hangUp() {
        const [report] = await Promise.all([stream.close(call.zeroMs), dialog.hangUp()]);
        return report;
      },
    };
  }

  async #route({ host, port, send, receive, direction }: Negotiated): Promise<Route> {
    const { address } = await lookup(host, { family: isIPv6(this.host) ? 6 : 4 }).catch(() => {
      throw new SdpError(`the media address ${host} cannot be resolved`);
    });
    return { host: address, port, send, receive, sending: direction === "sendrecv" || direction === "sendonly" };
  }

  async #renegotiate(request: DialogRequest): Promise<void> {
    if (request.method !== "INVITE") {
      await request.respond(501, "Not Implemented");
      return;
    }
    if (!request.body) {
      const answer = await request.respond(200, "OK", { sdp: this.sdp.offer() });
      if (answer) await this.stream.reroute(await this.#route(this.sdp.acceptAnswer(answer)));
      return;
    }
    try {
      const { sdp, negotiated } = this.sdp.answer(request.body);
      await this.stream.reroute(await this.#route(negotiated));
      await request.respond(200, "OK", { sdp });
    } catch (error) {
      await request.respond(488, "Not Acceptable Here");
      throw error;
    }
  }
}

function endingOf({ by, atMs }: DialogEnd): Ending {
  return by === "remote"
    ? { by: "agent", reason: "hung-up", atMs }
    : { by: "network", reason: "no-ack", detail: "our 200 was never acknowledged", atMs };
}
