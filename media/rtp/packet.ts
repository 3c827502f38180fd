/**
 * RTP packets as bytes (RFC 3550 5.1). A thousand calls pass 100,000 a second, so each packet that is built or parsed
 * takes the memory of the one before. Whoever keeps one must copy it.
 */
import { RtpPacket } from "rtp.js/packets";

const HEADER_BYTES = 12;
/** Version 2, with no padding, extension or contributing sources. */
const PLAIN = 0x80;
const [EXTENDED, SOURCE_COUNT] = [0x10, 0x0f];
const MARKER = 0x80;

export interface RtpHeader {
  ssrc: number;
  sequence: number;
  timestamp: number;
  payloadType: number;
  marker: boolean;
}

export interface Packet extends RtpHeader {
  payload: Uint8Array;
  arrivalMs: number;
}

/** The payload of a packet of which only the header is known. */
export const UNREAD = new Uint8Array(0);

const builtByLength: Buffer[] = [];
const parsed: Packet = {
  ssrc: 0,
  sequence: 0,
  timestamp: 0,
  payloadType: 0,
  marker: false,
  payload: UNREAD,
  arrivalMs: 0,
};
/** A socket that reads into the same buffer again needs no new view of its payload. */
let lastPlain: Buffer | undefined;
let lastPayload: Uint8Array = UNREAD;

export function copyOf(packet: Packet): Packet {
  return { ...packet, payload: packet.payload === UNREAD ? UNREAD : new Uint8Array(packet.payload) };
}

export function buildRtp(header: RtpHeader, payload: Uint8Array): Buffer {
  builtByLength[payload.length] ??= Buffer.alloc(HEADER_BYTES + payload.length);
  const bytes = builtByLength[payload.length] as Buffer;
  writeWord(bytes, 0, (PLAIN << 24) | (((header.marker ? MARKER : 0) | header.payloadType) << 16) | header.sequence);
  writeWord(bytes, 4, header.timestamp | 0);
  writeWord(bytes, 8, header.ssrc | 0);
  bytes.set(payload, HEADER_BYTES);
  return bytes;
}

/** After the contributing sources and the extension. Throws on a packet that ends within those. */
export function payloadOffsetOf(bytes: Buffer): number {
  const first = bytes[0] ?? 0;
  const extensionAt = HEADER_BYTES + 4 * (first & SOURCE_COUNT);
  return first & EXTENDED ? extensionAt + 4 + 4 * bytes.readUInt16BE(extensionAt + 2) : extensionAt;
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
  const payload = bytes[0] === PLAIN && bytes.length >= HEADER_BYTES ? plainPayloadOf(bytes) : payloadOf(bytes);
  return payload && packetOf(bytes, payload, arrivalMs);
}

/** For a packet whose payload is encrypted or was not captured. */
export function parseRtpHeader(bytes: Buffer, arrivalMs: number): Packet | undefined {
  return bytes.length >= HEADER_BYTES ? packetOf(bytes, UNREAD, arrivalMs) : undefined;
}

function packetOf(bytes: Buffer, payload: Uint8Array, arrivalMs: number): Packet {
  const first = readWord(bytes, 0);
  parsed.marker = ((first >> 16) & MARKER) !== 0;
  parsed.payloadType = (first >> 16) & 0x7f;
  parsed.sequence = first & 0xffff;
  parsed.timestamp = readWord(bytes, 4) >>> 0;
  parsed.ssrc = readWord(bytes, 8) >>> 0;
  parsed.payload = payload;
  parsed.arrivalMs = arrivalMs;
  return parsed;
}

/** Buffer's own methods check their arguments, at several times the cost. */
function readWord(bytes: Buffer, at: number): number {
  return ((bytes[at] ?? 0) << 24) | ((bytes[at + 1] ?? 0) << 16) | ((bytes[at + 2] ?? 0) << 8) | (bytes[at + 3] ?? 0);
}

function writeWord(bytes: Buffer, at: number, word: number): void {
  bytes[at] = word >> 24;
  bytes[at + 1] = word >> 16;
  bytes[at + 2] = word >> 8;
  bytes[at + 3] = word;
}

function plainPayloadOf(bytes: Buffer): Uint8Array {
  if (bytes !== lastPlain) lastPayload = bytes.subarray(HEADER_BYTES);
  lastPlain = bytes;
  return lastPayload;
}

function payloadOf({ buffer, byteOffset, byteLength }: Buffer): Buffer | undefined {
  try {
    const payload = new RtpPacket(new DataView(buffer, byteOffset, byteLength)).getPayload();
    return Buffer.from(payload.buffer, payload.byteOffset, payload.byteLength);
  } catch {
    return undefined;
  }
}
