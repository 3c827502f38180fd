/** Asks a STUN server (RFC 8489) what address it sees us at. */
import { randomBytes } from "node:crypto";
import { lookup } from "node:dns/promises";
import { isIPv6 } from "node:net";
import { type Address, hostOf } from "../rtp/address.js";
import { bindDgram } from "./dgram-socket.js";
import type { UdpSocket } from "./udp-socket.js";

const BINDING_REQUEST = Buffer.from("000100002112a442", "hex");
const BINDING_SUCCESS = 0x0101;
const MAPPED_ADDRESS = 0x0001;
const XOR_MAPPED_ADDRESS = 0x0020;
const HEADER_BYTES = 20;
const RETRY_MS = 400;
const READ_MS = 5;
const TIMEOUT_MS = 3000;

/** The public address of a fresh socket. Its host holds for other sockets; its port does not. */
export async function findPublicAddress(server: Address, timeoutMs = TIMEOUT_MS): Promise<Address> {
  const socket = await bindDgram({ host: server.host.includes(":") ? "::" : "0.0.0.0", port: 0 });
  try {
    return await mappedAddress(socket, server, timeoutMs);
  } finally {
    socket.close();
  }
}

/** The public address of a bound socket. The wait, which covers the name's lookup, is bounded. */
export function mappedAddress(socket: UdpSocket, server: Address, timeoutMs = TIMEOUT_MS): Promise<Address> {
  const request = Buffer.concat([BINDING_REQUEST, randomBytes(12)]);
  return new Promise((resolve, reject) => {
    let retry: NodeJS.Timeout | undefined;
    let finished = false;
    const finish = (result: Address | string) => {
      finished = true;
      clearTimeout(deadline);
      clearInterval(retry);
      clearInterval(reading);
      socket.onDatagram = () => {};
      if (typeof result !== "string") resolve(result);
      else reject(new Error(`the STUN server ${server.host}:${server.port} ${result}`));
    };
    socket.onDatagram = (datagram) => {
      const address = readBindingResponse(datagram, request);
      if (address) finish(address);
    };
    const unreachable = (cause: string) => finish(`cannot be reached: ${cause}`);
    const reading = setInterval(() => (socket.sendError ? unreachable(socket.sendError) : socket.read()), READ_MS);
    const deadline = setTimeout(
      () => finish(`did not answer in ${timeoutMs} ms: check that UDP can get out`),
      timeoutMs,
    );
    lookup(server.host, { family: isIPv6(socket.local.host) ? 6 : 4 })
      .then(({ address }) => {
        if (finished) return;
        const ask = () => socket.send(request, { host: address, port: server.port });
        retry = setInterval(ask, RETRY_MS);
        ask();
      })
      .catch((error: Error) => unreachable(error.message));
  });
}

export function isStun(datagram: Buffer): boolean {
  return datagram.length >= HEADER_BYTES && datagram.readUInt32BE(4) === BINDING_REQUEST.readUInt32BE(4);
}

/** Nothing unless the datagram is a well-formed, successful answer to the request. */
export function readBindingResponse(datagram: Buffer, request: Buffer): Address | undefined {
  // The magic cookie and the transaction's id, which also mask the address.
  const mask = request.subarray(4, HEADER_BYTES);
  if (!mask.equals(datagram.subarray(4, HEADER_BYTES)) || datagram.readUInt16BE(0) !== BINDING_SUCCESS)
    return undefined;
  let unmasked: Address | undefined;
  for (let at = HEADER_BYTES; at + 4 <= datagram.length; at += 4 + Math.ceil(datagram.readUInt16BE(at + 2) / 4) * 4) {
    const type = datagram.readUInt16BE(at);
    const value = datagram.subarray(at + 4, at + 4 + datagram.readUInt16BE(at + 2));
    if (value.length !== (value[1] === 1 ? 8 : 20)) continue;
    const [port, host] = [value.readUInt16BE(2), value.subarray(4)];
    if (type === MAPPED_ADDRESS) unmasked = { host: hostOf(host), port };
    if (type === XOR_MAPPED_ADDRESS) {
      return { host: hostOf(host.map((byte, n) => byte ^ (mask[n] ?? 0))), port: port ^ mask.readUInt16BE(0) };
    }
  }
  return unmasked;
}
