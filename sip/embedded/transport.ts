/** What the transactions need of a network (RFC 3261 section 18). */

export interface Address {
  host: string;
  port: number;
}

export const DEFAULT_PORT = 5060;

/** Errors are worded for the user. */
export interface Transport {
  /** As written in Via. */
  readonly protocol: string;
  readonly address: Address;
  /** The handler gets one whole message at a time. */
  onMessage(handler: (bytes: Buffer, source: Address) => void): void;
  resolve(target: { host: string; port?: number }): Promise<Address>;
  /** What Via and Contact should say to this peer. */
  advertisedTo(peer: Address): Promise<Address>;
  send(bytes: Buffer, peer: Address, onError?: (cause: string) => void): void;
  /** Calls back if the peer's port proves to be closed. Returns a function that stops the check. */
  probe(peer: Address, onClosed: (cause: string) => void): () => void;
  close(): Promise<void>;
}
