import type { Network } from "../../line/sip/settings.js";
import type { Route } from "../../run/route.js";
import { checkChatEndpoint } from "./chat.js";
import { type Finding, ok } from "./finding.js";
import { checkNetwork } from "./network.js";
import { checkDatabase, checkModel, checkOpus, checkSpeech, checkWebhook, type WebhookPlace } from "./services.js";

export interface Patient extends WebhookPlace {
  route: Route;
  /** The agent runs only while a call needs it. */
  startsForEachCall?: boolean;
  network: Network;
  tts: string;
  stt: string;
  caller?: string | undefined;
  judge?: string | undefined;
  whenUnsure?: string | undefined;
}

/** Contacts only what the user has configured, and places no call. */
export async function* examine(patient: Patient): AsyncGenerator<Finding> {
  const { route, network, startsForEachCall } = patient;
  if (route.line === "chat") {
    const later = ok("its command starts it for each call");
    yield { check: "Agent", ...(startsForEachCall ? later : await checkChatEndpoint(route.callee.target)) };
  } else {
    yield* checkNetwork(route, network);
    yield { check: "Opus", ...checkOpus() };
    yield { check: "Voice", ...(await checkSpeech("tts", patient.tts)) };
    yield { check: "Recogniser", ...(await checkSpeech("stt", patient.stt)) };
  }
  yield { check: "Caller", ...(await checkModel("caller", patient.caller)) };
  yield { check: "Judge", ...(await checkModel("judge", patient.judge)) };
  if (patient.whenUnsure) yield { check: "Unsure", ...(await checkModel("when-unsure", patient.whenUnsure)) };
  yield { check: "Database", ...(await checkDatabase()) };
  yield { check: "Webhook", ...(await checkWebhook(patient, route.callee.trunk !== undefined)) };
}
