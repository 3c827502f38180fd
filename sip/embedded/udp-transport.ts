import { createSocket, type Socket } from "node:dgram";
import { once } from "node:events";
import { isIPv4, isIPv6 } from "node:net";
import { setImmediate } from "node:timers/promises";
import { codeOf, localAddressFor, resolveHost } from "../local-address.js";
import { formatHostPort } from "../uri.js";
import { type Address, DEFAULT_PORT, type Transport } from "./transport.js";

const KEEP_ALIVE = "\r\n\r\n";
const MAPPED_IPV4 = /^::ffff:(?=\d+\.)/;
/** Windows reports ICMP port-unreachable as a reset. */
const PORT_CLOSED = new Set(["ECONNREFUSED", "ECONNRESET"]);

export class UdpTransport implements Transport {
  readonly protocol = "UDP";
  readonly address: Address;
  readonly #socket: Socket;
  readonly #family: 4 | 6;
  readonly #probes = new Set<Socket>();
  #isOpen = true;
  #closing: Promise<void> | undefined;

  static async bind(host: string, port: number): Promise<UdpTransport> {
    const address = await resolveHost(host);
    const socket = createSocket(isIPv6(address) ? "udp6" : "udp4");
    try {
      socket.bind(port, address);
      await once(socket, "listening");
    } catch (error) {
      socket.close();
      const where = formatHostPort({ host, port });
      throw new Error(`cannot listen for SIP on ${where} (${codeOf(error)}): use a local address and a free port`);
    }
    return new UdpTransport(socket);
  }

  private constructor(socket: Socket) {
    const { address: host, port } = socket.address();
    this.address = { host, port };
    this.#family = isIPv6(host) ? 6 : 4;
    this.#socket = socket.on("error", (error) => process.emitWarning(error));
  }

  onMessage(handler: (bytes: Buffer, source: Address) => void): void {
    this.#socket.on("message", (bytes, { address, port }) => {
      if (!this.#closing) handler(bytes, { host: address.replace(MAPPED_IPV4, ""), port });
    });
  }

  async resolve({ host, port = DEFAULT_PORT }: { host: string; port?: number }): Promise<Address> {
    return { host: await resolveHost(host, this.address.host === "::" ? 4 : this.#family), port };
  }

  async advertisedTo(peer: Address): Promise<Address> {
    const { host, port } = this.address;
    return host === "0.0.0.0" || host === "::" ? { host: await localAddressFor(peer.host), port } : this.address;
  }

  send(bytes: Buffer, peer: Address, onError?: (cause: string) => void): void {
    const report = (error: unknown) => {
      if (!error) return;
      const path = `from ${this.address.host} to ${formatHostPort(peer)}`;
      onError?.(`cannot send ${path} (${codeOf(error)}): check that the local address can reach that host`);
    };
    const host = this.#family === 6 && isIPv4(peer.host) ? `::ffff:${peer.host}` : peer.host;
    try {
      this.#socket.send(bytes, peer.port, host, report);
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

  close(): Promise<void> {
    this.#closing ??= this.#close();
    return this.#closing;
  }

  async #close(): Promise<void> {
    // Node sends on a later tick, so a last ACK or response would be lost if the socket closed now.
    await setImmediate();
    this.#isOpen = false;
    const sockets = [this.#socket, ...this.#probes];
    this.#probes.clear();
    await Promise.all(sockets.map((socket) => once(socket.close(), "close")));
  }
}
