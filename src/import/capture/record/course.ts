/** How a call went, by the signalling on one of its legs. */
import { readDigit, referTarget, valuesOf } from "../../../../sip/index.js";
import type { Ending, LineEvent } from "../../../line/line.js";
import type { CallRecord } from "../../../record/record.js";
import { isFinal, isRequest, isSuccess } from "../calls/signal.js";
import type { End, Leg, Sent } from "./legs.js";

/** RFC 3261's longest transaction. A call that was quiet for longer when the capture ended was not cut off by that. */
const GIVEN_UP_MS = 32_000;

export interface Course {
  status: CallRecord["connection"]["status"];
  sipStatus: number | null;
  ringAtMs: number | undefined;
  answerAtMs: number | undefined;
  ending: Ending;
}

export interface Viewpoint {
  agent: End;
  /** When the call was last seen, and when the capture was. */
  lastMs: number;
  captureMs: number;
  /** The capture holds RTP of this call. */
  hasMedia: boolean;
}

export function courseOf(leg: Leg, viewpoint: Viewpoint): Course {
  const responses = leg.signals.filter(({ transaction, status }) => status && transaction === leg.invite.transaction);
  const { final } = leg;
  const answerAtMs = final && isSuccess(final) ? final.atMs : undefined;
  const ending = answerAtMs === undefined ? failureOf(leg, responses, viewpoint) : hangUpOf(leg, viewpoint);
  const failure = ending.reason === "rejected" || ending.reason === "unreachable" ? ending.reason : "no-answer";
  return {
    status: answerAtMs === undefined ? failure : "answered",
    sipStatus: (final ?? responses.at(-1))?.status ?? null,
    ringAtMs: responses.find(({ status = 0 }) => status >= 180 && status < 200)?.atMs,
    answerAtMs,
    ending,
  };
}

const speakerAt = (end: End, { agent }: Viewpoint) => (end === agent ? "agent" : "caller");

const captureEnded = ({ captureMs, lastMs }: Viewpoint): Ending => ({
  by: "harness",
  reason: "interrupted",
  detail: "the capture ends before this call does",
  atMs: Math.min(Math.max(captureMs, lastMs), lastMs + GIVEN_UP_MS),
});

function failureOf({ signals, final }: Leg, responses: readonly Sent[], viewpoint: Viewpoint): Ending {
  const cancel = signals.find((signal) => isRequest(signal, "CANCEL") || isRequest(signal, "BYE"));
  if (cancel && cancel.atMs <= (final?.atMs ?? Infinity)) {
    const detail = "it was given up before anybody answered";
    return { by: speakerAt("calling", viewpoint), reason: "no-answer", detail, atMs: cancel.atMs };
  }
  if (final && "status" in final.message) {
    const detail = `rejected with ${final.message.status} ${final.message.reason}`;
    return { by: speakerAt("answering", viewpoint), reason: "rejected", detail, atMs: final.atMs };
  }
  if (viewpoint.captureMs - viewpoint.lastMs < GIVEN_UP_MS) return captureEnded(viewpoint);
  const [reason, what] =
    responses.length > 0 ? (["no-answer", "final response"] as const) : (["unreachable", "response"] as const);
  return { by: "network", reason, detail: `the capture holds no ${what} to the INVITE`, atMs: viewpoint.lastMs };
}

function hangUpOf(leg: Leg, viewpoint: Viewpoint): Ending {
  const bye = leg.signals.find((signal) => isRequest(signal, "BYE"));
  if (!bye) {
    if (!viewpoint.hasMedia || viewpoint.captureMs - viewpoint.lastMs < GIVEN_UP_MS) return captureEnded(viewpoint);
    const detail = "its packets stop, and the capture holds no BYE";
    return { by: "network", reason: "media-stopped", detail, atMs: viewpoint.lastMs };
  }
  const { atMs } = bye;
  const refer = accepted(leg).findLast((signal) => isRequest(signal, "REFER") && signal.by === viewpoint.agent);
  const outcome = leg.signals.findLast((signal) => isRequest(signal, "NOTIFY") && signal.by !== viewpoint.agent);
  const hasFailed = /^SIP\/2\.0 [3-6]/.test(outcome?.message.body ?? "");
  if (refer && !hasFailed) return { by: "agent", reason: "transferred", atMs };
  return bye.by === viewpoint.agent
    ? { by: "agent", reason: "hung-up", atMs }
    : { by: "caller", reason: "finished", atMs };
}

/** A leg's messages, without retransmissions, and without the later requests that were refused. */
export function accepted({ signals, invite }: Leg): Sent[] {
  const refused = new Set(signals.filter((each) => isFinal(each) && !isSuccess(each)).map((each) => each.transaction));
  refused.delete(invite.transaction);
  const seen = new Set<string>();
  return signals.filter(({ text, transaction }) => !refused.has(transaction) && !seen.has(text) && seen.add(text));
}

/** What one end did by signalling: its keys, its transfers and the times at which it put the other on hold. */
export function actionsOf(leg: Leg, end: End): LineEvent[] {
  const holds = holdsOf(leg, end).map((hold): LineEvent => ({ type: "hold", ...hold }));
  const requests = accepted(leg).filter(({ by, status }) => by === end && status === undefined);
  const others = requests.flatMap(({ method, message: { fields, body }, atMs }): LineEvent[] => {
    const header = (name: string) => valuesOf(fields, name)[0] ?? "";
    const target = method === "REFER" && referTarget(header("refer-to"));
    if (target) return [{ type: "transfer", target, atMs }];
    const digit = method === "INFO" && readDigit(header("content-type"), body);
    if (!digit) return [];
    return [{ type: "key", press: { key: digit.key, startMs: atMs - digit.durationMs, endMs: atMs, byInfo: true } }];
  });
  return [...holds, ...others];
}

/** An end that takes no audio holds the call, unless the other end has just said that it will send none. */
export function holdsOf(leg: Leg, end: End): { held: boolean; atMs: number }[] {
  const changes: { held: boolean; atMs: number }[] = [];
  let otherSends = true;
  for (const { by, audio, atMs, status } of accepted(leg)) {
    if (!audio) continue;
    if (by !== end) otherSends = audio.sends;
    const held = !audio.receives && (otherSends || status === undefined);
    // Ringback is often sent one way.
    const isEarly = atMs < (leg.final?.atMs ?? Infinity);
    if (by === end && !isEarly && held !== (changes.at(-1)?.held ?? false)) changes.push({ held, atMs });
  }
  return changes;
}
