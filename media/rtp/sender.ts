import { randomInt } from "node:crypto";
import {
  FRAME_MS,
  findCodec,
  G711_FRAME,
  isTelephoneEvent,
  type PayloadFormat,
  TELEPHONE_EVENT,
} from "../codecs/codecs.js";
import { FrameEncoder } from "../codecs/transcode.js";
import type { Track } from "../hearing/track.js";
import { eventPayload } from "./dtmf.js";
import { buildRtp } from "./packet.js";
import type { KeyEvent } from "./playout.js";
import type { Sending } from "./rtcp.js";
import type { Speaker } from "./speaker.js";

/** A payload is copied to its packet at once, so all streams can encode into one. */
const SPARE = new Uint8Array(G711_FRAME);

export interface Outgoing {
  packet: Buffer;
  /** To be told when the packet went on the wire, or would have. */
  onWire: ((atMs: number) => void) | undefined;
}

/** Builds one packet each time it is asked: queued audio, a key press, or silence. It owns no timer or socket. */
export class RtpSender {
  readonly ssrc = randomInt(1, 2 ** 32);
  readonly #silence: Int16Array;
  #encoder: FrameEncoder | undefined;
  #payloadType = 0;
  #eventPayloadType: number | undefined;
  #sequence = randomInt(0x8000);
  #timestamp = randomInt(2 ** 31);
  /** Where the next frame goes in the track. */
  #position: number | undefined;
  #resuming = true;
  #packets = 0;
  #octets = 0;

  /** `delayMs` is how long packets will be held, for the track's sake. */
  constructor(
    private readonly track: Track,
    private readonly speaker: Speaker,
    private readonly delayMs = 0,
  ) {
    this.#silence = new Int16Array(speaker.frameLength);
  }

  /** Sends with the first of the formats that is a codec of ours. */
  use(formats: readonly PayloadFormat[]): void {
    const format = formats.find(({ name }) => findCodec(name));
    const codec = format && findCodec(format.name);
    if (codec !== this.#encoder?.codec) this.#encoder = codec && new FrameEncoder(codec, this.track.sampleRateHz);
    this.#payloadType = format?.payloadType ?? 0;
    // Some peers agree to events only at 8 kHz, whatever the codec's clock, and understand them all the same.
    const events = formats.filter(isTelephoneEvent);
    const event = events.find(({ clockRateHz }) => clockRateHz === codec?.format.clockRateHz) ?? events[0];
    this.#eventPayloadType = event?.payloadType;
    this.speaker.hasKeyEvents = event !== undefined;
    this.speaker.delayMs = this.#encoder?.delayMs ?? 0;
  }

  /** Lets time pass with nothing sent. */
  skip(frames: number): void {
    this.#advance(frames);
    this.#resuming = true;
  }

  /** The packet to put on the wire at `atMs`. The audio of one that will be `dropped` stays out of the track. */
  next(atMs: number, dropped = false): Outgoing | undefined {
    const encoder = this.#encoder;
    if (!encoder) return undefined;
    const { step, onWire } = this.speaker.take() ?? {};
    this.#position ??= this.track.positionAt(atMs + this.delayMs + encoder.delayMs);
    let packet: Buffer;
    if (step?.event) {
      packet = this.#eventPacket(step.event);
    } else {
      const audio = this.speaker.withBackground(step?.audio);
      if (audio && !dropped) this.track.write(this.#position, audio);
      const payload = audio ? encoder.encode(audio, SPARE) : encoder.encodeSilence(this.#silence);
      packet = this.#build(this.#payloadType, this.#resuming, this.#timestamp, payload);
      this.#resuming = false;
    }
    this.#advance(1);
    return { packet, onWire };
  }

  /** For a sender report made just after a packet. */
  get sending(): Sending {
    return { packets: this.#packets, octets: this.#octets, timestamp: (this.#timestamp - this.#frameTicks) >>> 0 };
  }

  get #frameTicks(): number {
    return ((this.#encoder?.codec.format.clockRateHz ?? 0) * FRAME_MS) / 1000;
  }

  #advance(frames: number): void {
    this.#timestamp = (this.#timestamp + frames * this.#frameTicks) >>> 0;
    if (this.#position !== undefined) this.#position += frames * this.#silence.length;
  }

  #eventPacket({ key, ageFrames, heldFrames, ended }: KeyEvent): Buffer {
    const payload = eventPayload(key, heldFrames * this.#frameTicks, ended);
    const pressedAt = (this.#timestamp - ageFrames * this.#frameTicks) >>> 0;
    return this.#build(this.#eventPayloadType ?? TELEPHONE_EVENT.payloadType, ageFrames === 0, pressedAt, payload);
  }

  #build(payloadType: number, marker: boolean, timestamp: number, payload: Uint8Array): Buffer {
    const sequence = this.#sequence;
    this.#sequence = (sequence + 1) & 0xffff;
    this.#packets++;
    this.#octets += payload.length;
    return buildRtp({ ssrc: this.ssrc, sequence, timestamp, payloadType, marker, payload });
  }
}
