/** The payload formats of an SDP audio stream. */
import type { MediaDescription } from "sdp-transform";
import { SdpError } from "./sdp-error.js";

export interface Format {
  /** As in `a=rtpmap`; compared ignoring case. */
  name: string;
  payloadType: number;
  clockRateHz: number;
  channels?: number;
  /** The text of `a=fmtp`. */
  parameters?: string;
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

export function commonFormats(audio: MediaDescription, ours: Format[]): Format[] {
  const theirs = formatsOf(audio);
  const send = theirs.flatMap((format) => {
    const match = ours.find((candidate) => isSame(candidate, format));
    return match ? [{ ...format, name: match.name }] : [];
  });
  if (send.every((format) => NOT_CODECS.has(format.name.toLowerCase()))) {
    throw new SdpError(`no codec in common: we offer ${list(ours)}; the far end offers ${list(theirs)}`);
  }
  return send;
}

export function formatsOf(audio: MediaDescription): Format[] {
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

export function isSame(a: Format, b: Format): boolean {
  return (
    a.name.toLowerCase() === b.name.toLowerCase() &&
    a.clockRateHz === b.clockRateHz &&
    // Opus is always written with two channels (RFC 7587), but some ends leave them out.
    (a.name.toLowerCase() === "opus" || (a.channels ?? 1) === (b.channels ?? 1))
  );
}

export function mergeByNumber(first: Format[], rest: Format[]): Format[] {
  return [...first, ...rest.filter((format) => !first.some((taken) => taken.payloadType === format.payloadType))];
}

function list(formats: Format[]): string {
  return formats.map((format) => `${format.name}/${format.clockRateHz}`).join(", ") || "nothing";
}
