import type { Command } from "commander";
import { loadAgent } from "../../platforms/agent-file.js";
import { configured, SETTINGS } from "../../run/options/config.js";
import { routeTo } from "../../run/route.js";
import { withModelOptions, withSpeechOptions } from "../dial-options.js";
import { runChecks } from "../doctor/checks.js";
import { EXIT } from "../exit.js";
import { choicesIn, type LineOptions, networkIn, withLineOptions } from "../line-options.js";
import { bySchema } from "../options.js";
import { printJson, Terminal } from "../terminal.js";

interface Options extends LineOptions {
  json?: boolean;
  httpHost: string;
}

export function define(program: Command): void {
  const command = program
    .command("doctor")
    .description("check ports, public address, trunk, keys, models and webhook, without placing a call")
    .argument("[target]", "an agent to check as well")
    .option("--json", "print the findings as JSON")
    .option("--http-port <n>", "the webhook's port", bySchema(SETTINGS.httpPort))
    .option("--http-host <address>", "the webhook's address", "127.0.0.1")
    .option("--public-url <url>", "where the agent reaches that port", bySchema(SETTINGS.publicUrl));
  withLineOptions(withModelOptions(withSpeechOptions(command))).action(doctor);
}

async function doctor(target: string | undefined, given: Options): Promise<void> {
  const options = await configured(given);
  // With no agent named, a configured trunk is checked as the way to wait for calls.
  const agent = await loadAgent(target ?? "inbound");
  const route = routeTo(agent, choicesIn(options));
  const terminal = Terminal.for(options);
  const findings = [];
  const network = await networkIn(options);
  for await (const finding of runChecks({
    ...options,
    route,
    network,
    startsForEachCall: agent.command !== undefined,
  })) {
    terminal.finding(finding);
    findings.push(finding);
  }
  if (options.json) printJson(findings);
  process.exitCode = findings.some(({ status }) => status === "fail") ? EXIT.failed : EXIT.passed;
}
