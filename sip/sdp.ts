/** Offer/answer (RFC 3264) for one audio stream. */
import { randomInt } from "node:crypto";
import { isIP, isIPv6 } from "node:net";
import { type MediaDescription, parse, type SessionDescription, write } from "sdp-transform";
import { type CryptoLine, Sdes, type SrtpKeys } from "./sdp-crypto.js";
import { SdpError } from "./sdp-error.js";
import { commonFormats, type Format, isSame, mergeByNumber } from "./sdp-formats.js";
import { isPort } from "./uri.js";

export { SdpError };

export type Direction = "sendrecv" | "sendonly" | "recvonly" | "inactive";

export interface Negotiated {
  host: string;
  port: number;
  /** Ours: `recvonly` when the far end has put us on hold. */
  direction: Direction;
  /** The common formats, spelt as ours are, with the far end's numbers and parameters, in its order. */
  send: Format[];
  /** Every number that may arrive: ours, and theirs where they do not clash. */
  receive: Format[];
  rtcp: "mux" | { port: number; host: string };
  srtp: SrtpKeys | undefined;
}

export interface LocalMedia {
  /** Where the far end should send. */
  host: string;
  port: number;
  formats: Format[];
  /** Audio must be encrypted. Without this it still is, when an offer asks for that. */
  srtp?: boolean | undefined;
}

/** What our audio line says apart from its formats and direction. */
interface AudioTransport {
  protocol: string;
  crypto: CryptoLine[];
  mux: boolean;
}

const RTP = /^RTP\/S?AVPF?$/;
const HOST_NAME = /^[\w.-]*[a-z][\w.-]*$/i;
const HOLD_ADDRESSES = new Set(["0.0.0.0", "::"]);

/** One call's negotiation. A description that is refused leaves it as it was. */
export class OfferAnswer {
  readonly #sdes = new Sdes();
  readonly #sessionId = randomInt(2 ** 31);
  #version = 0;
  #lastSent = "";
  /** A later offer must keep the m= lines and payload numbers already in use (section 8). */
  #lines: MediaDescription[];
  #formats: Format[];
  #transport: AudioTransport;

