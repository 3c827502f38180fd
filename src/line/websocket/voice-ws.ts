/** `voice_ws`: 24 kHz PCM both ways, either in bare binary frames or in JSON. */
import { z } from "zod";
import { checked, type Framing, jsonObjectIn, wrongFraming } from "./framing.js";
import { bytesOf, SampleReader } from "./pcm-bytes.js";

const shared = { wireRateHz: 24_000, drains: true, opening: () => [] };
const audioMessage = z.object({ audio: z.base64() });

export function binaryVoiceWs(): Framing {
  const reader = new SampleReader();
  return {
    ...shared,
    audio: bytesOf,
    closing: () => [],
    read(data, isBinary) {
      if (!isBinary) throw wrongFraming("voice_ws", data, isBinary);
      return { type: "audio", samples: reader.read(data) };
    },
  };
}

export function jsonVoiceWs(): Framing {
  const reader = new SampleReader();
  return {
    ...shared,
    audio: (samples) => ({ type: "audio", audio: bytesOf(samples).toString("base64") }),
    closing: () => [{ type: "end" }],
    read(data, isBinary) {
      const message = isBinary ? undefined : jsonObjectIn(data);
      if (!message || message.event === "media") throw wrongFraming("voice_ws-json", data, isBinary);
      if (message.type === "end") return { type: "end" };
      if (message.type !== "audio") {
        return { type: "ignored", warning: 'messages whose "type" is neither "audio" nor "end" were ignored' };
      }
      const { audio } = checked(audioMessage, message, '{"type": "audio", "audio": "<base64>"}');
      return { type: "audio", samples: reader.read(Buffer.from(audio, "base64")) };
    },
  };
}
