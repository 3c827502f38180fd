/** A captured call as a record, measured where the capture comes nearest to the person on the line. */
import { findCodec } from "../../../../media/index.js";
import { maskSecrets } from "../../../../sip/index.js";
import { SipTrace } from "../../../call/sip-trace.js";
import { roundMs } from "../../../record/intervals.js";
import { type CallRecord, FORMAT_VERSION } from "../../../record/record.js";
import { type HeardCall, IMPORTED_NAME, type PendingCall, recordId, type Transcribe } from "../../reader.js";
import { conversationOf, type Speaker } from "../../sound/conversation.js";
import { MAX_CALL_HOURS, MAX_CALL_MS } from "../../sound/limits.js";
import type { CapturedCall } from "../calls/captured-call.js";
import { actionsOf, type Course, courseOf } from "./course.js";
import { type Direction, descriptionsBy, hearEnd } from "./direction.js";
import { gapsInAudio } from "./gaps.js";
import { type End, inOrderSent, type Leg, legsOf, otherEnd, type Sent } from "./legs.js";

export interface Circumstances {
  file: string;
  agent: End;
  /** How far the capture had got when the call was taken to be over. */
  captureMs: number;
}

export function callInCapture(call: CapturedCall, circumstances: Circumstances): PendingCall {
  const { callId } = call.invite.message;
  const id = recordId(callId, "capture");
  const source = { file: circumstances.file, id: callId };
  return {
    id,
    agentSide: circumstances.agent,
    span: { startMs: call.startMs, endMs: Math.min(call.lastMs, call.startMs + MAX_CALL_MS) },
    hear: (transcribe) => hear(call, { id, source }, circumstances, transcribe),
  };
}

async function hear(
  call: CapturedCall,
  names: Pick<CallRecord, "id" | "source">,
  { agent, captureMs }: Circumstances,
  transcribe: Transcribe | undefined,
): Promise<HeardCall> {
  const signals = inOrderSent(call.signals);
  const legs = agent === "answering" ? legsOf(signals) : legsOf(signals).reverse();
  const [nearest] = legs;
  if (!nearest) throw new Error("a captured call begins with an INVITE");
  const zeroMs = Math.min(nearest.invite.atMs, signals.find(({ method }) => method === "INVITE")?.atMs ?? Infinity);
  const course = courseOf(nearest, { agent, captureMs, lastMs: call.lastMs, hasMedia: call.flows.size > 0 });
  const { answerAtMs, ringAtMs } = course;
  const ending = withinLimits(course, call, zeroMs);
  const codec = agreedCodec(nearest);
  const sampleRateHz = findCodec(codec ?? "")?.sampleRateHz ?? 8000;
  const span = { zeroMs, answerAtMs, endMs: Math.min(ending.atMs, zeroMs + MAX_CALL_MS), sampleRateHz };

  const side = (speaker: Speaker, end: End) => {
    const heard = hearEnd(end, legs, [...call.flows.values()], span);
    const gaps =
      answerAtMs === undefined
        ? { isUnheard: false, warnings: [] }
        : gapsInAudio(speaker, heard, span.endMs - answerAtMs);
    return { heard, ...gaps, events: [...(heard?.events ?? []), ...actionsOf(nearest, end)] };
  };
  const sides = { caller: side("caller", otherEnd(agent)), agent: side("agent", agent) };
  const [fromCaller, fromAgent] = [sides.caller.heard, sides.agent.heard];
  const moments = { ...span, ringAtMs, firstPacketMs: fromAgent?.firstPacketMs };
  const warnings = new Set([...sides.agent.warnings, ...sides.caller.warnings]);
  if (call.sharesMedia)
    warnings.add("another call in the capture names the same media addresses, and has some of the same audio");

  const sip = ladderOf(signals, agent, zeroMs, (warning) => warnings.add(warning));
  const { from, to } = nearest.invite.message;
  const record: CallRecord = {
    formatVersion: FORMAT_VERSION,
    ...names,
    startedAt: new Date(zeroMs).toISOString(),
    agent: { name: IMPORTED_NAME, target: maskSecrets((agent === "answering" ? to : from).uri), tools: "none" },
    agentSide: agent,
    connection: {
      status: course.status,
      sipStatus: course.sipStatus,
      codec: answerAtMs === undefined ? null : (fromAgent?.codec ?? codec ?? null),
      line: "sip",
      encrypted: fromAgent?.isEncrypted,
      inbound: agent === "calling" || undefined,
      from: userOf((agent === "answering" ? from : to).uri),
    },
    end: { ...ending, atMs: roundMs(ending.atMs - zeroMs) },
    ...(await conversationOf(sides, moments, transcribe)),
    packets: fromAgent && { sent: fromCaller?.packets.received ?? 0, ...fromAgent.packets },
    quality: fromAgent && { ...fromAgent.quality },
    callerQuality: fromCaller && { ...fromCaller.quality },
    warnings: [...warnings],
    sip,
  };
  return { record, recording: recordingOf(fromCaller, fromAgent, span.endMs) };
}

function withinLimits({ ending }: Course, call: CapturedCall, zeroMs: number): Course["ending"] {
  const isTooLong = ending.atMs - zeroMs > MAX_CALL_MS;
  if (call.flows.size === 0 || !(isTooLong || call.isOverLimit)) return ending;
  const detail = isTooLong
    ? `only the first ${MAX_CALL_HOURS} hours of this call were read`
    : "this call has more RTP packets or sources than the limit, and not all were read";
  return { by: "harness", reason: "interrupted", detail, atMs: Math.min(ending.atMs, zeroMs + MAX_CALL_MS) };
}

/** The first that both ends list, in the order of the one that answered. */
function agreedCodec(leg: Leg): string | undefined {
  const namesBy = (end: End) => descriptionsBy(end, leg)[0]?.formats.map(({ name }) => name) ?? [];
  const offered = namesBy("calling").map((name) => name.toLowerCase());
  const name = namesBy("answering").find(
    (each) => offered.includes(each.toLowerCase()) && !/^(telephone-event|cn)$/i.test(each),
  );
  return name && (findCodec(name)?.format.name ?? name);
}

/** Every hop's messages. What travels toward the agent counts as sent, and the peer is the end nearer the agent. */
function ladderOf(signals: readonly Sent[], agent: End, zeroMs: number, onWarning: (warning: string) => void) {
  const trace = new SipTrace();
  for (const { by, atMs, text, from, to } of signals) {
    const way =
      by === agent
        ? ({ direction: "received", peer: from, local: to } as const)
        : ({ direction: "sent", peer: to, local: from } as const);
    trace.add({ ...way, atMs, text });
  }
  for (const warning of trace.warnings) onWarning(warning);
  return trace.forRecord(zeroMs);
}

const userOf = (uri: string) => /^(?:tel:([^;]+)|sips?:([^:;@]+)[^@]*@)/i.exec(uri)?.slice(1).join("");

function recordingOf(
  caller: Direction | undefined,
  agent: Direction | undefined,
  endMs: number,
): HeardCall["recording"] {
  const tracks = [caller, agent].flatMap((each) => (each && each.track.end > 0 ? each.track : []));
  const [first] = tracks;
  if (!first) return undefined;
  const length = Math.max(first.positionAt(endMs), ...tracks.map(({ end }) => end));
  const samplesOf = (direction: Direction | undefined) => direction?.track.copy(0, length) ?? new Int16Array(length);
  return { sent: samplesOf(caller), received: samplesOf(agent), sampleRateHz: first.sampleRateHz };
}
