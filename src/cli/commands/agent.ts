import { once } from "node:events";
import { type Command, Option } from "commander";
import { AgentPhone, openAgentSpeech, RILEY_VOICE } from "../../agent/agent-phone.js";
import { FAULTS, type Fault } from "../../agent/faults.js";
import { downloadBar } from "../../speech/progress.js";
import { chooseSpeech, type SpeechChoice } from "../config.js";
import { withServices } from "../dial.js";
import { withSpeechOptions } from "../dial-options.js";
import { stopSignal } from "../exit.js";
import { httpUrl, port } from "../options.js";
import { printable } from "../terminal.js";

interface AgentOptions extends SpeechChoice {
  sipHost: string;
  sipPort: number;
  fault?: Fault;
  toolsUrl?: string;
}

export function define(program: Command): void {
  const command = program
    .command("agent")
    .description("run Riley, the reference agent, until Ctrl-C")
    .option("--sip-port <n>", "the port to answer on; 0 takes a free one", port, 0)
    .option("--sip-host <address>", "the address to answer on", "127.0.0.1")
    .addOption(new Option("--fault <name>", "plant a mistake").choices(Object.keys(FAULTS)))
    .option(
      "--tools-url <url>",
      "the dialbench that hosts the tools (default: the one that each INVITE names)",
      httpUrl,
    );
  withSpeechOptions(command).action(agent);
}

async function agent({ sipHost, sipPort, fault, toolsUrl, ...options }: AgentOptions): Promise<void> {
  const { tts, stt } = await chooseSpeech(options);
  await withServices(async (services) => {
    const bar = downloadBar();
    const opening = openAgentSpeech({ tts: tts === "local" ? RILEY_VOICE : tts, stt, onProgress: bar.onProgress });
    const speech = await services.own(opening.finally(bar.stop));
    const log = (message: string) => console.error(printable(message));
    const phone = await services.own(AgentPhone.start(speech, { host: sipHost, port: sipPort, fault, toolsUrl, log }));
    const stopped = once(stopSignal(), "abort");
    console.log(`Riley${fault ? `, who ${FAULTS[fault]},` : ""} answers at ${phone.uri}`);
    await stopped;
  });
}
