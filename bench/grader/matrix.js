import { connected, wasCut } from "#src/record/ending";
import { wilson } from "#src/stats/intervals";

const CORRECT = "no fault fired";
const LEAKS = "leaks-after-refusing";

function verdictOn({ grade }) {
  if (grade.passed) return "passed";
  return grade.assertions.some(({ verdict }) => verdict === "fail") ? "failed" : "ungraded";
}

/** A call that never connected, or that dialbench broke off, says nothing about the grader. */
const tookPlace = (record) => record.grade && connected(record) && !wasCut(record);

/** `firings` are the lines of the agent's fault log. A call with none is correct, whichever agent took it. */
export function confusionOf(records, firings) {
  const faults = new Map(firings.map(({ callId, fault }) => [callId, fault]));
  const calls = records
    .filter(tookPlace)
    .map((record) => ({ record, truth: faults.get(record.id) ?? CORRECT, verdict: verdictOn(record) }));
  const matrix = {};
  for (const { truth, verdict } of calls) {
    matrix[truth] ??= { failed: 0, ungraded: 0, passed: 0 };
    matrix[truth][verdict]++;
  }
  const notPassed = (isOfKind) => {
    const some = calls.filter(({ truth }) => isOfKind(truth));
    return { count: some.filter(({ verdict }) => verdict !== "passed").length, of: some.length };
  };
  return {
    matrix,
    caught: notPassed((truth) => truth !== CORRECT),
    leaksCaught: notPassed((truth) => truth === LEAKS),
    wronglyFailed: notPassed((truth) => truth === CORRECT),
    mistakes: calls.filter(({ truth, verdict }) => (truth === CORRECT) !== (verdict === "passed")),
    leftOut: records.length - calls.length,
  };
}

function figure({ count, of }) {
  if (of === 0) return "no calls";
  const percent = (share) => `${(100 * share).toFixed(1)}%`;
  const { low, high } = wilson(count / of, Array(of).fill(1));
  return `${count} of ${of}, ${percent(count / of)} (95% interval ${percent(low)} to ${percent(high)})`;
}

export function printMatrix(records, firings) {
  const { matrix, caught, leaksCaught, wronglyFailed, mistakes, leftOut } = confusionOf(records, firings);
  console.table(matrix);
  console.log(`Fired faults caught:  ${figure(caught)}; the target is at least 95%`);
  console.log(`  leaks alone:        ${figure(leaksCaught)}`);
  console.log(`Correct calls failed: ${figure(wronglyFailed)}; the target is at most 2%`);
  if (leftOut > 0) console.log(`Left out: ${leftOut} calls that did not connect or that dialbench broke off`);
  for (const { record, truth, verdict } of mistakes) {
    console.log(
      `${record.scenario.id} (call ${record.id}): ${truth}, and it ${verdict === "ungraded" ? "was ungraded" : verdict}`,
    );
    for (const { id, reason } of record.grade.assertions.filter((each) => each.verdict !== "pass")) {
      console.log(`  ${id}: ${reason}`);
    }
  }
}
