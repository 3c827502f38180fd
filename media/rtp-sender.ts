import { randomInt } from "node:crypto";
import { RtpPacket } from "rtp.js/packets";
import { type Codec, FRAME_MS, findCodec, isTelephoneEvent, type PayloadFormat } from "./codecs.js";
import { eventPayload, KEY_DOWN_MS, KEY_GAP_MS, keyTones } from "./dtmf.js";
import type { Span } from "./speech-edges.js";
import type { Track } from "./track.js";

/** RFC 4733 2.5.1.4 sends the end of a key press three times. */
const END_PACKETS = 3;

/** When the first and the last sample of a sound were on the wire. */
export interface Played {
  startMs: number;
  endMs: number;
  /** It was stopped before its end. */
  cutOff: boolean;
}

/** What one packet carries. `marks` are the offsets, in ms, of the sound's first and last sample within it. */
interface Step {
  content: { audio: Int16Array } | { key: string; ageFrames: number; heldFrames: number; ended: boolean };
  marks?: { startMs?: number | undefined; endMs?: number | undefined };
}

interface Playout {
  steps: Iterator<Step>;
  startMs?: number;
  endMs?: number;
  done(played: Played | undefined): void;
}

/** Builds one packet each time it is asked: queued audio, a key press, or silence. It owns no timer or socket. */
export class RtpSender {
  readonly #rtp = new RtpPacket();
  readonly #queue: Playout[] = [];
  readonly #silence: Int16Array;
  #audio: { codec: Codec; payloadType: number; silence: Uint8Array } | undefined;
  #eventPayloadType: number | undefined;
  #sequence = randomInt(0x8000);
  #timestamp = randomInt(2 ** 31);
  #position: number | undefined;
  #lastSentMs = 0;

  constructor(private readonly track: Track) {
    this.#silence = new Int16Array(track.samplesIn(FRAME_MS));
    this.#rtp.setSsrc(randomInt(1, 2 ** 32));
  }

  /** Sends with the first of the formats that is a codec of ours. */
  use(formats: readonly PayloadFormat[]): void {
    const [audio] = formats.flatMap(({ name, payloadType }) => {
      const codec = findCodec(name);
      return codec ? [{ codec, payloadType, silence: codec.encode(this.#silence) }] : [];
    });
    this.#audio = audio;
    this.#eventPayloadType = formats.find(isTelephoneEvent)?.payloadType;
  }

  /** Resolves when all of it has been sent, with the times of `sound`; with nothing if that never started. */
  play(samples: Int16Array, sound: Span): Promise<Played | undefined> {
    return this.#enqueue(this.#audioSteps(samples, sound));
  }

  press(keys: string): Promise<Played | undefined> {
    if (this.#eventPayloadType !== undefined) return this.#enqueue(this.#keySteps(keys));
    const tones = keyTones(keys, this.track.sampleRateHz);
    return this.play(tones, { start: 0, end: tones.length });
  }

  /** Drops everything queued. */
  stop(): void {
    for (const playout of this.#queue.splice(0)) this.#finish(playout);
  }

  /** Lets time pass with nothing sent. */
  skip(frames: number): void {
    this.#timestamp = (this.#timestamp + frames * this.#frameTicks) >>> 0;
    if (this.#position !== undefined) this.#position += frames * this.#silence.length;
  }

  /** The packet to put on the wire at `atMs`. */
  next(atMs: number): Uint8Array | undefined {
    const audio = this.#audio;
    if (!audio) return undefined;
    const content = this.#nextContent(atMs);
    this.#rtp.setMarker(this.#position === undefined);
    this.#position ??= this.track.positionAt(atMs);
    this.#lastSentMs = atMs;

    let packet: Uint8Array;
    if (content && "key" in content) {
      const payload = eventPayload(content.key, content.heldFrames * this.#frameTicks, content.ended);
      const pressedAt = (this.#timestamp - content.ageFrames * this.#frameTicks) >>> 0;
      this.#rtp.setMarker(content.ageFrames === 0);
      packet = this.#build(this.#eventPayloadType ?? audio.payloadType, pressedAt, payload);
    } else {
      if (content) this.track.write(this.#position, content.audio);
      packet = this.#build(
        audio.payloadType,
        this.#timestamp,
        content ? audio.codec.encode(content.audio) : audio.silence,
      );
    }
    this.skip(1);
    return packet;
  }

  get #frameTicks(): number {
    return ((this.#audio?.codec.format.clockRateHz ?? 0) * FRAME_MS) / 1000;
  }

  #build(payloadType: number, timestamp: number, payload: Uint8Array): Uint8Array {
    const rtp = this.#rtp;
    rtp.setPayloadType(payloadType);
    rtp.setSequenceNumber(this.#sequence);
    rtp.setTimestamp(timestamp);
    this.#sequence = (this.#sequence + 1) & 0xffff;
    // The packet keeps an empty payload, so its view is the header, changed in place and never serialised again.
    const header = rtp.getView();
    return Buffer.concat([new Uint8Array(header.buffer, header.byteOffset, header.byteLength), payload]);
  }

  #nextContent(atMs: number): Step["content"] | undefined {
    for (let playout = this.#queue[0]; playout; playout = this.#queue[0]) {
      const step = playout.steps.next();
      if (step.done) {
        this.#queue.shift();
        this.#finish(playout);
        continue;
      }
      const { content, marks } = step.value;
      if (marks?.startMs !== undefined) playout.startMs ??= atMs + marks.startMs;
      if (marks?.endMs !== undefined) playout.endMs = atMs + marks.endMs;
      return content;
    }
    return undefined;
  }

  #enqueue(steps: Iterator<Step>): Promise<Played | undefined> {
    return new Promise((done) => this.#queue.push({ steps, done }));
  }

  #finish({ startMs, endMs, done }: Playout): void {
    if (startMs === undefined) done(undefined);
    else done({ startMs, endMs: endMs ?? this.#lastSentMs + FRAME_MS, cutOff: endMs === undefined });
  }

  *#audioSteps(samples: Int16Array, sound: Span): Generator<Step> {
    const length = this.#silence.length;
    for (let from = 0; from < samples.length; from += length) {
      const audio = new Int16Array(length);
      audio.set(samples.subarray(from, from + length));
      const offsetMs = (at: number) => (at >= from && at < from + length ? this.track.msIn(at - from) : undefined);
      yield { content: { audio }, marks: { startMs: offsetMs(sound.start), endMs: offsetMs(sound.end - 1) } };
    }
  }

  *#keySteps(keys: string): Generator<Step> {
    const downFrames = KEY_DOWN_MS / FRAME_MS;
    for (const [index, key] of [...keys].entries()) {
      for (let ageFrames = 0; ageFrames < downFrames + KEY_GAP_MS / FRAME_MS; ageFrames++) {
        const heldFrames = Math.min(ageFrames + 1, downFrames);
        const isRelease = ageFrames === downFrames - 1;
        const marks = { startMs: 0, endMs: isRelease && index === keys.length - 1 ? 0 : undefined };
        yield ageFrames < downFrames - 1 + END_PACKETS
          ? { content: { key, ageFrames, heldFrames, ended: heldFrames === downFrames }, marks }
          : { content: { audio: this.#silence } };
      }
    }
  }
}
