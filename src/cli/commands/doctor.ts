import type { Command } from "commander";
import { loadAgent } from "../../platforms/agent-file.js";
import { configured } from "../../run/options/config.js";
import { HTTP_OPTIONS, MODEL_OPTIONS, SPEECH_OPTIONS } from "../../run/options/dial.js";
import { choicesIn, LINE_OPTIONS, networkIn } from "../../run/options/line.js";
import type { Values } from "../../run/options/table.js";
import { routeTo } from "../../run/route.js";
import { runChecks } from "../doctor/checks.js";
import { EXIT } from "../exit.js";
import { JSON_OPTION, withOptions } from "../options.js";
import { printJson, Terminal } from "../terminal.js";

const DOCTOR_OPTIONS = { ...HTTP_OPTIONS, ...SPEECH_OPTIONS, ...MODEL_OPTIONS, ...LINE_OPTIONS, ...JSON_OPTION };

export function define(program: Command): void {
  const command = program
    .command("doctor")
    .description("check ports, public address, trunk, keys, models and webhook, without placing a call")
    .argument("[target]", "an agent to check as well");
  withOptions(command, DOCTOR_OPTIONS).action(doctor);
}

async function doctor(target: string | undefined, given: Values<typeof DOCTOR_OPTIONS>): Promise<void> {
  const options = await configured(given);
  // With no agent named, a configured trunk is checked as the way to wait for calls.
  const agent = await loadAgent(target ?? "inbound");
  const route = routeTo(agent, choicesIn(options));
  const terminal = Terminal.for(options);
  const findings = [];
  const setup = { ...options, route, network: await networkIn(options), startsForEachCall: Boolean(agent.command) };
  for await (const finding of runChecks(setup)) {
    terminal.finding(finding);
    findings.push(finding);
  }
  if (options.json) printJson(findings);
  process.exitCode = findings.some(({ status }) => status === "fail") ? EXIT.failed : EXIT.passed;
}
