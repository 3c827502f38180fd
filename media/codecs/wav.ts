import g711 from "alawmulaw";
import wavefile from "wavefile";
import { clamp16, type Pcm } from "./pcm.js";

const FORMAT = { pcm: 1, float: 3, alaw: 6, mulaw: 7, extensible: 0xfffe };
const COMPRESSED: Record<number, string> = { 2: "ADPCM", 17: "IMA ADPCM", 49: "GSM", 85: "MP3" };
/** A writer that cannot seek back to the header leaves a size near 2^31 or 2^32 in it, or zero. */
const UNSET_SIZE = 0x7f00_0000;

interface Format {
  code: number;
  channels: number;
  sampleRateHz: number;
  bytesPerSample: number;
  bigEndian: boolean;
}

/** Reads the sample at a byte offset, on the 16-bit scale. */
type SampleReader = (offset: number) => number;

/** Decodes integer, float, A-law or μ-law audio and mixes its channels to mono. */
export function decodeWav(bytes: Uint8Array): Pcm {
  const { format, data, size } = parse(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  if (data.length < size) throw new Error(`truncated WAV file: it holds ${data.length} of ${size} bytes of audio`);
  const { channels, sampleRateHz, bytesPerSample: width } = format;
  const read = sampleReader(data, format);
  const samples = new Int16Array(Math.floor(data.length / (width * channels)));
  if (samples.length === 0) throw new Error("empty WAV file: it holds no audio");
  for (let frame = 0; frame < samples.length; frame++) {
    let sum = 0;
    for (let channel = 0; channel < channels; channel++) sum += read((frame * channels + channel) * width);
    samples[frame] = Math.max(-32768, Math.min(32767, Math.round(sum / channels)));
  }
  return { samples, sampleRateHz };
}

/** Keeps the channels apart, and decodes each only when it is asked for. A file that was cut short gives what it has. */
export function decodeWavChannels(bytes: Uint8Array) {
  const { format, data, size } = parse(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  const { channels, sampleRateHz, bytesPerSample: width } = format;
  const read = sampleReader(data, format);
  const frames = Math.floor(data.length / (width * channels));
  const channel = (index: number): Pcm => {
    const samples = new Int16Array(frames);
    for (let n = 0; n < frames; n++) samples[n] = clamp16(Math.round(read((n * channels + index) * width)));
    return { samples, sampleRateHz };
  };
  return { channels, frames, sampleRateHz, channel, isCutShort: data.length < size };
}

/** Writes 16-bit PCM. Shorter channels are filled with silence. */
export function encodeWav(channels: Int16Array[], sampleRateHz: number): Uint8Array {
  return Buffer.concat([...wavPieces(channels, sampleRateHz, Infinity)]);
}

/** The same file in pieces, so that a long call is not in memory twice. Each piece of audio overwrites the last. */
export function* wavPieces(channels: Int16Array[], sampleRateHz: number, pieceFrames = 2 ** 16): Generator<Uint8Array> {
  const frames = Math.max(...channels.map((channel) => channel.length));
  const frameBytes = 2 * channels.length;
  const empty = new wavefile.WaveFile();
  empty.fromScratch(channels.length, sampleRateHz, "16", []);
  const header = Buffer.from(empty.toBuffer());
  header.writeUInt32LE(header.length - 8 + frames * frameBytes, 4);
  header.writeUInt32LE(frames * frameBytes, header.length - 4);
  yield header;
  const piece = new Int16Array(Math.min(frames, pieceFrames) * channels.length);
  for (let from = 0; from < frames; from += pieceFrames) {
    const to = Math.min(frames, from + pieceFrames);
    piece.fill(0);
    for (const [index, channel] of channels.entries()) {
      spread(channel.subarray(from, to), piece.subarray(index), channels.length);
    }
    yield new Uint8Array(piece.buffer, 0, (to - from) * frameBytes);
  }
}

function spread(samples: Int16Array, target: Int16Array, step: number): void {
  for (let n = 0; n < samples.length; n++) target[n * step] = samples[n] ?? 0;
}

/** Finds the two chunks that matter. wavefile's reader is not used: it fails on valid files that carry tags. */
function parse(file: Buffer): { format: Format; data: Buffer; size: number } {
  if (file.length === 0) throw new Error("empty file: it holds no audio");
  const [, container] = /^(RIFF|RIFX|RF64).{4}WAVE/s.exec(file.toString("latin1", 0, 12)) ?? [];
  if (!container) throw new Error("not a WAV file: it does not start with a RIFF/WAVE header");
  const bigEndian = container === "RIFX";
  const sizeAt = (offset: number) => (bigEndian ? file.readUInt32BE(offset) : file.readUInt32LE(offset));

  let format: Format | undefined;
  for (let start = 20; start <= file.length; ) {
    const id = file.toString("latin1", start - 8, start - 4);
    const size = sizeAt(start - 4);
    const body = file.subarray(start, start + size);
    if (id === "fmt " && body.length >= 16) format = parseFormat(body, bigEndian);
    if (id === "data" && format) {
      const streamed = size >= UNSET_SIZE || (size === 0 && sizeAt(4) + 8 !== file.length);
      return streamed
        ? { format, data: file.subarray(start), size: file.length - start }
        : { format, data: body, size };
    }
    start += size + (size % 2) + 8;
  }
  throw new Error("truncated or damaged WAV file: its header is incomplete");
}

function parseFormat(chunk: Buffer, bigEndian: boolean): Format {
  const field = (offset: number, bytes: number) => chunk[bigEndian ? "readUIntBE" : "readUIntLE"](offset, bytes);
  const code = field(0, 2) === FORMAT.extensible && chunk.length >= 26 ? field(24, 2) : field(0, 2);
  const [channels, sampleRateHz] = [field(2, 2), field(4, 4)];
  if (channels === 0 || sampleRateHz === 0) {
    throw new Error(`damaged WAV header: ${channels} channels at ${sampleRateHz} Hz`);
  }
  return { code, channels, sampleRateHz, bytesPerSample: Math.ceil(field(14, 2) / 8), bigEndian };
}

function sampleReader(data: Buffer, { code, bytesPerSample: width, bigEndian }: Format): SampleReader {
  if (code === FORMAT.alaw) return (at) => g711.alaw.decodeSample(data.readUInt8(at));
  if (code === FORMAT.mulaw) return (at) => g711.mulaw.decodeSample(data.readUInt8(at));
  if (code === FORMAT.float && width === 4) return (at) => 32768 * data[bigEndian ? "readFloatBE" : "readFloatLE"](at);
  if (code === FORMAT.float && width === 8) {
    return (at) => 32768 * data[bigEndian ? "readDoubleBE" : "readDoubleLE"](at);
  }
  if (code === FORMAT.pcm && width === 1) return (at) => (data.readUInt8(at) - 128) * 256;
  if (code === FORMAT.pcm && width >= 2 && width <= 4) {
    const scale = 256 ** (2 - width);
    return (at) => scale * data[bigEndian ? "readIntBE" : "readIntLE"](at, width);
  }
  const kind =
    code === FORMAT.pcm || code === FORMAT.float
      ? `unsupported WAV sample size (${width * 8} bits)`
      : `compressed WAV format (${COMPRESSED[code] ?? `code ${code}`})`;
  throw new Error(`${kind}: save it as 16-bit PCM`);
}
