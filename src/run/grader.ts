/** Grades stored records. A live run and `dialbench grade` both come through here, so they cannot disagree. */

import type { Databases } from "../database/databases.js";
import { StateReader } from "../database/state-reader.js";
import { withOwnFailures } from "../grade/evidence/patterns.js";
import { gradeCall } from "../grade/grade.js";
import { applyJudge } from "../grade/judge/judge.js";
import { allowingForTheFile } from "../import/blind-spots.js";
import { InputError } from "../input/errors.js";
import type { ChatModel } from "../providers/model/open.js";
import { connected, isGradable, wasCut } from "../record/ending.js";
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

  /** The call has no grade, or one that may have lacked only the sign, since given, that tool calls reach us. */
  owesGrade(record: CallRecord): boolean {
    const { id, agent, grade } = record;
    if (!grade) return isGradable(record);
    const knowsMore = this.reporting.has(agent.name) && !showsToolsReachUs(record) && !this.#gradedKnowing.has(id);
    return knowsMore && connected(record) && !wasCut(record) && hasUngraded(grade);
  }

  async grade(stored: CallRecord): Promise<Grade> {
    const scenario = this.scenarioOf(stored);
    const { schema, policy, toolFailsWhen } = this.run.packs.find(({ name }) => name === scenario?.pack) ?? {};
    const record = withOwnFailures(stored, toolFailsWhen);
    const toolCallsReachUs = this.reporting.has(record.agent.name) && !isOverheard(record);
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
    const grade =
      judge && scenario
        ? await applyJudge(byRules, record, scenario, record.policy ?? policy, judge, { toolCallsReachUs })
        : byRules;
    if (toolCallsReachUs && hasUngraded(grade)) this.#gradedKnowing.add(record.id);
    return allowingForTheFile(grade, record, scenario?.assertions ?? []);
  }

  scenarioOf({ id, scenario }: CallRecord): StoredScenario | undefined {
    const found = this.run.scenarios.find((candidate) => candidate.id === scenario?.id);
    if (scenario && !found) throw new InputError(`call ${id} ran the scenario ${scenario.id}, which run.json lacks`);
    return found;
  }
}
