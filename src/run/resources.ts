/** Starts what a run's calls need, and no more. */
import type { Agent } from "../platforms/agent-file.js";
import { downloadBar } from "../providers/speech/progress.js";
import type { Synthesiser } from "../providers/speech/types.js";
import { isOnChat } from "./chat-preflight.js";
import { actionsIn, conditionsOf } from "./plan.js";
import type { Prepared } from "./prepare.js";
import type { Connector } from "./route.js";
import type { Http, Services } from "./services.js";

export type Resources = Awaited<ReturnType<typeof openResources>>;

export async function openResources(prepared: Prepared, services: Services, http: Http, note: (text: string) => void) {
  const { notices, ...speech } = await openSpeechFor(prepared, services);
  const models = [prepared.callerModel, prepared.judge, prepared.adviser];
  for (const notice of new Set([...notices, ...models.flatMap((model) => model?.notice ?? [])])) note(notice);
  const connectors = new Map<Agent, Connector>();
  for (const [agent, route] of prepared.routes) {
    connectors.set(agent, await services.connector(agent, route, prepared.network, note));
  }
  return { ...speech, http, connectors, databases: services.databases };
}

async function openSpeechFor({ plan, options, callerModel }: Prepared, services: Services) {
  const { transcribe, tts, stt } = options;
  const listens = transcribe && plan.some(({ scenario }) => scenario);
  const phoned = plan.filter((call) => !isOnChat(call));
  const speaking = phoned.filter((call) => listens || actionsIn(call).some((action) => "say" in action));
  const voices = new Set(speaking.map((call) => conditionsOf(call).voice));
  const { onProgress, stop } = downloadBar();
  try {
    const speech = await services.speech({
      tts: voices.has(undefined) ? tts : undefined,
      stt: transcribe && phoned.length > 0 ? stt : undefined,
      meaning: listens && !callerModel,
      onProgress,
    });
    const otherVoices = new Map<string, Synthesiser | undefined>();
    const notices = [...speech.notices];
    for (const voice of [...voices].filter((voice) => voice !== undefined)) {
      const other = await services.speech({ tts: voice, onProgress });
      otherVoices.set(voice, other.synthesiser);
      notices.push(...other.notices);
    }
    return { speech, otherVoices, notices };
  } finally {
    stop();
  }
}
