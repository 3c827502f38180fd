/** A file's lines, one at a time, so that neither a large file nor one endless line fills the memory. */
import { createReadStream } from "node:fs";

const LINE_FEED = 0x0a;

export interface Line {
  /** From 1. */
  number: number;
  /** Its last byte's place in the file. */
  end: number;
  /** Absent where the line is longer than the limit. */
  bytes: Buffer | undefined;
}

export async function* linesIn(path: string, maxBytes: number): AsyncGenerator<Line> {
  let pieces: Buffer[] = [];
  let length = 0;
  let number = 0;
  let lineEnd = -1;
  const add = (piece: Buffer) => {
    length += piece.length;
    if (length <= maxBytes) pieces.push(piece);
  };
  const take = (): Line => {
    const bytes = length <= maxBytes ? Buffer.concat(pieces) : undefined;
    lineEnd += length + 1;
    [pieces, length] = [[], 0];
    return { number: ++number, end: lineEnd, bytes };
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
