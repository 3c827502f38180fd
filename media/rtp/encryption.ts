import type { Address } from "./address.js";
import { loadSrtp, REPLAYED, SrtpContext, type SrtpKeys } from "./srtp.js";

/** Thirty seconds of packets. */
const MAX_WAITING = 1500;

type Deliver = (packet: Buffer, from: Address, arrivalMs: number) => void;

/** A stream's SRTP, or the lack of it. Media outruns signalling, so a packet may have to wait for its key. */
export class Encryption {
  /** Authentic packets that had come before, or were too old to tell. */
  replayed = 0;
  #sending: SrtpContext | undefined;
  #receiving: SrtpContext | undefined;
  /** For packets that were on their way when the key changed. */
  #previous: SrtpContext | undefined;
  #waiting: Parameters<Deliver>[] = [];
  #givenUp = 0;

  constructor(
    private encrypted: boolean,
    private readonly deliver: Deliver,
  ) {
    if (encrypted) loadSrtp();
  }

  get undecryptable(): number {
    return this.#givenUp + this.#waiting.length;
  }

  /** Throws on a key of the wrong length, and then changes nothing. */
  use(keys: SrtpKeys | undefined): void {
    const contextFor = (current: SrtpContext | undefined, key: "sendKey" | "receiveKey") =>
      keys && (current?.uses(keys.suite, keys[key]) ? current : new SrtpContext(keys.suite, keys[key]));
    const receiving = contextFor(this.#receiving, "receiveKey");
    this.#sending = contextFor(this.#sending, "sendKey");
    // What failed under a key is not plain RTP.
    if (this.#receiving && !keys) this.#givenUp += this.#waiting.splice(0).length;
    if (receiving !== this.#receiving) this.#previous = this.#receiving;
    this.#receiving = receiving;
    this.encrypted = keys !== undefined;
    for (const waiting of this.#waiting.splice(0)) this.receive(...waiting);
  }

  receive(datagram: Buffer, from: Address, arrivalMs: number): void {
    const packet = this.encrypted
      ? (this.#receiving?.unprotect(datagram) ?? this.#previous?.unprotect(datagram))
      : datagram;
    if (packet === REPLAYED) this.replayed++;
    else if (packet) {
      if (this.#waiting.length > 0) this.#givenUp += this.#waiting.splice(0).length;
      this.deliver(packet, from, arrivalMs);
    } else if (this.#waiting.push([Buffer.from(datagram), from, arrivalMs]) > MAX_WAITING) {
      this.#waiting.shift();
      this.#givenUp++;
    }
  }

  protect(packet: Buffer): Buffer {
    return this.#sending?.protect(packet) ?? packet;
  }

  protectRtcp(packet: Buffer): Buffer {
    return this.#sending?.protectRtcp(packet) ?? packet;
  }

  unprotectRtcp(datagram: Buffer): Buffer | undefined {
    const report = this.encrypted ? this.#receiving?.unprotectRtcp(datagram) : datagram;
    if (report !== REPLAYED) return report;
    this.replayed++;
    return undefined;
  }
}
