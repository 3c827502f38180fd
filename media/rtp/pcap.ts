/** Writes UDP datagrams as a capture file of raw IP packets. */
import { type Address, hostBytes } from "./address.js";

export interface Datagram {
  atMs: number;
  /** Hosts are IP addresses. */
  from: Address;
  to: Address;
  bytes: Uint8Array;
}

const LINKTYPE_RAW = 101;
const UDP = 17;
const HOP_LIMIT = 64;
const MAX_PAYLOAD_BYTES = 65_507;
const IPV4_IN_IPV6 = Buffer.from("00000000000000000000ffff", "hex");

/** `epochOfZeroMs` is the Unix time at which `atMs` was zero. Datagrams may come in any order. */
export function encodePcap(datagrams: readonly Datagram[], epochOfZeroMs: number): Uint8Array {
  // The magic number, version 2.4, two unused words, the longest packet and the link type.
  const parts = [words32(0xa1b2c3d4, 0x0002_0004, 0, 0, 0x4_0000, LINKTYPE_RAW)];
  for (const datagram of datagrams.toSorted((a, b) => a.atMs - b.atMs)) {
    const packet = ipPacket(datagram);
    const micros = Math.round((epochOfZeroMs + datagram.atMs) * 1000);
    parts.push(words32(Math.floor(micros / 1e6), micros % 1e6, packet.length, packet.length), packet);
  }
  return Buffer.concat(parts);
}

function ipPacket({ from, to, bytes }: Datagram): Buffer {
  const hosts = [hostBytes(from.host), hostBytes(to.host)];
  const isV6 = hosts.some((host) => host.length === 16);
  const addresses = Buffer.concat(hosts.flatMap((host) => (isV6 && host.length === 4 ? [IPV4_IN_IPV6, host] : [host])));
  const payload = bytes.subarray(0, MAX_PAYLOAD_BYTES);
  const udp = Buffer.concat([words16(from.port, to.port, 8 + payload.length, 0), payload]);
  udp.writeUInt16BE(checksum(Buffer.concat([addresses, words16(UDP, udp.length), udp])) || 0xffff, 6);
  if (isV6) return Buffer.concat([words16(0x6000, 0, udp.length, (UDP << 8) | HOP_LIMIT), addresses, udp]);

  const header = Buffer.concat([words16(0x4500, 20 + udp.length, 0, 0x4000, (HOP_LIMIT << 8) | UDP, 0), addresses]);
  header.writeUInt16BE(checksum(header), 10);
  return Buffer.concat([header, udp]);
}

/** RFC 1071. */
function checksum(bytes: Uint8Array): number {
  let sum = 0;
  for (let at = 0; at < bytes.length; at += 2) sum += (bytes[at] ?? 0) * 256 + (bytes[at + 1] ?? 0);
  return 0xffff - (sum % 0xffff || 0xffff);
}

function words16(...values: number[]): Buffer {
  return Buffer.from(values.flatMap((value) => [value >> 8, value]));
}

function words32(...values: number[]): Buffer {
  return words16(...values.flatMap((value) => [value >>> 16, value]));
}
