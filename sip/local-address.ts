import { createSocket } from "node:dgram";
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { isIPv6 } from "node:net";

/** Any port serves: the route depends on the address alone. */
const DISCARD_PORT = 9;

/**
 * The local IP address that routes to a host. A name that has addresses of both families counts as IPv4.
 * Connecting a UDP socket only consults the routing table, so nothing is sent to the host.
 */
export async function localAddressFor(host: string): Promise<string> {
  const address = await resolveHost(host);
  const socket = createSocket(isIPv6(address) ? "udp6" : "udp4");
  try {
    socket.connect(DISCARD_PORT, address);
    await once(socket, "connect");
    return socket.address().address;
  } catch (error) {
    throw new Error(`this machine has no route to ${host} (${codeOf(error)}): check the address and the network`);
  } finally {
    socket.close();
  }
}

/** Prefers an IPv4 address. */
export async function resolveHost(host: string): Promise<string> {
  try {
    const found = await lookup(host, { all: true });
    return found.reduce((best, next) => (best.family !== 4 && next.family === 4 ? next : best)).address;
  } catch (error) {
    throw new Error(`the DNS lookup of ${host} failed (${codeOf(error)}): check the host name`);
  }
}

export function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? String(error);
}

export function isWildcard(host: string): boolean {
  return host === "0.0.0.0" || host === "::";
}
