/** Offer/answer (RFC 3264) for one audio stream. */
import { randomInt } from "node:crypto";
import { isIP, isIPv6 } from "node:net";
import { type MediaDescription, parse, type SessionDescription, write } from "sdp-transform";
import { isPort } from "./uri.js";

export interface Format {
  /** As in `a=rtpmap`; compared ignoring case. */
  name: string;
  payloadType: number;
  clockRateHz: number;
  channels?: number;
  /** The text of `a=fmtp`. */
  parameters?: string;
}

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
}

/** The far end's session description cannot be used. */
export class SdpError extends Error {
  override name = "SdpError";
}

/** RFC 3551 section 6. These need no `a=rtpmap`; the ones that we never carry are here to be named in errors. */
const STATIC_NAMES: Readonly<Record<number, string>> = {
  0: "PCMU",
  3: "GSM",
  4: "G723",
  8: "PCMA",
  9: "G722",
  13: "CN",
  18: "G729",
};
const NOT_CODECS = new Set(["telephone-event", "cn"]);
const PLAIN_RTP = new Set(["RTP/AVP", "RTP/AVPF"]);
const HOLD_ADDRESSES = new Set(["0.0.0.0", "::"]);

/** One call's negotiation. A description that is refused leaves it as it was. */
export class OfferAnswer {
  readonly #local: { host: string; port: number; formats: Format[] };
  readonly #sessionId = randomInt(2 ** 31);
  #version = 0;
  #lastSent = "";
  /** A later offer must keep the m= lines and payload numbers already in use (section 8). */
  #lines: MediaDescription[];
  #formats: Format[];

  constructor(local: { host: string; port: number; formats: Format[] }) {
    this.#local = local;
    this.#formats = local.formats;
    this.#lines = [this.#audioLine(local.formats, "sendrecv", "RTP/AVP")];
  }

  offer(): string {
    return this.#describe(
      this.#lines.map((line) => (line.port === 0 ? line : this.#audioLine(this.#formats, "sendrecv", line.protocol))),
    );
  }

  acceptAnswer(sdp: string): Negotiated {
    const session = parse(sdp);
    const stream = negotiate(session, audioOf(session), this.#formats);
    return { ...stream, receive: mergeByNumber(this.#formats, stream.send) };
  }

  answer(offer: string): { sdp: string; negotiated: Negotiated } {
    const session = parse(offer);
    const audio = audioOf(session);
    const { formats } = this.#local;
    const stream = negotiate(session, audio, formats);
    const accepted = stream.send.flatMap((theirs) => {
      const ours = formats.find((format) => isSame(format, theirs));
      return ours ? [{ ...ours, payloadType: theirs.payloadType }] : [];
    });
    const unused = formats.filter((ours) => !accepted.some((format) => isSame(format, ours)));
    this.#formats = mergeByNumber(accepted, unused);
    this.#lines = session.media.map((line) =>
      line === audio ? this.#audioLine(accepted, stream.direction, line.protocol) : refused(line),
    );
    const common = formats.filter((ours) => !unused.includes(ours));
    return { sdp: this.#describe(this.#lines), negotiated: { ...stream, receive: mergeByNumber(accepted, common) } };
  }

  #audioLine(formats: Format[], direction: Direction, protocol: string): MediaDescription {
    return {
      type: "audio",
      port: this.#local.port,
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
      ptime: 20,
      direction,
    };
  }

  /** The version rises by one exactly when the description changes (section 8). */
  #describe(media: MediaDescription[]): string {
    const content = JSON.stringify(media);
    if (content !== this.#lastSent) this.#version += 1;
    this.#lastSent = content;
    const address = this.#local.host;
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

function audioOf({ media }: SessionDescription): MediaDescription {
  if (media.some((line) => !line.type || !line.protocol)) {
    throw new SdpError("the far end's SDP has an m= line without a valid media type, port and protocol");
  }
  const audio = media.filter((line) => line.type === "audio");
  if (audio.length === 0) throw new SdpError("the far end's SDP has no audio stream");
  const open = audio.filter((line) => line.port !== 0);
  if (open.length === 0) throw new SdpError("the far end refused the audio stream (port 0)");
  const plain = open.find((line) => PLAIN_RTP.has(line.protocol));
  if (plain) return plain;
  const protocols = open.map((line) => line.protocol).join(" or ");
  throw new SdpError(`the far end wants audio over ${protocols}, but only unencrypted RTP/AVP is supported`);
}

function negotiate(session: SessionDescription, audio: MediaDescription, ours: Format[]): Omit<Negotiated, "receive"> {
  const host = (audio.connection ?? session.connection)?.ip;
  if (host === undefined) throw new SdpError("the far end's SDP has no address (c= line) for its audio");
  if (!isIP(host)) throw new SdpError(`the far end's audio address "${host}" is not an IP address`);
  if (!isPort(audio.port)) throw new SdpError(`the far end's audio port "${audio.port}" is not from 1 to 65535`);

  const theirs = formatsOf(audio);
  const send = theirs.flatMap((format) => {
    const match = ours.find((candidate) => isSame(candidate, format));
    return match ? [{ ...format, name: match.name }] : [];
  });
  if (send.every((format) => NOT_CODECS.has(format.name.toLowerCase()))) {
    throw new SdpError(`no codec in common: we offer ${list(ours)}; the far end offers ${list(theirs)}`);
  }

  const stated = audio.direction ?? session.direction ?? "sendrecv";
  const weReceive = stated === "sendrecv" || stated === "sendonly";
  const weSend = (stated === "sendrecv" || stated === "recvonly") && !HOLD_ADDRESSES.has(host);
  const direction = weSend ? (weReceive ? "sendrecv" : "sendonly") : weReceive ? "recvonly" : "inactive";
  return { host, port: audio.port, direction, send };
}

function formatsOf(audio: MediaDescription): Format[] {
  // sdp-transform turns whatever looks like a number into one, whatever its types say.
  const numbers = (String(audio.payloads).match(/\d+/g) ?? []).map(Number).filter((number) => number <= 127);
  return [...new Set(numbers)].map((payloadType) => {
    const map = audio.rtp.find((entry) => entry.payload === payloadType);
    const parameters = audio.fmtp.find((entry) => entry.payload === payloadType)?.config;
    return {
      name: String(map?.codec ?? STATIC_NAMES[payloadType] ?? `payload type ${payloadType}`),
      payloadType,
      clockRateHz: Number(map?.rate ?? 8000),
      ...(map?.encoding !== undefined && { channels: Number(map.encoding) }),
      ...(parameters !== undefined && { parameters: String(parameters) }),
    };
  });
}

function isSame(a: Format, b: Format): boolean {
  return (
    a.name.toLowerCase() === b.name.toLowerCase() &&
    a.clockRateHz === b.clockRateHz &&
    (a.channels ?? 1) === (b.channels ?? 1)
  );
}

function mergeByNumber(first: Format[], rest: Format[]): Format[] {
  return [...first, ...rest.filter((format) => !first.some((taken) => taken.payloadType === format.payloadType))];
}

function refused({ type, protocol, payloads }: MediaDescription): MediaDescription {
  return { type, port: 0, protocol, payloads, rtp: [], fmtp: [] };
}

function list(formats: Format[]): string {
  return formats.map((format) => `${format.name}/${format.clockRateHz}`).join(", ") || "nothing";
}
