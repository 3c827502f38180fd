import { isRtcp, RtpPacket } from "rtp.js/packets";
import { type Codec, findCodec, isTelephoneEvent, type PayloadFormat } from "./codecs.js";
import { KeyListener, type KeyPress } from "./dtmf.js";
import type { Hearing } from "./hearing.js";
import { type Packet, type ReceiveCounts, ReorderBuffer } from "./reorder-buffer.js";

export interface ReceiverCounts extends ReceiveCounts {
  /** Well-formed RTP packets, whether or not they could be used. */
  received: number;
  malformed: number;
}

/** From datagrams to decoded frames and key presses. Nothing that arrives can make it throw. */
export class RtpReceiver {
  readonly #reorder = new ReorderBuffer((packet, restarted) => this.#play(packet, restarted));
  readonly #keys: KeyListener;
  readonly #formats = new Map<number, Codec | "keys">();
  #received = 0;
  #malformed = 0;
  #unusable = 0;
  #lastTimestamp: number | undefined;
  lastPacketMs: number | undefined;

  constructor(
    private readonly hearing: Hearing,
    onKey: (press: KeyPress) => void,
  ) {
    this.#keys = new KeyListener(onKey);
  }

  get counts(): ReceiverCounts {
    const { discarded, ...counts } = this.#reorder.counts;
    return { received: this.#received, ...counts, discarded: discarded + this.#unusable, malformed: this.#malformed };
  }

  /** Adds to the known payload types: packets under the old numbers may still be on their way. */
  accept(formats: readonly PayloadFormat[]): void {
    for (const format of formats) {
      const use = isTelephoneEvent(format) ? "keys" : findCodec(format.name);
      if (use) this.#formats.set(format.payloadType, use);
    }
  }

  receive(datagram: Uint8Array, arrivalMs: number): void {
    const packet = this.#parse(datagram, arrivalMs);
    if (!packet) return;
    this.#received++;
    this.lastPacketMs = arrivalMs;
    this.#reorder.push(packet);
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

  #parse(datagram: Uint8Array, arrivalMs: number): Packet | undefined {
    const view = new DataView(datagram.buffer, datagram.byteOffset, datagram.byteLength);
    try {
      if (isRtcp(view)) return undefined;
      const rtp = new RtpPacket(view);
      const payload = rtp.getPayload();
      return {
        ssrc: rtp.getSsrc(),
        sequence: rtp.getSequenceNumber(),
        timestamp: rtp.getTimestamp(),
        payloadType: rtp.getPayloadType(),
        payload: new Uint8Array(payload.buffer, payload.byteOffset, payload.byteLength),
        arrivalMs,
      };
    } catch {
      this.#malformed++;
      return undefined;
    }
  }

  #play({ payloadType, payload, timestamp, arrivalMs }: Packet, restarted: boolean): void {
    if (restarted) this.#lastTimestamp = undefined;
    const format = this.#formats.get(payloadType);
    if (format === "keys") {
      if (!this.#keys.receive(payload, timestamp, arrivalMs)) this.#malformed++;
      return;
    }
    if (!format || payload.length === 0) {
      this.#unusable++;
      return;
    }
    const ticks = this.#lastTimestamp === undefined ? undefined : (timestamp - this.#lastTimestamp) | 0;
    const advance = ticks === undefined ? ticks : Math.round((ticks * format.sampleRateHz) / format.format.clockRateHz);
    if (this.hearing.push({ samples: format.decode(payload), advance, arrivalMs })) this.#lastTimestamp = timestamp;
    else this.#unusable++;
  }
}
