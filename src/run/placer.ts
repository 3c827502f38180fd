/** Gives one planned call all that it needs, places it, and takes it all back. */

import { type CallOrder, type FinishedCall, placeCall } from "../call/place-call.js";
import { TextMedium } from "../call/text-medium.js";
import { Voice } from "../call/voice.js";
import { VoiceMedium, type VoiceOrder } from "../call/voice-medium.js";
import type { Caller } from "../caller/caller.js";
import { ModelCaller } from "../caller/model/model-caller.js";
import { ScriptedCaller } from "../caller/scripted-caller.js";
import { StepCaller } from "../caller/step-caller.js";
import { withOwnFailures } from "../grade/evidence/patterns.js";
import { messageOf } from "../input/errors.js";
import { PACK_POLICY, shownAgent } from "../platforms/agent-file.js";
import { setUpAgent } from "../platforms/agent-setup.js";
import type { Script } from "../scenario/script.js";
import { impairmentsOf } from "./impairments.js";
import type { CallLimiter } from "./limiter.js";
import { actionsIn, conditionsOf, type PlannedCall } from "./plan.js";
import { databaseSource, toolsModeOf } from "./preflight.js";
import type { Prepared } from "./prepare.js";
import type { Resources } from "./resources.js";
import type { Connector } from "./route.js";

export interface Placement
  extends Pick<CallOrder, "signal" | "onEvent" | "onLine" | "onHungUp">,
    Pick<VoiceOrder, "stallAt"> {
  attempt: number;
  /** It must be unguessable. */
  callId: string;
  /** The call is only timed: it keeps no audio and no final state, and nothing in it is transcribed. */
  unrecorded?: boolean;
  /** Takes the place of this process's own, where the limits are shared with others. */
  limiter?: Pick<CallLimiter, "lease" | "pace">;
}

/** What a record says of its call before anything has happened in it. */
export function aboutOf(
  { agent, pack, scenario, repeat, conditions, language }: PlannedCall,
  attempt: number,
): CallOrder["about"] {
  return {
    scenario: scenario && { id: scenario.id, repeat, attempt },
    conditions: conditions?.name,
    language,
    agent: { ...shownAgent(agent), tools: toolsModeOf(agent, pack) },
  };
}

export class Placer {
  readonly #voices = new Map<string, Voice>();

  constructor(
    private readonly resources: Resources,
    private readonly prepared: Pick<Prepared, "settings" | "callerModel" | "adviser">,
  ) {}

  /** A voice that does not work should cost no call, and scripted lines should cost no thinking time. */
  async render(call: PlannedCall, signal: AbortSignal): Promise<void> {
    const connector = this.#connectorOf(call);
    if ("endpoint" in connector) return;
    const voice = this.#voiceFor(call, connector.dialler.sampleRateHz);
    await Promise.all(actionsIn(call).map((action) => voice.prepare(action, call.clips, signal)));
  }

