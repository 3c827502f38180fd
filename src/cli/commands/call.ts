import type { Command } from "commander";
import { InputError } from "../../input/errors.js";
import { loadAgent } from "../../platforms/agent-file.js";
import { checkPackSql } from "../../run/preflight.js";
import { loadPack } from "../../scenario/load.js";
import type { Action } from "../../scenario/script.js";
import { dial, withServices } from "../dial.js";
import { type DialOptions, withDialOptions } from "../dial-options.js";
import { prepare } from "../prepare.js";
import { clipsFor, withSteps } from "../steps.js";
import { printJson } from "../terminal.js";

interface Options extends DialOptions {
  pack?: string;
}

export function define(program: Command): void {
  const command = program
    .command("call")
    .description("place one call, with no scenario file")
    .argument("<target>", "a SIP or WebSocket URI, a phone number, a chat URL, an agent file, or inbound");
  const steps = withSteps(command);
  withDialOptions(command)
    .option("--pack <dir>", "host this pack's tools for the call")
    .action(async (target: string, options: Options) => {
      process.exitCode = await call(target, steps, options);
    });
}

async function call(target: string, steps: Action[], options: Options): Promise<number> {
  const agent = await loadAgent(target);
  const clips = await clipsFor(steps);
  const pack = options.pack === undefined ? undefined : await loadPack(options.pack);
  const prepared = await prepare([{ agent, pack, clips, steps, repeat: 1 }], options);
  if (prepared.plan.length > 1) throw new InputError("--conditions: one call has one line; join presets with +");

  return withServices(async (services) => {
    if (pack) await checkPackSql(pack, services.databases);
    const { records, exitCode } = await dial(prepared, services, { follow: prepared.plan[0], verdictsLast: true });
    if (options.json) printJson(records[0] ?? null);
    return exitCode;
  });
}
