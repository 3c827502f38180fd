import type { Embedder } from "../speech/types.js";

/** Finds the sample sentence that is closest in meaning. Samples are embedded once and shared by every call. */
export class Meaning {
  readonly #vectors = new Map<string, Float32Array>();

  constructor(private readonly embedder: Embedder) {}

  async nearest<Label>(text: string, samples: readonly { text: string; label: Label }[]) {
    const missing = [...new Set(samples.map((sample) => sample.text))].filter((sample) => !this.#vectors.has(sample));
    const [vector, ...added] = await this.embedder.embed([text, ...missing]);
    for (const [index, sample] of missing.entries()) this.#vectors.set(sample, added[index] ?? new Float32Array());
    const similarity = (sample: string) =>
      this.#vectors.get(sample)?.reduce((sum, value, index) => sum + value * (vector?.[index] ?? 0), 0) ?? 0;
    return samples
      .map(({ text: sample, label }) => ({ label, similarity: similarity(sample) }))
      .sort((a, b) => b.similarity - a.similarity)[0];
  }
}
