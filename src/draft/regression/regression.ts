/** Turns any call into a scenario that places it again. It reads and writes no file, and needs no model. */
import { createHash } from "node:crypto";
import { basename } from "node:path";
import type { Pcm } from "../../../media/index.js";
import { findingsOf } from "../../grade/findings/index.js";
import { DEFAULT_TOOL_TIME_UNCERTAINTY_MS, gradeCall } from "../../grade/grade.js";
import { ruleOf } from "../../grade/rules/index.js";
import { InputError } from "../../input/errors.js";
import { describeIssues, fieldName } from "../../input/issues.js";
import { isEnglish } from "../../input/language.js";
import { type CallRecord, showsToolsReachUs } from "../../record/record.js";
import { assertion as assertionSchema } from "../../scenario/assertion.js";
import { conditions as conditionsSchema, noiseKind } from "../../scenario/conditions.js";
import { checkReferences } from "../../scenario/references.js";
import { type Pack, type Scenario, scenario as scenarioSchema } from "../../scenario/scenario.js";
import { actionsOf, type Script, spokenLine, step } from "../../scenario/script.js";
import type { RunFile } from "../../stats/run-file.js";
import { type Drafted, type DraftedAssertion, scenarioOf } from "../drafted.js";
import { yamlOf } from "../yaml.js";
import { assertionsFor } from "./assertions.js";
import { type DrawnFact, isSameValue } from "./facts.js";
import { type Replacing, replaceDetails } from "./replace.js";
import { replayOf, respoken } from "./replay.js";
import { drawCaller } from "./script.js";
import { type CallerTurn, callerTurnsOf } from "./turns.js";

export interface SourceCall {
  record: CallRecord;
  /** Its run, which holds the scenario that placed or graded it. */
  run?: Pick<RunFile, "scenarios" | "packs" | "settings"> | undefined;
  /** Gives the caller's side of its recording, from the call's zero. Absent for a call with none. */
  readAudio?: (() => Promise<Pcm>) | undefined;
}

export interface RegressionOptions extends Replacing {
  id?: string | undefined;
  /** Repeat each of the caller's turns as it was, in place of answering the agent. */
  replay?: boolean | undefined;
  /** The pack that the file will lie in. */
  pack?: Pack | undefined;
}

export interface Regression {
  scenario: Scenario;
  yaml: string;
  /** The recordings that it plays, by their paths from its folder. */
  clips: Map<string, Pcm>;
  /** The ids of the assertions that the call itself fails. */
  failedByTheCall: string[];
  /** What to know before sharing or trusting the file, which says these too. */
  notes: string[];
  /** With `anonymise`: the capitalised words that were left, any of which may be a name. */
  leftAlone: string[];
}

/** Given where there is nothing better to assert. The test still fails if the agent does not answer or speak. */
const lastResortFor = ({ language }: CallRecord): DraftedAssertion => ({
  assertion: {
    id: "speaks-plainly",
    ...(isEnglish(language) ? { never: ["spoke-markup"] } : { neverSays: ["undefined"] }),
  },
  why: "Nothing in the call says what the agent should have done. Add that here.",
});

export function idFor({ record }: SourceCall, { anonymise }: Replacing): string {
  const stem = anonymise || record.source || !record.scenario ? "call" : record.scenario.id.slice(0, 60);
  return `${stem}-${createHash("sha256").update(record.id).digest("hex").slice(0, 6)}`;
}

