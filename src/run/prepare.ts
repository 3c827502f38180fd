/** Turns options and planned calls into a run that is ready to start. Nothing here dials, listens or loads a model. */

import { ModelCaller } from "../caller/model/model-caller.js";
import { InputError, messageOf } from "../input/errors.js";
import { readWav } from "../input/read-file.js";
import { INBOUND } from "../line/sip/target.js";
import { checkWebSocketImpairments } from "../line/websocket/dialler.js";
import { loadAgent } from "../platforms/agent-file.js";
import { checkSpeechLanguage, checkSpeed, parseSpec } from "../providers/speech/spec.js";
import { checkThresholds } from "../record/thresholds.js";
import { noiseKind } from "../scenario/conditions.js";
import { loadScenarios } from "../scenario/load.js";
import type { Action } from "../scenario/script.js";
import { loadPrices } from "../stats/prices.js";
import type { Origin } from "../stats/run-file.js";
import { summarise } from "../stats/summary.js";
import { RunFolder } from "../store/run-folder.js";
import { checkChatCalls, checkChatThresholds, isOnChat } from "./chat-preflight.js";
import { impairmentsOf } from "./impairments.js";
import { checkLanguages, languageOf } from "./languages.js";
import { configured } from "./options/config.js";
import type { CallOptions, DialOptions, RunOptions } from "./options/dial.js";
import { choicesIn, networkIn } from "./options/line.js";
import { modelFor } from "./options/models.js";
import { type EarlierMisses, missesIn, originOf, otherModels, planOfMisses } from "./origin.js";
import { across, conditionsOf, type NamedConditions, type PlannedCall, planCalls, planSteps, select } from "./plan.js";
import { checkEvidence, needsToolCalls } from "./preflight.js";
import { type Route, routeTo } from "./route.js";
import { speechOptionsOf } from "./speech.js";

export const UNCONFIRMED_TRUNK_CALLS = 20;
const MODEL_CALLER_REDIALS = 2;
const LATE_EVENTS_S = 3;

export type Prepared = Awaited<ReturnType<typeof prepare>> & { origin?: Origin };

/** `read` holds the misses of the run that `onlyFailed` names, if they have been read already. */
export async function prepareRun(
  paths: readonly string[],
  target: string,
  options: RunOptions,
  read?: EarlierMisses,
): Promise<Prepared> {
  const agent = await loadAgent(target);
  const scenarios = select(await loadScenarios(paths), options.only ?? []);
  const origin = originOf(target, scenarios, options);
  if (options.onlyFailed === undefined) {
    return { ...(await prepare(planCalls(agent, scenarios, options.repeat), options)), origin };
  }
  const earlier = read ?? (await missesIn(options.onlyFailed));
  const again = planOfMisses(earlier.misses, scenarios, options);
  const calls = planCalls(agent, again.scenarios, again.repeats);
  const prepared = await prepare(calls, { ...options, conditions: again.conditions }, again.keeps);
  const models = { caller: callerOf(prepared), judge: prepared.judge?.id ?? null };
  return { ...prepared, origin, warnings: [...prepared.warnings, ...again.warnings, ...otherModels(earlier, models)] };
}

export async function prepareCall(target: string, steps: Action[], options: CallOptions): Promise<Prepared> {
  const prepared = await prepare([await planSteps(await loadAgent(target), steps, options.pack)], options);
  if (prepared.plan.length > 1) throw new InputError("--conditions: one call has one line; join presets with +");
  return prepared;
}

