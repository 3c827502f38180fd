/** Rules about what happened on the line. */

import { isTarget } from "../../line/sip/target.js";
import { gapsIn, type Interval } from "../../record/intervals.js";
import { gapInFigure, measurementsOf } from "../../record/measurements.js";
import { holdsIn } from "../../record/metrics.js";
import type { CallRecord } from "../../record/record.js";
import { UNTIMED_TURN } from "../../record/stalls.js";
import { readThreshold } from "../../record/thresholds.js";
import { type Finding, fail, failSoFar, openUntil, pass, ungraded, worstOf } from "../rule.js";

const indexed = ({ events }: CallRecord) => events.map((event, index) => ({ ...event, index }));

export function gradeTransfer(targets: readonly string[], { record }: { record: CallRecord }): Finding {
  const transfers = indexed(record).filter((event) => event.type === "transfer");
  const right = transfers.find(({ target }) => targets.some((wanted) => isTarget(target, wanted)));
  if (right) return pass(`The agent transferred the call to ${right.target}.`, [right]);
  if (transfers.length === 0) return openUntil(Infinity, failSoFar("The agent never transferred the call."));
  const actual = transfers.map(({ target }) => target).join(" and ");
  const wrong = fail(`The agent transferred the call to ${actual}, not to ${targets.join(" or ")}.`, transfers);
  return openUntil(Math.max(...transfers.map(({ atMs }) => atMs)), wrong);
}

export function gradeHangUp(wanted: "agent" | "caller", { record }: { record: CallRecord }): Finding {
  const { by, reason } = record.end;
  const last = indexed(record).slice(-1);
  if (by === wanted) return pass(`The ${by} hung up.`, last);
  const what = by === "agent" || by === "caller" ? `The ${by} hung up` : `The ${by} ended the call (${reason})`;
  return openUntil(Infinity, failSoFar(`${what}, not the ${wanted}.`, last));
}

/** Music during a signalled hold is the same hold. */
export function gradeHold(limitS: number, { record }: { record: CallRecord }): Finding {
  const holds = holdsIn(record.events);
  const call = { startMs: 0, endMs: Math.max(record.end.atMs, ...holds.map(({ endMs }) => endMs)) };
  const [longest] = gapsIn(call, gapsIn(call, holds)).sort((a, b) => b.endMs - b.startMs - (a.endMs - a.startMs));
  if (!longest) return pass("The call was never on hold.");
  const isPart = ({ startMs, endMs }: Interval) => startMs >= longest.startMs && endMs <= longest.endMs;
  const cited = holds.filter(isPart).map((hold) => ({ index: record.events.indexOf(hold) }));
  const heldMs = longest.endMs - longest.startMs;
  const reason = `The longest hold lasted ${(heldMs / 1000).toFixed(1)} s, and ${limitS} s is allowed.`;
  return heldMs <= limitS * 1000 ? pass(reason, cited) : fail(reason, cited);
}

export function gradeDigits(wanted: string, { record }: { record: CallRecord }): Finding {
  const presses = indexed(record)
    .filter((event) => event.type === "dtmf")
    .filter(({ speaker }) => speaker === "agent");
  const pressed = presses.map(({ digits }) => digits).join("");
  if (pressed === wanted) return pass(`The agent pressed ${wanted}.`, presses);
  const reason = `The agent pressed ${pressed || "no keys"}, not ${wanted}.`;
  if (wanted.startsWith(pressed)) return openUntil(Infinity, failSoFar(reason, presses));
  return openUntil(Math.max(...presses.map(({ startMs }) => startMs)), fail(reason, presses));
}

export function gradeMetrics(expressions: readonly string[], { record }: { record: CallRecord }): Finding {
  if (record.harness?.disturbed) return ungraded(`dialbench disturbed the call: ${record.harness.disturbed}.`);
  const figures = measurementsOf([record]);
  const events = indexed(record);
  const findings = expressions.map((expression) => {
    const { path, actual, passed } = readThreshold(expression, figures);
    const cited = eventsBehind(path, record).flatMap((index) => events[index] ?? []);
    const gap = gapInFigure(expression, record);
    // Only a limit on the slowest turn can be broken whatever the missing one held.
    const isBrokenAnyway = actual !== null && !passed && /\.max\s*</.test(expression);
    if (gap && !isBrokenAnyway) return ungraded(`${UNTIMED_TURN}: ${gap}.`);
    if (actual === null) return failSoFar(`${path} could not be measured in this call.`);
    return (passed ? pass : fail)(`${path} was ${actual}, and must be ${expression.replace(path, "").trim()}.`, cited);
  });
  return worstOf(findings) ?? pass(findings.map(({ reason }) => reason).join(" "), citedBy(findings));
}

const citedBy = (findings: readonly Finding[]) =>
  findings.flatMap(({ evidence }) => evidence.map((index) => ({ index })));

/** The moments to listen to: the slowest turn for a latency, and each overlap for a duplex figure. */
function eventsBehind(path: string, { metrics, events }: CallRecord): number[] {
  if (path.startsWith("yield")) return metrics.interruptions.map(({ event }) => event);
  if (path.startsWith("selectivity")) return metrics.backchannels.map(({ event }) => event);
  if (path.startsWith("timeToFirstAudio")) {
    return [events.findIndex((event) => event.type === "speech" && event.speaker === "agent")];
  }
  if (/\.(?:unanswered|overlapped)$/.test(path)) {
    return metrics.turns.filter(({ outcome }) => path.endsWith(outcome)).map(({ event }) => event);
  }
  if (path.startsWith("toolLatency")) {
    const tookMs = (event: CallRecord["events"][number]) =>
      event.type === "tool" ? event.atMs - (event.startMs ?? event.atMs) : -1;
    const [slowest] = events.toSorted((a, b) => tookMs(b) - tookMs(a));
    return slowest?.type === "tool" ? [events.indexOf(slowest)] : [];
  }
  const fields = {
    responseLatencyMs: "responseMs",
    realAnswerMs: "realAnswerMs",
    longestGapMs: "longestGapMs",
    deadAirMs: "longestGapMs",
  } as const;
  const field = Object.entries(fields).find(([name]) => path.startsWith(name))?.[1];
  const [slowest] = field ? metrics.turns.toSorted((a, b) => (b[field] ?? 0) - (a[field] ?? 0)) : [];
  return slowest ? [slowest.event] : [];
}
