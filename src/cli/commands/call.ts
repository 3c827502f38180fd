import type { Command } from "commander";
import { allOrMistakes, InputError, messageOf } from "../../errors.js";
import type { PlannedCall } from "../../run/plan.js";
import { checkPackSql } from "../../run/preflight.js";
import { loadAgent } from "../../scenario/agent.js";
import { loadPack } from "../../scenario/load.js";
import { readWav } from "../../scenario/read-file.js";
import { type Action, dtmfKeys, spokenLine } from "../../scenario/script.js";
import { checkDialOptions, dial, withServices } from "../dial.js";
import { type DialOptions, withDialOptions } from "../dial-options.js";
import { bySchema } from "../options.js";
import { printJson } from "../terminal.js";

export function define(program: Command): void {
  // The three kinds of step keep the order in which they were given.
  const steps: Action[] = [];
  const command = program
    .command("call")
    .description("place one call, with no scenario file")
    .argument("<target>", "a SIP URI or an agent file")
    .optionsGroup("Steps, taken in order, each when the agent's turn has ended:")
    .option("--say <text>", "speak", (text) => steps.push({ say: bySchema(spokenLine, text) }))
    .option("--play <file.wav>", "play a recording", (play) => steps.push({ play }))
    .option("--dtmf <digits>", "press keys", (keys) => steps.push({ dtmf: bySchema(dtmfKeys, keys) }));
  withDialOptions(command)
    .option("--pack <dir>", "host this pack's tools for the call")
    .action(async (target: string, options: DialOptions & { pack?: string }) => {
      process.exitCode = await call(target, steps, options);
    });
}

async function call(target: string, steps: Action[], options: DialOptions & { pack?: string }): Promise<number> {
  const agent = await loadAgent(target);
  const files = steps.flatMap((step) => ("play" in step ? step.play : []));
  const clips = new Map(await allOrMistakes(files.map(readClip)));
  const pack = options.pack === undefined ? undefined : await loadPack(options.pack);
  const checked = await checkDialOptions(options, []);
  const planned: PlannedCall = { agent, pack, clips, steps };

  return withServices(async (services) => {
    if (pack) await checkPackSql(pack, services.databases);
    const session = { services, options, checked, concurrency: 1, follow: planned, verdictsLast: true };
    const { records, exitCode } = await dial([planned], session);
    if (options.json) printJson(records[0] ?? null);
    return exitCode;
  });
}

async function readClip(path: string) {
  try {
    return [path, await readWav(path)] as const;
  } catch (error) {
    throw new InputError(`--play ${messageOf(error)}`);
  }
}
