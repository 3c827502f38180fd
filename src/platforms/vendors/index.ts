import { cartesia } from "./cartesia.js";
import { elevenlabs } from "./elevenlabs/index.js";
import { geminiLive } from "./gemini-live.js";
import { livekit } from "./livekit.js";
import { openaiRealtime } from "./openai-realtime.js";
import { nemotron, pipecat } from "./pipecat.js";
import { retell } from "./retell/index.js";
import { vapi } from "./vapi/index.js";

/** By the name that an agent file's `platform` gives, which is also the path of the vendor's webhook. */
export const VENDORS = {
  pipecat,
  livekit,
  nemotron,
  vapi,
  retell,
  elevenlabs,
  cartesia,
  "openai-realtime": openaiRealtime,
  "gemini-live": geminiLive,
};

export type Platform = keyof typeof VENDORS;
export const PLATFORMS = Object.keys(VENDORS) as Platform[];
