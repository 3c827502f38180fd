/** SRTP and SRTCP (RFC 3711, RFC 7714) with keys from SDP. werift derives the keys, and does RTCP and GCM. */
import { randomBytes } from "node:crypto";
import { createRequire } from "node:module";
import type * as Werift from "werift-rtp";
import { CounterMode } from "./counter-mode.js";
import { payloadOffsetOf } from "./packet.js";
import { ReplayList } from "./replay-list.js";

/** In order of preference. */
export const SRTP_SUITES = ["AES_CM_128_HMAC_SHA1_80", "AES_CM_128_HMAC_SHA1_32", "AEAD_AES_128_GCM"] as const;
export type SrtpSuite = (typeof SRTP_SUITES)[number];

/** The length of a master key and its salt together. */
export const SRTP_KEY_BYTES: Record<SrtpSuite, number> = {
  AES_CM_128_HMAC_SHA1_80: 30,
  AES_CM_128_HMAC_SHA1_32: 30,
  AEAD_AES_128_GCM: 28,
};

export interface SrtpKeys {
  suite: SrtpSuite;
  /** Each is a master key followed by its salt. */
  sendKey: Uint8Array;
  receiveKey: Uint8Array;
}

const MASTER_KEY_BYTES = 16;
/** The 32-bit tag is the start of the 80-bit one. RTCP keeps the long tag (RFC 4568 6.2.2). */
const SHORT_TAG_BYTES = 4;
const LONG_TAG_BYTES = 10;
const RTCP_INDEX_BYTES = 4;

/** In place of an authentic packet that has come before. */
export const REPLAYED = Symbol("replayed");

let library: typeof Werift | undefined;

/** Loaded on first use: it is large, and most calls are not encrypted. */
export function loadSrtp(): typeof Werift {
  if (!library) {
    library = createRequire(import.meta.url)("werift-rtp") as typeof Werift;
    // A thread's first cipher takes several milliseconds to set up, which must not fall in a call.
    new SrtpContext(SRTP_SUITES[0], randomBytes(30)).protect(Buffer.from("800000000000000000000000ff", "hex"));
  }
  return library;
}

/** One key, used in one direction. */
export class SrtpContext {
  readonly #context: Werift.SrtcpSession["localContext"];
  /** Absent for GCM. */
  readonly #counterMode: CounterMode | undefined;
  /** An RTP packet's index is its sequence number, with the wraps counted. RTCP carries its own. */
  readonly #rtpSeen = new ReplayList();
  readonly #rtcpSeen = new ReplayList();

  constructor(
    private readonly suite: SrtpSuite,
    private readonly key: Uint8Array,
  ) {
    if (key.length !== SRTP_KEY_BYTES[suite]) {
      throw new RangeError(`an SRTP key for ${suite} has ${SRTP_KEY_BYTES[suite]} bytes, not ${key.length}`);
    }
    const { SrtcpSession, ProtectionProfileAeadAes128Gcm, ProtectionProfileAes128CmHmacSha1_80 } = loadSrtp();
    const master = Buffer.from(key.subarray(0, MASTER_KEY_BYTES));
    const salt = Buffer.from(key.subarray(MASTER_KEY_BYTES));
    this.#context = new SrtcpSession({
      profile: suite === "AEAD_AES_128_GCM" ? ProtectionProfileAeadAes128Gcm : ProtectionProfileAes128CmHmacSha1_80,
      keys: { localMasterKey: master, localMasterSalt: salt, remoteMasterKey: master, remoteMasterSalt: salt },
    }).localContext;
    if (suite === "AEAD_AES_128_GCM") return;
    const { srtpSessionKey: cipher, srtpSessionSalt, srtpSessionAuthTag: tag } = this.#context;
    const tagBytes = suite === "AES_CM_128_HMAC_SHA1_32" ? SHORT_TAG_BYTES : LONG_TAG_BYTES;
    this.#counterMode = new CounterMode({ cipher, salt: srtpSessionSalt, tag }, tagBytes);
  }

  uses(suite: SrtpSuite, key: Uint8Array): boolean {
    return suite === this.suite && Buffer.compare(key, this.key) === 0;
  }

  protect(packet: Buffer): Buffer {
    const [payloadAt, wraps] = [payloadOffsetOf(packet), this.#wrapsOf(packet)];
    this.#remember(packet, wraps);
    if (this.#counterMode) return this.#counterMode.seal(packet, payloadAt, wraps);
    return this.#context.cipher.encryptRtp(loadSrtp().RtpHeader.deSerialize(packet), packet.subarray(payloadAt), wraps);
  }

  /** Nothing if the packet is not authentic. */
  unprotect(packet: Buffer): Buffer | typeof REPLAYED | undefined {
    try {
      const wraps = this.#wrapsOf(packet);
      const plain = this.#counterMode
        ? this.#counterMode.open(packet, payloadOffsetOf(packet), wraps)
        : this.#context.cipher.decryptRtp(packet, wraps)[0];
      if (!plain) return undefined;
      return this.#remember(packet, wraps) ? plain : REPLAYED;
    } catch {
      return undefined;
    }
  }

  protectRtcp(packet: Buffer): Buffer {
    return this.#context.encryptRTCP(packet);
  }

  unprotectRtcp(packet: Buffer): Buffer | typeof REPLAYED | undefined {
    try {
      const [plain] = this.#context.decryptRTCP(packet);
      const tagBytes = this.suite === "AEAD_AES_128_GCM" ? 0 : LONG_TAG_BYTES;
      const index = packet.readUInt32BE(packet.length - tagBytes - RTCP_INDEX_BYTES) & 0x7fff_ffff;
      return this.#rtcpSeen.add(packet.readUInt32BE(4), index) ? plain : REPLAYED;
    } catch {
      return undefined;
    }
  }

  /** The count of wraps that puts the packet nearest the highest so far (RFC 3711 3.3.1). */
  #wrapsOf(packet: Buffer): number {
    const highest = this.#rtpSeen.highest(packet.readUInt32BE(8));
    return Math.max(0, Math.round((highest - packet.readUInt16BE(2)) / 0x10000));
  }

  #remember(packet: Buffer, wraps: number): boolean {
    return this.#rtpSeen.add(packet.readUInt32BE(8), wraps * 0x10000 + packet.readUInt16BE(2));
  }
}
