/** What people read: a call as it happens, verdicts with their evidence, and a run's figures. */
import { styleText } from "node:util";
import { type CallEvent, startOf } from "../call/events.js";
import type { CallRecord } from "../call/record.js";
import type { Distribution } from "../run/distribution.js";
import { type Summary, verdictOf } from "../run/summary.js";
import type { ThresholdResult } from "../run/thresholds.js";

type Style = Parameters<typeof styleText>[0];

const VERDICT_STYLES = { pass: "green", fail: "red", ungraded: "yellow" } as const;
const MAX_EVIDENCE_LINES = 4;
const MAX_JSON_LENGTH = 100;

/** Transcripts and tool calls are strangers' text: no escape sequence or line break in them reaches the terminal. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, " ");
}

const seconds = (ms: number) => `${(ms / 1000).toFixed(1)} s`;
const millis = (ms: number | null) => (ms === null ? "none" : `${Math.round(ms)} ms`);
export const plural = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function brief(value: unknown): string {
  const json = JSON.stringify(value) ?? "";
  return json.length > MAX_JSON_LENGTH ? `${json.slice(0, MAX_JSON_LENGTH)}…` : json;
}

function describe(event: CallEvent): { who: string; what: string; style: Style } {
  if (event.type === "tool") {
    const error = event.error ?? (event.result as { error?: unknown } | null | undefined)?.error;
    return {
      who: "tool",
      what: `${event.name} ${brief(event.arguments)}${error ? ` → error ${brief(error)}` : ""}`,
      style: "magenta",
    };
  }
  if (event.type === "transfer") return { who: "agent", what: `(transfers to ${event.target})`, style: "cyan" };
  const length = seconds(event.endMs - event.startMs);
  if (event.type === "hold") return { who: "line", what: `(on hold, ${length})`, style: "dim" };
  if (event.type === "sound") return { who: "line", what: `(${event.kind}, ${length})`, style: "dim" };
  const style = event.speaker === "agent" ? "cyan" : "bold";
  if (event.type === "dtmf") return { who: event.speaker, what: `(presses ${event.digits})`, style };
  const text = event.text || `(${event.file ?? (event.text === null ? "speech" : "no words made out")}, ${length})`;
  return { who: event.speaker, what: event.cutOff ? `${text} (cut off)` : text, style };
}

export class Terminal {
  constructor(private readonly stream: NodeJS.WriteStream) {}

  /** With `--json`, standard output is kept for the JSON. */
  static for({ json }: { json?: boolean }): Terminal {
    return new Terminal(json ? process.stderr : process.stdout);
  }

  print(line = ""): void {
    this.stream.write(`${line}\n`);
  }

  note(text: string): void {
    this.print(this.#styled("dim", printable(text)));
  }

  event(event: CallEvent, indent = ""): void {
    const { who, what, style } = describe(event);
    const time = this.#styled("dim", seconds(startOf(event)).padStart(8));
    this.print(`${indent}${time}  ${this.#styled(style, who.padEnd(6))}  ${printable(what)}`);
  }

  /** One line for the call, then whatever went wrong in it. */
  verdict(record: CallRecord, title: string): void {
    const verdict = verdictOf(record);
    const { end, metrics, grade, events } = record;
    const figures =
      record.connection.status === "answered"
        ? `first audio ${millis(metrics.timeToFirstAudioMs)}, ${seconds(end.atMs)}`
        : end.reason;
    this.print(
      `${this.#styled(["bold", VERDICT_STYLES[verdict]], verdict.toUpperCase())}  ${printable(title)}  ${this.#styled("dim", figures)}`,
    );
    for (const problem of [end.detail ?? [], record.warnings].flat()) this.print(`      ${printable(problem)}`);
    if (record.connection.status !== "answered") return;
    for (const assertion of grade?.assertions ?? []) {
      if (assertion.verdict === "pass") continue;
      const label = this.#styled(VERDICT_STYLES[assertion.verdict], `${assertion.verdict} ${assertion.id}`);
      this.print(`      ${label}: ${printable(assertion.reason)}`);
      const cited = assertion.evidence.slice(0, MAX_EVIDENCE_LINES).flatMap((index) => events[index] ?? []);
      for (const event of cited) this.event(event, "      ");
    }
  }

  summary(summary: Summary, thresholds: readonly ThresholdResult[], folder: string): void {
    const { calls, groups, responseLatencyMs } = summary;
    const row = (label: string, value: string) => this.print(`${label.padEnd(21)}${printable(value)}`);
    const spread = ({ count, p50, p95 }: Distribution, noun: string) =>
      count === 0
        ? "not measured"
        : count === 1
          ? millis(p50)
          : `p50 ${millis(p50)}, p95 ${millis(p95)} over ${count} ${noun}`;
    const counts = (named: Record<string, number>) =>
      Object.entries(named)
        .flatMap(([name, count]) => (count > 0 ? `; ${count} ${name}` : []))
        .join("");
    const byGroup = Object.entries(groups).map(([name, group]) => `${name} ${group.passed}/${group.attempted}`);

    this.print();
    row(
      "Passed",
      `${calls.passed} of ${plural(calls.attempted, "call")}${byGroup.length > 0 ? ` (${byGroup.join(", ")})` : ""}${counts({ ungraded: calls.ungraded, "not answered": calls.attempted - calls.answered })}`,
    );
    row("Time to first audio", spread(summary.timeToFirstAudioMs, "calls"));
    row(
      "Response latency",
      spread(responseLatencyMs, "turns") +
        counts({ unanswered: responseLatencyMs.unanswered, overlapped: responseLatencyMs.overlapped }),
    );
    for (const { threshold, actual, passed } of thresholds) {
      row(
        `Threshold ${passed ? "met" : "missed"}`,
        `${threshold} (was ${actual === null ? "not measured" : +actual.toFixed(4)})`,
      );
    }
    row("Recordings", folder);
  }

  #styled(style: Style, text: string): string {
    return this.stream.isTTY && this.stream.hasColors() ? styleText(style, text, { validateStream: false }) : text;
  }
}

export function titleOf({ scenario, agent }: CallRecord): string {
  return scenario ? `${scenario.id}${scenario.repeat > 1 ? ` #${scenario.repeat}` : ""}` : agent.name;
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}