export async function regressionOf(source: SourceCall, options: RegressionOptions = {}): Promise<Regression> {
  const { readAudio } = source;
  const own = scenarioBehind(source);
  const { id = idFor(source, options), anonymise = false, replace = [], pack } = options;
  // A record of an earlier release has no findings.
  const record = source.record.findings
    ? source.record
    : { ...source.record, ...(await findingsOf(source.record, contextOf(source.record, pack))) };
  const { language } = record;
  if (anonymise && !isEnglish(language)) {
    throw new InputError("--anonymise finds personal details only in English; name each with --replace");
  }
  const turns = callerTurnsOf(record);
  const isUnheard = turns.some(({ text }) => text === null);
  if (isUnheard && (anonymise || !readAudio)) {
    const why = anonymise ? "--anonymise cannot find the details in it" : "there is no audio to replay either";
    throw new InputError(
      `the caller's speech was not transcribed, and ${why}; get the call again without --no-transcribe`,
    );
  }
  const notes = isUnheard ? ["The caller's speech was not transcribed, so the scenario can only replay it."] : [];

  const caller = await callerOf(source, turns);
  const replay = options.replay || isUnheard ? replayOf(turns, await readAudio?.(), id) : undefined;
  const candidates = await assertionsFor(record, turns, own?.assertions ?? []);
  let drafted: Drafted = {
    id,
    group: "regression",
    description: anonymise ? undefined : descriptionOf(record),
    language,
    seed: pack && pack.name === own?.pack ? own.seed : undefined,
    conditions: conditionsOf(source, notes),
    followTransfers: own?.followTransfers,
    caller: replay ? { ...caller, verbatim: true, replies: [], steps: replay.steps } : caller,
    assertions: candidates.map((each) => (anonymise ? { ...each, quote: undefined } : each)),
  };
  const { assertions, failedByTheCall } = await triedOn(
    record,
    drafted,
    pack && pack.name !== own?.pack ? { ...pack, schema: undefined } : pack,
  );
  drafted.assertions = assertions;

  let leftAlone: string[] = [];
  if (anonymise || replace.length > 0) {
    const before = drafted.caller.steps;
    ({ drafted, leftAlone } = await replaceDetails(drafted, record, options));
    drafted.caller.steps = respoken(before, drafted.caller.steps, anonymise);
  }
  if (drafted.caller.steps.length === 0) {
    drafted.caller.steps = [{ step: { say: "Hello?" } }];
    notes.push("The caller asked for nothing on this call, so the scenario's one step is a greeting.");
  }

  const scenario = checked(scenarioOf(drafted));
  const isPlayed = (name: string) => scenario.caller.steps.some((step) => "play" in step && step.play === name);
  const clips = new Map([...(replay?.clips ?? [])].filter(([name]) => isPlayed(name)));
  notes.unshift(verdictNote(failedByTheCall));
  notes.push(...privacyNotes(anonymise, clips.size > 0));
  const yaml = yamlOf(drafted, [
    "Drafted from a call by `dialbench init --from`. Read it before you trust it.",
    ...notes,
  ]);
  return { scenario, yaml, clips, failedByTheCall, notes, leftAlone: anonymise ? leftAlone : [] };
}

const scenarioBehind = ({ record, run }: SourceCall) => run?.scenarios.find(({ id }) => id === record.scenario?.id);

function descriptionOf({ source, id }: CallRecord): string {
  return source ? `Places the call ${source.id} of ${basename(source.file)} again.` : `Places the call ${id} again.`;
}

/** A script that placed the call is better than any drawn from it: it also holds what a failed call never came to. */
async function callerOf(source: SourceCall, turns: readonly CallerTurn[]): Promise<Drafted["caller"]> {
  const { record, run } = source;
  const own = scenarioBehind(source)?.caller;
  const known = record.caller?.facts ?? own?.facts ?? {};
  const about = Object.entries(own?.about ?? {}).filter(([key]) => Object.hasOwn(known, key));
  const wasScripted = own && !record.source && run?.settings.caller === "scripted";
  if (wasScripted && !actionsOf(own).some(({ action }) => "play" in action)) {
    return { ...own, facts: known, about: Object.fromEntries(about), steps: own.steps.map((step) => ({ step })) };
  }
  if (!isEnglish(record.language)) return callerRepeating(turns, { ...own, facts: known });
  const { facts, steps } = await drawCaller(record, turns);
  const isKnown = ({ key, value }: DrawnFact) =>
    Object.hasOwn(known, key) ||
    Object.values(known)
      .flat()
      .some((other) => isSameValue(other, value));
  const drawn = facts.filter((fact) => !isKnown(fact) && spokenLine.safeParse(fact.value).success);
  return {
    persona: own?.persona,
    goal: own?.goal,
    today: own?.today,
    facts: { ...known, ...Object.fromEntries(drawn.map(({ key, value }) => [key, value])) },
    about: Object.fromEntries([...about, ...drawn.flatMap(({ key, about }) => (about ? [[key, about]] : []))]),
    steps: steps.map((step) => ({ step })),
    replies: [],
    agrees: true,
  };
}

