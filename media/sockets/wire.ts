import { nowMs } from "../clock.js";
import type { Address } from "../rtp/address.js";
import type { Datagram } from "../rtp/pcap.js";
import type { SocketPair } from "./port-pair.js";
import type { EngineName, Receive, UdpSocket } from "./udp-socket.js";

/** Over an hour of a call; a flood cannot fill the memory. */
const MAX_LOGGED_BYTES = 64 * 2 ** 20;
const LOG_ENTRY_BYTES = 100;

export type Channel = keyof SocketPair;

/** What a stream needs of the outside world. Tests supply one in virtual time. */
export interface Wire extends SocketPair {
  engine: EngineName;
  nowMs(): number;
  /** Returns a function that cancels it. */
  schedule(atMs: number, action: () => void): () => void;
  log?: Datagram[];
}

/** With `capture`, all that passes through the sockets is logged. */
export function wireOf({ rtp, rtcp }: SocketPair, engine: EngineName, capture: boolean): Wire {
  const wire = { rtp, rtcp, engine, nowMs, schedule };
  if (!capture) return wire;
  const log: Datagram[] = [];
  let loggedBytes = 0;
  const keep = (datagram: Datagram) => {
    loggedBytes += datagram.bytes.length + LOG_ENTRY_BYTES;
    if (loggedBytes <= MAX_LOGGED_BYTES) log.push({ ...datagram, bytes: new Uint8Array(datagram.bytes) });
  };
  return { ...wire, rtp: new LoggedSocket(rtp, keep), rtcp: new LoggedSocket(rtcp, keep), log };
}

function schedule(atMs: number, action: () => void): () => void {
  const timer = setTimeout(action, Math.max(1, Math.round(atMs - nowMs())));
  return () => clearTimeout(timer);
}

class LoggedSocket implements UdpSocket {
  readonly local: Address;
  onDatagram: Receive = () => {};

  constructor(
    private readonly socket: UdpSocket,
    private readonly keep: (datagram: Datagram) => void,
  ) {
    this.local = socket.local;
    socket.onDatagram = (bytes, from, atMs) => {
      keep({ atMs, from, to: this.local, bytes });
      this.onDatagram(bytes, from, atMs);
    };
  }

  get sendError(): string | undefined {
    return this.socket.sendError;
  }

  send(bytes: Buffer, to: Address): void {
    this.keep({ atMs: nowMs(), from: this.local, to, bytes });
    this.socket.send(bytes, to);
  }

  read(): void {
    this.socket.read();
  }

  close(): void {
    this.socket.close();
  }
}
