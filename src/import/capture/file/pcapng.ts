/** The pcapng format (draft-ietf-opsawg-pcapng): sections, each with its own byte order and interfaces. */
import { DamagedCapture, type Format, type Frame, HEAD_BYTES, wordAt } from "./format.js";

const BLOCK = { section: 0x0a0d0d0a, interface: 1, oldPacket: 2, simplePacket: 3, packet: 6 };
const OPTION = { resolution: 9, offset: 14 };
const BYTE_ORDER_MAGIC = 0x1a2b3c4d;
const INTERFACE_HEADER_BYTES = 16;
const PACKET_HEADER_BYTES = 28;
/** A block ends with its length again. */
const TRAILER_BYTES = 4;
const MAX_INTERFACES = 4096;
/** The last time that a pcap file can hold, in the year 2106. */
const LAST_MS = 2 ** 32 * 1000;

interface Interface {
  linkType: number;
  ticksPerS: number;
  offsetS: number;
}

/** Nothing unless the file, whose start this is, has this format. */
export function pcapngFormat(start: Buffer): Format | undefined {
  return start.readUInt32BE(0) === BLOCK.section ? new Pcapng() : undefined;
}

class Pcapng implements Format {
  #littleEndian = true;
  #interfaces: Interface[] = [];

  lengthOf(bytes: Buffer, at: number): number {
    if (bytes.readUInt32BE(at) === BLOCK.section) this.#littleEndian = bytes.readUInt32LE(at + 8) === BYTE_ORDER_MAGIC;
    const length = this.#word(bytes, at + 4);
    if (length < HEAD_BYTES || length % 4 !== 0) throw new DamagedCapture(`a block claims a length of ${length} bytes`);
    return length;
  }

  read(block: Buffer): Frame | undefined {
    const body = block.subarray(0, -TRAILER_BYTES);
    if (this.#word(block, body.length) !== block.length) throw new DamagedCapture("a block's two lengths differ");
    const type = this.#word(block, 0);
    if (type === BLOCK.packet || type === BLOCK.oldPacket) return this.#frameIn(body, type);
    if (type === BLOCK.simplePacket) throw new DamagedCapture("its packets were saved without their times");
    if (type === BLOCK.section) this.#interfaces = [];
    if (type === BLOCK.interface && this.#interfaces.push(this.#interfaceIn(body)) > MAX_INTERFACES) {
      throw new DamagedCapture(`it has more interfaces than the limit of ${MAX_INTERFACES}`);
    }
    return undefined;
  }

  #interfaceIn(body: Buffer): Interface {
    if (body.length < INTERFACE_HEADER_BYTES) throw new DamagedCapture("an interface's block is too short");
    const described = { linkType: this.#half(body, 8), ticksPerS: 1e6, offsetS: 0 };
    for (let at = INTERFACE_HEADER_BYTES; at + 4 <= body.length; ) {
      const [code, length] = [this.#half(body, at), this.#half(body, at + 2)];
      const value = body.subarray(at + 4, at + 4 + length);
      const [exponent = 6] = value;
      if (code === OPTION.resolution) described.ticksPerS = exponent < 0x80 ? 10 ** exponent : 2 ** (exponent - 0x80);
      if (code === OPTION.offset && value.length === 8) {
        described.offsetS = Number(this.#littleEndian ? value.readBigInt64LE() : value.readBigInt64BE());
      }
      at += 4 + Math.ceil(length / 4) * 4;
    }
    return described;
  }

  #frameIn(body: Buffer, type: number): Frame {
    const end = body.length < PACKET_HEADER_BYTES ? Infinity : PACKET_HEADER_BYTES + this.#word(body, 20);
    if (end > body.length) throw new DamagedCapture("a packet is longer than its block");
    const source = this.#interfaces[type === BLOCK.packet ? this.#word(body, 8) : this.#half(body, 8)];
    if (!source) throw new DamagedCapture("a packet comes from an interface that the file does not describe");
    const ticks = this.#word(body, 12) * 2 ** 32 + this.#word(body, 16);
    const atMs = (ticks / source.ticksPerS + source.offsetS) * 1000;
    if (atMs < 0 || atMs > LAST_MS) throw new DamagedCapture("a packet has an impossible time");
    return { atMs, linkType: source.linkType, bytes: body.subarray(PACKET_HEADER_BYTES, end) };
  }

  #word(bytes: Buffer, at: number): number {
    return wordAt(bytes, at, this.#littleEndian);
  }

  #half(bytes: Buffer, at: number): number {
    return this.#littleEndian ? bytes.readUInt16LE(at) : bytes.readUInt16BE(at);
  }
}
