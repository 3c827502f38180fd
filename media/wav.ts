import g711 from "alawmulaw";
import wavefile from "wavefile";
import type { Pcm } from "./pcm.js";

const FORMAT = { pcm: 1, float: 3, alaw: 6, mulaw: 7, extensible: 0xfffe };
const COMPRESSED: Record<number, string> = { 2: "ADPCM", 17: "IMA ADPCM", 49: "GSM", 85: "MP3" };
/** A writer that cannot seek back to the header leaves a size near 2^31 or 2^32 in it, or zero. */
const UNSET_SIZE = 0x7f00_0000;

interface Format {
  audioFormat: number;
  subformat: number[];
  numChannels: number;
  sampleRate: number;
  bitsPerSample: number;
}

interface DataChunk {
  chunkSize: number;
  samples: Uint8Array;
}

/** Reads the sample at a byte offset, on the 16-bit scale. */
type SampleReader = (offset: number) => number;

/** Decodes integer, float, A-law or μ-law audio and mixes its channels to mono. */
export function decodeWav(bytes: Uint8Array): Pcm {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const wav = parse(file);
  const format = wav.fmt as Format;
  const { numChannels: channels, sampleRate: sampleRateHz } = format;
  const width = Math.ceil(format.bitsPerSample / 8);
  const data = audioBytes(file, wav);
  const read = sampleReader(data, format, width, wav.container === "RIFX");
  if (channels === 0 || sampleRateHz === 0) {
    throw new Error(`damaged WAV header: ${channels} channels at ${sampleRateHz} Hz`);
  }

  const samples = new Int16Array(Math.floor(data.length / (width * channels)));
  if (samples.length === 0) throw new Error("empty WAV file: it holds no audio");
  for (let frame = 0; frame < samples.length; frame++) {
    let sum = 0;
    for (let channel = 0; channel < channels; channel++) sum += read((frame * channels + channel) * width);
    samples[frame] = Math.max(-32768, Math.min(32767, Math.round(sum / channels)));
  }
  return { samples, sampleRateHz };
}

/** Writes 16-bit PCM. Shorter channels are filled with silence. */
export function encodeWav(channels: Int16Array[], sampleRateHz: number): Uint8Array {
  const frames = Math.max(...channels.map((channel) => channel.length));
  const interleaved = new Int16Array(frames * channels.length);
  for (const [index, channel] of channels.entries()) {
    for (let i = 0; i < channel.length; i++) interleaved[i * channels.length + index] = channel[i] ?? 0;
  }
  // Handed bytes, wavefile copies them whole; handed samples, it takes seconds over a long call.
  const wav = new wavefile.WaveFile();
  wav.fromScratch(channels.length, sampleRateHz, "16", []);
  Object.assign(wav.data, { samples: new Uint8Array(interleaved.buffer), chunkSize: interleaved.byteLength });
  return wav.toBuffer();
}

function parse(file: Buffer): wavefile.WaveFile {
  if (file.length === 0) throw new Error("empty file: it holds no audio");
  if (!/^(RIFF|RIFX|RF64).{4}WAVE/s.test(file.toString("latin1", 0, 12))) {
    throw new Error("not a WAV file: it does not start with a RIFF/WAVE header");
  }
  try {
    return new wavefile.WaveFile(file);
  } catch (cause) {
    throw new Error("truncated or damaged WAV file: its header is incomplete", { cause });
  }
}

function audioBytes(file: Buffer, wav: wavefile.WaveFile): Buffer {
  const { chunkSize, samples } = wav.data as DataChunk;
  if (chunkSize === 0 && wav.chunkSize + 8 !== file.length) return file.subarray(file.indexOf("data\0\0\0\0") + 8);
  if (samples.length < chunkSize && chunkSize < UNSET_SIZE) {
    throw new Error(`truncated WAV file: it holds ${samples.length} of ${chunkSize} bytes of audio`);
  }
  return Buffer.from(samples.buffer, samples.byteOffset, Math.min(samples.length, chunkSize));
}

function sampleReader(data: Buffer, format: Format, width: number, bigEndian: boolean): SampleReader {
  const code = format.audioFormat === FORMAT.extensible ? (format.subformat[0] ?? 0) : format.audioFormat;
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
      ? `unsupported WAV sample size (${format.bitsPerSample} bits)`
      : `compressed WAV format (${COMPRESSED[code] ?? `code ${code}`})`;
  throw new Error(`${kind}: save it as 16-bit PCM`);
}
