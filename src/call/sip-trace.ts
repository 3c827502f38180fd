import { type Datagram, encodePcap } from "../../media/index.js";
import { formatHostPort, maskSecrets, type SipMessage } from "../../sip/index.js";
import { roundMs } from "../record/intervals.js";
import type { CallRecord } from "../record/record.js";

const MAX_MESSAGES = 500;
const BYE_OR_ITS_2XX = /^BYE |^SIP\/2\.0 2.*\nCSeq\s*:\s*\d+\s+BYE/is;

type Traced = Omit<SipMessage, "transport">;

/** One call's SIP messages. Credentials and keys are masked as they come, so that nothing later can leak them. */
export class SipTrace {
  readonly #messages: Traced[] = [];
  #bye: "sent" | "agreed" | undefined;
  #isCut = false;

  get warnings(): string[] {
    return this.#isCut ? [`only the first ${MAX_MESSAGES} SIP messages were kept`] : [];
  }

  /** We hung up, and the far end neither accepted that nor hung up itself. */
  get byeUnanswered(): boolean {
    return this.#bye === "sent";
  }

  /** The SIP stack keeps this for 32 s after the call, so it must lead to nothing else of the call. */
  readonly add = (message: Traced): void => {
    const { direction, text } = message;
    if (direction === "sent" && text.startsWith("BYE ")) this.#bye ??= "sent";
    if (direction === "received" && BYE_OR_ITS_2XX.test(text)) this.#bye = "agreed";
    if (this.#messages.length < MAX_MESSAGES) this.#messages.push({ ...message, text: maskSecrets(message.text) });
    else this.#isCut = true;
  };

  forRecord(zeroMs: number): CallRecord["sip"] {
    if (this.#messages.length === 0) return undefined;
    return this.#messages.map(({ direction, atMs, peer, text }) => ({
      direction,
      atMs: roundMs(atMs - zeroMs),
      peer: formatHostPort(peer),
      text,
    }));
  }

  /** Messages that went over TCP or TLS appear as plain UDP, so that Wireshark can read them. */
  capture(media: readonly Datagram[], epochOfZeroMs: number): Uint8Array {
    const sip = this.#messages.map(({ direction, atMs, local, peer, text }) => ({
      atMs,
      ...(direction === "sent" ? { from: local, to: peer } : { from: peer, to: local }),
      bytes: Buffer.from(text),
    }));
    return encodePcap([...sip, ...media], epochOfZeroMs);
  }
}
