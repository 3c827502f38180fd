/** How far behind the highest index a packet may be. RFC 3711 asks for at least 64. */
const WINDOW = 1024;
const MAX_SOURCES = 64;

/** The packets that have been accepted under one key (RFC 3711 3.3.2), as a window of bits for each SSRC. */
export class ReplayList {
  readonly #sources = new Map<number, { highest: number; bits: Int32Array }>();

  highest(ssrc: number): number {
    return this.#sources.get(ssrc)?.highest ?? 0;
  }

  /** Call it only for an authentic packet. Returns false if that has come before, or is too old to tell. */
  add(ssrc: number, index: number): boolean {
    const source = this.#sources.get(ssrc) ?? this.#addSource(ssrc, index);
    const { bits } = source;
    if (index <= source.highest - WINDOW) return false;
    for (let passed = Math.max(source.highest, index - WINDOW) + 1; passed <= index; passed++) {
      bits[wordOf(passed)] = (bits[wordOf(passed)] ?? 0) & ~bitOf(passed);
    }
    source.highest = Math.max(source.highest, index);
    const word = bits[wordOf(index)] ?? 0;
    bits[wordOf(index)] = word | bitOf(index);
    return (word & bitOf(index)) === 0;
  }

  #addSource(ssrc: number, highest: number) {
    const [oldest = 0] = this.#sources.keys();
    if (this.#sources.size >= MAX_SOURCES) this.#sources.delete(oldest);
    const source = { highest, bits: new Int32Array(WINDOW / 32) };
    this.#sources.set(ssrc, source);
    return source;
  }
}

const wordOf = (index: number) => (index % WINDOW) >> 5;
const bitOf = (index: number) => 1 << (index % 32);
