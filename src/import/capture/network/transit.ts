import { isIPv6 } from "node:net";
import { type Address, canonicalHost } from "../../../../media/index.js";

/** Bytes on their way from one port to another. */
export interface Transit {
  /** Unix time. */
  atMs: number;
  from: Address;
  to: Address;
  bytes: Buffer;
  /** The capture kept only the start of them. */
  isCut: boolean;
}

export const keyOf = ({ host, port }: Address): string => `${host} ${port}`;

/** An address from an SDP, spelt as a packet's is. */
export const canonicalAddress = ({ host, port }: Address): Address => ({
  host: isIPv6(host) ? canonicalHost(host) : host,
  port,
});
