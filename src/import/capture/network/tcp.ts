/** Follows TCP connections on any port, and gives the SIP messages in them. */
import { Framer } from "../../../../sip/index.js";
import { keyOf, type Transit } from "./transit.js";

const HEADER_BYTES = 20;
const SYN = 0x02;
const MAX_STREAMS = 10_000;
/** A gap is given up for lost after this long, or when this much is waiting behind it. */
const GAP_WAIT_MS = 1000;
const MAX_EARLY_SEGMENTS = 64;
const MAX_EARLY_BYTES = 128 * 1024;
const MAX_STREAMS_WITH_GAPS = 256;
const MAX_START_LINE_BYTES = 2048;
const START_LINE = /^(?:[A-Z]{3,12} \S{1,2000} SIP\/2\.0|SIP\/2\.0 \d{3}[^\r\n]{0,2000})\r?\n/m;
const NOTHING = Buffer.alloc(0);

interface Segment extends Transit {
  sequence: number;
}

export class TcpStreams {
  /** The one that has been quiet longest comes first. */
  readonly #streams = new Map<string, Stream>();
  readonly #withGaps = new Set<Stream>();

  constructor(private readonly onMessage: (message: Transit) => void) {}

  /** `bytes` begin with the TCP header. */
  add({ bytes, ...transit }: Transit): void {
    const start = ((bytes[12] ?? 0) >> 4) * 4;
    if (start < HEADER_BYTES || start > bytes.length) return;
    const isSyn = (bytes.readUInt8(13) & SYN) !== 0;
    const segment = { ...transit, bytes: bytes.subarray(start), sequence: bytes.readUInt32BE(4) + (isSyn ? 1 : 0) };
    if (segment.bytes.length === 0 && !isSyn) return;

    const key = `${keyOf(transit.from)} ${keyOf(transit.to)}`;
    const known = this.#streams.get(key);
    const isNew = !known || (isSyn && segment.sequence !== known.firstSequence);
    const stream = isNew ? new Stream(segment.sequence, this.onMessage) : known;
    this.#streams.delete(key);
    if (this.#streams.size === MAX_STREAMS) this.#streams.delete(this.#streams.keys().next().value ?? "");
    this.#streams.set(key, stream);
    stream.add(segment);
    if (stream.hasGap) this.#withGaps.add(stream);
    if (this.#withGaps.size > MAX_STREAMS_WITH_GAPS) this.tick(Infinity);
  }

  /** Gives up on gaps that have been waited for long enough. */
  tick(atMs: number): void {
    for (const stream of this.#withGaps) {
      stream.skipGapsBefore(atMs - GAP_WAIT_MS);
      if (!stream.hasGap) this.#withGaps.delete(stream);
    }
  }
}

/** One direction of a connection. A capture may join it in mid-message and miss parts, so it looks for a start line. */
class Stream {
  #next: number;
  /** Segments beyond a gap, in order. */
  readonly #early: Segment[] = [];
  /** Absent while it is not known where a message starts. */
  #framer: Framer | undefined;
  #searched = NOTHING;
  #latestMs = 0;

  constructor(
    readonly firstSequence: number,
    private readonly onMessage: (message: Transit) => void,
  ) {
    this.#next = firstSequence;
  }

  get hasGap(): boolean {
    return this.#early.length > 0;
  }

  add(segment: Segment): void {
    if (this.#lead(segment) <= 0) this.#pass(segment);
    else {
      this.#early.push({ ...segment, bytes: Buffer.from(segment.bytes) });
      this.#early.sort((a, b) => this.#lead(a) - this.#lead(b));
      const held = this.#early.reduce((sum, { bytes }) => sum + bytes.length, 0);
      if (this.#early.length > MAX_EARLY_SEGMENTS || held > MAX_EARLY_BYTES) this.skipGapsBefore(Infinity);
    }
    this.#drain();
  }

  skipGapsBefore(atMs: number): void {
    for (let first = this.#early[0]; first && first.atMs < atMs; first = this.#early[0]) {
      this.#next = first.sequence;
      this.#losePlace();
      this.#drain();
    }
  }

  /** How far beyond the next byte a segment starts. Sequence numbers wrap. */
  #lead({ sequence }: Segment): number {
    return (sequence - this.#next) | 0;
  }

  #drain(): void {
    for (let first = this.#early[0]; first && this.#lead(first) <= 0; first = this.#early[0]) {
      this.#early.shift();
      this.#pass(first);
    }
  }

  #pass(segment: Segment): void {
    const fresh = segment.bytes.subarray(-this.#lead(segment));
    if (fresh.length === 0) return;
    this.#next = (this.#next + fresh.length) >>> 0;
    this.#latestMs = Math.max(this.#latestMs, segment.atMs);
    const bytes = this.#framer ? fresh : this.#fromStartLine(fresh);
    const { from, to } = segment;
    for (const frame of this.#framer?.push(bytes) ?? []) {
      if (frame.kind === "broken") this.#losePlace();
      if (frame.kind === "message")
        this.onMessage({ from, to, atMs: this.#latestMs, bytes: frame.bytes, isCut: false });
    }
  }

  #fromStartLine(fresh: Buffer): Buffer {
    const bytes = Buffer.concat([this.#searched, fresh]);
    const start = bytes.includes("SIP/2.0") ? bytes.toString("latin1").search(START_LINE) : -1;
    if (start >= 0) this.#framer = new Framer();
    // Buffer.alloc, since a slice of the shared pool would keep all of the pool alive.
    const tail = bytes.subarray(-MAX_START_LINE_BYTES);
    this.#searched = start >= 0 ? NOTHING : Buffer.alloc(tail.length, tail);
    return bytes.subarray(Math.max(0, start));
  }

  #losePlace(): void {
    this.#framer = undefined;
    this.#searched = NOTHING;
  }
}
