/** The verdicts that each grader has left in a record. A grader is a judge, named by its model, or the rules. */

import { InputError } from "../input/errors.js";
import type { CallRecord, Grade } from "../record/record.js";
import type { StoredRun } from "./entries.js";

export const THE_RULES = "rules";

/** By assertion id; `true` is a pass. What was left ungraded is absent. */
export type Verdicts = ReadonlyMap<string, boolean>;

/** Oldest first. */
export function gradesOf({ earlierGrades = [], grade }: CallRecord): Grade[] {
  return grade ? [...earlierGrades, grade] : earlierGrades;
}

/** From the latest grade in which that grader took part. */
export function verdictsBy(grader: string, record: CallRecord): Verdicts {
  const isRules = grader === THE_RULES;
  const grade = gradesOf(record).findLast(({ judge }) => isRules || judge?.model === grader);
  const verdicts = new Map<string, boolean>();
  for (const assertion of grade?.assertions ?? []) {
    const [byJudge, byRule] = assertion.decidedBy === "judge" ? [assertion, assertion.rule] : [undefined, assertion];
    const verdict = (isRules ? byRule : byJudge)?.verdict ?? "ungraded";
    if (verdict !== "ungraded") verdicts.set(assertion.id, verdict === "pass");
  }
  return verdicts;
}

/** The judge of the runs' present grades, or the rules where there is none. */
export function presentGrader(runs: readonly StoredRun[]): string {
  const judges = new Set(runs.flatMap(({ records }) => records.flatMap(({ grade }) => grade?.judge?.model ?? [])));
  if (judges.size > 1) throw new InputError(`the judges ${[...judges].join(", ")} took part; choose one with --grader`);
  return [...judges][0] ?? THE_RULES;
}

export function checkGrader(grader: string, runs: readonly StoredRun[]): void {
  const grades = runs.flatMap(({ records }) => records.flatMap(gradesOf));
  const known = new Set([THE_RULES, ...grades.flatMap(({ judge }) => judge?.model ?? [])]);
  if (!known.has(grader)) {
    throw new InputError(`"${grader}" has graded none of these calls; their graders are: ${[...known].join(", ")}`);
  }
}
