import { createSocket, type Socket } from "node:dgram";
import { once } from "node:events";
import { isIPv4, isIPv6 } from "node:net";
import { arrivalClockOf, whyNoSystemCalls } from "../../linux/index.js";
import { nowMs } from "../core/timers.js";
import { codeOf } from "../local-address.js";
import type { Address } from "../signalling.js";
import { formatHostPort } from "../uri.js";
import { type Receiver, unmapped } from "./connection.js";

export const KEEP_ALIVE = Buffer.from("\r\n\r\n");
/** Windows reports ICMP port-unreachable as a reset. */
const PORT_CLOSED = new Set(["ECONNREFUSED", "ECONNRESET"]);

/** SIP over UDP, on one socket. */
export class Udp {
  readonly address: Address;
  readonly #probes = new Set<Socket>();
  #isOpen = true;

  static async bind(host: string, port: number, receiver: Receiver): Promise<Udp> {
    const socket = createSocket(isIPv6(host) ? "udp6" : "udp4");
    try {
      await once(socket.bind(port, host), "listening");
    } catch (error) {
      socket.close();
      throw error;
    }
    return new Udp(socket, receiver);
  }

  private constructor(
    private readonly socket: Socket,
    receiver: Receiver,
  ) {
    const { address: host, port } = socket.address();
    this.address = { host, port };
    socket.on("error", (error) => process.emitWarning(error));
    const arrivalMs = whyNoSystemCalls() ? nowMs : arrivalClockOf(socket);
    socket.on("message", (bytes, { address, port }) =>
      receiver.onMessage(bytes, { host: unmapped(address), port, transport: "udp" }, arrivalMs()),
    );
  }

  send(bytes: Buffer, peer: Address, onError?: (cause: string) => void): void {
    const report = (error: unknown) => {
      if (!error) return;
      const path = `from ${this.address.host} to ${formatHostPort(peer)}`;
      onError?.(`cannot send ${path} (${codeOf(error)}): check that the local address can reach that host`);
    };
    const host = isIPv6(this.address.host) && isIPv4(peer.host) ? `::ffff:${peer.host}` : peer.host;
    try {
      this.socket.send(bytes, peer.port, host, report);
    } catch (error) {
      queueMicrotask(() => report(error));
    }
  }

  /** Only a connected socket hears of ICMP errors, and ours serves every peer, so a second one sends a keep-alive. */
  probe(peer: Address, onClosed: (cause: string) => void): () => void {
    if (!this.#isOpen) return () => {};
    const socket = createSocket(isIPv6(peer.host) ? "udp6" : "udp4");
    this.#probes.add(socket);
    socket.on("connect", () => socket.send(KEEP_ALIVE));
    socket.on("error", (error) => {
      if (!PORT_CLOSED.has(codeOf(error))) return;
      onClosed(`nothing listens on UDP ${formatHostPort(peer)}: check the port, and that the agent is running`);
    });
    socket.connect(peer.port, peer.host);
    return () => {
      if (this.#probes.delete(socket)) socket.close();
    };
  }

  async close(): Promise<void> {
    this.#isOpen = false;
    const sockets = [this.socket, ...this.#probes];
    this.#probes.clear();
    await Promise.all(sockets.map((socket) => once(socket.close(), "close")));
  }
}
