/** What the dialling commands do alike: ask before spending, stop on Ctrl-C, and show how the calls go. */
import { EventEmitter } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline/promises";
import { InputError } from "../input/errors.js";
import type { CallRecord } from "../record/record.js";
import { isOnChat } from "../run/chat-preflight.js";
import type { PlannedCall } from "../run/plan.js";
import { PlannedCalls } from "../run/planned-calls.js";
import { type Prepared, unconfirmedSpending } from "../run/prepare.js";
import { type FinishedRun, Run, type RunEvents } from "../run/run.js";
import type { Services } from "../run/services.js";
import { stopSignal } from "./exit.js";
import { printSummary } from "./summary-view.js";
import { plural, type Terminal, titleOf } from "./terminal.js";

/** `calls` is how many will be placed, where that is not one for each in the plan. */
export async function openRun(prepared: Prepared, services: Services, terminal: Terminal, calls?: number) {
  await confirm(unconfirmedSpending(prepared, { calls }));
  const events: RunEvents = new EventEmitter();
  const run = await Run.open(
    prepared,
    services,
    events.on("note", (text) => terminal.note(text)),
  );
  const stop = stopSignal();
  stop.addEventListener("abort", () => terminal.note("Hanging up. Press Ctrl-C again to quit at once."));
  return { run, stop };
}

async function confirm(spending: string | undefined): Promise<void> {
  if (!spending) return;
  if (!process.stdin.isTTY) throw new InputError(`this would place ${spending}; give --yes to go ahead`);
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await prompt.question(`Place ${spending}? [y/N] `).catch(() => "");
  prompt.close();
  if (!/^y(?:es)?$/i.test(answer.trim())) throw new InputError("no call was placed");
}

export interface Display {
  /** The call that the terminal follows as it happens. */
  follow: PlannedCall | undefined;
  /** Holds each verdict back until the end, so that none breaks into the call being followed. */
  verdictsLast?: boolean;
  title?(record: CallRecord): string;
  /** The figures that are printed are over these calls alone. */
  counts?(record: CallRecord): boolean;
}

export async function dial(prepared: Prepared, services: Services, terminal: Terminal, display: Display) {
  const { plan, folder } = prepared;
  const { follow, verdictsLast, title = titleOf, counts } = display;
  const { run, stop } = await openRun(prepared, services, terminal);
  if (run.earlier) terminal.note(`Resuming, with ${plural(run.earlier.records.length, "record")} stored.`);
  const show = (record: CallRecord, remark = "") => terminal.verdict(record, title(record) + remark);
  run.events.on("event", (event, call) => call === follow && terminal.event(event));
  if (!verdictsLast) {
    run.events.on("record", show);
    run.events.on("regraded", (record) => show(record, " (graded again, now that tool calls have reached us)"));
  }
  const source = new PlannedCalls(run);
  const finished = await run.execute(source, stop);
  const { records, summary, thresholds, failure } = finished;
  if (failure) throw failure;

  if (verdictsLast) terminal.print();
  for (const record of verdictsLast ? records : []) show(record);
  const [only] = records.length === 1 ? records : [];
  const shown = counts ? source.summarise(records.filter(counts)) : summary;
  printSummary(terminal, shown, thresholds, only ? folder.callFolder(only.id) : join(folder.path, "calls"));
  terminal.note(`To see ${plan.every(isOnChat) ? "" : "and hear "}the calls: dialbench report ${folder.path}`);
  printCap(terminal, finished);
  return finished;
}

export function printCap(terminal: Terminal, { run: { status, settings } }: FinishedRun): void {
  if (status === "capped") terminal.print(`The run was stopped at its cap of ${settings.maxMinutes} minutes.`);
}
