/** The call record: the one thing that graders, summaries and reports read. Times are ms from the first INVITE. */
import { z } from "zod";

export const FORMAT_VERSION = 1;

const ms = z.number();
const measuredMs = ms.nullable();
const count = z.number().int().nonnegative();
const speaker = z.enum(["caller", "agent"]);

/** One stretch of speech between pauses. `text` is `null` when it was not transcribed, `""` when no word was made out. */
const speechEvent = z.looseObject({
  type: z.literal("speech"),
  speaker,
  startMs: ms,
  endMs: ms,
  text: z.string().nullable(),
  /** The WAV file that the caller played. */
  file: z.string().optional(),
  /** The call ended before this speech did. */
  cutOff: z.boolean().optional(),
});

/** Audio from the far end that is not the agent speaking; an `announcement` is speech before the answer. It stays out of latencies and transcripts. */
const soundEvent = z.looseObject({
  type: z.literal("sound"),
  kind: z.enum(["tone", "music", "noise", "announcement"]),
  startMs: ms,
  endMs: ms,
});

const dtmfEvent = z.looseObject({ type: z.literal("dtmf"), speaker, digits: z.string(), startMs: ms, endMs: ms });

const toolEvent = z.looseObject({
  type: z.literal("tool"),
  name: z.string(),
  arguments: z.record(z.string(), z.unknown()),
  result: z.unknown().optional(),
  error: z.unknown().optional(),
  /** The reporter's own id for this tool call. */
  id: z.string().optional(),
  /** When the tool was first attempted, where that is known. */
  startMs: ms.optional(),
  /** When the tool finished. */
  atMs: ms,
  /** `hosted`: our own clock. `reported`: the agent's `endedAt`. `received`: when its report reached us. */
  timeSource: z.enum(["hosted", "reported", "received"]),
});

const callEvent = z.discriminatedUnion("type", [speechEvent, soundEvent, dtmfEvent, toolEvent]);

const finding = z.looseObject({
  verdict: z.enum(["pass", "fail", "ungraded"]),
  reason: z.string(),
  /** Indexes into `events`. */
  evidence: z.array(count),
});

const assertionGrade = finding.extend({
  id: z.string(),
  decidedBy: z.enum(["rule", "judge"]),
  /** What the rule found, where the judge decided instead. */
  rule: finding.optional(),
  /** One of the two passed it and the other failed it. */
  disagreement: z.boolean().optional(),
});

/** What a language model was asked and answered. */
const usage = z.looseObject({ model: z.string(), inputTokens: count, outputTokens: count });

const grade = z.looseObject({
  passed: z.boolean(),
  gradedAt: z.string(),
  /** The judge that took part, if one did. */
  judge: usage.optional(),
  assertions: z.array(assertionGrade),
});

export const toolsMode = z.enum(["hosted", "observed", "none"]);

export const endReason = z.enum([
  "finished",
  "hung-up",
  "stuck",
  "no-reply",
  "max-duration",
  "rejected",
  "no-answer",
  "unreachable",
  "bad-sdp",
  "no-rtp",
  "silent-rtp",
  "no-speech",
  "media-stopped",
  "no-ack",
  "interrupted",
  "harness-error",
]);

export const callRecord = z.looseObject({
  formatVersion: z.literal(FORMAT_VERSION),
  id: z.string(),
  /** The wall-clock time of zero, in RFC 3339. */
  startedAt: z.string(),
  /** The scenario's id, and which repeat and which attempt at it this is, both from 1. Absent for `dialbench call`. */
  scenario: z.looseObject({ id: z.string(), repeat: count, attempt: count.default(1) }).optional(),
  caller: z
    .looseObject({
      /** Present for a model caller. */
      usage: usage.optional(),
      /** How the caller spoiled the call, if it did. Such a call says nothing about the agent. */
      spoiled: z.string().optional(),
    })
    .optional(),
  harness: z
    .looseObject({
      /** How dialbench itself disturbed the call, if it did. Such a call is never blamed on the agent. */
      disturbed: z.string().optional(),
    })
    .optional(),
  agent: z.looseObject({ name: z.string(), target: z.string(), tools: toolsMode }),
  connection: z.looseObject({
    status: z.enum(["answered", "rejected", "no-answer", "unreachable"]),
    sipStatus: z.number().nullable(),
    codec: z.string().nullable(),
  }),
  end: z.looseObject({
    by: z.enum(["caller", "agent", "network", "harness"]),
    reason: endReason,
    /** What happened and what to check, when the call did not end well. */
    detail: z.string().optional(),
    atMs: ms,
  }),
  metrics: z.looseObject({
    ringMs: measuredMs,
    answerMs: measuredMs,
    firstPacketMs: measuredMs,
    timeToFirstAudioMs: measuredMs,
    dialToFirstAudioMs: measuredMs,
    /** One for each caller turn; `null` for a turn that was unanswered or overlapped. */
    responseLatenciesMs: z.array(measuredMs),
    unansweredTurns: count,
    overlappedTurns: count,
  }),
  /** RTP packet counts. Absent when no media was set up. */
  packets: z
    .looseObject({ sent: count, received: count, lost: count, reordered: count, discarded: count, malformed: count })
    .optional(),
  warnings: z.array(z.string()),
  events: z.array(callEvent),
  /** Every table of the call's own database as the call left it. Present when tools were hosted. */
  database: z.record(z.string(), z.array(z.record(z.string(), z.unknown()))).optional(),
  grade: grade.optional(),
  /** Grades that `dialbench grade` has replaced, oldest first. */
  earlierGrades: z.array(grade).optional(),
});

export type CallRecord = z.infer<typeof callRecord>;
export type CallEvent = z.infer<typeof callEvent>;
export type SpeechEvent = z.infer<typeof speechEvent>;
export type SoundEvent = z.infer<typeof soundEvent>;
export type ToolEvent = z.infer<typeof toolEvent>;
export type Usage = z.infer<typeof usage>;
export type Grade = z.infer<typeof grade>;
export type AssertionGrade = z.infer<typeof assertionGrade>;
export type ToolsMode = z.infer<typeof toolsMode>;
export type EndReason = z.infer<typeof endReason>;
export type DatabaseState = NonNullable<CallRecord["database"]>;
