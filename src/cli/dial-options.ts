/** The options that every dialling command shares. */
import type { Command } from "commander";
import type { Codec } from "../../media/codecs.js";
import { DEFAULT_TOOL_TIME_UNCERTAINTY_MS } from "../grade/grade.js";
import type { SpeechChoice } from "./config.js";
import { callerId, codec, httpUrl, port, repeated, seconds, wholeNumber } from "./options.js";

export interface ResultOptions {
  json?: boolean;
  threshold?: string[];
}

export interface DialOptions extends SpeechChoice, ResultOptions {
  out?: string;
  transcribe: boolean;
  codec?: Codec;
  from: string;
  maxDuration: number;
  connectTimeout: number;
  ringTimeout: number;
  replyTimeout: number;
  endOfTurn: number;
  lateEvents: number;
  toolTimeUncertainty: number;
  httpHost: string;
  httpPort: number;
  publicUrl?: string;
}

export const toolTimeUncertainty = [
  "--tool-time-uncertainty <ms>",
  "how far off the time of a reported tool call may be",
  wholeNumber(0, 60_000),
] as const;

export function withResultOptions(command: Command): Command {
  return command
    .optionsGroup("Results:")
    .option("--json", "print the result as JSON, alone on standard output")
    .option("--threshold <expr>", "let figures decide the exit code, as in 'completion>=0.8' (repeatable)", repeated);
}

export function withSpeechOptions(command: Command): Command {
  return command
    .optionsGroup("Speech:")
    .option("--tts <provider>", "local, openai or elevenlabs, with an optional :model:voice")
    .option("--stt <provider>", "local, openai or elevenlabs, with an optional :model");
}

export function withDialOptions(command: Command): Command {
  withResultOptions(command).option("--out <dir>", "the run folder (default: a new one in dialbench-runs/)");
  return withSpeechOptions(command)
    .option("--no-transcribe", "measure the agent's speech without transcribing it")
    .optionsGroup("The line:")
    .option("--codec <name>", "offer only this codec", codec)
    .option("--from <number>", "the caller's number", callerId, "dialbench")
    .optionsGroup("Waiting, in seconds:")
    .option("--max-duration <seconds>", "hang up after this long", seconds(1), 300)
    .option("--connect-timeout <seconds>", "for any response to the INVITE", seconds(0.1), 10)
    .option("--ring-timeout <seconds>", "for the answer", seconds(0.1), 45)
    .option("--reply-timeout <seconds>", "for the agent to speak", seconds(0.1), 10)
    .option("--end-of-turn <seconds>", "the silence that ends the agent's turn", seconds(0.5), 1.5)
    .option("--late-events <seconds>", "for tool events after the hang-up", seconds(0), 3)
    .optionsGroup("Tool calls and /metrics:")
    .option("--http-port <n>", "the port to serve them on; 0 takes a free one", port, 0)
    .option("--http-host <address>", "the address to serve them on", "127.0.0.1")
    .option("--public-url <url>", "where the agent reaches that port, such as a tunnel", httpUrl)
    .option(...toolTimeUncertainty, DEFAULT_TOOL_TIME_UNCERTAINTY_MS);
}