/** Facts and requests are drawn only from English, so the caller says again what it said. */
function callerRepeating(turns: readonly CallerTurn[], own: Pick<Script, "facts" | "persona" | "goal" | "today">) {
  const { facts, persona, goal, today } = own;
  const steps = turns.flatMap(({ text, keys }) => step.safeParse(keys ? { dtmf: keys } : text).data ?? []);
  return {
    persona,
    goal,
    today,
    facts,
    verbatim: true,
    steps: steps.map((step) => ({ step })),
    replies: [],
    agrees: true,
  };
}

function conditionsOf(source: SourceCall, notes: string[]): Scenario["conditions"] {
  const conditions = {
    ...scenarioBehind(source)?.conditions,
    ...conditionsSchema.safeParse(source.record.conditions).data,
  };
  if (conditions.noise && !noiseKind(conditions.noise)) {
    notes.push("The call had a WAV file for its noise, which the run does not keep. Name it under `conditions`.");
    delete conditions.noise;
  }
  return Object.keys(conditions).length > 0 ? conditions : undefined;
}

const contextOf = (record: CallRecord, pack: Pack | undefined) => ({
  toolCallsReachUs: showsToolsReachUs(record),
  toolTimeUncertaintyMs: DEFAULT_TOOL_TIME_UNCERTAINTY_MS,
  pack,
});

/** Grades the call by the draft. What cannot stand in this pack, or cannot be decided, becomes a suggestion. */
async function triedOn(record: CallRecord, drafted: Drafted, pack: Pack | undefined) {
  const context = contextOf(record, pack);
  const assertions: DraftedAssertion[] = [];
  const failedByTheCall: string[] = [];
  for (const each of drafted.assertions.filter(({ assertion }) => assertionSchema.safeParse(assertion).success)) {
    const alone = { ...scenarioOf(drafted), assertions: [each.assertion] };
    const [mistake] = checkReferences(alone, pack);
    const stored = each.isOwn ? record.grade : undefined;
    const { verdict } =
      (stored ?? (await gradeCall(record, alone, context))).assertions.find(({ id }) => id === each.assertion.id) ?? {};
    const isUndecided = verdict === "ungraded" && !each.isOwn && showsToolsReachUs(record);
    const obstacle = mistake
      ? `Here it ${each.assertion.sql ? "needs the call's pack" : "does not fit the pack's tools"}.`
      : isUndecided && "On this call it could not be decided.";
    if (!isEnglish(record.language) && ruleOf(each.assertion)?.needsEnglish && !each.isOwn) continue;
    assertions.push(
      obstacle ? { ...each, why: `${each.why} ${obstacle}`, quote: undefined, isSuggestion: true } : each,
    );
    if (verdict === "fail" && !obstacle && !each.isSuggestion) failedByTheCall.push(each.assertion.id);
  }
  if (assertions.every(({ isSuggestion }) => isSuggestion)) assertions.unshift(lastResortFor(record));
  return { assertions, failedByTheCall };
}

/** Only a stand-in of the user's own can make it invalid. */
function checked(scenario: Scenario): Scenario {
  const { error } = scenarioSchema.safeParse(scenario);
  const [mistake] = error ? describeIssues(scenarioSchema, error.issues) : [];
  if (mistake) throw new InputError(`the scenario would not be valid: ${fieldName(mistake.path)}: ${mistake.message}`);
  return scenario;
}

const verdictNote = (failed: readonly string[]) =>
  failed.length > 0
    ? `The call itself fails ${failed.join(", ")}.`
    : "The call itself fails none of the assertions. If it went wrong, add one that says how.";

function privacyNotes(anonymise: boolean, hasAudio: boolean): string[] {
  if (!anonymise) {
    const holders = hasAudio ? "The scenario and its recordings hold" : "The scenario holds";
    return [`${holders} personal details from the call. Before you share it, draft it again with --anonymise.`];
  }
  return [
    "The personal details that were found are replaced by invented ones, which the agent's backend must know. Look for others before you share it.",
    ...(hasAudio
      ? [
          "The recordings are still the caller's own voice. A synthetic one says the turns that held a detail or answered a question.",
        ]
      : []),
  ];
}
