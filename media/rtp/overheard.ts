/** One direction of a call, heard from packets that were captured, as a live stream would have heard it. */
import { findCodec, isTelephoneEvent, type PayloadFormat } from "../codecs/codecs.js";
import { Hearing, type HearingListener } from "../hearing/hearing.js";
import type { Track } from "../hearing/track.js";
import type { Address } from "./address.js";
import type { KeyPress } from "./dtmf.js";
import { parseRtpHeader } from "./packet.js";
import type { Quality } from "./quality.js";
import { COMFORT_NOISE, type ReceiverCounts, RtpReceiver } from "./receiver.js";
import { REPLAYED, SrtpContext, type SrtpSuite } from "./srtp.js";

/** A capture on all interfaces holds a packet once for each that it crossed, this soon after the first. */
const COPY_WITHIN_MS = 5;
const MAX_KEYS = 8;

/** What the signalling has said of the stream so far. */
export interface Announced {
  source: Address | undefined;
  formats: readonly PayloadFormat[];
  /** Absent for plain RTP. Any of them may be the one that was agreed. */
  keys: readonly { suite: SrtpSuite; key: Uint8Array }[] | undefined;
  /** Its sender has put the call on hold. */
  held: boolean;
}

export interface OverheardReport {
  packets: ReceiverCounts & { replayed: number };
  /** A capture is taken between the two ends, so it has no round trip. */
  quality: Quality;
  firstPacketMs: number | undefined;
  /** The format that most of the audio came in. */
  codec: string | undefined;
  /** Packets of audio: those that could be decoded, and those that could not, by the reason. */
  audio: { decoded: number; cut: number; undecryptable: number; unknownCodec: number };
  unknownCodecs: string[];
}

export class OverheardStream {
  readonly #hearing: Hearing;
  readonly #receiver: RtpReceiver;
  readonly #formats = new Map<number, PayloadFormat>();
  readonly #packetsByCodec = new Map<string, number>();
  readonly #audio = { decoded: 0, cut: 0, undecryptable: 0, unknownCodec: 0 };
  /** The one that worked last comes first. */
  #keys: SrtpContext[] = [];
  #isEncrypted = false;
  #replayed = 0;
  #answeredAtMs = Infinity;
  #previous: { bytes: Buffer; atMs: number } | undefined;

  constructor(track: Track, listener: HearingListener & { onKey(press: KeyPress): void }) {
    this.#hearing = new Hearing(track, listener);
    this.#receiver = new RtpReceiver(this.#hearing, listener.onKey);
  }

  announce({ source, formats, keys, held }: Announced, atMs: number): void {
    for (const format of formats) this.#formats.set(format.payloadType, format);
    this.#receiver.accept(formats);
    if (source) this.#receiver.latch.name(source, atMs);
    this.#hearing.hold(held);
    this.#isEncrypted = keys !== undefined;
    const fresh = keys?.filter(({ suite, key }) => !this.#keys.some((known) => known.uses(suite, key))) ?? [];
    const added = fresh.slice(0, MAX_KEYS).map(({ suite, key }) => new SrtpContext(suite, key));
    this.#keys = [...added, ...this.#keys].slice(0, MAX_KEYS);
  }

  answered(atMs: number): void {
    this.#answeredAtMs = atMs;
    this.#hearing.answered(atMs);
  }

  /** A packet that cannot be read still counts for loss and jitter, since its header can. */
  receive(bytes: Buffer, from: Address, atMs: number, isCut: boolean): void {
    if (this.#previous && atMs - this.#previous.atMs < COPY_WITHIN_MS && this.#previous.bytes.equals(bytes)) return;
    this.#previous = { bytes, atMs };
    const header = parseRtpHeader(bytes, atMs);
    if (!header) return;
    const plain = isCut ? undefined : this.#isEncrypted ? this.#decrypt(bytes) : bytes;
    if (plain === REPLAYED) {
      this.#replayed++;
      return;
    }
    this.#count(header.payloadType, isCut ? "cut" : plain ? undefined : "undecryptable");
    this.#receiver.tick(atMs);
    if (plain) this.#receiver.receive(plain, from, atMs);
    else this.#receiver.receiveParsed(header, from);
  }

  close(atMs: number): OverheardReport {
    this.#receiver.tick(atMs);
    this.#receiver.close();
    const codecs = [...this.#packetsByCodec].sort(([, a], [, b]) => b - a).map(([name]) => name);
    return {
      packets: { ...this.#receiver.counts, replayed: this.#replayed },
      quality: this.#receiver.quality(null),
      firstPacketMs: this.#hearing.firstArrivalFrom(this.#answeredAtMs),
      codec: codecs[0],
      audio: this.#audio,
      unknownCodecs: codecs.filter((name) => !findCodec(name)),
    };
  }

  #decrypt(bytes: Buffer): Buffer | typeof REPLAYED | undefined {
    for (const [index, key] of this.#keys.entries()) {
      const plain = key.unprotect(bytes);
      if (!plain) continue;
      if (index > 0) this.#keys.unshift(...this.#keys.splice(index, 1));
      return plain;
    }
    return undefined;
  }

  #count(payloadType: number, fault: "cut" | "undecryptable" | undefined): void {
    const format = this.#formats.get(payloadType);
    if (payloadType === COMFORT_NOISE || (format && (isTelephoneEvent(format) || /^cn$/i.test(format.name)))) return;
    const codec = format && findCodec(format.name);
    const name = codec?.format.name ?? format?.name ?? `payload type ${payloadType}`;
    this.#packetsByCodec.set(name, (this.#packetsByCodec.get(name) ?? 0) + 1);
    this.#audio[fault ?? (codec ? "decoded" : "unknownCodec")]++;
  }
}
