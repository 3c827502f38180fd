import type { Command } from "commander";
import { CALL_OPTIONS, type CallOptions } from "../../run/options/dial.js";
import { checkSql } from "../../run/preflight.js";
import { prepareCall } from "../../run/prepare.js";
import { withServices } from "../../run/services.js";
import type { Action } from "../../scenario/script.js";
import { dial } from "../dial.js";
import { EXIT } from "../exit.js";
import { JSON_OPTION, type JsonOption, withOptions } from "../options.js";
import { withSteps } from "../steps.js";
import { printJson, printWarnings, Terminal } from "../terminal.js";

export function define(program: Command): void {
  const command = program
    .command("call")
    .description("place one call, with no scenario file")
    .argument("<target>", "a SIP or WebSocket URI, a phone number, a chat URL, an agent file, or inbound");
  const steps = withSteps(command);
  withOptions(command, CALL_OPTIONS, JSON_OPTION).action((target, options) => call(target, steps, options));
}

async function call(target: string, steps: Action[], options: CallOptions & JsonOption): Promise<void> {
  const prepared = await prepareCall(target, steps, options);
  printWarnings([prepared]);
  await withServices(async (services) => {
    await checkSql(prepared.plan, services.databases);
    const display = { follow: prepared.plan[0], verdictsLast: true };
    const { records, outcome } = await dial(prepared, services, Terminal.for(options), display);
    if (options.json) printJson(records[0] ?? null);
    process.exitCode = EXIT[outcome];
  });
}
