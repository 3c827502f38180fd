import type { Address, Codec, PortRange } from "../../../media/index.js";
import type { Credentials } from "../../../sip/index.js";
import type { Trunk } from "./trunk.js";

export const DTMF_MODES = ["rfc4733", "info", "tones"] as const;

/** How this end is attached to the network. */
export interface Network {
  sipHost?: string | undefined;
  sipPort?: number | undefined;
  publicAddress?: string | undefined;
  stun?: Address | undefined;
  rtpPorts?: PortRange | undefined;
  proxy?: string | undefined;
  /** Certificates to trust, as PEM. */
  ca?: string | undefined;
  drachtio?: (Address & { secret: string }) | undefined;
  responseTimeoutMs?: number | undefined;
  capture?: boolean | undefined;
  /** The most that may be started. By default, one a core. */
  mediaThreads?: number | undefined;
}

/** How a call's audio is carried. */
export interface AudioSettings {
  codecs: readonly Codec[];
  srtp?: boolean | undefined;
  dtmfMode?: (typeof DTMF_MODES)[number] | undefined;
  /** The listener also gets the far end's audio as it comes. */
  tap?: boolean | undefined;
}

export interface Callee extends AudioSettings {
  /** A SIP URI. */
  target: string;
  credentials?: Credentials | undefined;
  trunk?: Trunk | undefined;
  followRedirects?: boolean | undefined;
  ringTimeoutMs: number;
}

/** Wideband only where the codec that we prefer is. */
export const sampleRateOf = ({ codecs }: AudioSettings) => codecs[0]?.sampleRateHz ?? 8000;
