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

export interface SrtpKey {
  suite: Suite;
  key: Uint8Array;
}

export interface SrtpKeys {
  suite: Suite;
  sendKey: Uint8Array;
  receiveKey: Uint8Array;
}

/** One call's keys: one for each suite, kept for the whole call. */
export class Sdes {
  readonly #keys = Object.fromEntries(SUITES.map(([suite, bytes]) => [suite, randomBytes(bytes)])) as Record<
    Suite,
    Buffer
  >;

  offer(): CryptoLine[] {
    return SUITES.slice(0, -1).map(([suite], index) => lineOf(index + 1, suite, this.#keys[suite]));
  }

  /** Takes the far end's first usable line. We offer each suite once, so the suite identifies it under any tag. */
  agree(theirs: readonly CryptoLine[]): { line: CryptoLine; keys: SrtpKeys } {
    if (theirs.length === 0) {
      throw new SdpError("the far end's SDP has no SRTP key (a=crypto), and dialbench does not fall back to plain RTP");
    }
    const faults: string[] = [];
    for (const line of theirs) {
      const read = readKey(line);
      if (typeof read === "string") {
        faults.push(read);
        continue;
      }
      const { suite, key: receiveKey } = read;
      const sendKey = this.#keys[suite];
      return { line: lineOf(line.id, suite, sendKey), keys: { suite, sendKey, receiveKey } };
    }
    throw new SdpError(`the far end's SRTP keys cannot be used: ${faults.join("; ")}`);
  }
}

/** The line's key, or why it cannot be used. */
export function readKey({ suite: named, config, sessionConfig }: CryptoLine): SrtpKey | string {
  const [suite, bytes] = SUITES.find(([each]) => each === String(named).toUpperCase()) ?? [];
  const [, encoded = "", parameters = ""] = /^inline:([^|;]*)(.*)$/i.exec(config) ?? [];
  const key = Buffer.from(encoded, "base64");
  if (!suite) return `${named} is not supported`;
  if (/^\*+$/.test(encoded)) return "the key has been masked";
  if (key.length !== bytes) return `the key for ${named} is not ${bytes} bytes long`;
  if (parameters.includes(":")) return "master key identifiers are not supported";
  return /^UN(?:ENCRYPTED|AUTHENTICATED)/.test(sessionConfig ?? "") ? `${sessionConfig} is refused` : { suite, key };
}

function lineOf(id: number, suite: Suite, key: Buffer): CryptoLine {
  return { id, suite, config: `inline:${key.toString("base64")}` };
}
