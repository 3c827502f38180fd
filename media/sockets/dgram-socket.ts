import { createSocket, type Socket } from "node:dgram";
import { once } from "node:events";
import { isIPv6 } from "node:net";
import { nowMs } from "../clock.js";
import type { Address } from "../rtp/address.js";
import type { Receive, UdpSocket } from "./udp-socket.js";

/** Asking how a send went costs a fifth as much again, and what stops one packet stops those after it. */
const SENDS_PER_CHECK = 16;

export async function bindDgram({ host, port }: Address): Promise<UdpSocket> {
  const family = isIPv6(host) ? 6 : 4;
  // Addresses are always literal. Answering the lookup in place makes `send` write at once, not a tick later.
  const socket = createSocket({
    type: `udp${family}`,
    lookup: (address, _options, found) => found(null, address, family),
  });
  const listening = once(socket, "listening");
  socket.bind(port, host);
  try {
    await listening;
    return new DgramSocket(socket);
  } catch (error) {
    socket.close();
    throw error;
  }
}

class DgramSocket implements UdpSocket {
  readonly local: Address;
  onDatagram: Receive = () => {};
  sendError: string | undefined;
  #sends = 0;

  constructor(private readonly socket: Socket) {
    const { address: host, port } = socket.address();
    this.local = { host, port };
    socket.on("error", this.#noteError);
    socket.on("message", (bytes, from) => this.onDatagram(bytes, { host: from.address, port: from.port }, nowMs()));
  }

  send(datagram: Buffer, to: Address): void {
    try {
      const checked = this.#sends++ % SENDS_PER_CHECK === 0;
      // A copy, since Node may have to queue it.
      this.socket.send(Buffer.from(datagram), to.port, to.host, checked ? this.#noteError : undefined);
    } catch (error) {
      this.#noteError(error as Error);
    }
  }

  read(): void {
    // Node delivers each datagram as it comes.
  }

  close(): void {
    this.socket.close();
  }

  readonly #noteError = (error: Error | null): void => {
    if (error) this.sendError = error.message;
  };
}
