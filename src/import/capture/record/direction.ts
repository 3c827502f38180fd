/** Hears one end's audio, from the flows of RTP that its call was given. */
import { type Announced, type OverheardReport, OverheardStream, Track } from "../../../../media/index.js";
import type { AudioDescription } from "../../../../sip/index.js";
import type { LineEvent } from "../../../line/line.js";
import { coveredMs, lengthOf } from "../../../record/intervals.js";
import type { Flow } from "../calls/flow.js";
import { keyOf } from "../network/transit.js";
import { accepted, holdsOf } from "./course.js";
import { type End, type Leg, otherEnd } from "./legs.js";

export interface Direction extends OverheardReport {
  leg: Leg;
  track: Track;
  events: LineEvent[];
  isEncrypted: boolean;
  /** Why the SDP gave no key, if it gave none. */
  keyFault: string | undefined;
}

export interface Span {
  zeroMs: number;
  answerAtMs: number | undefined;
  endMs: number;
  sampleRateHz: number;
}

/** `legs` are in order of preference. A later one is tried where the audio is missing or cannot be read. */
export function hearEnd(end: End, legs: readonly Leg[], flows: readonly Flow[], span: Span): Direction | undefined {
  let best: Direction | undefined;
  for (const leg of legs) {
    const own = flowsFrom(end, leg, flows);
    const heard = own.length > 0 ? replay(end, leg, own, span) : undefined;
    if (heard && heard.audio.decoded > 0) return heard;
    if (heard && heard.packets.received > 0) best ??= heard;
  }
  return best;
}

export const descriptionsBy = (end: End, leg: Leg): AudioDescription[] =>
  leg.signals.flatMap(({ by, audio }) => (by === end && audio ? audio : []));

/**
 * Behind a NAT, or from a server with several addresses, the SDP names only one end of a flow. Such a flow counts
 * unless a better named one ran at the same time: then it is a copy, or a stranger's.
 */
function flowsFrom(end: End, leg: Leg, flows: readonly Flow[]): Flow[] {
  const addressesOf = (each: End) => new Set(descriptionsBy(each, leg).map(keyOf));
  const [sources, targets] = [addressesOf(end), addressesOf(otherEnd(end))];
  const fitOf = ({ from, to }: Flow) => (targets.has(keyOf(to)) ? 2 : 0) + (sources.has(keyOf(from)) ? 1 : 0);
  return flows.filter((flow) => {
    const better = flows.filter((other) => fitOf(other) > fitOf(flow));
    return fitOf(flow) > 0 && coveredMs(flow, better) <= lengthOf([flow]) / 2;
  });
}

function replay(end: End, leg: Leg, flows: readonly Flow[], span: Span): Direction {
  const { zeroMs, answerAtMs, endMs, sampleRateHz } = span;
  const events: LineEvent[] = [];
  const track = new Track(sampleRateHz, zeroMs);
  const stream = new OverheardStream(track, {
    onAudible() {},
    onQuiet: (sounds) => events.push({ type: "quiet", sounds }),
    onKey: (press) => events.push({ type: "key", press }),
  });
  const announcements = announcementsOf(end, leg);
  const steps = announcements.map(({ atMs, ...announced }) => ({ atMs, take: () => stream.announce(announced, atMs) }));
  if (answerAtMs !== undefined) steps.push({ atMs: answerAtMs, take: () => stream.answered(answerAtMs) });
  steps.sort((a, b) => a.atMs - b.atMs);

  const packets = flows.flatMap((flow) => [...flow.packets()]).filter(({ atMs }) => atMs >= zeroMs && atMs <= endMs);
  for (const packet of packets.sort((a, b) => a.atMs - b.atMs)) {
    while (steps[0] && steps[0].atMs <= packet.atMs) steps.shift()?.take();
    const { bytes, from, atMs, isCut } = packet.read();
    stream.receive(bytes, from, atMs, isCut);
  }
  const offered = descriptionsBy(end, leg).flatMap(({ srtp }) => srtp ?? []);
  const hasKey = offered.some(({ keys }) => keys.length > 0);
  return {
    ...stream.close(endMs),
    ...{ leg, track, events },
    isEncrypted: announcements.some(({ keys }) => keys),
    keyFault: hasKey ? undefined : (offered[0]?.faults[0] ?? "its SDP is not in the capture"),
  };
}

/** Media outruns signalling, so each end's first description holds from the start. */
function announcementsOf(end: End, leg: Leg): (Announced & { atMs: number })[] {
  let [own, other] = [descriptionsBy(end, leg)[0], descriptionsBy(otherEnd(end), leg)[0]];
  const holds = holdsOf(leg, end);
  const announcedAt = (atMs: number) => ({
    atMs,
    source: own,
    // A sender uses its listener's payload numbers, or at times its own.
    formats: [...(own?.formats ?? []), ...(other?.formats ?? [])],
    keys: [own, other].every((each) => !each || each.srtp) ? (own?.srtp?.keys ?? []) : undefined,
    held: holds.findLast((hold) => hold.atMs <= atMs)?.held ?? false,
  });
  const announcements = [announcedAt(0)];
  for (const { by, audio, atMs } of accepted(leg)) {
    if (!audio) continue;
    [own, other] = by === end ? [audio, other] : [own, audio];
    announcements.push(announcedAt(atMs));
  }
  return announcements;
}
