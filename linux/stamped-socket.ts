import { ADDRESS_WORDS, BATCH, Inbox } from "./inbox.js";
import { lastError, libc } from "./libc.js";
import {
  ADDRESS_BYTES,
  type Address,
  encodeAddress,
  familyOf,
  localAddressOf,
  SOCK_DGRAM,
  SOL_SOCKET,
} from "./socket-address.js";
import { wallClock } from "./wall-clock.js";

const [SOCK_NONBLOCK, SOCK_CLOEXEC] = [0x800, 0x8_0000];
const [SO_RCVBUF, SO_TIMESTAMP] = [8, 29];
/** Room for audio that comes in a rush between two reads. It costs nothing until it is used, and Linux may grant less. */
const RECEIVE_BUFFER_BYTES = 2 ** 21;
/** A flood on one socket must not keep the thread from the others. */
const MAX_BATCHES = 64;

/** `datagram` is overwritten by the next. `from` stays the same object while the sender does. */
type Receive = (datagram: Buffer, from: Address, arrivalMs: number) => void;

let inbox: Inbox | undefined;

/** A UDP socket that wakes nobody. The kernel notes when each datagram came, so it can be read later and in batches. */
export class StampedSocket {
  readonly local: Address;
  onDatagram: Receive = () => {};
  /** Why the latest datagram that could not be sent was not. */
  sendError: string | undefined;
  #fd: number;
  #to: Address | undefined;
  #toBytes: Buffer | undefined;
  #from: Address = { host: "", port: 0 };
  readonly #fromWords = Array<number>(ADDRESS_WORDS).fill(0);
  /** Whatever is waiting came after about this time. */
  #emptyAtMs: number;

  /** Throws an error with a `code`, as Node's sockets do. */
  constructor(address: Address) {
    const bytes = encodeAddress(address);
    const named = `${address.host}:${address.port}`;
    this.#fd = libc().socket(familyOf(bytes), SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (this.#fd < 0) throw lastError("bind", named);
    wallClock.compare();
    this.#emptyAtMs = wallClock.comparedMs;
    const set = (option: number, value: number) =>
      libc().setsockopt(this.#fd, SOL_SOCKET, option, Int32Array.of(value), 4);
    set(SO_RCVBUF, RECEIVE_BUFFER_BYTES);
    if (set(SO_TIMESTAMP, 1) < 0 || libc().bind(this.#fd, bytes, ADDRESS_BYTES) < 0) {
      const error = lastError("bind", named);
      this.close();
      throw error;
    }
    this.local = localAddressOf(this.#fd) ?? address;
  }

  /** The datagram has left when this returns. */
  send(datagram: Buffer, to: Address): void {
    if (to !== this.#to) {
      this.#to = to;
      this.#toBytes = encodeAddress(to);
    }
    if (libc().sendto(this.#fd, datagram, datagram.length, 0, this.#toBytes, ADDRESS_BYTES) >= 0) return;
    this.sendError = lastError("send", `${to.host}:${to.port}`).message;
  }

  /** Hands all that is waiting to `onDatagram`. */
  read(): void {
    inbox ??= new Inbox();
    for (let batch = 0, count = BATCH; count === BATCH && batch < MAX_BATCHES; batch++) {
      const beforeMs = wallClock.comparedMs;
      count = inbox.fill(this.#fd);
      if (count > 0) wallClock.compare();
      for (let index = 0; index < count; index++) {
        if (inbox.isNewSender(index, this.#fromWords)) this.#from = inbox.sender(index);
        const arrivalMs = wallClock.monotonicOf(inbox.stampMs(index), this.#emptyAtMs);
        this.#emptyAtMs = arrivalMs;
        this.onDatagram(inbox.take(index), this.#from, arrivalMs);
      }
      if (count < BATCH) this.#emptyAtMs = Math.max(this.#emptyAtMs, beforeMs);
    }
  }

  /** Closing twice is harmless, though the number may by then be another socket's. */
  close(): void {
    if (this.#fd >= 0) libc().close(this.#fd);
    this.#fd = -1;
  }
}
