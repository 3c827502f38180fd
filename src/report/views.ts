/** The data that the pages draw, whether it comes from files or from a server. All of it is plain JSON. */

import type { Distribution } from "../record/distribution.js";
import type { Fault } from "../record/ending.js";
import type { Interval } from "../record/intervals.js";
import type { CallRecord } from "../record/record.js";
import type { ThresholdResult } from "../record/thresholds.js";
import type { Change } from "../stats/changes.js";
import type { Comparison } from "../stats/comparison.js";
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
  /** The runs that can be seen side by side, by their ids. */
  comparisons: RunPair[];
  /** The report is of one comparison, and opens on it. */
  opensOn?: RunPair | undefined;
}

export interface RunPair {
  baseline: string;
  candidate: string;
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
  /** Of a load run: each threshold at the first stage that missed it, and the stages in which dialbench fell behind. */
  brokeAt: { threshold: string; actual: number | null; stage: string; concurrency: number }[];
  bottlenecks: { stage: string; cause: string }[];
  /** The largest first. */
  problems: Problem[];
  scenarios: { id: string; group?: string | undefined }[];
  calls: CallRow[];
}

/** Who can mend a problem. `undecided` is for calls that got no verdict. */
export type Party = Fault | "undecided";

/** Calls that went wrong in one way: by one cause of a miss, or with one kind of finding. */
export interface Problem {
  id: string;
  party: Party;
  title: string;
  isFinding: boolean;
  calls: number;
  /** The first few, each from another assertion where there are several. */
  examples: Example[];
}

export interface Example {
  call: string;
  /** Its scenario, or its id in an imported file. */
  name: string;
  /** The assertion that it missed, and how many of the problem's calls did. */
  assertion?: { id: string; calls: number } | undefined;
  reason: string;
  /** The moment that shows it. A call in text has nothing to play. */
  moment?: { place: string; text: string; span: Interval | null } | undefined;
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
  /** The ids of the problems that it counts toward, if there are any. */
  problems?: string[] | undefined;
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
  /** `record.startedAt` is when the call took place, and not when it was imported. */
  isDated: boolean;
  /** `null` where an imported file does not say. */
  endedBy: CallRecord["end"]["by"] | null;
  /** The line worked, and the agent never spoke. */
  isMute: boolean;
  /** For each event, its time or its turn. */
  places: string[];
  /** Those behind a miss that was the caller's. */
  guesses: Guess[];
  scenario?: StoredScenario | undefined;
  audio: { url: string; waveform: Waveform } | { problem: string };
  database?: DatabaseView;
  again: Again;
}

/** How to place a call again. */
export interface Again {
  /** Runs its scenario or, for a call that no scenario placed, the draft. */
  command: string;
  /** What `init --from` writes. Absent where it needs the call's audio, and for most calls of a large report. */
  draft?: { file: string; yaml: string } | undefined;
  /** Writes the draft. Absent where the call is in no folder. */
  draftCommand?: string | undefined;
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

/** `was` holds only the columns that changed. `by` holds the tool calls that did it, as indexes into the events. */
export type RowChange = { row: Row; by?: number[] } & (
  | { kind: "inserted" | "deleted" }
  | { kind: "updated"; was: Row }
);

type ChangeLists = "newlyFailing" | "newlyPassing" | "flaky";

export type ComparisonView = Omit<Comparison, ChangeLists> & Record<ChangeLists, ChangeView[]>;

export interface ChangeView extends Change, Alignment {
  baseline: Change["baseline"] & { verdict: Verdict; reasons: string[] };
  candidate: ChangeView["baseline"];
}

export interface Alignment {
  turns: AlignedTurn[];
  /** An index into `turns`. `null` where the two calls say and do the same. */
  partsAt: number | null;
}

/** A side is `null` where its call has no such turn. */
export interface AlignedTurn {
  baseline: ComparedTurn | null;
  candidate: ComparedTurn | null;
  likeness: "same" | "reworded" | "different";
}

/** All that one side said and did before the other spoke. Its times are `null` in a call in text. */
export interface ComparedTurn {
  speaker: "caller" | "agent";
  place: string;
  text: string;
  tools: ComparedTool[];
  /** An assertion that failed cites it. */
  isEvidence: boolean;
  /** How long the caller waited for the agent's first word. */
  waitMs: number | null;
  span: Interval | null;
}

/** A tool call or a transfer. */
export interface ComparedTool {
  text: string;
  failed: boolean;
  tookMs: number | null;
}
