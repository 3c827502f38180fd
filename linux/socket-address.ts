/** C's `sockaddr_in` and `sockaddr_in6`. */
import { libc } from "./libc.js";

export interface Address {
  host: string;
  port: number;
}

export const SOL_SOCKET = 1;
export const SOCK_DGRAM = 2;
/** The size of the larger of the two. */
export const ADDRESS_BYTES = 28;

const [AF_INET, AF_INET6] = [2, 10];
const [PORT_AT, V4_HOST_AT, V6_HOST_AT, V6_SCOPE_AT] = [2, 4, 8, 24];

export const familyOf = (bytes: Buffer): number => bytes.readUInt16LE(0);

/** A host that is no IP address gives a family that every call refuses. */
export function encodeAddress({ host, port }: Address): Buffer {
  const bytes = Buffer.from(new ArrayBuffer(ADDRESS_BYTES));
  const [address = "", scope] = host.split("%");
  const [family, hostAt] = host.includes(":") ? [AF_INET6, V6_HOST_AT] : [AF_INET, V4_HOST_AT];
  const isValid = libc().inetPton(family, address, bytes.subarray(hostAt)) === 1 && port <= 0xffff;
  bytes.writeUInt16LE(isValid ? family : 0xffff, 0);
  bytes.writeUInt16BE(port & 0xffff, PORT_AT);
  if (scope && family === AF_INET6) bytes.writeUInt32LE(libc().ifNameToIndex(scope), V6_SCOPE_AT);
  return bytes;
}

/** Spells the host as Node's sockets do. */
export function decodeAddress(bytes: Buffer): Address {
  const family = familyOf(bytes);
  const hostBytes = bytes.subarray(family === AF_INET6 ? V6_HOST_AT : V4_HOST_AT);
  const host = textFrom((text) => libc().inetNtop(family, hostBytes, text, text.length));
  const scope = family === AF_INET6 ? bytes.readUInt32LE(V6_SCOPE_AT) : 0;
  const zone = scope > 0 ? `%${textFrom((text) => libc().ifIndexToName(scope, text))}` : "";
  return { host: host + zone, port: bytes.readUInt16BE(PORT_AT) };
}

/** Nothing if it is not an open socket. */
export function localAddressOf(fd: number): Address | undefined {
  const bytes = Buffer.alloc(ADDRESS_BYTES);
  return libc().getsockname(fd, bytes, Uint32Array.of(ADDRESS_BYTES)) < 0 ? undefined : decodeAddress(bytes);
}

function textFrom(write: (text: Buffer) => void): string {
  const text = Buffer.alloc(64);
  write(text);
  return text.toString("latin1", 0, text.indexOf(0));
}
