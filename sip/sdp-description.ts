/** What a session description says of its author's audio, for one who overhears it and negotiates nothing. */
import { type MediaDescription, parse } from "sdp-transform";
import { sdpOf } from "./message/body.js";
import type { Content } from "./message/message.js";
import { directionsOf } from "./sdp.js";
import { readKey, type SrtpKey } from "./sdp-crypto.js";
import { type Format, formatsOf } from "./sdp-formats.js";

export interface AudioDescription {
  /** Where its author takes audio. */
  host: string;
  port: number;
  formats: Format[];
  sends: boolean;
  receives: boolean;
  /** Present if it offers or accepts SRTP: the keys that its author sends with, and why there are no others. */
  srtp?: { keys: SrtpKey[]; faults: string[] };
}

/** Nothing if the message describes no audio stream. */
export function describeAudio(message: Content): AudioDescription | undefined {
  const session = parse(sdpOf(message) ?? "");
  const audio = session.media.find(({ type, port }) => type === "audio" && port > 0);
  const host = (audio?.connection ?? session.connection)?.ip;
  if (!audio || host === undefined) return undefined;
  const srtp = srtpOf(audio, Boolean(audio.fingerprint ?? session.fingerprint));
  const directions = directionsOf(session, audio, String(host));
  return { host: String(host), port: audio.port, formats: formatsOf(audio), ...directions, ...(srtp && { srtp }) };
}

function srtpOf({ protocol, crypto = [] }: MediaDescription, usesDtls: boolean): AudioDescription["srtp"] {
  if (crypto.length === 0 && !usesDtls && !/SAVP/.test(protocol)) return undefined;
  const read = crypto.map(readKey);
  const faults = read.filter((each) => typeof each === "string");
  if (crypto.length === 0) faults.push(usesDtls ? "DTLS keeps the key out of the SDP" : "the SDP has no a=crypto line");
  return { keys: read.filter((each) => typeof each !== "string"), faults };
}
