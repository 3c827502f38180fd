/** Places a prepared run inside someone else's process: no terminal, no signal handler and no exit code. */
import { resolve } from "node:path";
import { equip } from "../cli/dial.js";
import { EXIT, exitCodeOf } from "../cli/exit.js";
import { type Prepared, unconfirmedSpending } from "../cli/prepare.js";
import { Terminal } from "../cli/terminal.js";
import { HarnessError, InputError } from "../input/errors.js";
import { checkThresholds } from "../record/thresholds.js";
import { executeRun } from "../run/run.js";
import type { Services } from "../run/services.js";
import type { Controls, RunResult } from "./types.js";

class Notes extends Terminal {
  constructor(private readonly onNote: Controls["onNote"]) {
    super(process.stderr);
  }

  override print(): void {}

  override note(text: string): void {
    this.onNote?.(text);
  }
}

export async function place(prepared: Prepared, services: Services, controls: Controls): Promise<RunResult> {
  const { plan, settings, folder, earlier, judge, prices } = prepared;
  const { signal = new AbortController().signal, onNote } = controls;
  const spending = unconfirmedSpending(prepared);
  if (spending) throw new InputError(`this would place ${spending}; give yes: true to go ahead`);
  const resources = await equip(prepared, services, new Notes(onNote));
  signal.throwIfAborted();
  await folder.create();
  const { run, records } = await executeRun(plan, settings, {
    ...resources,
    ...{ store: folder, earlier, judge, prices, signal },
    observer: { onEvent() {}, onRecord() {}, onRegraded() {} },
  });
  signal.throwIfAborted();

  const thresholds = checkThresholds(run.settings.thresholds, run.summary);
  const exitCode = run.status === "capped" ? EXIT.failed : exitCodeOf(records, thresholds);
  if (exitCode === EXIT.harnessFailed) {
    const causes = records.flatMap(
      ({ end, harness }) => (end.reason === "harness-error" ? end.detail : harness?.disturbed) ?? [],
    );
    throw new HarnessError([...new Set(causes), `the calls are stored in ${folder.path}`].join("\n"));
  }
  return { passed: exitCode === EXIT.passed, summary: run.summary, records, thresholds, folder: resolve(folder.path) };
}
