/** Turns the options of `load` into a run that is ready to start. */
import { InputError } from "../../input/errors.js";
import { INBOUND } from "../../line/sip/target.js";
import { loadAgent } from "../../platforms/agent-file.js";
import { checkThresholds } from "../../record/thresholds.js";
import { loadScenarios } from "../../scenario/load.js";
import type { Action } from "../../scenario/script.js";
import { isOnChat } from "../chat-preflight.js";
import type { LoadOptions } from "../options/load.js";
import { contentOf, type PlannedCall, planCalls, planSteps, select } from "../plan.js";
import { type Prepared, prepare } from "../prepare.js";
import { reserveDescriptors } from "./descriptors.js";
import { courseAtStart } from "./schedule.js";
import { expectedAtOnce, type Shape, shapeOf } from "./shape.js";
import { summariseLoad } from "./summary.js";

export type LoadSettings = Prepared["settings"] & {
  shape: Shape;
  /** The share of calls that are recorded and transcribed. */
  sample: number;
};

export async function prepareLoad(target: string, steps: Action[], options: LoadOptions) {
  const { sample, mediaThreads, threshold: thresholds = [] } = options;
  const transcribe = options.transcribe && sample > 0;
  const prepared = await prepare(await callsFor(target, steps, options), { ...options, transcribe, threshold: [] });
  const [route] = prepared.routes.values();
  const shape = shapeOf({ ...options, durationS: options.duration }, route?.limits ?? {});
  if (route?.callee.trunk && options.calls === undefined && (options.stages || options.duration)) {
    throw new InputError("calls through a trunk cost money: give --calls, the most that this run may place");
  }
  const concurrency = Math.max(...shape.stages.map((stage) => stage.concurrency));
  const settings: LoadSettings = { ...prepared.settings, concurrency, thresholds, shape, sample };
  const file = { ...contentOf(prepared.plan), settings: { ...settings }, course: courseAtStart(shape) };
  checkThresholds(thresholds, summariseLoad([], file));
  reserveDescriptors(expectedAtOnce(shape));
  return { ...prepared, settings, network: { ...prepared.network, mediaThreads } };
}

/** One of each call that the run goes round. */
async function callsFor(target: string, steps: Action[], options: LoadOptions): Promise<PlannedCall[]> {
  const agent = await loadAgent(target);
  if (agent.target === INBOUND) throw new InputError("a load run dials the agent, so its target cannot be inbound");
  if (isOnChat({ agent })) {
    throw new InputError(
      "a load run measures a phone line, so its target cannot be a chat endpoint; for many chat calls, use `dialbench run` with --repeat and --concurrency",
    );
  }
  if (options.scenarios) {
    if (steps.length > 0 || options.pack) throw new InputError("--scenarios: bring their own steps and pack");
    return planCalls(agent, select(await loadScenarios(options.scenarios), options.only ?? []), 1);
  }
  const idle = (["only", "caller", "judge"] as const).find((name) => options[name] !== undefined);
  if (idle) throw new InputError(`--${idle}: needs --scenarios`);
  if (options.whenUnsure !== undefined) throw new InputError("--when-unsure: needs --scenarios");
  return [await planSteps(agent, steps, options.pack)];
}
