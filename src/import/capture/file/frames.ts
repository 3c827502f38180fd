/**
 * Reads a capture file's frames through one buffer, whatever the file's size. The npm packages for this would not do:
 * pcap-parser reads neither pcapng nor nanoseconds, and pcap-ng-parser leaves out each interface's unit of time.
 */
import { readSync } from "node:fs";
import type { FileHandle } from "node:fs/promises";
import { InputError } from "../../../input/errors.js";
import { DamagedCapture, type Format, type Frame, HEAD_BYTES } from "./format.js";
import { pcapFormat } from "./pcap.js";
import { pcapngFormat } from "./pcapng.js";

const MAX_RECORD_MB = 4;
const GZIP_MAGIC = 0x1f8b;

export class FrameReader {
  /** How far the file has been read and understood. */
  position = 0;
  readonly #buffer = Buffer.allocUnsafeSlow(MAX_RECORD_MB * 2 ** 20);
  /** Where in the file the buffer starts. */
  #bufferPosition = 0;
  #unread = 0;
  #format: Format | undefined;

  constructor(private readonly file: FileHandle) {}

  /** After the last batch: the file ends in the middle of a record. */
  get isCutShort(): boolean {
    return this.#unread > 0;
  }

  /** Hands over the next batch of frames, or returns false at the end. Throws `InputError` or `DamagedCapture`. */
  async readBatch(onFrame: (frame: Frame) => void): Promise<boolean> {
    const start = this.position;
    const { bytesRead } = await this.file.read(this.#buffer, 0, this.#buffer.length, start);
    const bytes = this.#buffer.subarray(0, bytesRead);
    this.#bufferPosition = start;
    this.#format ??= formatOf(bytes);
    for (let at = 0; at + HEAD_BYTES <= bytesRead; this.position = start + at) {
      const length = this.#format.lengthOf(bytes, at);
      if (length > this.#buffer.length) {
        throw new DamagedCapture(`a record claims ${length} bytes, over the limit of ${MAX_RECORD_MB} MB`);
      }
      if (at + length > bytesRead) break;
      const frame = this.#format.read(bytes.subarray(at, at + length));
      if (frame) onFrame(frame);
      at += length;
    }
    this.#unread = start + bytesRead - this.position;
    return this.position > start;
  }

  /** Where a part of the frame in hand lies in the file. Nothing for bytes that were put together from several. */
  positionOf(part: Buffer): number | undefined {
    return part.buffer === this.#buffer.buffer ? this.#bufferPosition + part.byteOffset : undefined;
  }

  /** Not through the thread pool, which would cost many times more than reading so few bytes does. */
  readAgain(position: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(this.file.fd, bytes, 0, length, position));
  }
}

function formatOf(start: Buffer): Format {
  if (start.length === 0) throw new InputError("is empty");
  if (start.length < HEAD_BYTES) throw new InputError("is too short to be a capture");
  if (start.readUInt16BE(0) === GZIP_MAGIC) throw new InputError("is compressed; unpack it with gunzip");
  const format = pcapFormat(start) ?? pcapngFormat(start);
  if (!format) throw new InputError("is not a pcap or pcapng file; Wireshark's editcap converts other formats");
  return format;
}
