/** Whether something answers at an agent's address. */
import { randomUUID } from "node:crypto";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { connect, isIPv6 } from "node:net";
import { formatHostPort } from "../../sip/index.js";
import type { Address } from "./address.js";

const WAIT_MS = 500;

export function isListening({ host, transport }: Address, port: number): Promise<boolean> {
  const probe = transport === "tcp" ? connects : answersOptions;
  return probe(host, port, AbortSignal.timeout(WAIT_MS)).then(
    () => true,
    () => false,
  );
}

export async function connects(host: string, port: number, signal: AbortSignal): Promise<void> {
  const socket = connect(port, host);
  await once(socket, "connect", { signal }).finally(() => socket.destroy());
}

/** UDP has no connection to try, so this asks what every SIP user agent must answer (RFC 3261 section 11). */
async function answersOptions(host: string, port: number, signal: AbortSignal): Promise<void> {
  const socket = createSocket(isIPv6(host) ? "udp6" : "udp4");
  try {
    socket.connect(port, host);
    await once(socket, "connect", { signal });
    const local = formatHostPort({ host: socket.address().address, port: socket.address().port });
    const [uri, id] = [`sip:${formatHostPort({ host, port })}`, randomUUID()];
    const lines = [
      `OPTIONS ${uri} SIP/2.0`,
      `Via: SIP/2.0/UDP ${local};branch=z9hG4bK${id};rport`,
      "Max-Forwards: 70",
      `From: <sip:dialbench@${local}>;tag=${id}`,
      `To: <${uri}>`,
      `Call-ID: ${id}`,
      "CSeq: 1 OPTIONS",
      "Content-Length: 0",
    ];
    socket.send(`${lines.join("\r\n")}\r\n\r\n`);
    await once(socket, "message", { signal });
  } finally {
    socket.close();
  }
}
