import g711 from "alawmulaw";
import { G722_DELAY_MS, g722Decoder, g722Encoder } from "./g722.js";
import { OPUS_DELAY_MS, OPUS_PACKAGE, OPUS_RATE_HZ, opus } from "./opus.js";

/** The length of the audio in each packet that we send. */
export const FRAME_MS = 20;

/** A payload type as SDP names it. */
export interface PayloadFormat {
  name: string;
  payloadType: number;
  clockRateHz: number;
  channels?: number | undefined;
  parameters?: string | undefined;
}

export const G711_FRAME = 8 * FRAME_MS;

/** A codec may put its result in `spare`, if that has the right length: a new array costs more than G.711 does. */
export type Encode = (samples: Int16Array, spare?: Uint8Array) => Uint8Array;
/** May throw on a corrupt payload. */
export type Decode = (payload: Uint8Array, spare?: Int16Array) => Int16Array;

export interface Codec {
  format: PayloadFormat;
  sampleRateHz: number;
  /** How much later a sound lies in the decoded audio than in what was encoded. */
  delayMs: number;
  /** Whether one payload of silence, sent again and again, decodes as silence. In G.722 it would hum. */
  repeatsSilence: boolean;
  /** For the E-model: the equipment impairment Ie and the packet-loss robustness Bpl. */
  rating: { ie: number; bpl: number };
  /** Each keeps the state of one stream. */
  createEncoder(): Encode;
  createDecoder(): Decode;
}

function g711Codec(name: string, payloadType: number, law: typeof g711.mulaw): Codec {
  const samplesByCode = law.decode(Uint8Array.from({ length: 2 ** 8 }, (_, code) => code));
  const codesBySample = law.encode(new Int16Array(2 ** 16).map((_, sample) => sample));
  const encode: Encode = (samples, spare) => {
    const payload = spare?.length === samples.length ? spare : new Uint8Array(samples.length);
    for (let n = 0; n < samples.length; n++) payload[n] = codesBySample[(samples[n] ?? 0) & 0xffff] ?? 0;
    return payload;
  };
  const decode: Decode = (payload, spare) => {
    const samples = spare?.length === payload.length ? spare : new Int16Array(payload.length);
    for (let n = 0; n < payload.length; n++) samples[n] = samplesByCode[payload[n] ?? 0] ?? 0;
    return samples;
  };
  return {
    format: { name, payloadType, clockRateHz: 8000 },
    sampleRateHz: 8000,
    delayMs: 0,
    repeatsSilence: true,
    rating: { ie: 0, bpl: 25.1 },
    createEncoder: () => encode,
    createDecoder: () => decode,
  };
}

const G722: Codec = {
  // RFC 3551 4.5.2: the clock runs at half the audio's rate.
  format: { name: "G722", payloadType: 9, clockRateHz: 8000 },
  sampleRateHz: 16_000,
  delayMs: G722_DELAY_MS,
  repeatsSilence: false,
  rating: { ie: 0, bpl: 7.1 },
  createEncoder: g722Encoder,
  createDecoder: g722Decoder,
};

const OPUS: Codec | undefined = opus && {
  // RFC 7587 7: always named as 48 kHz stereo, whatever is sent.
  format: { name: "opus", payloadType: 111, clockRateHz: 48_000, channels: 2 },
  sampleRateHz: OPUS_RATE_HZ,
  delayMs: OPUS_DELAY_MS,
  repeatsSilence: true,
  rating: { ie: 0, bpl: 25.1 },
  ...opus,
};

/** In order of preference. */
export const CODECS: readonly Codec[] = [
  g711Codec("PCMU", 0, g711.mulaw),
  g711Codec("PCMA", 8, g711.alaw),
  G722,
  ...(OPUS ? [OPUS] : []),
];

export const TELEPHONE_EVENT: PayloadFormat = {
  name: "telephone-event",
  payloadType: 101,
  clockRateHz: 8000,
  parameters: "0-15",
};

/** Key presses share the audio's clock (RFC 4733 2.1), so each clock rate needs a format of its own. */
export function telephoneEventsFor(codecs: readonly Codec[]): PayloadFormat[] {
  const rates = new Set(codecs.map(({ format }) => format.clockRateHz));
  return [...rates].map((clockRateHz, index) => ({
    ...TELEPHONE_EVENT,
    payloadType: TELEPHONE_EVENT.payloadType + index,
    clockRateHz,
  }));
}

export function findCodec(name: string): Codec | undefined {
  return CODECS.find(({ format }) => format.name.toLowerCase() === name.toLowerCase());
}

/** For a name that a user gave: throws an error that says what is available, or what to install. */
export function requireCodec(name: string): Codec {
  const codec = findCodec(name);
  if (codec) return codec;
  if (name.toLowerCase() === "opus") {
    throw new Error(`Opus needs the optional package ${OPUS_PACKAGE}, which is missing or did not build`);
  }
  throw new Error(`unknown codec "${name}": choose from ${CODECS.map(({ format }) => format.name).join(", ")}`);
}

export function isTelephoneEvent(format: PayloadFormat): boolean {
  return format.name.toLowerCase() === TELEPHONE_EVENT.name;
}
