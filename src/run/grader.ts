/** Gives records their grades and findings. Runs, `grade` and `import` all come through here, so they cannot disagree. */

import type { Databases } from "../database/databases.js";
import { StateReader } from "../database/state-reader.js";
import { withOwnFailures } from "../grade/evidence/patterns.js";
import { findingsOf } from "../grade/findings/index.js";
import { gradeCall } from "../grade/grade.js";
import { applyJudge } from "../grade/judge/judge.js";
import { allowingForTheFile } from "../import/blind-spots.js";
import { InputError } from "../input/errors.js";
import type { ChatModel } from "../providers/model/types.js";
import { connected, isGradable, isUnscored, wasCut } from "../record/ending.js";
import { type CallRecord, type Grade, isOverheard, showsToolsReachUs } from "../record/record.js";
import type { RunFile, StoredScenario } from "../stats/run-file.js";

export interface GradingModels {
  judge: ChatModel | undefined;
  /** Asked only about what the rules are unsure of. */
  adviser: ChatModel | undefined;
}

export const hasUngraded = ({ assertions }: Grade) => assertions.some(({ verdict }) => verdict === "ungraded");

export class RunGrader {
  /** Agents of which some call has shown that their tool calls reach us. */
  readonly reporting = new Set<string>();
  /** Calls with assertions that stayed ungraded although that was known. */
  readonly #gradedKnowing = new Set<string>();
  /** Calls with no tool call of their own, which were examined for findings when that was known. */
  readonly #examinedKnowing = new Set<string>();
  readonly #states: StateReader;

  constructor(
    private readonly run: Pick<RunFile, "packs" | "scenarios" | "settings">,
    databases: () => Promise<Databases>,
    private readonly models?: GradingModels,
  ) {
    this.#states = new StateReader(databases);
  }

  /** Takes note of what a call shows about its agent, for the grading of the others. */
  learnFrom(record: CallRecord): void {
    if (showsToolsReachUs(record)) this.reporting.add(record.agent.name);
  }

  /** The call lacks its grade or its findings, or more is known now than when it was given them. */
  isOwed(record: CallRecord): boolean {
    return this.#owesGrade(record) || this.#owesFindings(record);
  }

  /** Gives the record what it is owed. A grade that stands is kept, since a judge's costs money. */
  async complete(record: CallRecord): Promise<CallRecord> {
    if (this.#owesGrade(record)) record.grade = await this.#grade(record);
    if (this.#owesFindings(record)) Object.assign(record, await this.#examine(record));
    return record;
  }

  /** The call has no grade, or one that may have lacked only the sign, since given, that tool calls reach us. */
  #owesGrade(record: CallRecord): boolean {
    const { id, grade } = record;
    if (!grade) return isGradable(record) && !isUnscored(record);
    return this.#knowsMoreThan(record) && !this.#gradedKnowing.has(id) && hasUngraded(grade);
  }

  /** A load run's calls outside its sample have no transcript to examine. */
  #owesFindings(record: CallRecord): boolean {
    if (!isGradable(record)) return false;
    return !record.findings || (this.#knowsMoreThan(record) && !this.#examinedKnowing.has(record.id));
  }

  /** A capture or a recording holds no tool calls, whatever the transcripts beside it hold. */
  #toolsReachUsIn(record: CallRecord): boolean {
    return this.reporting.has(record.agent.name) && !isOverheard(record);
  }

  #knowsMoreThan(record: CallRecord): boolean {
    return this.#toolsReachUsIn(record) && !showsToolsReachUs(record) && connected(record) && !wasCut(record);
  }

  async #grade(stored: CallRecord): Promise<Grade> {
    const { record, scenario, context } = this.#settingOf(stored);
    const { pack, toolCallsReachUs } = context;
    const { schema, policy } = pack ?? {};
    const { judge, adviser } = this.models ?? {};
    const { database } = record;
    const facts = record.caller?.facts ?? scenario?.caller.facts ?? {};
    const byRules = await gradeCall(
      record,
      { assertions: scenario?.assertions ?? [], caller: { facts } },
      {
        ...context,
        adviser,
        query: schema && database ? (sql) => this.#states.query(schema, database, sql) : undefined,
      },
    );
    const grade =
      judge && scenario
        ? await applyJudge(byRules, record, scenario, record.policy ?? policy, judge, { toolCallsReachUs })
        : byRules;
    if (toolCallsReachUs && hasUngraded(grade)) this.#gradedKnowing.add(record.id);
    return allowingForTheFile(grade, record, scenario?.assertions ?? []);
  }

  async #examine(stored: CallRecord) {
    const { record, context } = this.#settingOf(stored);
    const found = await findingsOf(record, context);
    if (context.toolCallsReachUs && !showsToolsReachUs(record)) this.#examinedKnowing.add(record.id);
    return found;
  }

  /** The record as its pack reads it, and what the run knows about it. */
  #settingOf(stored: CallRecord) {
    const scenario = this.scenarioOf(stored);
    const pack = this.run.packs.find(({ name }) => name === scenario?.pack);
    const toolCallsReachUs = this.#toolsReachUsIn(stored);
    const { toolTimeUncertaintyMs } = this.run.settings;
    const language = scenario?.language ?? pack?.language ?? stored.language;
    const record = { ...withOwnFailures(stored, pack?.toolFailsWhen), language };
    return { record, scenario, context: { pack, toolCallsReachUs, toolTimeUncertaintyMs } };
  }

  scenarioOf({ id, scenario }: CallRecord): StoredScenario | undefined {
    const found = this.run.scenarios.find((candidate) => candidate.id === scenario?.id);
    if (scenario && !found) throw new InputError(`call ${id} ran the scenario ${scenario.id}, which run.json lacks`);
    return found;
  }
}
