/** RTP packets as bytes (RFC 3550 5.1). A thousand calls pass 100,000 a second, so the plain kind takes a short way. */
import { RtpPacket } from "rtp.js/packets";
import type { Packet } from "./reorder-buffer.js";

const HEADER_BYTES = 12;
/** Version 2, with no padding, extension or contributing sources. */
const PLAIN = 0x80;
const MARKER = 0x80;

/** The payload of a packet of which only the header is known. */
export const UNREAD = new Uint8Array(0);

export function buildRtp({
  ssrc,
  sequence,
  timestamp,
  payloadType,
  marker,
  payload,
}: Omit<Packet, "arrivalMs">): Buffer {
  const bytes = Buffer.allocUnsafe(HEADER_BYTES + payload.length);
  bytes[0] = PLAIN;
  bytes[1] = (marker ? MARKER : 0) | payloadType;
  bytes.writeUInt16BE(sequence, 2);
  bytes.writeInt32BE(timestamp | 0, 4);
  bytes.writeInt32BE(ssrc | 0, 8);
  bytes.set(payload, HEADER_BYTES);
  return bytes;
}

/** RFC 5761 4 tells RTCP from RTP. */
export function isRtcp(bytes: Buffer): boolean {
  const second = bytes[1] ?? 0;
  return isVersion2(bytes) && second >= 192 && second <= 223;
}

export const isRtp = (bytes: Buffer): boolean => isVersion2(bytes) && !isRtcp(bytes);

const isVersion2 = (bytes: Buffer) => (bytes[0] ?? 0) >> 6 === 2;

/** Nothing if it is malformed. */
export function parseRtp(bytes: Buffer, arrivalMs: number): Packet | undefined {
  const payload = bytes[0] === PLAIN && bytes.length >= HEADER_BYTES ? bytes.subarray(HEADER_BYTES) : payloadOf(bytes);
  return payload && packetOf(bytes, payload, arrivalMs);
}

/** For a packet whose payload is encrypted or was not captured. */
export function parseRtpHeader(bytes: Buffer, arrivalMs: number): Packet | undefined {
  return bytes.length >= HEADER_BYTES ? packetOf(bytes, UNREAD, arrivalMs) : undefined;
}

function packetOf(bytes: Buffer, payload: Uint8Array, arrivalMs: number): Packet {
  const second = bytes[1] ?? 0;
  return {
    ssrc: bytes.readUInt32BE(8),
    sequence: bytes.readUInt16BE(2),
    timestamp: bytes.readUInt32BE(4),
    payloadType: second & ~MARKER,
    marker: second >= MARKER,
    payload,
    arrivalMs,
  };
}

function payloadOf({ buffer, byteOffset, byteLength }: Buffer): Buffer | undefined {
  try {
    const payload = new RtpPacket(new DataView(buffer, byteOffset, byteLength)).getPayload();
    return Buffer.from(payload.buffer, payload.byteOffset, payload.byteLength);
  } catch {
    return undefined;
  }
}
