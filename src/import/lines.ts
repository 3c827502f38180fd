/** A file's lines, one at a time, so that neither a large file nor one endless line fills the memory. */
import { createReadStream } from "node:fs";

const LINE_FEED = 0x0a;

export interface Line {
  /** From 1. */
  number: number;
  /** Absent where the line is longer than the limit. */
  bytes: Buffer | undefined;
}

export async function* linesIn(path: string, maxBytes: number): AsyncGenerator<Line> {
  let pieces: Buffer[] = [];
  let length = 0;
  let number = 0;
  const add = (piece: Buffer) => {
    length += piece.length;
    if (length <= maxBytes) pieces.push(piece);
  };
  const take = (): Line => {
    const bytes = length <= maxBytes ? Buffer.concat(pieces) : undefined;
    [pieces, length] = [[], 0];
    return { number: ++number, bytes };
  };
  for await (const chunk of createReadStream(path) as AsyncIterable<Buffer>) {
    let from = 0;
    for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED, from)) {
      add(chunk.subarray(from, end));
      yield take();
      from = end + 1;
    }
    add(chunk.subarray(from));
  }
  if (length > 0) yield take();
}