/** Throws an `InputError` for every mistake that can be found without starting anything. */
export async function prepare(calls: readonly PlannedCall[], given: DialOptions, keeps = (_call: PlannedCall) => true) {
  const inText = calls.every(isOnChat);
  // Text needs no transcribing, so the caller always has the agent's words.
  const options = await configured({ ...given, transcribe: given.transcribe || inText });
  const plan: PlannedCall[] = across(calls, await loadConditions(options))
    .filter(keeps)
    .map((call) => ({ ...call, language: languageOf(call, options.language) }));
  checkChatCalls(plan);
  const scenarios = [...new Set(plan.flatMap(({ scenario }) => scenario ?? []))];
  const graded = scenarios.length > 0;
  const callerModel = graded ? await modelFor("caller", options.caller) : undefined;
  const judge = graded ? await modelFor("judge", options.judge) : undefined;
  const adviser = graded ? await modelFor("when-unsure", options.whenUnsure) : undefined;
  if (callerModel && !options.transcribe) throw new InputError("--caller: a model cannot listen with --no-transcribe");
  const routes = new Map(
    [...new Set(plan.map(({ agent }) => agent))].map((agent) => [agent, routeTo(agent, choicesIn(options))]),
  );
  checkEvidence(plan, judge !== undefined);
  checkLanguages(plan, { scriptListens: options.transcribe && !callerModel, hasJudge: judge !== undefined });
  for (const call of plan) {
    if (!callerModel || !call.scenario) continue;
    try {
      new ModelCaller(call.scenario.caller, callerModel);
    } catch (error) {
      throw call.file.error(["caller"], messageOf(error));
    }
  }
  for (const call of plan) checkConditions(call, routes.get(call.agent), options.tts);
  for (const call of plan) checkSpeechLanguage(speechOptionsOf(call, options));

  const lateEventsMs = (options.lateEvents ?? (inText ? 0 : LATE_EVENTS_S)) * 1000;
  for (const [agent, { callee, limits }] of routes) {
    // The phone network drops our header, and then only the caller's number ties a tool call to its call.
    if (!callee.trunk || !plan.some((call) => call.agent === agent && needsToolCalls(call))) continue;
    limits.numberRestMs = lateEventsMs;
    limits.concurrency = Math.min(limits.concurrency ?? Infinity, limits.from?.length ?? Infinity);
  }
  const limits = [...routes.values()].map(({ limits }) => limits.concurrency ?? Infinity);
  const settings = {
    concurrency: Math.min(options.concurrency ?? plan.length, plan.length, ...limits),
    repeats: plan.at(-1)?.repeat ?? 1,
    /** The names of the line conditions, the baseline first. */
    conditions: options.conditions && [...new Set(options.conditions.map(({ name }) => name))],
    seed: options.seed,
    /** How often a call that the caller spoiled is placed again. */
    redials: options.redials ?? (callerModel ? MODEL_CALLER_REDIALS : 0),
    maxMinutes: options.maxMinutes,
    maxDurationMs: options.maxDuration * 1000,
    replyTimeoutMs: options.replyTimeout * 1000,
    endOfTurnMs: options.endOfTurn * 1000,
    lateEventsMs,
    tolerance: options.tolerance,
    toolTimeUncertaintyMs: options.toolTimeUncertainty,
    thresholds: options.threshold ?? [],
  };
  const emptySummary = summarise([], scenarios, settings);
  checkThresholds(settings.thresholds, emptySummary);
  if (inText) checkChatThresholds(settings.thresholds, emptySummary);
  if (options.resume && !options.out) throw new InputError("--resume: name the run's folder with --out");
  const folder = options.resume && options.out ? new RunFolder(options.out) : RunFolder.fresh(options.out);
  const warnings = [...new Set(plan.flatMap((call) => call.warnings))];
  const [network, prices] = await Promise.all([networkIn(options), loadPrices(options.prices)]);
  return { options, plan, settings, routes, network, callerModel, judge, adviser, prices, folder, warnings };
}

/** As `run.json` names it. */
export const callerOf = ({ plan, options, callerModel }: Prepared): string =>
  plan[0]?.scenario && options.transcribe ? (callerModel?.id ?? "scripted") : "steps";

async function loadConditions({ conditions = [] }: DialOptions): Promise<NamedConditions[]> {
  const distinct = new Map(conditions.map(({ name, settings }) => [name, settings]));
  const loading = [...distinct].map(async ([name, settings]) => {
    const { noise } = settings;
    return { name, settings, clips: new Map(noise && !noiseKind(noise) ? [[noise, await readWav(noise)]] : []) };
  });
  return Promise.all(loading);
}

function checkConditions(call: PlannedCall, route: Route | undefined, tts: string): void {
  const { voice, speed } = conditionsOf(call);
  try {
    if (voice) parseSpec("tts", voice);
    if (speed) checkSpeed(voice ?? tts, speed);
    if (route?.line !== "sip") checkWebSocketImpairments(impairmentsOf(call, 0));
  } catch (error) {
    throw new InputError(`conditions of ${call.conditions?.name ?? call.scenario?.id}: ${messageOf(error)}`);
  }
}

/** Calls through a trunk cost money. Describes them, if they are so many that someone must agree first. */
export function unconfirmedSpending(prepared: Prepared, { calls = prepared.plan.length, namesTarget = true } = {}) {
  const { plan, routes, settings, options } = prepared;
  const charged = plan.find(({ agent }) => routes.get(agent)?.callee.trunk && agent.target !== INBOUND);
  if (!charged || calls <= UNCONFIRMED_TRUNK_CALLS || options.yes) return undefined;
  const longest = Math.ceil((calls * (1 + settings.redials) * settings.maxDurationMs) / 60_000);
  const minutes = Math.min(longest, settings.maxMinutes ?? Infinity);
  const to = namesTarget ? ` to ${charged.agent.target}` : "";
  return `${calls} calls${to} through a trunk, for at most ${minutes} minutes in all`;
}
