import { join } from "node:path";
import type { Command } from "commander";
import { InputError } from "../../input/errors.js";
import { INBOUND } from "../../line/sip/target.js";
import { loadAgent } from "../../platforms/agent-file.js";
import { isGradable } from "../../record/ending.js";
import { checkThresholds, type ThresholdResult } from "../../record/thresholds.js";
import { isOnChat } from "../../run/chat-preflight.js";
import { reserveDescriptors } from "../../run/load/descriptors.js";
import { type LoadResult, LoadRun, type LoadSettings } from "../../run/load/load-run.js";
import { expectedAtOnce, MAX_CALLS, shapeOf } from "../../run/load/shape.js";
import { summariseLoad } from "../../run/load/summary.js";
import { contentOf, type PlannedCall, planCalls, select } from "../../run/plan.js";
import { checkPackSql, checkSql } from "../../run/preflight.js";
import type { Services } from "../../run/services.js";
import { loadPack, loadScenarios } from "../../scenario/load.js";
import type { Action } from "../../scenario/script.js";
import { equip, withServices } from "../dial.js";
import { type DialOptions, withDialOptions, withModelOptions } from "../dial-options.js";
import { EXIT, exitCodeOf, stopSignal } from "../exit.js";
import { awaitLastScrape, serveDocumentedPort } from "../load-metrics.js";
import { type ShapeOptions, withShapeOptions } from "../load-options.js";
import { missed, Progress, printLoad } from "../load-view.js";
import { listOf, repeated } from "../options.js";
import { confirmSpending, type Prepared, prepare } from "../prepare.js";
import { clipsFor, withSteps } from "../steps.js";
import { plural, printJson, printWarnings, Terminal } from "../terminal.js";

interface Options extends DialOptions, ShapeOptions {
  scenarios?: string[];
  only?: string[];
  pack?: string;
}

export function define(program: Command): void {
  const command = program
    .command("load")
    .description("place many calls, and find where the agent gives way")
    .argument("<target>", "a SIP or WebSocket URI, a phone number, or an agent file");
  const steps = withSteps(withShapeOptions(command));
  command
    .option("--pack <dir>", "host this pack's tools for calls that take these steps")
    .optionsGroup("In place of steps:")
    .option("--scenarios <path>", "go round these scenario files or packs (repeatable)", repeated)
    .option("--only <id|group>", "only these scenarios (repeatable, or with commas)", listOf(String));
  withDialOptions(withModelOptions(command)).action(async (target: string, options: Options) => {
    process.exitCode = await load(target, steps, options);
  });
}

async function load(target: string, steps: Action[], options: Options): Promise<number> {
  const { calls, checkDatabase } = await callsFor(target, steps, options);
  const transcribe = options.transcribe && options.sample > 0;
  const prepared = await prepare(calls, { ...options, transcribe, threshold: [] });
  prepared.network.mediaThreads = options.mediaThreads;
  const settings = settingsFor(prepared, options);
  reserveDescriptors(expectedAtOnce(settings.shape));
  return withServices(async (services) => {
    await checkDatabase(services.databases);
    const { plan } = prepared;
    await confirmSpending({ ...prepared, plan: Array(settings.shape.calls).fill(plan[0]) });
    return place(prepared, settings, services);
  });
}

/** One of each call that the run goes round. */
async function callsFor(target: string, steps: Action[], options: Options) {
  const agent = await loadAgent(target);
  if (agent.target === INBOUND) throw new InputError("a load run dials the agent, so its target cannot be inbound");
  if (isOnChat({ agent })) {
    throw new InputError(
      "a load run measures a phone line, so its target cannot be a chat endpoint; for many chat calls, use `dialbench run` with --repeat and --concurrency",
    );
  }
  if (options.scenarios) {
    if (steps.length > 0 || options.pack) throw new InputError("--scenarios: bring their own steps and pack");
    const scenarios = select(await loadScenarios(options.scenarios), options.only ?? []);
    printWarnings(scenarios);
    const checkDatabase = (databases: Services["databases"]) => checkSql(scenarios, databases);
    return { calls: planCalls(agent, scenarios, 1), checkDatabase };
  }
  const idle = (["only", "caller", "judge"] as const).find((name) => options[name] !== undefined);
  if (idle) throw new InputError(`--${idle}: needs --scenarios`);
  if (options.whenUnsure !== undefined) throw new InputError("--when-unsure: needs --scenarios");
  const clips = await clipsFor(steps);
  const pack = options.pack === undefined ? undefined : await loadPack(options.pack);
  const calls: PlannedCall[] = [{ agent, pack, clips, steps, repeat: 1 }];
  return { calls, checkDatabase: async (databases: Services["databases"]) => pack && checkPackSql(pack, databases) };
}

