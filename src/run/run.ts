/** Places a plan's calls, grades each and stores it as it ends. */
import { setMaxListeners } from "node:events";
import pLimit from "p-limit";
import { type CallTiming, type FinishedCall, placeCall } from "../call/place-call.js";
import { type CallEvent, type CallRecord, FORMAT_VERSION } from "../call/record.js";
import { Voice } from "../call/voice.js";
import type { Caller } from "../caller/caller.js";
import { ScriptedCaller } from "../caller/scripted-caller.js";
import { StepCaller } from "../caller/step-caller.js";
import type { Dialler } from "../line/line.js";
import type { Agent } from "../scenario/agent.js";
import type { RunFile } from "../store/run-file.js";
import type { RunStore } from "../store/store.js";
import { RunGrader } from "./grader.js";
import { actionsIn, contentOf, type PlannedCall } from "./plan.js";
import { databaseSource, toolsModeOf } from "./preflight.js";
import type { Services } from "./services.js";
import { summarise, verdictOf } from "./summary.js";

export interface RunSettings extends CallTiming {
  concurrency: number;
  from: string;
  toolTimeUncertaintyMs: number;
  thresholds: string[];
}

export interface RunObserver {
  onEvent(call: PlannedCall, event: CallEvent): void;
  onRecord(call: PlannedCall, record: CallRecord): void;
  /** A later call gave the evidence that this one's grade was waiting for. */
  onRegraded(record: CallRecord): void;
}

export interface RunContext {
  store: RunStore;
  diallers: ReadonlyMap<Agent, Dialler>;
  speech: Awaited<ReturnType<Services["speech"]>>;
  http: Awaited<ReturnType<Services["http"]>>;
  databases: Services["databases"];
  observer: RunObserver;
  /** Hangs up every call and places no more. */
  signal: AbortSignal;
}

export interface RunResult {
  run: RunFile;
  /** In the plan's order. */
  records: CallRecord[];
}

export function executeRun(
  plan: readonly PlannedCall[],
  settings: RunSettings,
  context: RunContext,
): Promise<RunResult> {
  return new Run(plan, settings, context).execute();
}

/** With no transcripts to go by, a scenario's caller can only take its steps. */
function callerFor(call: PlannedCall, { recogniser, meaning }: RunContext["speech"]): Caller {
  if (call.scenario && recogniser) return new ScriptedCaller(call.scenario.caller, meaning);
  return new StepCaller(call.scenario ? call.scenario.caller.steps : call.steps);
}

class Run {
  readonly #file: RunFile;
  readonly #grader: RunGrader;
  readonly #voices = new Map<number, Voice>();
  readonly #records = new Map<PlannedCall, CallRecord>();
  /** Calls graded before anything had shown that their agent's tool calls reach us. */
  readonly #gradedBlind = new Set<CallRecord>();
  readonly #failed = new AbortController();
  readonly #signal: AbortSignal;

  constructor(
    private readonly plan: readonly PlannedCall[],
    private readonly settings: RunSettings,
    private readonly context: RunContext,
  ) {
    const content = contentOf(plan);
    this.#file = {
      formatVersion: FORMAT_VERSION,
      startedAt: new Date().toISOString(),
      status: "running",
      settings: {
        agents: [...context.diallers.keys()].map(({ name, target }) => ({ name, target })),
        caller: context.speech.recogniser && plan.some(({ scenario }) => scenario) ? "scripted" : "steps",
        judge: null,
        voice: context.speech.synthesiser?.id ?? null,
        recogniser: context.speech.recogniser?.id ?? null,
        ...settings,
      },
      ...content,
      summary: summarise([], content.scenarios),
    };
    this.#grader = new RunGrader(this.#file, context.databases);
    this.#signal = AbortSignal.any([context.signal, this.#failed.signal]);
    setMaxListeners(0, this.#signal);
  }

  async execute(): Promise<RunResult> {
    await this.#save();
    await pLimit(this.settings.concurrency).map(this.plan, (call) =>
      this.#attempt(call).catch((error: unknown) => this.#signal.aborted || this.#failed.abort(error)),
    );
    for (const record of this.#gradedBlind) {
      if (!this.#grader.reports(record.agent)) continue;
      const before = verdictOf(record);
      await this.#grade(record);
      if (verdictOf(record) !== before) this.context.observer.onRegraded(record);
    }
    this.#file.status = this.#signal.aborted ? "interrupted" : "finished";
    await this.#save();
    this.#failed.signal.throwIfAborted();
    return { run: this.#file, records: this.plan.flatMap((call) => this.#records.get(call) ?? []) };
  }

  async #attempt(call: PlannedCall): Promise<void> {
    if (this.#signal.aborted) return;
    const { store, http, observer } = this.context;
    const { record, recording } = await this.#place(call);
    http.metrics.callEnded(record);
    await store.saveRecording(record.id, recording);
    this.#grader.witness(record);
    if (!this.#grader.reports(record.agent)) this.#gradedBlind.add(record);
    await this.#grade(record);
    if (record.grade) http.metrics.callGraded(record.grade);
    this.#records.set(call, record);
    await this.#save();
    observer.onRecord(call, record);
  }

  async #place(call: PlannedCall): Promise<FinishedCall> {
    const { diallers, speech, http, databases, observer } = this.context;
    const { agent, pack, scenario, clips } = call;
    const signal = this.#signal;
    const dialler = diallers.get(agent);
    if (!dialler) throw new Error(`no dialler for ${agent.name}`);
    const voice = this.#voices.get(dialler.sampleRateHz) ?? new Voice(speech, dialler.sampleRateHz);
    this.#voices.set(dialler.sampleRateHz, voice);
    // A voice that does not work should cost no call, and scripted lines should cost no thinking time.
    await Promise.all(actionsIn(call).map((action) => voice.prepare(action, clips, signal)));

    const mode = toolsModeOf(agent, pack);
    const source = mode === "hosted" ? databaseSource(pack, scenario?.seed) : undefined;
    const database = source && (await (await databases()).create(source));
    try {
      signal.throwIfAborted();
      http.metrics.callStarted();
      return await placeCall({
        about: {
          scenario: call.scenario && { id: call.scenario.id, repeat: call.repeat, attempt: 1 },
          agent: { name: agent.name, target: agent.target, tools: mode },
        },
        caller: callerFor(call, speech),
        tools: { ...http, from: this.settings.from, hosted: database && { tools: pack?.pack.tools ?? [], database } },
        recogniser: speech.recogniser,
        timing: this.settings,
        onEvent: (event) => observer.onEvent(call, event),
        dialler,
        voice,
        clips,
        signal,
      });
    } finally {
      await database?.drop();
    }
  }

  /** The record is stored even if grading fails, since it can be graded again and the call cannot be had again. */
  async #grade(record: CallRecord): Promise<void> {
    try {
      record.grade = await this.#grader.grade(record);
    } finally {
      await this.context.store.saveRecord(record);
    }
  }

  #save(): Promise<void> {
    this.#file.summary = summarise([...this.#records.values()], this.#file.scenarios);
    return this.context.store.saveRun(this.#file);
  }
}
