/** Twilio Media Streams, from the carrier's side. */
import { randomBytes } from "node:crypto";
import { z } from "zod";
import { requireCodec } from "../../../media/index.js";
import {
  checked,
  type Framing,
  FramingError,
  type Incoming,
  jsonObjectIn,
  type Outgoing,
  wrongFraming,
} from "./framing.js";
import { bytesOf } from "./pcm-bytes.js";

const RATE_HZ = 8000;
const ACCOUNT_SID = `AC${"0".repeat(32)}`;

const PCMU = requireCodec("PCMU");
const [encode, decode] = [PCMU.createEncoder(), PCMU.createDecoder()];
/** A frame is turned into text at once, so all calls can encode into one. */
const SPARE = Buffer.alloc(160);

const mediaMessage = z.object({ media: z.object({ payload: z.base64() }) });
const markMessage = z.object({ mark: z.object({ name: z.string().max(1000) }) });

const sid = (prefix: string) => prefix + randomBytes(16).toString("hex");

export class TwilioFraming implements Framing {
  readonly wireRateHz = RATE_HZ;
  /** An agent that wants its last words heard waits for a mark before it closes the stream. */
  readonly drains = false;
  readonly #streamSid = sid("MZ");
  readonly #call: { accountSid: string; callSid: string };
  #sequence = 0;
  #chunk = 0;
  #samplesSent = 0;

  constructor(
    private readonly customParameters: Record<string, string>,
    accountSid = ACCOUNT_SID,
  ) {
    this.#call = { accountSid, callSid: sid("CA") };
  }

  opening(): Outgoing[] {
    const start = {
      ...this.#call,
      streamSid: this.#streamSid,
      tracks: ["inbound"],
      customParameters: this.customParameters,
      mediaFormat: { encoding: "audio/x-mulaw", sampleRate: RATE_HZ, channels: 1 },
    };
    return [{ event: "connected", protocol: "Call", version: "1.0.0" }, this.#event("start", start)];
  }

  audio(samples: Int16Array): Outgoing {
    const timestamp = String(Math.round((this.#samplesSent * 1000) / RATE_HZ));
    this.#samplesSent += samples.length;
    const payload = bytesOf(encode(samples, SPARE)).toString("base64");
    return this.#event("media", { track: "inbound", chunk: String(++this.#chunk), timestamp, payload });
  }

  key(digit: string): Outgoing {
    return this.#event("dtmf", { track: "inbound_track", digit });
  }

  mark(name: string): Outgoing {
    return this.#event("mark", { name });
  }

  closing(): Outgoing[] {
    return [this.#event("stop", this.#call)];
  }

  read(data: Buffer, isBinary: boolean): Incoming {
    const message = isBinary ? undefined : jsonObjectIn(data);
    if (!message || (message.type === "audio" && message.audio)) throw wrongFraming("twilio", data, isBinary);
    const { event } = message;
    if (event !== "media" && event !== "mark" && event !== "clear") {
      return { type: "ignored", warning: 'messages whose "event" is not "media", "mark" or "clear" were ignored' };
    }
    if (message.streamSid !== this.#streamSid) {
      throw new FramingError(`the agent sent a "${event}" message without the "streamSid" of our "start" message`);
    }
    if (event === "clear") return { type: "clear" };
    if (event === "mark") return { type: "mark", ...checked(markMessage, message, '"mark": {"name": "<text>"}').mark };
    const { media } = checked(mediaMessage, message, '"media": {"payload": "<base64 mu-law>"}');
    return { type: "audio", samples: decode(Buffer.from(media.payload, "base64")) };
  }

  #event(event: string, body: object): Outgoing {
    return { event, sequenceNumber: String(++this.#sequence), streamSid: this.#streamSid, [event]: body };
  }
}
