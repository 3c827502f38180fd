/** What the API, or a schedule, may ask for: choices among what the operator configured, and nothing else. */
import { z } from "zod";
import { PRESETS } from "../scenario/conditions.js";

/** The most that one run holds. */
export const MAX_CALLS = 20_000;

const name = z.string().min(1).max(300);

export const runRequest = z.strictObject({
  agent: name.describe("The name of one of the server's agents."),
  pack: name.describe("The name of one of the server's packs."),
  only: z.array(name).max(1000).default([]).describe("Scenario ids or groups. None means all."),
  repeat: z.int().min(1).max(1000).default(1),
  concurrency: z.int().min(1).max(1000).default(4),
  // Settings of a condition can name a file or a speech provider.
  conditions: z
    .array(z.enum(Object.keys(PRESETS)))
    .max(20)
    .default([])
    .describe("Presets of line conditions, the baseline first."),
  thresholds: z.array(name).max(50).default([]),
  // A model's full name holds a URL and the name of a secret, so only the operator may give one.
  whenUnsure: name
    .optional()
    .describe("`none`, or the name of the model that the server was given with --when-unsure."),
  maxMinutes: z.number().min(0.01).max(1e6).optional().describe("Stop when all calls together have lasted this long."),
});

export type RunRequest = z.infer<typeof runRequest>;
