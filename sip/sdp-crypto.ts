/** SRTP keys in SDP (RFC 4568). */
import { randomBytes } from "node:crypto";
import type { MediaDescription } from "sdp-transform";
import { SdpError } from "./sdp-error.js";

/** Each with the bytes of its key and salt. The last is accepted but not offered, which keeps an INVITE small. */
const SUITES = [
  ["AES_CM_128_HMAC_SHA1_80", 30],
  ["AES_CM_128_HMAC_SHA1_32", 30],
  ["AEAD_AES_128_GCM", 28],
] as const;

type Suite = (typeof SUITES)[number][0];
export type CryptoLine = NonNullable<MediaDescription["crypto"]>[number];

export interface SrtpKeys {
  suite: Suite;
  sendKey: Uint8Array;
  receiveKey: Uint8Array;
}

/** One call's keys: one for each suite, kept for the whole call. */
export class Sdes {
  readonly #keys = SUITES.map(([suite, bytes]) => ({ suite, key: randomBytes(bytes) }));

  offer(): CryptoLine[] {
    return this.#keys.slice(0, -1).map(({ suite, key }, index) => lineOf(index + 1, suite, key));
  }

  /** Takes the far end's first usable line. We offer each suite once, so the suite identifies it under any tag. */
  agree(theirs: readonly CryptoLine[]): { line: CryptoLine; keys: SrtpKeys } {
    if (theirs.length === 0) {
      throw new SdpError("the far end's SDP has no SRTP key (a=crypto), and dialbench does not fall back to plain RTP");
    }
    const faults: string[] = [];
    for (const { id, suite, config, sessionConfig } of theirs) {
      const ours = this.#keys.find((each) => each.suite === String(suite).toUpperCase());
      const [, encoded = "", parameters = ""] = /^inline:([^|;]*)(.*)$/i.exec(config) ?? [];
      const receiveKey = Buffer.from(encoded, "base64");
      if (!ours) faults.push(`${suite} is not supported`);
      else if (receiveKey.length !== ours.key.length)
        faults.push(`the key for ${suite} is not ${ours.key.length} bytes long`);
      else if (parameters.includes(":")) faults.push("master key identifiers are not supported");
      else if (/^UN(?:ENCRYPTED|AUTHENTICATED)/.test(sessionConfig ?? "")) faults.push(`${sessionConfig} is refused`);
      else
        return { line: lineOf(id, ours.suite, ours.key), keys: { suite: ours.suite, sendKey: ours.key, receiveKey } };
    }
    throw new SdpError(`the far end's SRTP keys cannot be used: ${faults.join("; ")}`);
  }
}

function lineOf(id: number, suite: Suite, key: Buffer): CryptoLine {
  return { id, suite, config: `inline:${key.toString("base64")}` };
}
