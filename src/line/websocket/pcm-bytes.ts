/** Signed 16-bit little-endian audio as bytes. */

export function bytesOf(samples: ArrayBufferView): Buffer {
  return Buffer.from(samples.buffer, samples.byteOffset, samples.byteLength);
}

/** Reads a stream whose pieces may be cut in the middle of a sample. */
export class SampleReader {
  #odd: Uint8Array = new Uint8Array();

  read(piece: Uint8Array): Int16Array {
    const bytes = new Uint8Array(this.#odd.length + piece.length);
    bytes.set(this.#odd);
    bytes.set(piece, this.#odd.length);
    const samples = new Int16Array(bytes.buffer, 0, bytes.length >> 1);
    this.#odd = bytes.slice(samples.byteLength);
    return samples;
  }
}
