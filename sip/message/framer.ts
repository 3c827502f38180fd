/** Cuts a byte stream into SIP messages by Content-Length (RFC 3261 section 18.3). */
import { contentLength } from "./headers.js";
import { MAX_MESSAGE_BYTES } from "./message.js";

export type Frame =
  | { kind: "message"; bytes: Buffer }
  /** Two line ends between messages, which ask for one in return (RFC 5626 section 4.4.1). */
  | { kind: "ping" }
  /** Where the next message starts cannot be known, so the stream is of no more use. */
  | { kind: "broken"; description: string };

const CR = 13;
const LF = 10;

/** Reads each byte once, and holds one message at most. */
export class Framer {
  #buffer = Buffer.alloc(0);
  #length = 0;
  /** The whole message's length, once its headers are in. */
  #expected: number | undefined;
  #lineEnds = 0;
  #isBroken = false;

  get isMidMessage(): boolean {
    return this.#length > 0;
  }

  push(chunk: Buffer): Frame[] {
    const frames: Frame[] = [];
    try {
      for (let index = 0; index < chunk.length && !this.#isBroken; index++) {
        const frame = this.#take(chunk[index] as number);
        if (frame) frames.push(frame);
      }
    } catch (error) {
      this.#isBroken = true;
      frames.push({ kind: "broken", description: (error as Error).message });
    }
    return frames;
  }

  #take(byte: number): Frame | undefined {
    if (byte === LF) this.#lineEnds++;
    else if (byte !== CR) this.#lineEnds = 0;
    const endsEmptyLine = this.#lineEnds === 2;
    if (endsEmptyLine) this.#lineEnds = 0;
    if (this.#length === 0 && (byte === CR || byte === LF)) return endsEmptyLine ? { kind: "ping" } : undefined;

    this.#append(byte);
    if (endsEmptyLine) this.#expected ??= this.#measure();
    if (this.#length !== this.#expected) return undefined;
    const bytes = Buffer.from(this.#buffer.subarray(0, this.#length));
    this.#length = 0;
    this.#lineEnds = 0;
    this.#expected = undefined;
    return { kind: "message", bytes };
  }

  #append(byte: number): void {
    if (this.#length === MAX_MESSAGE_BYTES) throw new Error(`headers over the limit of ${MAX_MESSAGE_BYTES} bytes`);
    if (this.#length === this.#buffer.length) {
      this.#buffer = Buffer.concat([this.#buffer], Math.max(2048, 2 * this.#length));
    }
    this.#buffer[this.#length++] = byte;
  }

  #measure(): number {
    const head = this.#buffer.toString("latin1", 0, this.#length).replace(/\r?\n[ \t]/g, " ");
    const lengths = [...head.matchAll(/\n(?:content-length|l)[ \t]*:([^\n]*)/gi)].map(([, value = ""]) => value.trim());
    const total = this.#length + contentLength(lengths, 0);
    if (total > MAX_MESSAGE_BYTES) throw new Error(`${total} bytes is over the limit of ${MAX_MESSAGE_BYTES}`);
    return total;
  }
}
