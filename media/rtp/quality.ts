/** The quality of a received stream: jitter as RFC 3550 and Wireshark reckon it, and the E-model's MOS. */
import { type Codec, FRAME_MS } from "../codecs/codecs.js";
import type { Packet } from "./packet.js";
import { sequenceDistance } from "./reorder-buffer.js";

const MAX_DEVIATION_MS = 10_000;
const MAX_STEP = 100;

/** Each figure is null until it could be measured. */
export interface Quality {
  /** The share of packets that never came, from 0 to 1. */
  loss: number | null;
  /** The mean of the running jitter. */
  jitterMs: number | null;
  maxJitterMs: number | null;
  /** The mean, from RTCP. */
  roundTripMs: number | null;
  mos: number | null;
}

/** Interarrival jitter (RFC 3550 6.4.1), fed with audio packets in the order of their arrival. */
export class JitterMeter {
  currentMs = 0;
  meanMs: number | null = null;
  maxMs: number | null = null;
  #count = 0;
  /** Copied from each packet, which the next overwrites. */
  readonly #last = { ssrc: -1, payloadType: -1, sequence: 0, timestamp: 0, arrivalMs: 0 };

  add(packet: Packet, clockRateHz: number): void {
    const last = this.#last;
    const sameStream = last.ssrc === packet.ssrc && last.payloadType === packet.payloadType;
    const step = Math.abs(sequenceDistance(last.sequence, packet.sequence));
    const sentApartMs = (((packet.timestamp - last.timestamp) | 0) * 1000) / clockRateHz;
    const deviationMs = Math.abs(packet.arrivalMs - last.arrivalMs - sentApartMs);
    last.ssrc = packet.ssrc;
    last.payloadType = packet.payloadType;
    last.sequence = packet.sequence;
    last.timestamp = packet.timestamp;
    last.arrivalMs = packet.arrivalMs;
    // A far end that splices in another stream under the same SSRC has not jittered.
    if (!sameStream || deviationMs > MAX_DEVIATION_MS || step > MAX_STEP) return;
    this.currentMs += (deviationMs - this.currentMs) / 16;
    this.#count++;
    // Like Wireshark, leave out the first packet of a talk spurt.
    if (packet.marker) return;
    this.meanMs = (this.meanMs ?? 0) + (this.currentMs - (this.meanMs ?? 0)) / this.#count;
    this.maxMs = Math.max(this.maxMs ?? 0, this.currentMs);
  }
}

/** The rating R with every G.107 parameter at its default. */
const DEFAULT_RATING = 93.2;

export interface LineConditions {
  /** The share of packets that were missing when they were due, and how many of those came in a row, on average. */
  missed: number;
  meanBurst: number;
  jitterMs: number;
  roundTripMs: number;
}

/** ITU-T G.107 on its narrowband scale, with no echo. */
export function estimateMos({ rating, delayMs }: Pick<Codec, "rating" | "delayMs">, line: LineConditions): number {
  const lossPercent = line.missed * 100;
  const burstRatio = Math.max(1, line.meanBurst * (1 - line.missed));
  const equipment = rating.ie + ((95 - rating.ie) * lossPercent) / (lossPercent / burstRatio + rating.bpl);

  // A listener's jitter buffer is taken to hold a frame and twice the jitter.
  const mouthToEarMs = FRAME_MS + delayMs + line.roundTripMs / 2 + FRAME_MS + 2 * line.jitterMs;
  const x = Math.max(0, Math.log2(mouthToEarMs / 100));
  const delay = 25 * ((1 + x ** 6) ** (1 / 6) - 3 * (1 + (x / 3) ** 6) ** (1 / 6) + 2);

  const r = Math.max(0, DEFAULT_RATING - delay - equipment);
  return Math.max(1, 1 + 0.035 * r + r * (r - 60) * (100 - r) * 7e-6);
}
