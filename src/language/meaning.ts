import type { Embedder } from "../providers/speech/types.js";

/** Agents say the same things call after call, so this many texts keep their vectors. */
const REMEMBERED_TEXTS = 5000;

/** How close texts are in meaning, by a small embedding model. One of these serves every call. */
export class Meaning {
  readonly #vectors = new Map<string, Promise<Float32Array | undefined>>();

  constructor(private readonly embedder: Embedder) {}

  /** For each of the others, from about 0 for nothing in common to 1 for the same text. */
  async likeness(text: string, others: readonly string[]): Promise<number[]> {
    const [vector, ...vectors] = await Promise.all([text, ...others].map((each) => this.#vectorOf(each)));
    return vectors.map((other) => other?.reduce((sum, value, index) => sum + value * (vector?.[index] ?? 0), 0) ?? 0);
  }

  /** Embeds these ahead of time. A failure is met again by whoever then needs them. */
  prepare(texts: readonly string[]): void {
    for (const text of texts) this.#vectorOf(text).catch(() => {});
  }

  #vectorOf(text: string): Promise<Float32Array | undefined> {
    const vector = this.#vectors.get(text) ?? this.embedder.embed([text]).then(([only]) => only);
    this.#vectors.delete(text);
    this.#vectors.set(text, vector);
    vector.catch(() => this.#vectors.delete(text));
    const [oldest] = this.#vectors.keys();
    if (oldest !== undefined && this.#vectors.size > REMEMBERED_TEXTS) this.#vectors.delete(oldest);
    return vector;
  }
}
