import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import type { Command } from "commander";
import { prepareLoad } from "../../run/load/prepare.js";
import { ScheduledCalls } from "../../run/load/scheduled-calls.js";
import { awaitLastScrape, serveDocumentedPort } from "../../run/load/scrapes.js";
import { MAX_CALLS } from "../../run/load/shape.js";
import { LOAD_OPTIONS, type LoadOptions } from "../../run/options/load.js";
import { checkSql } from "../../run/preflight.js";
import { withServices } from "../../run/services.js";
import type { Action } from "../../scenario/script.js";
import { openRun, printCap } from "../dial.js";
import { EXIT } from "../exit.js";
import { Progress, printLoad } from "../load-view.js";
import { JSON_OPTION, type JsonOption, withOptions } from "../options.js";
import { withSteps } from "../steps.js";
import { plural, printJson, printWarnings, Terminal } from "../terminal.js";

export function define(program: Command): void {
  const command = program
    .command("load")
    .description("place many calls, and find where the agent gives way")
    .argument("<target>", "a SIP or WebSocket URI, a phone number, or an agent file");
  const steps = withSteps(command);
  withOptions(command, LOAD_OPTIONS, JSON_OPTION).action((target, options) => load(target, steps, options));
}

async function load(target: string, steps: Action[], options: LoadOptions & JsonOption): Promise<void> {
  // Left alone, V8 lets the heap grow to four times what is in use before it collects.
  setFlagsFromString("--heap-growing-percent=40");
  const prepared = await prepareLoad(target, steps, options);
  printWarnings([prepared]);
  const { plan, settings, folder } = prepared;
  const { calls, stages, heldTo } = settings.shape;
  const terminal = Terminal.for(options);

  await withServices(async (services) => {
    await checkSql(plan, services.databases);
    const { run, stop } = await openRun(prepared, services, terminal, calls);
    await serveDocumentedPort(run, services);
    const howMany = calls === MAX_CALLS ? "calls" : plural(calls, "call");
    terminal.note(`Placing ${howMany} to ${plan[0]?.agent.name}: ${stages.map(({ name }) => name).join(", ")}.`);
    if (heldTo.length > 0) terminal.note(`The trunk or platform allows only ${heldTo.join(" and ")}.`);
    const progress = new Progress(terminal, run.events, stages.length);
    const finished = await run.execute(new ScheduledCalls(run, settings), stop).finally(() => progress.close());

    printLoad(terminal, finished, join(folder.path, "calls"));
    printCap(terminal, finished);
    if (options.json) printJson(finished.summary);
    await awaitLastScrape(run, stop);
    if (finished.failure) throw finished.failure;
    process.exitCode = EXIT[finished.outcome];
  });
}
