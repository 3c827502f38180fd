import { nowMs } from "../clock.js";
import type { Address } from "./address.js";
import type { Datagram } from "./pcap.js";
import type { SocketPair } from "./socket.js";

/** Over an hour of a call; a flood cannot fill the memory. */
const MAX_LOGGED_BYTES = 64 * 2 ** 20;
const LOG_ENTRY_BYTES = 100;
/** Asking how a send went costs a fifth as much again, and what stops one packet stops those after it. */
const SENDS_PER_CHECK = 16;

export type Channel = keyof SocketPair;

/** What a stream needs of the outside world. Tests supply one in virtual time. */
export interface Wire {
  nowMs(): number;
  /** Returns a function that cancels it. */
  schedule(atMs: number, action: () => void): () => void;
  listen(receive: (datagram: Buffer, from: Address, arrivalMs: number, channel: Channel) => void): void;
  send(datagram: Buffer, to: Address, channel: Channel): void;
  close(): void;
  readonly sendError?: string | undefined;
  readonly log?: Datagram[] | undefined;
}

/** A stream's two sockets, with a log of what passes through them if asked. */
export class UdpWire implements Wire {
  readonly nowMs = nowMs;
  readonly log: Datagram[] | undefined;
  sendError: string | undefined;
  readonly #local: Record<Channel, Address>;
  #loggedBytes = 0;
  #sends = 0;

  constructor(
    private readonly sockets: SocketPair,
    capture: boolean,
  ) {
    const { address: host, port } = sockets.rtp.address();
    this.#local = { rtp: { host, port }, rtcp: { host, port: port + 1 } };
    this.log = capture ? [] : undefined;
    sockets.rtp.on("error", this.#noteError);
    sockets.rtcp.on("error", ignore);
  }

  schedule(atMs: number, action: () => void): () => void {
    const timer = setTimeout(action, Math.max(1, Math.round(atMs - nowMs())));
    return () => clearTimeout(timer);
  }

  listen(receive: Parameters<Wire["listen"]>[0]): void {
    for (const channel of ["rtp", "rtcp"] as const) {
      this.sockets[channel].on("message", (bytes, { address, port }) => {
        const atMs = nowMs();
        const from = { host: address, port };
        if (this.log) this.#keep({ atMs, from, to: this.#local[channel], bytes });
        receive(bytes, from, atMs, channel);
      });
    }
  }

  send(bytes: Buffer, to: Address, channel: Channel): void {
    const onError = channel === "rtp" ? this.#noteError : ignore;
    try {
      if (this.log) this.#keep({ atMs: nowMs(), from: this.#local[channel], to, bytes });
      const checked = this.#sends++ % SENDS_PER_CHECK === 0;
      this.sockets[channel].send(bytes, to.port, to.host, checked ? onError : undefined);
    } catch (error) {
      onError(error as Error);
    }
  }

  close(): void {
    for (const socket of [this.sockets.rtp, this.sockets.rtcp]) socket.close();
  }

  #keep(datagram: Datagram): void {
    this.#loggedBytes += datagram.bytes.length + LOG_ENTRY_BYTES;
    if (this.#loggedBytes <= MAX_LOGGED_BYTES) this.log?.push(datagram);
  }

  readonly #noteError = (error: Error | null): void => {
    if (error) this.sendError = error.message;
  };
}

/** A call is no worse for a lost RTCP report. */
function ignore(): void {}