  constructor(private readonly local: LocalMedia) {
    this.#formats = local.formats;
    this.#transport = local.srtp
      ? { protocol: "RTP/SAVP", crypto: this.#sdes.offer(), mux: true }
      : { protocol: "RTP/AVP", crypto: [], mux: true };
    this.#lines = [this.#audioLine(local.formats, "sendrecv")];
  }

  /** The last offer or answer again, as a session refresh needs it. */
  get unchanged(): string {
    return this.#describe(this.#lines);
  }

  offer(): string {
    this.#lines = this.#lines.map((line) => (line.port === 0 ? line : this.#audioLine(this.#formats, "sendrecv")));
    return this.unchanged;
  }

  acceptAnswer(sdp: string): Negotiated {
    const session = parse(sdp);
    const encrypted = this.#transport.crypto.length > 0;
    const audio = audioOf(session, encrypted);
    const stream = negotiate(session, audio, this.#formats);
    if (!encrypted && isSecure(audio)) throw new SdpError("the far end answered plain RTP with RTP/SAVP: turn SRTP on");
    const srtp = encrypted ? this.#sdes.agree(audio.crypto ?? []).keys : undefined;
    return { ...stream, srtp, receive: mergeByNumber(this.#formats, stream.send) };
  }

  answer(offer: string): { sdp: string; negotiated: Negotiated } {
    const session = parse(offer);
    const mustEncrypt = this.#transport.crypto.length > 0;
    const audio = audioOf(session, mustEncrypt);
    const { formats } = this.local;
    const stream = negotiate(session, audio, formats);
    const agreed = mustEncrypt || isSecure(audio) ? this.#sdes.agree(audio.crypto ?? []) : undefined;
    this.#transport = { protocol: audio.protocol, crypto: agreed ? [agreed.line] : [], mux: stream.rtcp === "mux" };
    const accepted = stream.send.flatMap((theirs) => {
      const ours = formats.find((format) => isSame(format, theirs));
      return ours ? [{ ...ours, payloadType: theirs.payloadType }] : [];
    });
    const unused = formats.filter((ours) => !accepted.some((format) => isSame(format, ours)));
    this.#formats = mergeByNumber(accepted, unused);
    this.#lines = session.media.map((line) =>
      line === audio ? this.#audioLine(accepted, stream.direction) : refused(line),
    );
    const common = formats.filter((ours) => !unused.includes(ours));
    return {
      sdp: this.unchanged,
      negotiated: { ...stream, srtp: agreed?.keys, receive: mergeByNumber(accepted, common) },
    };
  }

  #audioLine(formats: Format[], direction: Direction): MediaDescription {
    const { protocol, crypto, mux } = this.#transport;
    return {
      type: "audio",
      port: this.local.port,
      protocol,
      payloads: formats.map((format) => format.payloadType).join(" "),
      rtp: formats.map(({ payloadType, name, clockRateHz, channels }) => ({
        payload: payloadType,
        codec: name,
        rate: clockRateHz,
        encoding: channels,
      })),
      fmtp: formats.flatMap(({ payloadType, parameters }) =>
        parameters ? [{ payload: payloadType, config: parameters }] : [],
      ),
      crypto,
      ...(mux && { rtcpMux: "rtcp-mux" }),
      ptime: 20,
      direction,
    };
  }

  /** The version rises by one exactly when the description changes (section 8). */
  #describe(media: MediaDescription[]): string {
    const content = JSON.stringify(media);
    if (content !== this.#lastSent) this.#version += 1;
    this.#lastSent = content;
    const address = this.local.host;
    const ipVer = isIPv6(address) ? 6 : 4;
    return write({
      version: 0,
      origin: {
        username: "-",
        sessionId: this.#sessionId,
        sessionVersion: this.#version,
        netType: "IN",
        ipVer,
        address,
      },
      name: "dialbench",
      connection: { version: ipVer, ip: address },
      timing: { start: 0, stop: 0 },
      media,
    });
  }
}

const isSecure = ({ protocol }: MediaDescription) => protocol.startsWith("RTP/S");

function audioOf({ media }: SessionDescription, encrypted: boolean): MediaDescription {
  if (media.some((line) => !line.type || !line.protocol)) {
    throw new SdpError("the far end's SDP has an m= line without a valid media type, port and protocol");
  }
  const audio = media.filter((line) => line.type === "audio");
  if (audio.length === 0) throw new SdpError("the far end's SDP has no audio stream");
  const open = audio.filter((line) => line.port !== 0);
  if (open.length === 0) throw new SdpError("the far end refused the audio stream (port 0)");
  const usable = open.filter((line) => RTP.test(line.protocol));
  const chosen = usable.find((line) => isSecure(line) === encrypted) ?? usable[0];
  if (chosen) return chosen;
  const protocols = open.map((line) => line.protocol).join(" or ");
  throw new SdpError(`the far end wants audio over ${protocols}, but only RTP/AVP and RTP/SAVP are supported`);
}

function negotiate(
  session: SessionDescription,
  audio: MediaDescription,
  ours: Format[],
): Omit<Negotiated, "receive" | "srtp"> {
  const host = (audio.connection ?? session.connection)?.ip;
  if (host === undefined) throw new SdpError("the far end's SDP has no address (c= line) for its audio");
  if (!isIP(host) && !HOST_NAME.test(host))
    throw new SdpError(`the far end's audio address "${host}" is not an IP address or a host name`);
  if (!isPort(audio.port)) throw new SdpError(`the far end's audio port "${audio.port}" is not from 1 to 65535`);

  const send = commonFormats(audio, ours);
  const { sends: weReceive, receives: weSend } = directionsOf(session, audio, host);
  const direction = weSend ? (weReceive ? "sendrecv" : "sendonly") : weReceive ? "recvonly" : "inactive";
  const rtcpPort = audio.rtcp && isPort(audio.rtcp.port) ? audio.rtcp.port : Math.min(audio.port + 1, 65_535);
  const rtcpHost = String(audio.rtcp?.address);
  const rtcp = audio.rtcpMux ? "mux" : { port: rtcpPort, host: isIP(rtcpHost) ? rtcpHost : host };
  return { host, port: audio.port, direction, send, rtcp };
}

/** What the description's author means to do. */
export function directionsOf(session: SessionDescription, audio: MediaDescription, host: string) {
  const stated = audio.direction ?? session.direction ?? "sendrecv";
  return {
    sends: stated === "sendrecv" || stated === "sendonly",
    receives: (stated === "sendrecv" || stated === "recvonly") && !HOLD_ADDRESSES.has(host),
  };
}

function refused({ type, protocol, payloads }: MediaDescription): MediaDescription {
  return { type, port: 0, protocol, payloads, rtp: [], fmtp: [] };
}
