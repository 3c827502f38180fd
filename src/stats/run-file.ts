/** `run.json`: what was run, with everything needed to grade it again. */
import { z } from "zod";
import { type CallRecord, FORMAT_VERSION } from "../record/record.js";
import { gradingScenario, pack } from "../scenario/scenario.js";
import { summary } from "./summary.js";

const storedScenario = gradingScenario.extend({ pack: z.string().optional() });

/** What `dialbench run` was given, so that its calls can be placed again. Paths are as typed, and no secret is kept. */
const origin = z.looseObject({
  /** An agent file, or a target that holds no secret. */
  agent: z.string().optional(),
  /** Each scenario's file, by its id. */
  files: z.record(z.string(), z.string()),
  /** Those that shape a call and were not at their defaults, named as in the typed API. */
  options: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])),
});

export const runFile = z.looseObject({
  formatVersion: z.literal(FORMAT_VERSION),
  startedAt: z.string(),
  /** `running` also remains when the process was killed. `capped`: it used up its minutes. */
  status: z.enum(["running", "finished", "interrupted", "capped"]),
  settings: z.looseObject({
    agents: z.array(z.looseObject({ name: z.string(), target: z.string() })),
    caller: z.string(),
    judge: z.string().nullable(),
    /** Absent from runs that were stored before there was such an option. */
    whenUnsure: z.string().nullish(),
    voice: z.string().nullable(),
    recogniser: z.string().nullable(),
    conditions: z.array(z.string()).optional(),
    repeats: z.number().optional(),
    seed: z.number().optional(),
    toolTimeUncertaintyMs: z.number(),
    thresholds: z.array(z.string()),
  }),
  /** SHA-256 of the packs, scenarios and audio files that were run. */
  packHash: z.string(),
  packs: z.array(pack),
  scenarios: z.array(storedScenario),
  /** Where `grade --scenarios` has replaced assertions: the scenarios and their hash as the calls were placed. */
  asRun: z.looseObject({ packHash: z.string(), scenarios: z.array(storedScenario) }).optional(),
  origin: origin.optional(),
  /** Tool events that fitted no call, or several. */
  strayEvents: z.number().optional(),
  summary,
});

/** What stands for the caller in the settings of a folder that `dialbench import` made. */
export const IMPORTED_CALLER = "imported";

export const isImport = ({ settings }: RunFile): boolean => settings.caller === IMPORTED_CALLER;

/** A call with no scenario has the pack that `--pack` named, if any. */
export function packOf({ scenario }: CallRecord, run: Pick<RunFile, "packs" | "scenarios">) {
  const name = run.scenarios.find(({ id }) => id === scenario?.id)?.pack;
  return run.packs.find((pack) => pack.name === name || !scenario);
}

export type RunFile = z.infer<typeof runFile>;
export type Origin = z.infer<typeof origin>;
export type StoredScenario = z.infer<typeof storedScenario>;
