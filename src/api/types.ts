import type { CallRecord } from "../record/record.js";
import type { ThresholdResult } from "../record/thresholds.js";
import type { CallOptions as CallFlags, RunOptions as RunFlags } from "../run/options/dial.js";
import type { Action } from "../scenario/script.js";
import type { Summary } from "../stats/summary.js";

/** What is written for an option that the command line parses to `Value`. */
type Written<Value> = Value extends readonly unknown[]
  ? string | readonly string[]
  : Value extends object
    ? string
    : Value;

type Flags<Parsed> = { [Name in keyof Parsed]?: Written<Parsed[Name]> | undefined };

export interface Controls {
  /** Hangs up every call and stores it. The promise then rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
  /** Gets what the command line would print beside the results, such as the address for an inbound call. */
  onNote?: ((note: string) => void) | undefined;
}

/** The options of `dialbench call`, in camel case. Times are in seconds. */
export interface CallOptions extends Flags<CallFlags>, Controls {
  /** Taken in order, each when the agent's turn has ended. Text alone is spoken. */
  steps?: readonly (string | Action)[] | undefined;
}

/** The options of `dialbench run`, in camel case. Times are in seconds. */
export interface RunOptions extends Flags<RunFlags>, Controls {
  /** A SIP or WebSocket URI, a phone number, a chat URL, an agent file, or `inbound`. */
  agent: string;
}

interface Result {
  /** Whether the command would have exited with 0. */
  passed: boolean;
  summary: Summary;
  thresholds: ThresholdResult[];
  /** The run folder's absolute path. */
  folder: string;
}

export interface CallResult extends Result {
  record: CallRecord;
}

export interface RunResult extends Result {
  /** In the order in which the calls were planned. */
  records: CallRecord[];
}
