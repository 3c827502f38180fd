/** Every hosted model and voice that dialbench chooses or recommends, and those that their vendors are retiring. */

/** `checked` is the day on which the name was last looked up in the vendor's newest SDK or guide. */
export const DEFAULTS = {
  openai: {
    tts: { name: "gpt-realtime-2.1-mini", checked: "2026-12-29" },
    voice: { name: "alloy", checked: "2026-12-29" },
    stt: { name: "gpt-transcribe", checked: "2026-12-29" },
    realtime: { name: "gpt-realtime-2.1", checked: "2026-12-29" },
    /** Only recommended: no language model takes part unless it is named. */
    chat: { name: "gpt-5.6-terra", checked: "2026-12-29" },
  },
  /** Servers that copy OpenAI's audio routes know these names, whatever OpenAI itself still serves. */
  compatible: {
    tts: { name: "gpt-4o-mini-tts", checked: "2026-12-29" },
    stt: { name: "gpt-4o-transcribe", checked: "2026-12-29" },
  },
  elevenlabs: {
    tts: { name: "eleven_flash_v2_5", checked: "2026-12-29" },
    /** Reported to go on 2026-12-31, so the account's own voices stand behind it. */
    voice: { name: "JBFqnCBsd6RMkjVDRZzb", checked: "2026-12-29" },
    stt: { name: "scribe_v2", checked: "2026-12-29" },
  },
  gemini: {
    realtime: { name: "gemini-3.8-live", checked: "2026-12-29" },
  },
} as const;

/**
 * The day on which OpenAI shuts each model down, as `openai` 7.79 gives it. A dated snapshot that is not listed goes
 * with its model.
 */
export const OPENAI_SHUTDOWNS: Record<string, readonly string[]> = {
  "2026-02-17": ["chatgpt-4o-latest"],
  "2026-05-07": ["gpt-4o-realtime-preview", "gpt-4o-mini-realtime-preview"],
  "2026-07-23": ["gpt-5-chat-latest", "gpt-5.1-chat-latest", "gpt-realtime-mini-2025-10-06"],
  "2026-08-10": ["gpt-5.2-chat-latest", "gpt-5.3-chat-latest"],
  "2026-10-23": [
    "gpt-3.5-turbo",
    "gpt-4",
    "gpt-4-turbo",
    "gpt-4.1-nano",
    "gpt-4o-2024-05-13",
    "o1",
    "o3-mini",
    "o4-mini",
  ],
  "2026-12-11": ["gpt-5", "gpt-5-mini", "gpt-5-nano", "o3"],
  "2027-01-06": ["gpt-4o-mini-tts", "tts-1", "tts-1-hd"],
  "2027-01-14": ["gpt-4.1", "gpt-4.1-mini", "gpt-4o", "gpt-4o-mini"],
  "2027-01-20": ["gpt-realtime", "gpt-realtime-mini"],
  "2027-02-26": ["gpt-4o-transcribe", "gpt-4o-mini-transcribe", "gpt-4o-transcribe-diarize", "whisper-1"],
  "2027-04-01": ["gpt-5.1", "gpt-5.4-nano"],
  "2027-06-01": ["gpt-realtime-2"],
};
