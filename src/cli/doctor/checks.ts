import type { Network } from "../../line/sip/settings.js";
import type { Configured } from "../../run/options/config.js";
import type { Route } from "../../run/route.js";
import { checkChatEndpoint } from "./chat.js";
import { type Finding, finding, ok } from "./finding.js";
import { checkNetwork } from "./network.js";
import {
  checkDatabase,
  checkMediaEngine,
  checkModel,
  checkOpus,
  checkSpeech,
  checkWebhook,
  type WebhookSettings,
} from "./services.js";

export interface CheckedSetup extends Configured<WebhookSettings> {
  route: Route;
  /** The agent runs only while a call needs it. */
  startsForEachCall?: boolean;
  network: Network;
}

/** Contacts only what the user has configured, and places no call. */
export async function* runChecks(setup: CheckedSetup): AsyncGenerator<Finding> {
  const { route, network, startsForEachCall } = setup;
  if (route.line === "chat") {
    const later = ok("its command starts it for each call");
    yield finding("Agent", startsForEachCall ? later : await checkChatEndpoint(route.callee.target));
  } else {
    yield* checkNetwork(route, network);
    if (route.line === "sip") yield finding("Media", checkMediaEngine());
    yield finding("Opus", checkOpus());
    yield finding("Voice", await checkSpeech("tts", setup.tts, setup.language));
    yield finding("Recogniser", await checkSpeech("stt", setup.stt, setup.language));
  }
  yield finding("Caller", await checkModel("caller", setup.caller));
  yield finding("Judge", await checkModel("judge", setup.judge));
  if (setup.whenUnsure) yield finding("Unsure", await checkModel("when-unsure", setup.whenUnsure));
  yield finding("Database", await checkDatabase());
  yield finding("Webhook", await checkWebhook(setup, route.callee.trunk !== undefined));
}
