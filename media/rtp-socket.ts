import { createSocket, type Socket } from "node:dgram";
import { once } from "node:events";
import { isIPv6 } from "node:net";

const MAX_ATTEMPTS = 100;

/** A socket on a free even port: peers send RTCP to the odd port above, which must not be another call's RTP. */
export async function bindRtpSocket(host: string): Promise<Socket> {
  const family = isIPv6(host) ? 6 : 4;
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    // Addresses are always literal. Answering the lookup in place makes `send` write at once, not a tick later.
    const socket = createSocket({
      type: `udp${family}`,
      lookup: (address, _options, found) => found(null, address, family),
    });
    const listening = once(socket, "listening");
    socket.bind(0, host);
    try {
      await listening;
    } catch (error) {
      socket.close();
      throw error;
    }
    if (socket.address().port % 2 === 0) return socket;
    socket.close();
  }
  throw new Error(`no even UDP port is free on ${host}`);
}
