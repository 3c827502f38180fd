/** A caller's steps as options. */
import type { Command } from "commander";
import { seconds } from "../input/fields.js";
import { bySchema } from "../run/options/readers.js";
import { type Action, dtmfKeys, spokenLine } from "../scenario/script.js";

/** The list fills as the options are read, so that steps of different kinds keep their order. */
export function withSteps(command: Command): Action[] {
  const steps: Action[] = [];
  command
    .optionsGroup("Steps, taken in order, each when the agent's turn has ended:")
    .option("--say <text>", "speak", (text) => steps.push({ say: bySchema(spokenLine)(text) }))
    .option("--play <file.wav>", "play a recording", (play) => steps.push({ play }))
    .option("--dtmf <digits>", "press keys", (keys) => steps.push({ dtmf: bySchema(dtmfKeys)(keys) }))
    .option("--silence <seconds>", "say nothing", (length) => steps.push({ silence: bySchema(seconds)(length) }))
    .optionsGroup("Options:");
  return steps;
}