function settingsFor({ routes, plan, settings: shared }: Prepared, options: Options): LoadSettings {
  const [route] = routes.values();
  const shape = shapeOf({ ...options, durationS: options.duration }, route?.limits ?? {});
  if (route?.callee.trunk && options.calls === undefined && (options.stages || options.duration)) {
    throw new InputError("calls through a trunk cost money: give --calls, the most that this run may place");
  }
  const concurrency = Math.max(...shape.stages.map((stage) => stage.concurrency));
  const thresholds = options.threshold ?? [];
  const course = shape.stages.map((stage) => ({ ...stage, peak: 0, behindMs: 0 }));
  const { conditions } = shared;
  checkThresholds(thresholds, summariseLoad([], { ...contentOf(plan), settings: { thresholds, conditions }, course }));
  return { ...shared, concurrency, thresholds, shape, sample: options.sample };
}

async function place(prepared: Prepared, settings: LoadSettings, services: Services): Promise<number> {
  const { options, plan, folder, judge, prices } = prepared;
  const { shape } = settings;
  const terminal = Terminal.for(options);
  const resources = await equip(prepared, services, terminal);
  await serveDocumentedPort(prepared, resources.http, services, terminal);
  await folder.create();

  const signal = stopSignal();
  signal.addEventListener("abort", () => terminal.note("Hanging up. Press Ctrl-C again to quit at once."));
  const run = new LoadRun(plan, settings, { ...resources, folder, judge, prices, signal });
  if (resources.speech.synthesiser) terminal.note("Rendering the caller's lines.");
  await run.render();

  const howMany = shape.calls === MAX_CALLS ? "calls" : plural(shape.calls, "call");
  terminal.note(`Placing ${howMany} to ${plan[0]?.agent.name}: ${shape.stages.map(({ name }) => name).join(", ")}.`);
  if (shape.heldTo.length > 0) terminal.note(`The trunk or platform allows only ${shape.heldTo.join(" and ")}.`);
  const progress = new Progress(terminal, shape.stages.length);
  await run.execute(progress).finally(() => progress.close());
  const result = await run.conclude();

  const thresholds = checkThresholds(settings.thresholds, result.summary);
  printLoad(terminal, result, thresholds, join(folder.path, "calls"));
  if (result.status === "capped") terminal.print(`The run was stopped at its cap of ${settings.maxMinutes} minutes.`);
  if (options.json) printJson(result.summary);
  await awaitLastScrape(prepared, resources.http, terminal, signal);
  if (result.failure) throw result.failure;
  return exitCodeFor(result, thresholds);
}

function exitCodeFor({ status, outlines }: LoadResult, thresholds: readonly ThresholdResult[]): number {
  if (status !== "finished") return status === "capped" ? EXIT.failed : EXIT.interrupted;
  // A threshold that went unmeasured because dialbench disturbed every call says nothing of the agent.
  const unmet = thresholds.filter(({ passed }) => !passed);
  const allDisturbed = outlines.every(({ harness }) => harness?.disturbed);
  if (unmet.length > 0 && allDisturbed) return EXIT.harnessFailed;
  const deciding = outlines.filter((record) => isGradable(record) || missed(record));
  if (deciding.length === 0 && thresholds.length === 0) return EXIT.passed;
  // No call is another attempt at an earlier one, whatever its scenario.
  return exitCodeOf(
    deciding.map((record) => ({ ...record, scenario: undefined })),
    thresholds,
  );
}
