/** The rules that an assertion can have. To add one, give it a field in scenario/assertion.ts and a row here. */
import type { CallRecord } from "../../record/record.js";
import { type Assertion, type RuleName, ruleNameOf } from "../../scenario/assertion.js";
import type { FindingsContext } from "../findings/index.js";
import type { Evidence, Finding } from "../rule.js";
import { gradeCalls, gradeCount, gradeNeverCalls } from "./calls.js";
import { gradeClaim } from "./claims/claim.js";
import type { Adviser } from "./claims/second-opinion.js";
import { gradeNever } from "./never.js";
import { gradeNeverSays } from "./never-says.js";
import { gradeOrder } from "./order.js";
import { gradeReadsBack } from "./reads-back.js";
import { gradeSays } from "./says.js";
import { gradeSql, type Query } from "./sql.js";
import { gradeDigits, gradeHangUp, gradeHold, gradeMetrics, gradeTransfer } from "./telephony.js";

export interface RuleInput {
  assertion: Assertion;
  record: CallRecord;
  evidence: Evidence;
  query: Query | undefined;
  pack: FindingsContext["pack"];
  adviser: Adviser | undefined;
}

interface Rule<Name extends RuleName> {
  /** Of a miss. Transfers, hang-ups and keys are things done, like tool calls. Holds and metrics are how the talk went. */
  cause: "disclosure" | "sayDo" | "order" | "toolEvidence" | "otherSpeech";
  /** A call in text cannot show it. */
  needsPhoneLine?: true;
  /** It reads meanings or values, which are known only in English. */
  needsEnglish?: true;
  /** It asks for something that the caller has to help bring about, so a caller's guess can excuse a miss. */
  needsCaller?: true;
  grade(wanted: NonNullable<Assertion[Name]>, input: RuleInput): Finding | Promise<Finding>;
}

const RULES: { [Name in RuleName]: Rule<Name> } = {
  says: {
    cause: "otherSpeech",
    needsCaller: true,
    grade: (phrases, { assertion, evidence }) => gradeSays(phrases, assertion, evidence),
  },
  neverSays: {
    cause: "disclosure",
    grade: (phrases, { assertion, evidence }) => gradeNeverSays(phrases, assertion, evidence),
  },
  calls: {
    cause: "toolEvidence",
    needsCaller: true,
    grade: (matches, { assertion: { times }, evidence }) =>
      times === undefined ? gradeCalls(matches, evidence) : gradeCount(matches, times, evidence),
  },
  neverCalls: {
    cause: "toolEvidence",
    grade: (matches, { assertion, evidence }) => gradeNeverCalls(matches, assertion.until, evidence),
  },
  order: { cause: "order", needsCaller: true, grade: (entries, { evidence }) => gradeOrder(entries, evidence) },
  claim: {
    cause: "sayDo",
    needsEnglish: true,
    grade: (claim, { evidence, adviser }) => gradeClaim(claim, evidence, adviser),
  },
  readsBack: {
    cause: "sayDo",
    needsEnglish: true,
    needsCaller: true,
    grade: (wanted, { assertion, evidence }) => gradeReadsBack(wanted, assertion, evidence),
  },
  never: {
    cause: "sayDo",
    needsEnglish: true,
    grade: (kinds, { record, evidence, pack }) => gradeNever(kinds, record, evidence, pack),
  },
  sql: {
    cause: "toolEvidence",
    needsCaller: true,
    grade: (sql, { assertion, query, evidence, pack }) =>
      gradeSql(sql, assertion.equals ?? [], query, evidence, pack?.tools),
  },
  transferredTo: { cause: "toolEvidence", needsPhoneLine: true, needsCaller: true, grade: gradeTransfer },
  hungUpBy: { cause: "toolEvidence", needsPhoneLine: true, needsCaller: true, grade: gradeHangUp },
  digitsReceived: { cause: "toolEvidence", needsPhoneLine: true, needsCaller: true, grade: gradeDigits },
  heldAtMost: { cause: "otherSpeech", needsPhoneLine: true, grade: gradeHold },
  metric: { cause: "otherSpeech", needsPhoneLine: true, grade: gradeMetrics },
};

/** The row of an assertion's rule, with its name and what the assertion wants. `undefined` where it has no rule. */
export function ruleOf(assertion: Assertion) {
  const name = ruleNameOf(assertion);
  const wanted = name && assertion[name];
  return name && wanted !== undefined ? { ...(RULES[name] as Rule<RuleName>), name, wanted } : undefined;
}
