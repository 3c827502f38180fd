/**
 * The RTP packets from one address to another. It keeps only where each lies in the file, a tenth of its size, and
 * they are read again when their call is over. Only then is it known which of a call's flows are worth decoding.
 */
import type { Address } from "../../../../media/index.js";
import type { FrameReader } from "../file/frames.js";
import type { Transit } from "../network/transit.js";

/** A time, a position and a length. */
const FIELDS = 3;
const PACKETS_PER_PAGE = 256;
/** Fragmented packets lie in no one place, so they are kept. Audio is hardly ever fragmented. */
const MAX_KEPT_BYTES = 2 ** 20;

export type PacketStore = Pick<FrameReader, "positionOf" | "readAgain">;

export interface StoredPacket {
  atMs: number;
  read(): Transit;
}

export class Flow {
  count = 0;
  startMs = Infinity;
  endMs = -Infinity;
  readonly #pages: Float64Array[] = [];
  readonly #kept: Buffer[] = [];
  #keptBytes = 0;

  constructor(
    readonly from: Address,
    readonly to: Address,
    private readonly store: PacketStore,
  ) {}

  add({ atMs, bytes, isCut }: Transit): void {
    const position = this.store.positionOf(bytes) ?? this.#keep(bytes);
    if (position === undefined) return;
    const slot = this.count++ % PACKETS_PER_PAGE;
    if (slot === 0) this.#pages.push(new Float64Array(PACKETS_PER_PAGE * FIELDS));
    this.#pages.at(-1)?.set([atMs, position, isCut ? -bytes.length : bytes.length], slot * FIELDS);
    this.startMs = Math.min(this.startMs, atMs);
    this.endMs = Math.max(this.endMs, atMs);
  }

  *packets(): Generator<StoredPacket> {
    const { from, to } = this;
    for (let index = 0; index < this.count; index++) {
      const page = this.#pages[Math.floor(index / PACKETS_PER_PAGE)];
      const field = (offset: number) => page?.[(index % PACKETS_PER_PAGE) * FIELDS + offset] ?? 0;
      const [atMs, position, length] = [field(0), field(1), field(2)];
      const bytes = () => this.#kept[-1 - position] ?? this.store.readAgain(position, Math.abs(length));
      yield { atMs, read: () => ({ atMs, from, to, bytes: bytes(), isCut: length < 0 }) };
    }
  }

  /** A negative position names a kept packet. */
  #keep(bytes: Buffer): number | undefined {
    this.#keptBytes += bytes.length;
    return this.#keptBytes <= MAX_KEPT_BYTES ? -this.#kept.push(bytes) : undefined;
  }
}
