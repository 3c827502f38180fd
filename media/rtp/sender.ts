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
import { eventPayload } from "./dtmf.js";
import { buildRtp, type RtpHeader } from "./packet.js";
import type { KeyEvent, Step } from "./playout.js";
import type { Sending } from "./rtcp.js";
import type { Speaker } from "./speaker.js";

/** A payload is copied to its packet at once, so all streams can encode into one. */
const SPARE = new Uint8Array(G711_FRAME);

/** The call whose audio is sent. */
interface SentAudio {
  readonly speaker: Speaker;
  readonly sampleRateHz: number;
  positionAt(atMs: number): number;
  sent(position: number, samples: Int16Array): void;
}

/** Builds one packet each time it is asked: queued audio, a key press, or silence. It owns no timer or socket. */
export class RtpSender implements RtpHeader {
  /** These five are the header of the latest packet. */
  readonly ssrc = randomInt(1, 2 ** 31);
  sequence = randomInt(0x8000);
  timestamp = 0;
  payloadType = 0;
  marker = false;
  readonly #speaker: Speaker;
  readonly #silence: Int16Array;
  #encoder: FrameEncoder | undefined;
  #audioPayloadType = 0;
  #eventPayloadType: number | undefined;
  #frameTicks = 0;
  /** The RTP clock at the next frame. It wraps as a signed number, which needs no memory of its own. */
  #clock = randomInt(2 ** 31);
  /** Where the next frame goes in the track. */
  #position: number | undefined;
  /** Of the latest packet, from which the RTP clock can be read at any time. */
  #lastAtMs = 0;
  #lastClock = 0;
  #resuming = true;
  #packets = 0;
  #octets = 0;

  /** `delayMs` is how long packets will be held, for the track's sake. */
  constructor(
    private readonly call: SentAudio,
    private readonly delayMs = 0,
  ) {
    this.#speaker = call.speaker;
    this.#silence = call.speaker.silence;
  }

  /** Sends with the first of the formats that is a codec of ours. */
  use(formats: readonly PayloadFormat[]): void {
    const format = formats.find(({ name }) => findCodec(name));
    const codec = format && findCodec(format.name);
    if (codec !== this.#encoder?.codec) this.#encoder = codec && new FrameEncoder(codec, this.call.sampleRateHz);
    this.#audioPayloadType = format?.payloadType ?? 0;
    this.#frameTicks = ((codec?.format.clockRateHz ?? 0) * FRAME_MS) / 1000;
    // Some peers agree to events only at 8 kHz, whatever the codec's clock, and understand them all the same.
    const events = formats.filter(isTelephoneEvent);
    const event = events.find(({ clockRateHz }) => clockRateHz === codec?.format.clockRateHz) ?? events[0];
    this.#eventPayloadType = event?.payloadType;
    this.#speaker.hasKeyEvents = event !== undefined;
    this.#speaker.delayMs = this.#encoder?.delayMs ?? 0;
  }

  /** Lets time pass with nothing sent. */
  skip(frames: number): void {
    this.#advance(frames);
    this.#resuming = true;
  }

  /** Whether the far end agreed to any codec of ours. */
  get canSend(): boolean {
    return this.#encoder !== undefined;
  }

  /** The packet for a step, or else for silence. The audio of one that will be `dropped` stays out of the track. */
  next(step: Step | undefined, atMs: number, dropped: boolean): Buffer {
    const encoder = this.#encoder as FrameEncoder;
    this.#position ??= this.call.positionAt(atMs + this.delayMs + encoder.delayMs);
    this.#lastAtMs = atMs;
    this.#lastClock = this.#clock;
    let packet: Buffer;
    if (step?.event) {
      packet = this.#eventPacket(step.event);
    } else {
      const audio = this.#speaker.withBackground(step?.audio);
      if (audio && !dropped) this.call.sent(this.#position, audio);
      const payload = audio ? encoder.encode(audio, SPARE) : encoder.encodeSilence(this.#silence, SPARE);
      packet = this.#build(this.#audioPayloadType, this.#resuming, this.#clock, payload);
      this.#resuming = false;
    }
    this.#advance(1);
    return packet;
  }

  /** For a sender report. */
  sendingAt(atMs: number): Sending {
    const timestamp = (this.#lastClock + Math.round(((atMs - this.#lastAtMs) * this.#frameTicks) / FRAME_MS)) >>> 0;
    return { packets: this.#packets, octets: this.#octets, timestamp };
  }

  #advance(frames: number): void {
    this.#clock = (this.#clock + frames * this.#frameTicks) | 0;
    if (this.#position !== undefined) this.#position += frames * this.#silence.length;
  }

  #eventPacket({ key, ageFrames, heldFrames, ended }: KeyEvent): Buffer {
    const payload = eventPayload(key, heldFrames * this.#frameTicks, ended);
    const pressedAt = (this.#clock - ageFrames * this.#frameTicks) | 0;
    return this.#build(this.#eventPayloadType ?? TELEPHONE_EVENT.payloadType, ageFrames === 0, pressedAt, payload);
  }

  #build(payloadType: number, marker: boolean, timestamp: number, payload: Uint8Array): Buffer {
    this.sequence = (this.sequence + 1) & 0xffff;
    this.timestamp = timestamp;
    this.payloadType = payloadType;
    this.marker = marker;
    this.#packets++;
    this.#octets += payload.length;
    return buildRtp(this, payload);
  }
}
