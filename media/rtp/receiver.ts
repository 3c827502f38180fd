import { type Codec, findCodec, G711_FRAME, isTelephoneEvent, type PayloadFormat } from "../codecs/codecs.js";
import { FrameDecoder } from "../codecs/transcode.js";
import type { Frame, Hearing } from "../hearing/hearing.js";
import type { Address } from "./address.js";
import { KeyListener, type KeyPress } from "./dtmf.js";
import { Latch } from "./latch.js";
import { type Packet, parseRtp, UNREAD } from "./packet.js";
import { estimateMos, JitterMeter, type Quality } from "./quality.js";
import { type ReceiveCounts, ReorderBuffer } from "./reorder-buffer.js";
import type { Reception } from "./rtcp.js";

/** RFC 3389. Peers send it whether or not it was agreed. */
export const COMFORT_NOISE = 13;
/** A frame is copied to its track at once, so all streams can decode into one. */
const SPARE = new Int16Array(G711_FRAME);
const FRAME: Frame = { samples: SPARE, advance: undefined, arrivalMs: 0, delayMs: 0 };

export interface ReceiverCounts extends ReceiveCounts {
  /** Well-formed RTP packets, whether or not they could be used. */
  received: number;
  malformed: number;
}

/** From plain RTP to decoded frames and key presses. Nothing that arrives can make it throw. */
export class RtpReceiver {
  readonly latch = new Latch((packet) => this.#admit(packet));
  readonly #reorder = new ReorderBuffer((packet, restarted) => this.#play(packet, restarted));
  readonly #jitter = new JitterMeter();
  readonly #keys: KeyListener;
  readonly #formats = new Map<number, Codec | "keys" | "comfort noise">([[COMFORT_NOISE, "comfort noise"]]);
  /** Of the audio formats that cannot be decoded, whose jitter can be measured all the same. */
  readonly #clockRatesHz = new Map<number, number>();
  #decoder: FrameDecoder | undefined;
  #received = 0;
  #malformed = 0;
  #unusable = 0;
  #lastTimestamp: number | undefined;
  lastPacketMs: number | undefined;

  constructor(
    private readonly hearing: Hearing,
    onKey: (press: KeyPress) => void,
    private readonly onAudio?: (samples: Int16Array) => void,
  ) {
    this.#keys = new KeyListener(onKey);
  }

  get counts(): ReceiverCounts {
    const { lost, reordered, discarded } = this.#reorder.counts;
    const unused = discarded + this.#unusable + this.latch.refused;
    return { received: this.#received, lost, reordered, discarded: unused, malformed: this.#malformed };
  }

  get reception(): Reception | undefined {
    const { stream } = this.#reorder;
    const clockRateHz = this.#decoder?.codec.format.clockRateHz ?? 0;
    return stream && { ...stream, jitterTicks: (this.#jitter.currentMs * clockRateHz) / 1000 };
  }

  quality(roundTripMs: number | null): Quality {
    const { expected, missed, gaps } = this.#reorder.totals;
    const { meanMs: jitterMs, maxMs: maxJitterMs } = this.#jitter;
    const line = {
      missed: missed / expected,
      meanBurst: missed / Math.max(1, gaps),
      jitterMs: jitterMs ?? 0,
      roundTripMs: roundTripMs ?? 0,
    };
    const loss = expected > 0 ? this.#reorder.counts.lost / expected : null;
    return {
      loss,
      jitterMs,
      maxJitterMs,
      roundTripMs,
      mos: this.#decoder ? estimateMos(this.#decoder.codec, line) : null,
    };
  }

  /** Adds to the known payload types: packets under the old numbers may still be on their way. */
  accept(formats: readonly PayloadFormat[]): void {
    for (const format of formats) {
      const use = isTelephoneEvent(format) ? "keys" : findCodec(format.name);
      if (use) this.#formats.set(format.payloadType, use);
      else if (format.payloadType !== COMFORT_NOISE) this.#clockRatesHz.set(format.payloadType, format.clockRateHz);
    }
  }

  receive(datagram: Buffer, from: Address, arrivalMs: number): void {
    const packet = parseRtp(datagram, arrivalMs);
    if (!packet) {
      this.#malformed++;
      return;
    }
    this.receiveParsed(packet, from);
  }

  /** Its payload may be `UNREAD`. */
  receiveParsed(packet: Packet, from: Address): void {
    this.#received++;
    this.latch.receive(packet, from);
  }

  tick(atMs: number): void {
    this.#reorder.tick(atMs);
    this.#keys.tick(atMs);
    this.hearing.tick(atMs);
  }

  close(): void {
    this.#reorder.tick(Infinity);
    this.#keys.flush();
    this.hearing.close();
  }

  #admit(packet: Packet): void {
    this.lastPacketMs = packet.arrivalMs;
    const format = this.#formats.get(packet.payloadType);
    if (format === "keys") {
      if (packet.payload !== UNREAD && !this.#keys.receive(packet)) this.#malformed++;
      // Some gateways send key presses as a stream of their own, which must not displace the audio.
      if (packet.ssrc !== this.#reorder.stream?.ssrc) return;
    } else {
      const clockRateHz =
        typeof format === "object" ? format.format.clockRateHz : this.#clockRatesHz.get(packet.payloadType);
      if (clockRateHz) this.#jitter.add(packet, clockRateHz);
    }
    // Before the answer nothing else gives up on a gap.
    this.#reorder.tick(packet.arrivalMs);
    this.#reorder.push(packet);
  }

  #play({ payloadType, payload, timestamp, arrivalMs }: Packet, restarted: boolean): void {
    if (restarted) this.#lastTimestamp = undefined;
    const codec = this.#formats.get(payloadType);
    if (typeof codec === "string") return;
    if (payload === UNREAD || (!codec && this.#clockRatesHz.has(payloadType))) return;
    if (!codec || payload.length === 0) {
      this.#unusable++;
      return;
    }
    const { sampleRateHz } = this.hearing.track;
    if (codec !== this.#decoder?.codec || this.#lastTimestamp === undefined) {
      this.#decoder = new FrameDecoder(codec, sampleRateHz);
      this.#lastTimestamp = undefined;
    }
    let samples: Int16Array;
    try {
      samples = this.#decoder.decode(payload, SPARE);
    } catch {
      this.#malformed++;
      return;
    }
    this.onAudio?.(samples.slice());
    const ticks = this.#lastTimestamp === undefined ? undefined : (timestamp - this.#lastTimestamp) | 0;
    FRAME.samples = samples;
    FRAME.advance = ticks === undefined ? ticks : Math.round((ticks * sampleRateHz) / codec.format.clockRateHz);
    FRAME.arrivalMs = arrivalMs;
    FRAME.delayMs = this.#decoder.delayMs;
    if (this.hearing.push(FRAME)) this.#lastTimestamp = timestamp | 0;
    else this.#unusable++;
  }
}
