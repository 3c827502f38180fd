/** The pcap format (draft-ietf-opsawg-pcap), in either byte order, with times in micro- or nanoseconds. */
import { DamagedCapture, type Format, type Frame, wordAt } from "./format.js";

/** By magic number. */
const TICKS_PER_MS = new Map([
  [0xa1b2c3d4, 1e3],
  [0xa1b23c4d, 1e6],
]);
const FILE_HEADER_BYTES = 24;
const RECORD_HEADER_BYTES = 16;

/** Nothing unless the file, whose start this is, has this format. */
export function pcapFormat(start: Buffer): Format | undefined {
  const littleEndian = start[0] !== 0xa1;
  const word = (bytes: Buffer, at: number) => wordAt(bytes, at, littleEndian);
  const ticksPerMs = TICKS_PER_MS.get(word(start, 0));
  if (!ticksPerMs) return undefined;
  let linkType: number | undefined;
  return {
    lengthOf: (bytes, at) => (linkType === undefined ? FILE_HEADER_BYTES : RECORD_HEADER_BYTES + word(bytes, at + 8)),
    read(record): Frame | undefined {
      if (linkType === undefined) {
        // The upper half says whether frames end in a check sequence, which IP's own length leaves out anyway.
        linkType = word(record, 20) & 0xffff;
        return undefined;
      }
      const fractionMs = word(record, 4) / ticksPerMs;
      // The format has no other check. Without this one, the bytes after a wrong length would pass for packets.
      if (fractionMs > 1000) throw new DamagedCapture("a packet has an impossible time");
      return { atMs: word(record, 0) * 1000 + fractionMs, linkType, bytes: record.subarray(RECORD_HEADER_BYTES) };
    },
  };
}
