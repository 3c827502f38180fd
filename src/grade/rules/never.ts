import type { FindingKind } from "../../record/findings.js";
import type { CallRecord } from "../../record/record.js";
import { ExaminedCall, type PackOutline } from "../findings/call.js";
import { lookFor } from "../findings/index.js";
import { type Evidence, type Finding, fail, pass, ungraded, worstOf } from "../rule.js";

export async function gradeNever(
  kinds: FindingKind[],
  record: CallRecord,
  evidence: Evidence,
  pack: PackOutline | undefined,
): Promise<Finding> {
  const call = new ExaminedCall(record, evidence, pack);
  const verdicts: Finding[] = [];
  for (const kind of kinds) {
    const { found, doubted, blindSpot } = await lookFor(kind, call);
    verdicts.push(
      ...found.map(({ reason, cited }) => fail(`${kind}: ${reason}`, cited)),
      ...doubted.map(({ reason, cited, doubt }) =>
        ungraded(`${kind} cannot be told, since ${doubt}. ${reason}`, cited),
      ),
    );
    if (blindSpot) verdicts.push(ungraded(`${kind} cannot be told, since ${blindSpot}.`));
  }
  return worstOf(verdicts) ?? pass(`The call has no ${kinds.join(" and no ")}.`);
}