  async place(call: PlannedCall, placement: Placement): Promise<FinishedCall> {
    const { attempt, callId, signal, unrecorded, onEvent, onLine, onHungUp } = placement;
    const { http, databases } = this.resources;
    const { agent, pack, scenario } = call;
    const { limiter = this.#connectorOf(call).limiter } = placement;
    await this.render(call, signal);

    const tools = toolsModeOf(agent, pack);
    const source =
      tools === "hosted" || agent.command || agent.hooks ? databaseSource(pack, scenario?.seed) : undefined;
    const lease = await limiter.lease(signal);
    const undo: (() => unknown)[] = [lease.release];
    let finished: FinishedCall | undefined;
    try {
      const database = source && (await (await databases()).create(source));
      undo.push(() => database?.drop());
      const from = lease.number;
      const order = { agent, callId, from, database, scenarioId: scenario?.id, facts: scenario?.caller.facts };
      const ready = await setUpAgent({ ...order, baseUrl: http.baseUrl, signal });
      undo.push(ready.close);
      await limiter.pace(signal);
      signal.throwIfAborted();
      http.metrics.callStarted(callId, scenario?.group);
      undo.push(() => http.metrics.callHungUp(callId));
      const today = scenario && (scenario.caller.today ?? pack?.pack.today ?? localDay());
      const given = { ...(ready.facts && { facts: ready.facts }), ...(today && { today }) };
      finished = await placeCall({
        id: callId,
        about: aboutOf(call, attempt),
        medium: this.#mediumFor(call, placement, {
          from,
          target: ready.target,
          customParameters: ready.customParameters,
        }),
        caller: this.#callerFor(call, given, !unrecorded && this.#listens(call)),
        tools: {
          ...http,
          from,
          hosted: database && tools === "hosted" ? { tools: pack?.pack.tools ?? [], database } : undefined,
          platform: { ...agent, tools },
          reportWaitMs: agent.preset?.lateEventsMs,
          finalState: async () =>
            (await ready.finalState()) ?? (tools === "hosted" && !unrecorded ? database?.snapshot() : undefined),
        },
        timing: this.prepared.settings,
        signal,
        onEvent,
        onLine,
        onHungUp() {
          http.metrics.callHungUp(callId);
          onHungUp?.();
        },
      });
      if (ready.facts || today) finished.record.caller = { ...finished.record.caller, ...given };
      finished.record = withOwnFailures(finished.record, agent.toolFailsWhen, pack?.pack.toolFailsWhen);
      return finished;
    } finally {
      // The call has taken place, and a failure to clear up after it must not lose its record.
      const warn = (error: unknown) => finished?.record.warnings.push(`clearing up failed: ${messageOf(error)}`);
      for (const step of undo.reverse()) await Promise.resolve().then(step).catch(warn);
    }
  }

  #mediumFor(
    call: PlannedCall,
    { unrecorded, stallAt }: Placement,
    { from, target, customParameters }: Pick<VoiceOrder["dial"], "from" | "target" | "customParameters">,
  ): CallOrder["medium"] {
    const { agent, pack, scenario, clips, language } = call;
    const connector = this.#connectorOf(call);
    if ("endpoint" in connector) {
      const prompt = agent.prompt === PACK_POLICY ? pack?.pack.policy : agent.prompt;
      const tools = toolsModeOf(agent, pack) === "hosted" ? (pack?.pack.tools ?? []) : [];
      return (context) => new TextMedium(context, { endpoint: connector.endpoint, target, prompt, tools, language });
    }
    const { line, dialler } = connector;
    const voice = this.#voiceFor(call, dialler.sampleRateHz);
    const recogniser = unrecorded ? undefined : this.resources.speechOf(call).recogniser;
    const impairments = impairmentsOf(call, this.prepared.settings.seed);
    const dial = {
      from,
      target,
      customParameters,
      impairments,
      followTransfers: scenario?.followTransfers,
      unrecorded,
    };
    return (context) => new VoiceMedium(context, { line, dialler, dial, voice, clips, recogniser, stallAt });
  }

  /** Whether the caller gets the agent's words. */
  #listens(call: PlannedCall): boolean {
    return "endpoint" in this.#connectorOf(call) || this.resources.speechOf(call).recogniser !== undefined;
  }

  #connectorOf({ agent }: PlannedCall): Connector {
    const connector = this.resources.connectors.get(agent);
    if (!connector) throw new Error(`no line to ${agent.name}`);
    return connector;
  }

  /** With no transcripts to go by, a scenario's caller can only take its steps. */
  #callerFor(call: PlannedCall, given: Partial<Script>, listens: boolean): Caller {
    const { meaning } = this.resources.speechOf(call);
    const { callerModel, adviser } = this.prepared;
    if (!call.scenario) return new StepCaller(call.steps, listens);
    const script = { ...call.scenario.caller, ...given };
    if (!listens || script.verbatim) return new StepCaller(script.steps, listens);
    return callerModel
      ? new ModelCaller(script, callerModel, call.language)
      : new ScriptedCaller(script, meaning, adviser);
  }

  #voiceFor(call: PlannedCall, sampleRateHz: number): Voice {
    const { voice: name, speed } = conditionsOf(call);
    const key = JSON.stringify([call.language, name, speed, sampleRateHz]);
    const voice = this.#voices.get(key) ?? new Voice(this.resources.speechOf(call), sampleRateHz, speed);
    this.#voices.set(key, voice);
    return voice;
  }
}

/** Today on this machine's calendar, as YYYY-MM-DD. */
function localDay(): string {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
