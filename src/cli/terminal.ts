/** What people read: a call as it happens, verdicts with their evidence, and a run's figures. */
import { styleText } from "node:util";
import { isUnscored } from "../record/ending.js";
import { type CallEvent, startOf } from "../record/events.js";
import { disturbedTurnsOf } from "../record/metrics.js";
import { type CallRecord, isInText } from "../record/record.js";
import { UNTIMED_TURN } from "../record/stalls.js";
import { failureOf } from "../record/tool-failure.js";
import { GUESS_NOTICE, guessesToMend, guessLines } from "../stats/guesses.js";
import { lengthMsOf, messagesIn, placesOf } from "../stats/places.js";
import { verdictOf } from "../stats/summary.js";
import type { Finding } from "./doctor/finding.js";

type Style = Parameters<typeof styleText>[0];

const VERDICT_STYLES = { pass: "green", fail: "red", ungraded: "yellow" } as const;
const LABEL_WIDTH = 21;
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
    const error = failureOf(event);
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
  const what = [text, event.cutOff && "(cut off)", event.unsure && "(unsure)"].filter(Boolean).join(" ");
  return { who: event.speaker, what, style };
}

/** On standard error, so that `--json` stays clean. */
export function printWarnings(sources: readonly { warnings: string[] }[]): void {
  for (const warning of sources.flatMap(({ warnings }) => warnings)) console.error(`warning: ${printable(warning)}`);
}

export class Terminal {
  constructor(private readonly stream: NodeJS.WriteStream) {}

  /** With `--json`, standard output is kept for the JSON. */
  static for({ json }: { json?: boolean | undefined }): Terminal {
    return new Terminal(json ? process.stderr : process.stdout);
  }

  print(line = ""): void {
    this.stream.write(`${line}\n`);
  }

  note(text: string): void {
    this.print(this.#styled("dim", printable(text)));
  }

  row(label: string, value: string): void {
    this.print(printable(`${label.padEnd(LABEL_WIDTH - 1)} ${value}`));
  }

  /** After an empty line. Prints nothing for no rows. */
  table(header: readonly string[], rows: readonly (readonly string[])[]): void {
    if (rows.length === 0) return;
    const widths = header.map((title, at) => Math.max(title.length, ...rows.map((row) => row[at]?.length ?? 0)));
    const line = (cells: readonly string[]) =>
      printable(cells.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join("  ")).trimEnd();
    this.print();
    this.note(line(header));
    for (const row of rows) this.print(line(row));
  }

  /** Those that belong to a result, and stand below it. */
  warnings(warnings: readonly string[]): void {
    if (warnings.length > 0) this.print();
    for (const warning of warnings) this.print(`warning: ${printable(warning)}`);
  }

  event(event: CallEvent, indent = "", place = seconds(startOf(event))): void {
    const { who, what, style } = describe(event);
    const time = this.#styled("dim", place.padStart(8));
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
    const { end, grade, events } = record;
    const figures = figuresOf(record);
    this.print(
      `${this.#styled(["bold", VERDICT_STYLES[verdict]], verdict.toUpperCase())}  ${printable(title)}  ${this.#styled("dim", figures)}`,
    );
    for (const problem of [end.detail ?? [], notTheAgents(record), record.warnings].flat())
      this.print(`      ${printable(problem)}`);
    if (record.connection.status !== "answered") return;
    const places = placesOf(record);
    const cite = (index: number) => events[index] && this.event(events[index], "      ", places[index]);
    for (const assertion of grade?.assertions ?? []) {
      if (assertion.verdict === "pass") continue;
      const label = this.#styled(VERDICT_STYLES[assertion.verdict], `${assertion.verdict} ${assertion.id}`);
      this.print(`      ${label}: ${printable(assertion.reason)}`);
      assertion.evidence.slice(0, MAX_EVIDENCE_LINES).forEach(cite);
    }
    for (const { kind, reason } of record.findings ?? [])
      this.print(`      ${this.#styled("yellow", `finding ${kind}`)}: ${printable(reason)}`);
    const unsure = events.flatMap((event, index) => (event.unsure ? index : []));
    if (unsure.length > 0) this.print(`      the caller was unsure of ${plural(unsure.length, "answer")}:`);
    unsure.forEach(cite);
    const guesses = guessesToMend(record);
    if (guesses.length > 0) this.print(`      ${this.#styled("yellow", GUESS_NOTICE)}`);
    for (const line of guesses.flatMap(guessLines)) this.print(`      ${printable(line)}`);
  }

  #styled(style: Style, text: string): string {
    return this.stream.isTTY && this.stream.hasColors() ? styleText(style, text, { validateStream: false }) : text;
  }
}

function figuresOf(record: CallRecord): string {
  const { connection, metrics, end } = record;
  if (connection.status !== "answered") return end.reason;
  const lengthMs = lengthMsOf(record);
  return [
    isInText(record) ? plural(messagesIn(record), "turn") : `first audio ${millis(metrics.timeToFirstAudioMs)}`,
    lengthMs !== null && seconds(lengthMs),
    isUnscored(record) && "no scenario",
  ]
    .filter(Boolean)
    .join(", ");
}

function notTheAgents({ harness, caller, metrics }: CallRecord): string[] {
  return [
    ...(harness?.disturbed ? [`dialbench disturbed this call: ${harness.disturbed}`] : []),
    ...disturbedTurnsOf(metrics).map((reason) => `${UNTIMED_TURN}: ${reason}`),
    ...(caller?.spoiled ? [`the caller spoiled this call: ${caller.spoiled}`] : []),
  ];
}

export function titleOf({ scenario, agent, conditions, source }: CallRecord): string {
  if (source) return source.id;
  const { id = agent.name, repeat = 1, attempt = 1 } = scenario ?? {};
  return [id, repeat > 1 && `#${repeat}`, conditions && `(${conditions})`, attempt > 1 && `attempt ${attempt}`]
    .filter(Boolean)
    .join(" ");
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}
