/** What the two formats of capture file have in common: a run of records, of which some hold a frame. */

/** One packet as it was captured. `bytes` is a view that holds only until more of the file is read. */
export interface Frame {
  /** Unix time. */
  atMs: number;
  /** A LINKTYPE_ number. */
  linkType: number;
  bytes: Buffer;
}

/** Both functions throw `DamagedCapture`. */
export interface Format {
  /** The length of the record that starts at `at`, told from its first `HEAD_BYTES`. */
  lengthOf(bytes: Buffer, at: number): number;
  read(record: Buffer): Frame | undefined;
}

/** No record of either format is shorter. */
export const HEAD_BYTES = 12;

/** Nothing from here on can be read. */
export class DamagedCapture extends Error {
  override name = "DamagedCapture";
}

export const wordAt = (bytes: Buffer, at: number, littleEndian: boolean): number =>
  littleEndian ? bytes.readUInt32LE(at) : bytes.readUInt32BE(at);
