/** A load run in the terminal: its progress, and its stages at the end. */

import { nowMs } from "../../media/index.js";
import { type Distribution, distributionOf } from "../record/distribution.js";
import type { CallRecord } from "../record/record.js";
import { measured, millis, percent } from "../report/figures.js";
import { endingOf, type LoadSummary } from "../run/load/summary.js";
import { missed } from "../run/outcome.js";
import type { FinishedRun, RunEvents } from "../run/run.js";
import { printSummary } from "./summary-view.js";
import { plural, type Terminal, titleOf } from "./terminal.js";

const PROGRESS_MS = 3000;
const RECENT_TURNS = 200;
const MAX_EXAMPLES = 10;

export class Progress {
  readonly #startMs = nowMs();
  readonly #timer = setInterval(() => this.#print(), PROGRESS_MS);
  readonly #counts = { connected: 0, ended: 0, failed: 0, disturbed: 0 };
  readonly #shown = new Set<string>();
  #recentMs: (number | null)[] = [];

  constructor(
    private readonly terminal: Terminal,
    events: RunEvents,
    stageCount: number,
  ) {
    events.on("stage", ({ name }, index) => {
      if (stageCount > 1) terminal.print(`Stage ${index + 1} of ${stageCount}: ${name}`);
    });
    events.on("line", (connected) => (this.#counts.connected += connected ? 1 : -1));
    events.on("record", (record) => this.#count(record));
  }

  /** The first call to go wrong in each way is shown in full. */
  #count(record: CallRecord): void {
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

export function printLoad(terminal: Terminal, { summary, thresholds }: FinishedRun<LoadSummary>, folder: string): void {
  const { calls, stages, endings, brokeAt, bottlenecks } = summary;
  const spread = ({ p50, p95, p99 }: Distribution) => (p50 === null ? "-" : [p50, p95, p99].map(whole).join(" / "));
  terminal.table(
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
  terminal.row("Sampled", `${calls.sampled} of ${plural(calls.attempted, "call")}`);
  if (ways.length > 0) terminal.row("Endings", ways.join(", "));
  for (const { threshold, actual, concurrency, stage } of brokeAt) {
    const where = `${concurrency} at once`;
    terminal.row(
      "First broke",
      `${threshold} at ${where}${stage === where ? "" : `, ${stage}`} (was ${measured(actual)})`,
    );
  }
  for (const { stage, cause } of bottlenecks) terminal.row("Bottleneck", `dialbench itself, at ${stage}: ${cause}`);
  if (bottlenecks.length > 0) terminal.note("Place fewer calls at once, lower --sample, or use a larger machine.");
}

const whole = (ms: number | null) => Math.round(ms ?? NaN);
