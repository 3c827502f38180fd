/** The memory into which `recvmmsg` reads. All sockets of a thread share one, so reading allocates nothing. */
import { libc } from "./libc.js";
import { ADDRESS_BYTES, type Address, decodeAddress } from "./socket-address.js";
import { timevalMs } from "./timespec.js";

export const BATCH = 16;
export const ADDRESS_WORDS = ADDRESS_BYTES / 4;

/** Any datagram fits. The odd size keeps the starts of the buffers in different lines of the processor's cache. */
const BUFFER_BYTES = 2 ** 16 + 320;
const MAX_REMEMBERED_LENGTH = 1500;

/** In 32-bit words. First come all the `mmsghdr`s, and then for each its `iovec`, sender and `SO_TIMESTAMP`. */
const HEADER = { words: 16, name: 0, nameLength: 2, parts: 4, partCount: 6, control: 8, controlLength: 10, length: 14 };
const DETAIL = { words: 20, buffer: 0, bufferLength: 2, sender: 4, control: 12, stamp: 16 };
const CONTROL_BYTES = 32;

const headerAt = (index: number) => index * HEADER.words;
const detailAt = (index: number) => BATCH * HEADER.words + index * DETAIL.words;

export class Inbox {
  readonly #words = new Uint32Array(detailAt(BATCH));
  readonly #buffers = Buffer.allocUnsafeSlow(BATCH * BUFFER_BYTES);
  /** The first buffer, cut to each length that has been seen. */
  readonly #byLength = Array<Buffer | undefined>(MAX_REMEMBERED_LENGTH + 1).fill(undefined);
  #count = BATCH;

  constructor() {
    const words = this.#words;
    const pointers = new BigUint64Array(words.buffer);
    const [base, buffers] = [libc().addressOf(words), libc().addressOf(this.#buffers)];
    for (let index = 0; index < BATCH; index++) {
      const [header, detail] = [headerAt(index), detailAt(index)];
      pointers[(header + HEADER.name) / 2] = base + BigInt(4 * (detail + DETAIL.sender));
      pointers[(header + HEADER.parts) / 2] = base + BigInt(4 * (detail + DETAIL.buffer));
      pointers[(header + HEADER.control) / 2] = base + BigInt(4 * (detail + DETAIL.control));
      pointers[(detail + DETAIL.buffer) / 2] = buffers + BigInt(index * BUFFER_BYTES);
      words[header + HEADER.partCount] = 1;
      words[detail + DETAIL.bufferLength] = BUFFER_BYTES;
    }
  }

  /** Reads up to `BATCH` waiting datagrams, and returns how many. */
  fill(fd: number): number {
    const words = this.#words;
    // The kernel overwrites these two lengths, and only the start of the address if that is IPv4.
    for (let index = 0; index < this.#count; index++) {
      words[headerAt(index) + HEADER.nameLength] = ADDRESS_BYTES;
      words[headerAt(index) + HEADER.controlLength] = CONTROL_BYTES;
      for (let word = 4; word < ADDRESS_WORDS; word++) words[detailAt(index) + DETAIL.sender + word] = 0;
    }
    this.#count = Math.max(0, libc().recvmmsg(fd, words, BATCH, 0, null));
    return this.#count;
  }

  /** Take them in order: each overwrites the one before. */
  take(index: number): Buffer {
    const length = this.#words[headerAt(index) + HEADER.length] ?? 0;
    const start = index * BUFFER_BYTES;
    if (length > MAX_REMEMBERED_LENGTH) return this.#buffers.subarray(start, start + length);
    if (index > 0) this.#buffers.copyWithin(0, start, start + length);
    this.#byLength[length] ??= this.#buffers.subarray(0, length);
    return this.#byLength[length];
  }

  /** When the kernel received it, on the wall clock. */
  stampMs(index: number): number {
    return timevalMs(this.#words, detailAt(index) + DETAIL.stamp);
  }

  /** Whether the sender is another than `known`, which is then set to it. */
  isNewSender(index: number, known: number[]): boolean {
    const at = detailAt(index) + DETAIL.sender;
    let isNew = false;
    for (let word = 0; word < ADDRESS_WORDS; word++) {
      const value = (this.#words[at + word] ?? 0) | 0;
      if (known[word] === value) continue;
      known[word] = value;
      isNew = true;
    }
    return isNew;
  }

  sender(index: number): Address {
    return decodeAddress(Buffer.from(this.#words.buffer, 4 * (detailAt(index) + DETAIL.sender), ADDRESS_BYTES));
  }
}
