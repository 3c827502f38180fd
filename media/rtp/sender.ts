import { randomInt } from "node:crypto";
import {
  FRAME_MS,
  findCodec,
  G711_FRAME,
  isTelephoneEvent,
  type PayloadFormat,
  TELEPHONE_EVENT,
} from "../codecs/codecs.js";
import { clamp16 } from "../codecs/pcm.js";
import { FrameEncoder } from "../codecs/transcode.js";
import type { Span } from "../hearing/speech-edges.js";
import type { Track } from "../hearing/track.js";
import { eventPayload, keyTones } from "./dtmf.js";
import { buildRtp } from "./packet.js";
import { audioSteps, type KeyEvent, keySteps, type Played, Playout, type Step } from "./playout.js";
import type { Sending } from "./rtcp.js";

export type { Played };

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
  readonly #queue: Playout[] = [];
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
  #backgroundAt = 0;

  /** `background` is looped under all audio. `delayMs` is how long packets will be held, for the track's sake. */
  constructor(
    private readonly track: Track,
    private readonly line: { background?: Int16Array | undefined; delayMs?: number | undefined } = {},
  ) {
    this.#silence = new Int16Array(track.samplesIn(FRAME_MS));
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
  }

  /** Resolves when all of it has been sent, with the times of `sound`; with nothing if that never started. */
  play(samples: Int16Array, sound: Span): Promise<Played | undefined> {
    return this.#enqueue(audioSteps(samples, sound, this.#silence.length, () => this.#encoder?.delayMs ?? 0));
  }

  press(keys: string): Promise<Played | undefined> {
    if (this.#eventPayloadType !== undefined || keys === "") return this.#enqueue(keySteps(keys));
    const tones = keyTones(keys, this.track.sampleRateHz);
    return this.play(tones, { start: 0, end: tones.length });
  }

  /** Drops everything queued. */
  stop(): void {
    for (const playout of this.#queue.splice(0)) playout.stop();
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
    const { playout, step } = this.#take() ?? {};
    this.#position ??= this.track.positionAt(atMs + (this.line.delayMs ?? 0) + encoder.delayMs);
    let packet: Buffer;
    if (step?.event) {
      packet = this.#eventPacket(step.event);
    } else {
      const audio = this.#withBackground(step?.audio);
      if (audio && !dropped) this.track.write(this.#position, audio);
      const payload = audio ? encoder.encode(audio, SPARE) : encoder.encodeSilence(this.#silence);
      packet = this.#build(this.#payloadType, this.#resuming, this.#timestamp, payload);
      this.#resuming = false;
    }
    this.#advance(1);
    return { packet, onWire: step && ((wireMs) => playout?.onWire(step, wireMs)) };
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

  #withBackground(audio: Int16Array | undefined): Int16Array | undefined {
    const { background } = this.line;
    if (!background) return audio;
    const mixed = new Int16Array(this.#silence.length);
    for (let n = 0; n < mixed.length; n++) {
      mixed[n] = clamp16((audio?.[n] ?? 0) + (background[this.#backgroundAt++ % background.length] ?? 0));
    }
    return mixed;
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

  #take(): { playout: Playout; step: Step } | undefined {
    for (let playout = this.#queue[0]; playout; playout = this.#queue[0]) {
      const step = playout.take();
      if (step) return { playout, step };
      this.#queue.shift()?.stop();
    }
    return undefined;
  }

  #enqueue(steps: Iterator<Step, void>): Promise<Played | undefined> {
    return new Promise((done) => this.#queue.push(new Playout(steps, done)));
  }
}
