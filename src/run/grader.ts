/** Grades stored records. A live run and `dialbench grade` both come through here, so they cannot disagree. */

import type { Databases } from "../database/databases.js";
import { StateReader } from "../database/state-reader.js";
import { withOwnFailures } from "../grade/evidence/patterns.js";
import { gradeCall } from "../grade/grade.js";
import { applyJudge } from "../grade/judge/judge.js";
import { InputError } from "../input/errors.js";
import type { ChatModel } from "../providers/model/open.js";
import { type CallRecord, type Grade, showsToolsReachUs } from "../record/record.js";
import type { RunFile, StoredScenario } from "../stats/run-file.js";

export interface GradingModels {
  judge: ChatModel | undefined;
  /** Asked only about what the rules are unsure of. */
  adviser: ChatModel | undefined;
}

export class RunGrader {
  /** Agents of which some call has shown that their tool calls reach us. */
  readonly #reporting = new Set<string>();
  readonly #states: StateReader;

  constructor(
    private readonly run: Pick<RunFile, "packs" | "scenarios" | "settings">,
    databases: () => Promise<Databases>,
    private readonly models?: GradingModels,
  ) {
    this.#states = new StateReader(databases);
  }

  /** Takes note of what a call shows about its agent, for the grading of the others. */
  witness(record: CallRecord): void {
    if (showsToolsReachUs(record)) this.vouchFor(record.agent);
  }

  /** For what a call on another node has shown. */
  vouchFor(agent: CallRecord["agent"]): void {
    this.#reporting.add(agent.name);
  }

  reports(agent: CallRecord["agent"]): boolean {
    return this.#reporting.has(agent.name);
  }

  async grade(stored: CallRecord): Promise<Grade> {
    const scenario = this.scenarioOf(stored);
    const { schema, policy, toolFailsWhen } = this.run.packs.find(({ name }) => name === scenario?.pack) ?? {};
    const record = withOwnFailures(stored, toolFailsWhen);
    const toolCallsReachUs = this.reports(record.agent);
    const { judge, adviser } = this.models ?? {};
    const { database } = record;
    const facts = record.caller?.facts ?? scenario?.caller.facts ?? {};
    const byRules = await gradeCall(
      record,
      { assertions: scenario?.assertions ?? [], caller: { facts } },
      {
        toolCallsReachUs,
        adviser,
        toolTimeUncertaintyMs: this.run.settings.toolTimeUncertaintyMs,
        query: schema && database ? (sql) => this.#states.query(schema, database, sql) : undefined,
      },
    );
    if (!judge || !scenario) return byRules;
    return applyJudge(byRules, record, scenario, record.policy ?? policy, judge, { toolCallsReachUs });
  }

  scenarioOf({ id, scenario }: CallRecord): StoredScenario | undefined {
    const found = this.run.scenarios.find((candidate) => candidate.id === scenario?.id);
    if (scenario && !found) throw new InputError(`call ${id} ran the scenario ${scenario.id}, which run.json lacks`);
    return found;
  }
}
