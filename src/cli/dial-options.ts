/** The options that every dialling command shares. */
import type { Command } from "commander";
import { DEFAULT_TOOL_TIME_UNCERTAINTY_MS } from "../grade/grade.js";
import { SETTINGS } from "../run/options/config.js";
import { type Conditions, conditions } from "../scenario/conditions.js";
import { type LineOptions, withLineOptions } from "./line-options.js";
import { bySchema, listOf, repeated, seconds, wholeNumber } from "./options.js";

export interface ResultOptions {
  json?: boolean;
  threshold?: string[];
  prices?: string;
}

export interface DialOptions extends LineOptions, ResultOptions {
  out?: string;
  transcribe: boolean;
  conditions?: { name: string; settings: Conditions }[];
  seed: number;
  maxDuration: number;
  replyTimeout: number;
  endOfTurn: number;
  lateEvents?: number;
  tolerance: number;
  toolTimeUncertainty: number;
  httpHost: string;
  yes?: boolean;
}

export const toolTimeUncertainty = [
  "--tool-time-uncertainty <ms>",
  "how far off the time of a reported tool call may be",
  wholeNumber(0, 60_000),
] as const;

export const judgeOption = ["--judge <model>", "let this language model decide `judge` assertions, or none"] as const;

export const whenUnsureOption = [
  "--when-unsure <model>",
  "ask this language model only about what is unsure, or none",
] as const;

export function withResultOptions(command: Command): Command {
  return command
    .optionsGroup("Results:")
    .option("--json", "print the result as JSON, alone on standard output")
    .option("--threshold <expr>", "let figures decide the exit code, as in 'completion>=0.8' (repeatable)", repeated)
    .option("--prices <file>", "a price table (default: dialbench-prices.yaml, else example prices)");
}

export function withSpeechOptions(command: Command): Command {
  return command
    .optionsGroup("Speech:")
    .option("--tts <provider>", "local, openai or elevenlabs, with an optional :model:voice", bySchema(SETTINGS.tts))
    .option("--stt <provider>", "local, openai or elevenlabs, with an optional :model", bySchema(SETTINGS.stt));
}

export function withModelOptions(command: Command): Command {
  return command
    .optionsGroup("Language models:")
    .option("--caller <model>", "let this language model play the caller, or scripted")
    .option(...judgeOption)
    .option(...whenUnsureOption);
}

export function withDialOptions(command: Command, { replyTimeout = 10, maxDuration = 300 } = {}): Command {
  const named = (name: string) => ({ name, settings: bySchema(conditions)(name) });
  withResultOptions(command)
    .option("--out <dir>", "the run folder (default: a new one in dialbench-runs/)")
    .option(
      "--tolerance <times>",
      "widen the limits past which dialbench has disturbed a call",
      wholeNumber(1, 1000),
      1,
    );
  withSpeechOptions(command).option("--no-transcribe", "measure the agent's speech without transcribing it");
  return withLineOptions(command)
    .option("--reply-timeout <seconds>", "for the agent to speak", seconds(0.1), replyTimeout)
    .option("--end-of-turn <seconds>", "the silence that ends the agent's turn", seconds(0.5), 1.5)
    .option("--late-events <seconds>", "for tool events after the hang-up (default: 3, or 0 in chat)", seconds(0))
    .optionsGroup("Bad lines:")
    .option("--conditions <list>", "presets or settings, as in clean,office,lossy+jitter=30", listOf(named))
    .option("--seed <n>", "the same seed gives the same losses and noise", wholeNumber(0, 2 ** 32), 1)
    .optionsGroup("Spending:")
    .option("--max-duration <seconds>", "hang up each call after this long", seconds(1), maxDuration)
    .option("--max-minutes <n>", "stop when all calls together have lasted this long", bySchema(SETTINGS.maxMinutes))
    .option("--yes", "place more than 20 calls through a trunk without asking")
    .optionsGroup("Tool calls and /metrics:")
    .option("--http-port <n>", "the port to serve them on (default: a free one)", bySchema(SETTINGS.httpPort))
    .option("--http-host <address>", "the address to serve them on", "127.0.0.1")
    .option("--public-url <url>", "where the agent reaches that port, such as a tunnel", bySchema(SETTINGS.publicUrl))
    .option(...toolTimeUncertainty, DEFAULT_TOOL_TIME_UNCERTAINTY_MS);
}
