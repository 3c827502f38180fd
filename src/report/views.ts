/** The data that the pages draw, whether it comes from files or from a server. All of it is plain JSON. */

import type { Distribution } from "../record/distribution.js";
import type { CallRecord } from "../record/record.js";
import type { ThresholdResult } from "../record/thresholds.js";
import type { Guess } from "../stats/guesses.js";
import type { Leaderboard } from "../stats/leaderboard.js";
import type { Cause } from "../stats/outcome.js";
import type { LoadCalls } from "../stats/report.js";
import type { RunFile, StoredScenario } from "../stats/run-file.js";
import type { Summary } from "../stats/summary.js";

export type Verdict = "pass" | "fail" | "ungraded";
export type Row = Record<string, unknown>;

export interface Overview {
  runs: RunHeading[];
  leaderboard: Leaderboard | null;
  warnings: string[];
}

/** To the pages, a run is one agent's calls: a run that phoned two agents is two. */
export interface RunHeading {
  id: string;
  name: string;
  startedAt: string;
  summary: Pick<Summary, "completion" | "interval" | "connectRate" | "calls" | "responseLatencyMs" | "cost">;
}

export interface RunView extends RunHeading {
  summary: Summary;
  status: RunFile["status"];
  setup: { packs: string[]; caller: string; judge: string | null; voice: string | null; recogniser: string | null };
  thresholds: ThresholdResult[];
  stages: Stage[];
  /** `text` says it all in words. */
  load?: (LoadCalls & { text: string }) | undefined;
  scenarios: { id: string; group?: string | undefined }[];
  calls: CallRow[];
}

/** One level of a load run. */
export interface Stage {
  name: string;
  concurrency: number;
  calls: { attempted: number; answered: number };
  completion: number | null;
  timeToFirstAudioMs: Distribution;
  responseLatencyMs: Distribution;
}

/** As little of a call as the run page needs, since it loads every one. */
export interface CallRow {
  id: string;
  scenario?: string | undefined;
  repeat?: number | undefined;
  /** An imported call's id in its file. */
  sourceId?: string | undefined;
  conditions?: string | undefined;
  /** A later attempt, or one that was superseded. */
  extra?: true | undefined;
  scored: boolean;
  verdict: Verdict;
  cause: Cause | null;
  /** The assertions that failed or, for a call whose line failed, how it ended. */
  failed: string[];
  /** The kinds of its findings, if it has any. */
  found?: string[] | undefined;
  /** Both are empty for a call that dialbench disturbed. */
  firstAudioMs: number[];
  responseMs: number[];
}

export interface CallView {
  record: { [Key in keyof CallRecord as Exclude<Key, "database">]: CallRecord[Key] };
  verdict: Verdict;
  inText: boolean;
  /** `null` for an imported transcript, which has no clock. */
  lengthMs: number | null;
  /** For each event, its time or its turn. */
  places: string[];
  /** Those behind a miss that was the caller's. */
  guesses: Guess[];
  scenario?: StoredScenario | undefined;
  audio: { url: string; waveform: Waveform } | { problem: string };
  database?: DatabaseView;
}

/** For each speaker, a byte of loudness for every `stepMs`, in base64. */
export interface Waveform {
  stepMs: number;
  caller: string;
  agent: string;
}

export interface DatabaseView {
  tables: TableView[];
  /** Why the changes are not known. */
  problem?: string;
}

export interface TableView {
  name: string;
  /** The primary key's columns. */
  key: string[];
  count: number;
  /** The first of them. */
  rows: Row[];
  changes: RowChange[];
}

/** `was` holds only the columns that changed. */
export type RowChange = { kind: "inserted" | "deleted"; row: Row } | { kind: "updated"; row: Row; was: Row };
