/** What the transactions need of a network (RFC 3261 section 18). Errors are worded for the user. */
import type { Endpoint, Flow } from "../core/backend.js";
import type { Address, Transport } from "../signalling.js";
import type { SipUri } from "../uri.js";
import type { Receiver } from "./connection.js";

export interface Network {
  readonly address: Address;
  readonly tlsPort: number | undefined;
  readonly transports: readonly Transport[];
  /** The receiver gets one whole message at a time. */
  attach(receiver: Receiver): void;
  locate(uri: SipUri): Promise<Flow[]>;
  /** Connects if it must, and gives what Via and Contact should say to this peer. */
  open(flow: Flow, timeoutMs?: number): Promise<Endpoint>;
  /** Always true of UDP. */
  isOpen(flow: Flow): boolean;
  /** Our own end of a flow. */
  localAddress(flow: Flow): Address;
  /** Notes where the peer saw our request come from (RFC 3581). */
  learn(flow: Flow, seenAs: Address): void;
  send(bytes: Buffer, flow: Flow, onError?: (cause: string) => void): void;
  ping(flow: Flow): void;
  /** Calls back if the peer's port proves to be closed, or its connection closes. Returns a function that stops. */
  watch(flow: Flow, onClosed: (cause: string) => void): () => void;
  close(): Promise<void>;
}
