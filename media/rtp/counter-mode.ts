/**
 * SRTP's usual cipher: AES in counter mode, with an HMAC-SHA1 tag (RFC 3711 4.1.1, 4.2.1).
 * Setting up one of Node's ciphers costs far more than a packet does, so one serves the whole call.
 */
import { type Cipher, createCipheriv, hash } from "node:crypto";

const AES_BLOCK = 16;
const SHA1_BLOCK = 64;
const SHA1_BYTES = 20;
const WRAPS_BYTES = 4;

/** All ciphers of a thread work in this memory. Any datagram fits. */
const scratch = Buffer.alloc(2 ** 16 + SHA1_BLOCK + WRAPS_BYTES);

export interface SessionKeys {
  cipher: Buffer;
  salt: Buffer;
  tag: Buffer;
}

export class CounterMode {
  readonly #aes: Cipher;
  readonly #salt = Buffer.alloc(AES_BLOCK);
  /** HMAC's two padded keys (RFC 2104). The outer has room for the inner hash. */
  readonly #inner = Buffer.alloc(SHA1_BLOCK, 0x36);
  readonly #outer = Buffer.alloc(SHA1_BLOCK + SHA1_BYTES, 0x5c);

  constructor(
    keys: SessionKeys,
    private readonly tagBytes: number,
  ) {
    this.#aes = createCipheriv("aes-128-ecb", keys.cipher, null);
    this.#salt.set(keys.salt);
    for (const padded of [this.#inner, this.#outer]) xor(padded, 0, keys.tag, keys.tag.length);
  }

  seal(packet: Buffer, payloadAt: number, wraps: number): Buffer {
    const sealed = Buffer.allocUnsafe(packet.length + this.tagBytes);
    sealed.set(packet);
    this.#applyKeystream(sealed, payloadAt, packet.length, wraps);
    sealed.write(this.#tagOf(sealed, packet.length, wraps), packet.length, this.tagBytes, "latin1");
    return sealed;
  }

  /** Nothing if the packet is not authentic. */
  open(sealed: Buffer, payloadAt: number, wraps: number): Buffer | undefined {
    const end = sealed.length - this.tagBytes;
    if (end < payloadAt) return undefined;
    const tag = this.#tagOf(sealed, end, wraps);
    // Every byte is compared, so that the time taken tells nothing.
    let difference = 0;
    for (let n = 0; n < this.tagBytes; n++) difference |= tag.charCodeAt(n) ^ (sealed[end + n] ?? 0);
    if (difference !== 0) return undefined;
    const packet = Buffer.from(sealed.subarray(0, end));
    this.#applyKeystream(packet, payloadAt, end, wraps);
    return packet;
  }

  /** A counter is the salt, mixed with the SSRC and the packet's index, and then the number of the block. */
  #applyKeystream(packet: Buffer, from: number, to: number, wraps: number): void {
    const salt = this.#salt;
    const blocks = Math.ceil((to - from) / AES_BLOCK);
    const first = salt.readInt32BE(0);
    const second = salt.readInt32BE(4) ^ packet.readInt32BE(8);
    const third = salt.readInt32BE(8) ^ wraps;
    const fourth = salt.readInt32BE(12) ^ (packet.readUInt16BE(2) << 16);
    for (let block = 0, at = 0; block < blocks; block++) {
      at = scratch.writeInt32BE(first, at);
      at = scratch.writeInt32BE(second, at);
      at = scratch.writeInt32BE(third, at);
      at = scratch.writeInt32BE(fourth | block, at);
    }
    xor(packet, from, this.#aes.update(scratch.subarray(0, blocks * AES_BLOCK)), to - from);
  }

  /** As a string of bytes, which is cheaper to make than a buffer. */
  #tagOf(packet: Buffer, end: number, wraps: number): string {
    scratch.set(this.#inner);
    scratch.set(packet, SHA1_BLOCK);
    const length = scratch.writeUInt32BE(wraps, SHA1_BLOCK + end);
    this.#outer.write(hash("sha1", scratch.subarray(0, length), "binary"), SHA1_BLOCK, "latin1");
    return hash("sha1", this.#outer, "binary");
  }
}

function xor(target: Buffer, at: number, mask: Buffer, length: number): void {
  for (let n = 0; n < length; n++) target[at + n] = (target[at + n] ?? 0) ^ (mask[n] ?? 0);
}
