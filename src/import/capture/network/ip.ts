/** IPv4 (RFC 791) and IPv6 (RFC 8200). Checksums are not checked: a network card fills them in after the capture. */
import { hostOf } from "../../../../media/index.js";

const IPV4_HEADER_BYTES = 20;
const IPV6_HEADER_BYTES = 40;
/** Hop-by-hop options, routing and destination options. */
const IPV6_EXTENSIONS = new Set([0, 43, 60]);
const IPV6_FRAGMENT = 44;

export interface IpPacket {
  from: string;
  to: string;
  protocol: number;
  payload: Buffer;
  /** The capture kept only the start of it. */
  isCut: boolean;
  fragment?: { id: number; offset: number; isLast: boolean };
}

export function parseIp(bytes: Buffer): IpPacket | undefined {
  const version = (bytes[0] ?? 0) >> 4;
  if (version === 4 && bytes.length >= IPV4_HEADER_BYTES) return parseIpv4(bytes);
  return version === 6 && bytes.length >= IPV6_HEADER_BYTES ? parseIpv6(bytes) : undefined;
}

function parseIpv4(bytes: Buffer): IpPacket | undefined {
  const start = (bytes.readUInt8(0) & 0x0f) * 4;
  if (start < IPV4_HEADER_BYTES) return undefined;
  // A segment that the network card has yet to cut up may have no length.
  const end = bytes.readUInt16BE(2) || bytes.length;
  const packet: IpPacket = {
    from: `${bytes[12]}.${bytes[13]}.${bytes[14]}.${bytes[15]}`,
    to: `${bytes[16]}.${bytes[17]}.${bytes[18]}.${bytes[19]}`,
    protocol: bytes.readUInt8(9),
    payload: bytes.subarray(start, end),
    isCut: end > bytes.length,
  };
  const place = bytes.readUInt16BE(6);
  const [offset, isLast] = [(place & 0x1fff) * 8, (place & 0x2000) === 0];
  if (offset > 0 || !isLast) packet.fragment = { id: bytes.readUInt16BE(4), offset, isLast };
  return packet;
}

function parseIpv6(bytes: Buffer): IpPacket | undefined {
  const end = IPV6_HEADER_BYTES + (bytes.readUInt16BE(4) || bytes.length - IPV6_HEADER_BYTES);
  let protocol = bytes.readUInt8(6);
  let start = IPV6_HEADER_BYTES;
  let fragment: IpPacket["fragment"];
  while (!fragment && (IPV6_EXTENSIONS.has(protocol) || protocol === IPV6_FRAGMENT)) {
    if (start + 8 > bytes.length) return undefined;
    if (protocol === IPV6_FRAGMENT) {
      const place = bytes.readUInt16BE(start + 2);
      fragment = { id: bytes.readUInt32BE(start + 4), offset: place & ~7, isLast: (place & 1) === 0 };
    }
    protocol = bytes.readUInt8(start);
    start += fragment ? 8 : 8 + 8 * bytes.readUInt8(start + 1);
  }
  const [from, to] = [hostOf(bytes.subarray(8, 24)), hostOf(bytes.subarray(24, 40))];
  return { from, to, protocol, payload: bytes.subarray(start, end), isCut: end > bytes.length, fragment };
}
