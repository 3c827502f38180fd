/** The options of the commands that dial or grade. */
import { DEFAULT_TOOL_TIME_UNCERTAINTY_MS } from "../../grade/grade.js";
import { conditions } from "../../scenario/conditions.js";
import { SETTINGS } from "./config.js";
import { LINE_OPTIONS } from "./line.js";
import { bySchema, listOf, repeated, seconds, wholeNumber } from "./readers.js";
import { flag, option, under, type Values } from "./table.js";

export const RESULT_OPTIONS = under("Results:", {
  threshold: option("expr", "let figures decide the exit code, as in 'completion>=0.8' (repeatable)", repeated),
  prices: option("file", "a price table (default: dialbench-prices.yaml, else example prices)"),
});

export const SPEECH_OPTIONS = under("Speech:", {
  language: option(
    "code",
    "such as es, where no scenario or pack names one (default: en)",
    bySchema(SETTINGS.language),
  ),
  tts: option("provider", "local, openai or elevenlabs, with an optional :model:voice", bySchema(SETTINGS.tts)),
  stt: option("provider", "local, openai or elevenlabs, with an optional :model", bySchema(SETTINGS.stt)),
});

export const GRADING_OPTIONS = {
  judge: option("model", "let this language model decide `judge` assertions, or none"),
  whenUnsure: option("model", "ask this language model only about what is unsure, or none"),
};

export const MODEL_OPTIONS = under("Language models:", {
  caller: option("model", "let this language model play the caller, or scripted"),
  ...GRADING_OPTIONS,
});

export const HTTP_OPTIONS = under("Tool calls and /metrics:", {
  httpPort: option("n", "the port to serve them on (default: a free one)", bySchema(SETTINGS.httpPort)),
  httpHost: option("address", "the address to serve them on", String, "127.0.0.1"),
  publicUrl: option("url", "where the agent reaches that port, such as a tunnel", bySchema(SETTINGS.publicUrl)),
});

export const toolTimeUncertainty = option(
  "ms",
  "how far off a reported tool call's time may be",
  wholeNumber(0, 60_000),
);

export const namedConditions = (name: string) => ({ name, settings: bySchema(conditions)(name) });

export const DIAL_OPTIONS = {
  ...RESULT_OPTIONS,
  ...under("Results:", {
    out: option("dir", "the run folder (default: a new one in dialbench-runs/)"),
    tolerance: option("times", "widen the limits past which dialbench has disturbed a call", wholeNumber(1, 1000), 1),
    toolTimeUncertainty: { ...toolTimeUncertainty, byDefault: DEFAULT_TOOL_TIME_UNCERTAINTY_MS },
  }),
  ...SPEECH_OPTIONS,
  ...under("Speech:", {
    transcribe: { ...flag("measure the agent's speech without transcribing it"), byDefault: true },
  }),
  ...LINE_OPTIONS,
  ...under("Waiting, in seconds:", {
    replyTimeout: option("seconds", "for the agent to speak", seconds(0.1), 10),
    endOfTurn: option("seconds", "the silence that ends the agent's turn", seconds(0.5), 1.5),
    lateEvents: option("seconds", "for tool events after the hang-up (default: 3, or 0 in chat)", seconds(0)),
  }),
  ...under("Bad lines:", {
    conditions: option("list", "presets or settings, as in clean,office,lossy+jitter=30", listOf(namedConditions)),
    seed: option("n", "the same seed gives the same losses and noise", wholeNumber(0, 2 ** 32), 1),
  }),
  ...under("Spending:", {
    maxDuration: option("seconds", "hang up each call after this long", seconds(1), 300),
    maxMinutes: option("n", "stop when all calls together have lasted this long", bySchema(SETTINGS.maxMinutes)),
    yes: flag("place more than 20 calls through a trunk without asking"),
  }),
  ...HTTP_OPTIONS,
};

export const CALL_OPTIONS = { pack: option("dir", "host this pack's tools for the call"), ...DIAL_OPTIONS };

export const RUN_OPTIONS = {
  repeat: option("n", "calls for each scenario", wholeNumber(1, 1000), 1),
  concurrency: option("n", "calls at once", wholeNumber(1, 1000), 4),
  only: option("id|group", "run only these (repeatable, or with commas)", listOf(String)),
  onlyFailed: option("dir", "place again the calls that this run missed"),
  resume: flag("finish the run in --out, without placing a finished call again"),
  redials: option(
    "n",
    "further tries at a call that the caller spoiled or guessed in (default: 2 for a model, else 0)",
    wholeNumber(0, 10),
  ),
  ...MODEL_OPTIONS,
  ...DIAL_OPTIONS,
};

export type CallOptions = Values<typeof CALL_OPTIONS>;
export type RunOptions = Values<typeof RUN_OPTIONS>;
/** What every way of dialling has, and what only some have. */
export type DialOptions = Values<typeof DIAL_OPTIONS> & Partial<RunOptions>;
