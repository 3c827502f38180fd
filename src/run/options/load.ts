/** The options of a load run. */
import { InputError } from "../../input/errors.js";
import { MAX_CALLS, MAX_CONCURRENCY, MAX_RATE, type StageRequest } from "../load/shape.js";
import { DIAL_OPTIONS, MODEL_OPTIONS } from "./dial.js";
import { listOf, repeated, wholeNumber } from "./readers.js";
import { option, under, type Values } from "./table.js";

const DEFAULT_SAMPLE = 0.1;
const MIN_RATE = 0.001;
const MAX_DURATION_S = 24 * 3600;
const NUMBER = String.raw`(\d+\.?\d*|\.\d+)\s*`;

const concurrency = wholeNumber(1, MAX_CONCURRENCY);

export const LOAD_OPTIONS = {
  ...under("The load:", {
    calls: option("n", "calls in all (default: one for each of --concurrency)", wholeNumber(1, MAX_CALLS)),
    concurrency: option("n", "calls at once (default: 10, or no limit with --rate)", concurrency),
    rate: option("calls/s", "calls to start each second", rate),
    duration: option("time", "go on dialling for this long, as in 90 or 5m", duration),
    stages: option("list", "calls at once or a rate, each for a time, as in 10:60,50:2m,5/s:30", listOf(stage)),
    sample: option("share", "the calls to record, transcribe and grade, as in 0.25 or 25%", share, DEFAULT_SAMPLE),
    mediaThreads: option("n", "the most threads for RTP (default: one a core)", wholeNumber(1, 256)),
    pack: option("dir", "host this pack's tools for calls that take steps"),
  }),
  ...under("In place of steps:", {
    scenarios: option("path", "go round these scenario files or packs (repeatable)", repeated),
    only: option("id|group", "only these scenarios (repeatable, or with commas)", listOf(String)),
  }),
  ...MODEL_OPTIONS,
  ...DIAL_OPTIONS,
};

export type LoadOptions = Values<typeof LOAD_OPTIONS>;

function rate(given: string): number {
  const value = Number(new RegExp(String.raw`^${NUMBER}(?:/\s*s)?$`, "i").exec(given.trim())?.[1]);
  if (value >= MIN_RATE && value <= MAX_RATE) return value;
  throw new InputError(`It must be a number of calls a second from ${MIN_RATE} to ${MAX_RATE}.`);
}

function duration(given: string): number {
  const [, number, unit = "s"] = new RegExp(`^${NUMBER}(s|m|min|h)?$`).exec(given.trim().toLowerCase()) ?? [];
  const seconds = Number(number) * (unit === "h" ? 3600 : unit === "s" ? 1 : 60);
  if (seconds > 0 && seconds <= MAX_DURATION_S) return seconds;
  throw new InputError("It must be a time of up to 24 hours, as in 90, 90s, 5m or 1h.");
}

function stage(given: string): StageRequest {
  const [level = "", time, ...more] = given.split(":");
  if (time === undefined || more.length > 0) {
    throw new InputError(`Write "${given}" as CALLS:TIME or RATE/s:TIME, as in 50:2m or 5/s:30.`);
  }
  const part = (read: (text: string) => number, text: string) => {
    try {
      return read(text);
    } catch (error) {
      throw new InputError((error as Error).message.replace(/^It/, `In "${given}", "${text.trim()}"`));
    }
  };
  const aim = level.includes("/") ? { rate: part(rate, level) } : { concurrency: part(concurrency, level) };
  return { ...aim, durationS: part(duration, time) };
}

function share(given: string): number {
  const [, number, percent] = new RegExp(`^${NUMBER}(%)?$`).exec(given.trim()) ?? [];
  const value = Number(number) / (percent ? 100 : 1);
  if (value >= 0 && value <= 1) return value;
  throw new InputError("It must be a share from 0 to 1, or from 0% to 100%.");
}
