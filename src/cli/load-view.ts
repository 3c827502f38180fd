/** A load run in the terminal: its progress, and its stages at the end. */

import { nowMs } from "../../media/index.js";
import { type Distribution, distributionOf } from "../record/distribution.js";
import { isGradable, mayPass } from "../record/ending.js";
import type { ThresholdResult } from "../record/thresholds.js";
import { millis, percent } from "../report/figures.js";
import type { LoadRecord } from "../run/load/folder.js";
import type { LoadResult } from "../run/load/load-run.js";
import type { Stage } from "../run/load/shape.js";
import { endingOf } from "../run/load/summary.js";
import { passed } from "../stats/outcome.js";
import { printSummary } from "./summary-view.js";
import { printRow, printTable } from "./tables.js";
import { plural, type Terminal, titleOf } from "./terminal.js";

const PROGRESS_MS = 3000;
const RECENT_TURNS = 200;
const MAX_EXAMPLES = 10;

/** A call that could not be graded has failed only if it never came to a conversation. */
export function missed(record: LoadRecord): boolean {
  return isGradable(record) ? !passed(record) : !mayPass(record, true);
}

export class Progress {
  readonly #startMs = nowMs();
  readonly #timer = setInterval(() => this.#print(), PROGRESS_MS);
  readonly #counts = { connected: 0, ended: 0, failed: 0, disturbed: 0 };
  readonly #shown = new Set<string>();
  #recentMs: (number | null)[] = [];

  constructor(
    private readonly terminal: Terminal,
    private readonly stageCount: number,
  ) {}

  onStage({ name }: Stage, index: number): void {
    if (this.stageCount > 1) this.terminal.print(`Stage ${index + 1} of ${this.stageCount}: ${name}`);
  }

  onLine(connected: boolean): void {
    this.#counts.connected += connected ? 1 : -1;
  }

  /** The first call to go wrong in each way is shown in full. */
  onRecord(record: LoadRecord): void {
    const { harness, metrics, grade, end } = record;
    this.#counts.ended++;
    if (harness?.disturbed) this.#counts.disturbed++;
    else this.#recentMs = [...this.#recentMs, ...metrics.responseLatenciesMs].slice(-RECENT_TURNS);
    if (!missed(record) || end.reason === "interrupted") return;
    this.#counts.failed++;
    const way = `${endingOf(record)} ${grade?.assertions.find(({ verdict }) => verdict === "fail")?.id}`;
    if (this.#shown.has(way) || this.#shown.size >= MAX_EXAMPLES) return;
    this.#shown.add(way);
    this.terminal.verdict(record, titleOf(record));
  }

  close(): void {
    clearInterval(this.#timer);
  }

  #print(): void {
    const { connected, ended, failed, disturbed } = this.#counts;
    const { p95 } = distributionOf(this.#recentMs);
    const parts = [
      `${connected} connected, ${ended} ended, ${failed} failed`,
      p95 !== null && `response p95 ${millis(p95)}`,
      disturbed > 0 && `${disturbed} disturbed by dialbench itself`,
    ];
    const seconds = Math.round((nowMs() - this.#startMs) / 1000);
    this.terminal.note(`${`${seconds} s`.padStart(7)}  ${parts.filter(Boolean).join("; ")}`);
  }
}

export function printLoad(
  terminal: Terminal,
  { summary }: LoadResult,
  thresholds: readonly ThresholdResult[],
  folder: string,
): void {
  const { calls, stages, endings, brokeAt, bottlenecks } = summary;
  const spread = ({ p50, p95, p99 }: Distribution) => (p50 === null ? "-" : [p50, p95, p99].map(whole).join(" / "));
  printTable(
    terminal,
    ["Stage", "Peak", "Calls", "Answered", "Completion", "First audio (ms)", "Response (ms)"],
    stages.map((stage) => [
      stage.name,
      ...[stage.peak, stage.calls.attempted, stage.calls.answered].map(String),
      percent(stage.completion),
      spread(stage.timeToFirstAudioMs),
      spread(stage.responseLatencyMs),
    ]),
  );
  terminal.note("Times are p50 / p95 / p99.");

  printSummary(terminal, summary, thresholds, folder);
  const ways = Object.entries(endings).map(([ending, count]) => `${count} ${ending}`);
  printRow(terminal, "Sampled", `${calls.sampled} of ${plural(calls.attempted, "call")}`);
  if (ways.length > 0) printRow(terminal, "Endings", ways.join(", "));
  for (const { threshold, actual, concurrency, stage } of brokeAt) {
    const was = actual === null ? "not measured" : +actual.toFixed(4);
    const where = `${concurrency} at once`;
    printRow(terminal, "First broke", `${threshold} at ${where}${stage === where ? "" : `, ${stage}`} (was ${was})`);
  }
  for (const { stage, cause } of bottlenecks)
    printRow(terminal, "Bottleneck", `dialbench itself, at ${stage}: ${cause}`);
  if (bottlenecks.length > 0) terminal.note("Place fewer calls at once, lower --sample, or use a larger machine.");
}

const whole = (ms: number | null) => Math.round(ms ?? NaN);
