/** What people read: a call as it happens, verdicts with their evidence, and a run's figures. */
import { styleText } from "node:util";
import { type CallEvent, startOf } from "../call/events.js";
import type { CallRecord } from "../call/record.js";
import type { Finding } from "../doctor/finding.js";
import { verdictOf } from "../run/summary.js";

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

  finding({ check, status, detail, mend }: Finding): void {
    const style = ({ ok: "green", warn: "yellow", fail: "red" } as const)[status];
    this.print(`${this.#styled(style, status.padEnd(5))} ${check.padEnd(15)} ${printable(detail)}`);
    if (mend) this.print(`${"".padEnd(22)}To mend: ${printable(mend)}`);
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
    for (const problem of [end.detail ?? [], notTheAgents(record), record.warnings].flat())
      this.print(`      ${printable(problem)}`);
    if (record.connection.status !== "answered") return;
    for (const assertion of grade?.assertions ?? []) {
      if (assertion.verdict === "pass") continue;
      const label = this.#styled(VERDICT_STYLES[assertion.verdict], `${assertion.verdict} ${assertion.id}`);
      this.print(`      ${label}: ${printable(assertion.reason)}`);
      const cited = assertion.evidence.slice(0, MAX_EVIDENCE_LINES).flatMap((index) => events[index] ?? []);
      for (const event of cited) this.event(event, "      ");
    }
  }

  #styled(style: Style, text: string): string {
    return this.stream.isTTY && this.stream.hasColors() ? styleText(style, text, { validateStream: false }) : text;
  }
}

function notTheAgents({ harness, caller }: CallRecord): string[] {
  return [
    ...(harness?.disturbed ? [`dialbench disturbed this call: ${harness.disturbed}`] : []),
    ...(caller?.spoiled ? [`the caller spoiled this call: ${caller.spoiled}`] : []),
  ];
}

export function titleOf({ scenario, agent, conditions }: CallRecord): string {
  const { id = agent.name, repeat = 1, attempt = 1 } = scenario ?? {};
  return [id, repeat > 1 && `#${repeat}`, conditions && `(${conditions})`, attempt > 1 && `attempt ${attempt}`]
    .filter(Boolean)
    .join(" ");
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}
