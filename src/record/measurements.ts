/** What was measured on the wire, pooled over calls. The part of a summary that needs no grade. */

import { z } from "zod";
import { distribution, distributionOf, figure } from "./distribution.js";
import { disturbedTurnsOf } from "./metrics.js";
import { type CallRecord, isInText } from "./record.js";

export const measurements = z.object({
  answerMs: distribution,
  timeToFirstAudioMs: distribution,
  responseLatencyMs: distribution.extend({ unanswered: z.number(), overlapped: z.number() }),
  realAnswerMs: distribution,
  longestGapMs: distribution,
  toolLatencyMs: distribution,
  deadAirMs: distribution,
  talkOverMs: distribution,
  yieldRate: figure,
  yieldLatencyMs: distribution,
  selectivity: figure,
  agentInterruptionRate: figure,
  loss: distribution,
  jitterMs: distribution,
  roundTripMs: distribution,
  mos: distribution,
  /** Calls that dialbench disturbed. They are in none of the figures above. */
  disturbed: z.number(),
  /** Greetings and turns of the other calls that it disturbed. Only their own figures are left out. */
  disturbedTurns: z.number().default(0),
});

export type Measurements = z.infer<typeof measurements>;

const share = (part: number, whole: number) => (whole > 0 ? part / whole : null);
const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);

export function measurementsOf(records: readonly CallRecord[]): Measurements {
  const onWire = records.filter((record) => !isInText(record));
  const undisturbed = onWire.filter(({ harness }) => !harness?.disturbed);
  const metrics = undisturbed.map((record) => record.metrics);
  const ofQuality = (name: "loss" | "jitterMs" | "roundTripMs" | "mos", decimals?: number) => {
    const measured = undisturbed.map(({ quality }) => quality?.[name]);
    return distributionOf(measured, decimals);
  };
  const turns = metrics.flatMap((each) => each.turns);
  const interruptions = metrics.flatMap((each) => each.interruptions);
  const yielded = interruptions.filter((each) => each.yielded);
  const backchannels = metrics.flatMap((each) => each.backchannels);
  const tools = undisturbed
    .flatMap(({ events }) => events.filter((event) => event.type === "tool"))
    .filter(({ timeSource }) => timeSource !== "post-call" && timeSource !== "transcript");
  const ordinaryTurns = undisturbed.flatMap(({ events }) =>
    events.filter((event) => event.type === "speech" && event.speaker === "caller" && !event.manner),
  );
  return {
    answerMs: distributionOf(metrics.map((each) => each.answerMs)),
    timeToFirstAudioMs: distributionOf(metrics.map((each) => each.timeToFirstAudioMs)),
    responseLatencyMs: {
      ...distributionOf(metrics.flatMap((each) => each.responseLatenciesMs)),
      unanswered: sum(metrics.map((each) => each.unansweredTurns)),
      overlapped: sum(metrics.map((each) => each.overlappedTurns)),
    },
    realAnswerMs: distributionOf(turns.map((turn) => turn.realAnswerMs)),
    longestGapMs: distributionOf(turns.map((turn) => turn.longestGapMs)),
    toolLatencyMs: distributionOf(tools.map(({ startMs, atMs }) => (startMs === undefined ? null : atMs - startMs))),
    deadAirMs: distributionOf(metrics.map((each) => each.deadAirMs)),
    talkOverMs: distributionOf(metrics.map((each) => each.talkOverMs)),
    yieldRate: share(yielded.length, interruptions.length),
    yieldLatencyMs: distributionOf(yielded.map((each) => each.stopMs)),
    selectivity: share(backchannels.filter((each) => each.talkedThrough).length, backchannels.length),
    agentInterruptionRate: share(sum(metrics.map((each) => each.agentInterruptions)), ordinaryTurns.length),
    loss: ofQuality("loss", 4),
    jitterMs: ofQuality("jitterMs"),
    roundTripMs: ofQuality("roundTripMs"),
    mos: ofQuality("mos", 2),
    disturbed: onWire.length - undisturbed.length,
    disturbedTurns: metrics.flatMap(disturbedTurnsOf).length,
  };
}

/** How dialbench kept some of a call's values out of the figure that a threshold names, if it did. */
export function gapInFigure(threshold: string, { metrics, harness, events }: CallRecord): string | undefined {
  const hasUnmeasured = (manner: string, measured: readonly unknown[]) =>
    harness?.stalls &&
    events.filter((event) => event.type === "speech" && event.manner === manner).length > measured.length;
  const overlap = "it stood still while the caller spoke over the agent";
  if (/\btimeToFirstAudioMs\b/.test(threshold)) return metrics.greetingDisturbed;
  if (/\byield/.test(threshold)) return hasUnmeasured("interruption", metrics.interruptions) ? overlap : undefined;
  if (/\bselectivity\b/.test(threshold))
    return hasUnmeasured("backchannel", metrics.backchannels) ? overlap : undefined;
  if (!/\b(responseLatencyMs|realAnswerMs|longestGapMs)\.(?!unanswered|overlapped)/.test(threshold)) return undefined;
  return metrics.turns.find(({ disturbed }) => disturbed)?.disturbed;
}
