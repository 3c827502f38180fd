/** Puts one stream's RTP packets back in order, and counts what was lost. No packet waits unless one is missing. */
import { copyOf, type Packet } from "./packet.js";

/** How long a missing packet is waited for. */
const HOLD_MS = 80;
/** A sequence number further off than these is a new stream, not loss (RFC 3550 A.1). */
const MAX_DROPOUT = 3000;
const MAX_MISORDER = 100;
const MIN_PACKET_MS = 10;

export interface ReceiveCounts {
  /** Never arrived. */
  lost: number;
  /** Arrived after a later packet. */
  reordered: number;
  /** Arrived but was not used: a duplicate, too late, or a stray from another stream. */
  discarded: number;
}

export const sequenceDistance = (from: number, to: number) => ((to - from) << 16) >> 16;

export class ReorderBuffer {
  readonly counts: ReceiveCounts = { lost: 0, reordered: 0, discarded: 0 };
  /** Over all streams: the packets whose turn has come, those that were missing by then, and in how many runs. */
  readonly totals = { expected: 0, missed: 0, gaps: 0 };
  #ssrc: number | undefined;
  #next = 0;
  /** When the last packet to be delivered arrived. */
  #deliveredMs = 0;
  /** Where the present stream began. */
  #base = { sequence: 0, expected: 0, lost: 0 };
  /** Packets ahead of a gap, in order. */
  #held: Packet[] = [];
  /** The latest sequence numbers given up for lost. */
  #missed: number[] = [];
  /** The first packet of what may be a new stream. It takes over only when its successor follows. */
  #candidate: Packet | undefined;

  /** `restarted` is true for the first packet of a stream, whose timestamps owe nothing to earlier ones. */
  constructor(private readonly deliver: (packet: Packet, restarted: boolean) => void) {}

  /** The present stream, as an RTCP report gives it. */
  get stream(): { ssrc: number; expected: number; lost: number; highestSequence: number } | undefined {
    if (this.#ssrc === undefined) return undefined;
    const expected = this.totals.expected - this.#base.expected;
    const lost = this.counts.lost - this.#base.lost;
    return { ssrc: this.#ssrc, expected, lost, highestSequence: this.#base.sequence + expected - 1 };
  }

  push(packet: Packet): void {
    const ahead = sequenceDistance(this.#next, packet.sequence);
    if (this.#ssrc === undefined) this.#restart(packet);
    else if (packet.ssrc !== this.#ssrc || this.#jumps(ahead, packet.arrivalMs)) this.#considerNewStream(packet);
    else if (ahead < 0) this.#tooLate(packet);
    else {
      // A second stream cannot take over while the first keeps coming.
      this.#candidate = undefined;
      if (ahead === 0 && this.#held.length === 0) this.#pass(packet);
      else this.#hold(packet);
    }
  }

  /** More packets cannot have been lost than there was time to send. */
  #jumps(ahead: number, arrivalMs: number): boolean {
    const plausible = MAX_MISORDER + (arrivalMs - this.#deliveredMs) / MIN_PACKET_MS;
    return ahead > Math.min(MAX_DROPOUT, plausible) || ahead < -MAX_MISORDER;
  }

  /** Gives up on gaps that have been waited for long enough. `Infinity` empties the buffer. */
  tick(atMs: number): void {
    for (let first = this.#held[0]; first && atMs - first.arrivalMs >= HOLD_MS; first = this.#held[0]) {
      this.totals.gaps++;
      for (; this.#next !== first.sequence; this.#next = (this.#next + 1) & 0xffff) {
        this.counts.lost++;
        this.totals.expected++;
        this.totals.missed++;
        this.#missed.push(this.#next);
      }
      this.#missed = this.#missed.slice(-MAX_MISORDER);
      this.#drain();
    }
  }

  #hold(packet: Packet): void {
    const later = this.#held.findIndex((held) => sequenceDistance(packet.sequence, held.sequence) >= 0);
    if (this.#held[later]?.sequence === packet.sequence) {
      this.counts.discarded++;
      return;
    }
    if (later >= 0) this.counts.reordered++;
    this.#held.splice(later < 0 ? this.#held.length : later, 0, copyOf(packet));
    this.#drain();
  }

  #drain(): void {
    for (let first = this.#held[0]; first?.sequence === this.#next; first = this.#held[0]) {
      this.#held.shift();
      this.#pass(first);
    }
  }

  #pass(packet: Packet): void {
    this.#next = (this.#next + 1) & 0xffff;
    this.totals.expected++;
    this.#deliveredMs = packet.arrivalMs;
    this.deliver(packet, false);
  }

  #tooLate(packet: Packet): void {
    this.counts.discarded++;
    const missed = this.#missed.indexOf(packet.sequence);
    if (missed < 0) return;
    this.#missed.splice(missed, 1);
    this.counts.lost--;
    this.counts.reordered++;
  }

  #considerNewStream(packet: Packet): void {
    const candidate = this.#candidate;
    if (candidate?.ssrc !== packet.ssrc || sequenceDistance(candidate.sequence, packet.sequence) !== 1) {
      this.#candidate = copyOf(packet);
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
    this.#base = { sequence: packet.sequence, expected: this.totals.expected++, lost: this.counts.lost };
    this.#deliveredMs = packet.arrivalMs;
    this.deliver(packet, true);
  }
}
