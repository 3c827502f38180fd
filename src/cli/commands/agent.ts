import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { type Command, Option } from "commander";
import { z } from "zod";
import { AgentPhone, type CallHandler } from "../../agent/agent-phone.js";
import {
  NO_FAULT,
  openAgentSpeech,
  RILEY_VOICE,
  rulesBrain,
  speaking,
  type WordBrain,
} from "../../agent/call-handler.js";
import { FAULTS, type Fault } from "../../agent/faults.js";
import { WORDINGS, type Wording } from "../../agent/riley.js";
import { InputError } from "../../input/errors.js";
import { fileError } from "../../input/read-file.js";
import { downloadBar } from "../../providers/speech/progress.js";
import { configured, SETTINGS, type Settings } from "../../run/options/config.js";
import { SPEECH_OPTIONS } from "../../run/options/dial.js";
import { NETWORK_OPTIONS, networkIn } from "../../run/options/line.js";
import { modelFor } from "../../run/options/models.js";
import { bySchema, listOf } from "../../run/options/readers.js";
import { type Services, withServices } from "../../run/services.js";
import { CARD_PACK, loadPack } from "../../scenario/load.js";
import { stopSignal } from "../exit.js";
import { withOptions } from "../options.js";
import { printable } from "../terminal.js";

interface Options extends Settings {
  fault?: (Fault | typeof NO_FAULT)[];
  faultLog?: string;
  wording?: Wording;
  bargeIn: boolean;
  brain?: string;
  pack?: string;
  toolsUrl?: string;
}

const log = (message: string) => console.error(printable(message));

export function define(program: Command): void {
  const faultNames = [...(Object.keys(FAULTS) as Fault[]), NO_FAULT] as const;
  const command = program
    .command("agent")
    .description("run Riley, the reference agent, until Ctrl-C")
    .option(
      "--fault <name>",
      `plant a mistake: ${faultNames.join(", ")}; with several, each answers at sip:NAME@`,
      listOf(bySchema(z.enum(faultNames))),
    )
    .option("--fault-log <file>", "append a line of JSON each time a fault fires")
    .addOption(new Option("--wording <name>", "which set of sentences to speak").choices(Object.keys(WORDINGS)))
    .option("--no-barge-in", "talk on when the caller breaks in")
    .option(
      "--brain <model>",
      "a language model, openai-realtime[:MODEL] or gemini-live[:MODEL] in place of Riley's rules",
    )
    .option("--pack <dir>", "the policy and tools for --brain (default: card-support)")
    .option(
      "--tools-url <url>",
      "the dialbench that hosts the tools (default: the one that each INVITE names)",
      bySchema(SETTINGS.publicUrl),
    );
  withOptions(command, SPEECH_OPTIONS, NETWORK_OPTIONS).action(agent);
}

async function agent(options: Options): Promise<void> {
  // The network settings in dialbench.yaml are the caller's, and the two may share a folder.
  const network = await networkIn(options);
  await withServices(async (services) => {
    const handler = await handlerFor(options, services);
    const phone = await services.own(AgentPhone.start(handler, { network, toolsUrl: options.toolsUrl, log }));
    const stopped = once(stopSignal(), "abort");
    const faults = options.fault ?? [NO_FAULT];
    for (const [index, fault] of faults.entries()) {
      const who = fault === NO_FAULT ? "Riley" : `Riley, who ${FAULTS[fault]},`;
      console.log(`${who} answers at ${phone.uri(index === 0 ? undefined : fault)}`);
    }
    await stopped;
  });
}

async function handlerFor(options: Options, services: Services): Promise<CallHandler> {
  if (options.brain && options.fault)
    throw new InputError("--fault: faults are planted in Riley's rules, not in a --brain");
  const [, kind, model] = /^(openai-realtime|gemini-live)(?::(.+))?$/.exec(options.brain ?? "") ?? [];
  if (kind === "openai-realtime" || kind === "gemini-live") {
    const { speechToSpeechBrain } = await import("../../agent/brains/speech-to-speech.js");
    const { speechToSpeechCall } = await import("../../agent/brains/speech-to-speech-call.js");
    const { policy, tools } = (await loadPack(options.pack ?? CARD_PACK)).pack;
    const brain = speechToSpeechBrain({ kind, model, policy, tools });
    const notice = await brain.vendor.check(brain);
    if (notice) log(notice);
    return (call) => speechToSpeechCall(brain, { ...call, log });
  }
  const { tts, stt } = await configured(options);
  const brain = await brainFor(options);
  const { onProgress, stop } = downloadBar();
  const opening = openAgentSpeech({ tts: tts === "local" ? RILEY_VOICE : tts, stt, onProgress });
  return speaking(brain, await services.own(opening.finally(stop)), options.bargeIn);
}

async function brainFor({ brain, pack, fault: faults, faultLog, wording }: Options): Promise<WordBrain> {
  const model = await modelFor("brain", brain);
  if (model) {
    if (model.notice) log(model.notice);
    const { modelBrain } = await import("../../agent/brains/language-model.js");
    const { policy, tools } = (await loadPack(pack ?? CARD_PACK)).pack;
    const think = modelBrain({ model, policy, tools });
    return (talk, { callUrl, signal }) => think(talk, callUrl, signal);
  }
  if (pack) throw new InputError("--pack: Riley's rules know only card support; give --brain for another pack");
  const append = (text: string) => faultLog && appendFileSync(faultLog, text);
  try {
    append("");
  } catch (error) {
    throw fileError(`--fault-log ${faultLog}`, error);
  }
  return rulesBrain({ faults: faults ?? [], wording, log, onFault: (firing) => append(`${JSON.stringify(firing)}\n`) });
}
