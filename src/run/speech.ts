/** The voices and recognisers of a run's calls. Each is loaded once, and only if some call needs it. */
import { isEnglish } from "../input/language.js";
import type { SpeechOptions } from "../providers/speech/open.js";
import { downloadBar } from "../providers/speech/progress.js";
import { groupBy } from "../stats/numbers.js";
import { isOnChat } from "./chat-preflight.js";
import { actionsIn, conditionsOf, type PlannedCall } from "./plan.js";
import type { Services } from "./services.js";

interface Choices {
  transcribe: boolean;
  tts: string;
  stt: string;
}

type Loaded = Omit<Awaited<ReturnType<Services["speech"]>>, "notices" | "close">;

/** What one call needs. */
export function speechOptionsOf(call: PlannedCall, { transcribe, tts, stt }: Choices): SpeechOptions {
  const { language } = call;
  if (isOnChat(call)) return { language };
  const speaks = (transcribe && call.scenario) || actionsIn(call).some((action) => "say" in action);
  return { language, tts: speaks ? (conditionsOf(call).voice ?? tts) : undefined, stt: transcribe ? stt : undefined };
}

const keyOf = (call: PlannedCall) => JSON.stringify([call.language, conditionsOf(call).voice]);

/** `isScripted` says that scenarios are played by the scripted caller. */
export async function openSpeechFor(
  plan: readonly PlannedCall[],
  choices: Choices & { isScripted: boolean },
  services: Services,
) {
  const loaded = new Map<string, Loaded>();
  const notices: string[] = [];
  const { onProgress, stop } = downloadBar();
  const load = async (options: SpeechOptions) => {
    const speech = await services.speech({ ...options, onProgress });
    notices.push(...speech.notices);
    return speech;
  };
  const names: { voice: string | null; recogniser: string | null } = { voice: null, recogniser: null };
  try {
    for (const [language, calls] of groupBy(plan, (call) => call.language)) {
      const needs = calls.map((call) => ({ call, ...speechOptionsOf(call, choices) }));
      const usual = await load({
        language,
        tts: needs.find(({ call, tts }) => tts && !conditionsOf(call).voice)?.tts,
        stt: needs.find(({ stt }) => stt)?.stt,
        meaning: choices.transcribe && choices.isScripted && isEnglish(language) && calls.some((call) => call.scenario),
      });
      names.voice ??= usual.synthesiser?.id ?? null;
      names.recogniser ??= usual.recogniser?.id ?? null;
      for (const { call, tts } of needs) {
        if (tts && conditionsOf(call).voice) {
          loaded.set(keyOf(call), { ...usual, synthesiser: (await load({ language, tts })).synthesiser });
        } else if (!loaded.has(keyOf(call))) loaded.set(keyOf(call), usual);
      }
    }
  } finally {
    stop();
  }
  return { speechOf: (call: PlannedCall): Partial<Loaded> => loaded.get(keyOf(call)) ?? {}, names, notices };
}
