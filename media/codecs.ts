import g711 from "alawmulaw";

/** The length of the audio in each packet that we send. */
export const FRAME_MS = 20;

/** A payload type as SDP names it. */
export interface PayloadFormat {
  name: string;
  payloadType: number;
  clockRateHz: number;
  parameters?: string;
}

export interface Codec {
  format: PayloadFormat;
  sampleRateHz: number;
  encode(samples: Int16Array): Uint8Array;
  decode(payload: Uint8Array): Int16Array;
}

function g711Codec(name: string, payloadType: number, { encode, decode }: typeof g711.mulaw): Codec {
  return { format: { name, payloadType, clockRateHz: 8000 }, sampleRateHz: 8000, encode, decode };
}

/** In order of preference. */
export const CODECS: readonly Codec[] = [g711Codec("PCMU", 0, g711.mulaw), g711Codec("PCMA", 8, g711.alaw)];

export const TELEPHONE_EVENT: PayloadFormat = {
  name: "telephone-event",
  payloadType: 101,
  clockRateHz: 8000,
  parameters: "0-15",
};

export function findCodec(name: string): Codec | undefined {
  return CODECS.find(({ format }) => format.name.toLowerCase() === name.toLowerCase());
}

export function isTelephoneEvent(format: PayloadFormat): boolean {
  return format.name.toLowerCase() === TELEPHONE_EVENT.name;
}
