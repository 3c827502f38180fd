import type { Network } from "../../line/sip/settings.js";
import type { Route } from "../../run/route.js";
import { checkChatEndpoint } from "./chat.js";
import { type Finding, ok } from "./finding.js";
import { checkNetwork } from "./network.js";
import { checkDatabase, checkModel, checkOpus, checkSpeech, checkWebhook, type WebhookSettings } from "./services.js";

export interface CheckedSetup extends WebhookSettings {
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
export async function* runChecks(setup: CheckedSetup): AsyncGenerator<Finding> {
  const { route, network, startsForEachCall } = setup;
  if (route.line === "chat") {
    const later = ok("its command starts it for each call");
    yield { check: "Agent", ...(startsForEachCall ? later : await checkChatEndpoint(route.callee.target)) };
  } else {
    yield* checkNetwork(route, network);
    yield { check: "Opus", ...checkOpus() };
    yield { check: "Voice", ...(await checkSpeech("tts", setup.tts)) };
    yield { check: "Recogniser", ...(await checkSpeech("stt", setup.stt)) };
  }
  yield { check: "Caller", ...(await checkModel("caller", setup.caller)) };
  yield { check: "Judge", ...(await checkModel("judge", setup.judge)) };
  if (setup.whenUnsure) yield { check: "Unsure", ...(await checkModel("when-unsure", setup.whenUnsure)) };
  yield { check: "Database", ...(await checkDatabase()) };
  yield { check: "Webhook", ...(await checkWebhook(setup, route.callee.trunk !== undefined)) };
}
