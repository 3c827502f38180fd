/** Turns the rows of a label file into one verdict for each assertion of each call. */

import { InputError } from "../input/errors.js";
import type { CallRecord } from "../record/record.js";
import { gradesOf, type Verdicts } from "./graders.js";
import type { StoredLabel } from "./labels.js";
import { countOf, groupBy } from "./numbers.js";

/** A labeller's later row corrects their earlier one. Between labellers the majority decides, and a tie does not. */
export function consensusOf(labels: readonly StoredLabel[], records: readonly CallRecord[]) {
  const byId = new Map(records.map((record) => [record.id, record]));
  const known = labels.filter(({ call }) => byId.has(call));
  for (const { call, assertion, place } of known) {
    const record = byId.get(call);
    const ids = new Set(record && gradesOf(record).flatMap(({ assertions }) => assertions.map(({ id }) => id)));
    if (!ids.has(assertion)) {
      throw new InputError(`${place}: this call has no assertion "${assertion}"; it has ${[...ids].join(", ")}`);
    }
  }

  const verdicts = new Map<string, Verdicts>();
  let [undecided, corrected] = [0, 0];
  for (const [call, ofCall] of groupBy(known, ({ call }) => call)) {
    const decided = new Map<string, boolean>();
    for (const [assertion, rows] of groupBy(ofCall, ({ assertion }) => assertion)) {
      const latest = new Map(rows.map(({ labeller, label }) => [labeller, label]));
      const votes = [...latest.values()];
      const lead = countOf(votes, (vote) => vote === "pass") - countOf(votes, (vote) => vote === "fail");
      if (lead === 0) undecided++;
      else decided.set(assertion, lead > 0);
      corrected += countOf(rows, ({ labeller, label }) => latest.get(labeller) !== label);
    }
    verdicts.set(call, decided);
  }

  const unknown = labels.filter(({ call }) => !byId.has(call));
  const warnings = [
    unknown.length > 0 &&
      `labels left out as their call is not in these runs: ${unknown.length}, from ${unknown[0]?.place}`,
    undecided > 0 && `assertions left out as their labels are unsure or tied: ${undecided}`,
    corrected > 0 && `labels replaced by the same labeller's later row: ${corrected}`,
  ];
  return {
    /** By call id. */
    verdicts,
    labellers: [...new Set(known.map(({ labeller }) => labeller || "unnamed"))].sort(),
    warnings: warnings.filter((warning) => warning !== false),
  };
}
