/** The framing of PostgreSQL's wire protocol, version 3: a type byte, a length that counts itself, and a body. */
import type { Socket } from "node:net";

const MAX_MESSAGE_BYTES = 16 * 1024 * 1024;

export function int32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeInt32BE(value);
  return bytes;
}

/** Text goes with a closing zero. */
export function message(type: string, ...fields: (string | Buffer)[]): Buffer {
  const body = Buffer.concat(fields.map((field) => (typeof field === "string" ? Buffer.from(`${field}\0`) : field)));
  return Buffer.concat([Buffer.from(type), int32(body.length + 4), body]);
}

export const typeOf = (framed: Buffer): string => framed.toString("latin1", 0, 1);

/** The text with which a message's body starts, after `skip` bytes. */
export const textOf = (framed: Buffer, skip = 0): string =>
  framed.toString("utf8", 5 + skip, framed.indexOf(0, 5 + skip));

export function splitMessages(bytes: Buffer): Buffer[] {
  const messages: Buffer[] = [];
  for (let at = 0; at < bytes.length; ) {
    const end = at + 1 + bytes.readUInt32BE(at + 1);
    messages.push(bytes.subarray(at, end));
    at = end;
  }
  return messages;
}

export class MessageReader {
  readonly #chunks: AsyncIterator<Buffer>;
  #unread = Buffer.alloc(0);

  constructor(socket: Socket) {
    this.#chunks = socket[Symbol.asyncIterator]();
  }

  /** The messages that open a connection have no type byte. Rejects when the client has gone. */
  async next(typeBytes: 0 | 1 = 1): Promise<Buffer> {
    await this.#fill(typeBytes + 4);
    const length = this.#unread.readInt32BE(typeBytes);
    if (length < 4 || length > MAX_MESSAGE_BYTES) throw new Error(`a message cannot be ${length} bytes long`);
    await this.#fill(typeBytes + length);
    const framed = this.#unread.subarray(0, typeBytes + length);
    this.#unread = this.#unread.subarray(framed.length);
    return framed;
  }

  async #fill(bytes: number): Promise<void> {
    while (this.#unread.length < bytes) {
      const { done, value } = await this.#chunks.next();
      if (done) throw new Error("the client closed the connection");
      this.#unread = Buffer.concat([this.#unread, value]);
    }
  }
}
