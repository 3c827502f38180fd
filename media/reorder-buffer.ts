/** Puts one stream's RTP packets back in order, and counts what was lost. No packet waits unless one is missing. */

/** How long a missing packet is waited for. */
const HOLD_MS = 80;
/** A sequence number further off than these is a new stream, not loss (RFC 3550 A.1). */
const MAX_DROPOUT = 3000;
const MAX_MISORDER = 100;

export interface Packet {
  ssrc: number;
  sequence: number;
  timestamp: number;
  payloadType: number;
  payload: Uint8Array;
  arrivalMs: number;
}

export interface ReceiveCounts {
  /** Never arrived. */
  lost: number;
  /** Arrived after a later packet. */
  reordered: number;
  /** Arrived but was not used: a duplicate, too late, or a stray from another stream. */
  discarded: number;
}

const distance = (from: number, to: number) => ((to - from) << 16) >> 16;

export class ReorderBuffer {
  readonly counts: ReceiveCounts = { lost: 0, reordered: 0, discarded: 0 };
  #ssrc: number | undefined;
  #next = 0;
  /** Packets ahead of a gap, in order. */
  #held: Packet[] = [];
  /** The latest sequence numbers given up for lost. */
  #missed: number[] = [];
  /** The first packet of what may be a new stream. It takes over only when its successor follows. */
  #candidate: Packet | undefined;

  /** `restarted` is true for the first packet of a stream, whose timestamps owe nothing to earlier ones. */
  constructor(private readonly deliver: (packet: Packet, restarted: boolean) => void) {}

  push(packet: Packet): void {
    const ahead = distance(this.#next, packet.sequence);
    if (this.#ssrc === undefined) this.#restart(packet);
    else if (packet.ssrc !== this.#ssrc || ahead > MAX_DROPOUT || ahead < -MAX_MISORDER) this.#audition(packet);
    else if (ahead < 0) this.#tooLate(packet);
    else this.#hold(packet);
  }

  /** Gives up on gaps that have been waited for long enough. `Infinity` empties the buffer. */
  tick(atMs: number): void {
    for (let first = this.#held[0]; first && atMs - first.arrivalMs >= HOLD_MS; first = this.#held[0]) {
      for (; this.#next !== first.sequence; this.#next = (this.#next + 1) & 0xffff) {
        this.counts.lost++;
        this.#missed.push(this.#next);
      }
      this.#missed = this.#missed.slice(-MAX_MISORDER);
      this.#drain();
    }
  }

  #hold(packet: Packet): void {
    const later = this.#held.findIndex((held) => distance(packet.sequence, held.sequence) >= 0);
    if (this.#held[later]?.sequence === packet.sequence) {
      this.counts.discarded++;
      return;
    }
    if (later >= 0) this.counts.reordered++;
    this.#held.splice(later < 0 ? this.#held.length : later, 0, packet);
    this.#drain();
  }

  #drain(): void {
    for (let first = this.#held[0]; first?.sequence === this.#next; first = this.#held[0]) {
      this.#held.shift();
      this.#next = (this.#next + 1) & 0xffff;
      this.deliver(first, false);
    }
  }

  #tooLate(packet: Packet): void {
    this.counts.discarded++;
    const missed = this.#missed.indexOf(packet.sequence);
    if (missed < 0) return;
    this.#missed.splice(missed, 1);
    this.counts.lost--;
    this.counts.reordered++;
  }

  #audition(packet: Packet): void {
    const candidate = this.#candidate;
    if (candidate?.ssrc !== packet.ssrc || distance(candidate.sequence, packet.sequence) !== 1) {
      this.#candidate = packet;
      this.counts.discarded++;
      return;
    }
    this.counts.discarded--;
    this.tick(Infinity);
    this.#restart(candidate);
    this.#hold(packet);
  }

  #restart(packet: Packet): void {
    this.#ssrc = packet.ssrc;
    this.#next = (packet.sequence + 1) & 0xffff;
    this.#candidate = undefined;
    this.#missed = [];
    this.deliver(packet, true);
  }
}
