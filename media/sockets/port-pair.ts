import { randomInt } from "node:crypto";
import type { Engine, UdpSocket } from "./udp-socket.js";

const MAX_ATTEMPTS = 100;

/** Both ends are included. */
export interface PortRange {
  min: number;
  max: number;
}

export interface SocketPair {
  rtp: UdpSocket;
  rtcp: UdpSocket;
}

/** An even port for RTP and the one above it for RTCP (RFC 3550 11). */
export async function bindSocketPair(engine: Engine, host: string, range?: PortRange): Promise<SocketPair> {
  for (const port of range ? evenPortsIn(range) : Array<number>(MAX_ATTEMPTS).fill(0)) {
    const first = await bind(engine, host, port);
    if (!first) continue;
    const firstPort = first.local.port;
    const second = await bind(engine, host, firstPort ^ 1).catch((error: unknown) => {
      first.close();
      throw error;
    });
    if (second) return firstPort % 2 === 0 ? { rtp: first, rtcp: second } : { rtp: second, rtcp: first };
    first.close();
  }
  const where = range ? ` from ${range.min} to ${range.max}: each call needs an even port and the next` : "";
  throw new Error(`no pair of UDP ports is free on ${host}${where}`);
}

/** From a random start, so that a call seldom gets the port, and the last packets, of the one before. */
function* evenPortsIn({ min, max }: PortRange): Generator<number> {
  const lowest = Math.max(1, Math.ceil(min / 2));
  const count = Math.floor((Math.min(max, 65_535) - 1) / 2) - lowest + 1;
  const start = count > 0 ? randomInt(count) : 0;
  for (let step = 0; step < count; step++) yield 2 * (lowest + ((start + step) % count));
}

/** Nothing if the port is taken or reserved. */
async function bind(engine: Engine, host: string, port: number): Promise<UdpSocket | undefined> {
  try {
    return await engine.bind({ host, port });
  } catch (error) {
    if (["EADDRINUSE", "EACCES"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}
