/** The call record: the one thing that graders, summaries and reports read. Times are ms from the first INVITE. */
import { z } from "zod";
import { callEvent } from "./events.js";
import { FACT_KINDS, findingKinds } from "./findings.js";
import { stall } from "./stalls.js";

export type { CallEvent, SoundEvent, SpeechEvent, ToolEvent } from "./events.js";

export const FORMAT_VERSION = 1;

const ms = z.number();
const measuredMs = ms.nullable();
const count = z.number().int().nonnegative();

const finding = z.looseObject({
  verdict: z.enum(["pass", "fail", "ungraded"]),
  reason: z.string(),
  /** Indexes into `events`. */
  evidence: z.array(count),
  /** The caller's guesses, as indexes into `events`, that could have caused this failure. */
  guesses: z.array(count).optional(),
});

const assertionGrade = finding.extend({
  id: z.string(),
  decidedBy: z.enum(["rule", "judge"]),
  /** What the rule found, where the judge decided instead. */
  rule: finding.optional(),
  /** One of the two passed it and the other failed it. */
  disagreement: z.boolean().optional(),
});

/** A fault that was found with no assertion. `evidence` holds indexes into `events`. */
const callFinding = z.looseObject({ kind: z.enum(findingKinds), reason: z.string(), evidence: z.array(count) });

/** Something that the caller said and a tool was then given, as it was or as a near miss. */
const carriedFact = z.looseObject({ kind: z.enum(FACT_KINDS), intact: z.boolean(), evidence: z.array(count) });

/** What a language model was asked and answered. */
const usage = z.looseObject({
  model: z.string(),
  inputTokens: count,
  outputTokens: count,
  /** The server gave no counts. */ estimated: z.boolean().optional(),
});

const grade = z.looseObject({
  passed: z.boolean(),
  gradedAt: z.string(),
  /** The judge that took part, if one did. */
  judge: usage.optional(),
  /** The model that was asked about what the rules were unsure of, if one was named. */
  adviser: usage.optional(),
  assertions: z.array(assertionGrade),
});

/** Where the time went after one caller turn. Every figure counts from the turn's last sample. */
const turn = z.looseObject({
  /** An index into `events`. */
  event: count,
  outcome: z.enum(["answered", "unanswered", "overlapped"]),
  responseMs: measuredMs,
  /** The first tool call's start and the last one's end. */
  toolStartMs: measuredMs,
  toolEndMs: measuredMs,
  /** The start of the first speech that is not filler. */
  realAnswerMs: measuredMs,
  /** The longest silence up to the end of the agent's reply. */
  longestGapMs: measuredMs,
  /** How dialbench may have put out this turn's figures, which are then `null`. */
  disturbed: z.string().optional(),
});

const metrics = z.looseObject({
  ringMs: measuredMs,
  answerMs: measuredMs,
  firstPacketMs: measuredMs,
  timeToFirstAudioMs: measuredMs,
  dialToFirstAudioMs: measuredMs,
  /** How dialbench may have put out the two figures above, which are then `null`. */
  greetingDisturbed: z.string().optional(),
  /** One for each caller turn; `null` for a turn that was unanswered, overlapped or disturbed. */
  responseLatenciesMs: z.array(measuredMs),
  unansweredTurns: count,
  overlappedTurns: count,
  turns: z.array(turn),
  deadAirMs: measuredMs,
  talkOverMs: measuredMs,
  heldMs: measuredMs,
  /** The caller's, each with how long the agent went on speaking. */
  interruptions: z.array(z.looseObject({ event: count, yielded: z.boolean(), stopMs: ms })),
  backchannels: z.array(z.looseObject({ event: count, talkedThrough: z.boolean() })),
  /** Caller turns in which the agent began to speak. */
  agentInterruptions: count,
});

/** `loss` is a share from 0 to 1. */
const quality = z.looseObject({
  loss: z.number().nullable(),
  jitterMs: measuredMs,
  maxJitterMs: measuredMs,
  roundTripMs: measuredMs,
  mos: z.number().nullable(),
});

/** An end of a captured call, or a channel of a recording. */
export const agentSide = z.enum(["answering", "calling", "left", "right"]);

export const toolsMode = z.enum(["hosted", "observed", "none"]);

export const endReason = z.enum([
  "finished",
  "hung-up",
  "transferred",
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
  "session-expired",
  "srtp-failed",
  "endpoint-failed",
  "interrupted",
  "harness-error",
]);

export const callRecord = z.looseObject({
  formatVersion: z.literal(FORMAT_VERSION),
  id: z.string(),
  /** The wall-clock time of zero, in RFC 3339. */
  startedAt: z.string(),
  /** Where a call that dialbench did not place was imported from, and its id there. */
  source: z.looseObject({ file: z.string(), id: z.string(), platform: z.string().optional() }).optional(),
  /** The rules that an imported call's agent was given. */
  policy: z.string().optional(),
  /** The scenario's id, and which repeat and which attempt at it this is, both from 1. Absent for `dialbench call`. */
  scenario: z.looseObject({ id: z.string(), repeat: count, attempt: count.default(1) }).optional(),
  caller: z
    .looseObject({
      /** Present where a hook supplied facts in place of the scenario's. */
      facts: z.record(z.string(), z.union([z.string(), z.array(z.string())])).optional(),
      /** The day, as YYYY-MM-DD, from which "tomorrow" and "next Tuesday" count. */
      today: z.string().optional(),
      /** Present for a model caller. */
      usage: usage.optional(),
      /** How the caller spoiled the call, if it did. Such a call says nothing about the agent. */
      spoiled: z.string().optional(),
      /** Why the validity check could not be made. */
      unchecked: z.string().optional(),
    })
    .optional(),
  harness: z
    .looseObject({
      /** How dialbench itself disturbed the call, if it did. Such a call is never blamed on the agent. */
      disturbed: z.string().optional(),
      /** What carried the audio: `kernel`, `dgram` or `websocket`. Only the first has the kernel's times of arrival. */
      engine: z.string().optional(),
      /** Those that were long enough to put out a figure. */
      stalls: z.array(stall).optional(),
      /** How late our packets left. */
      pacingErrorMs: z.looseObject({ p99: ms, max: ms }).optional(),
      /** For each caller turn, from the decision that the agent's turn had ended to the caller's first sample. */
      thinkingMs: z.array(ms).optional(),
    })
    .optional(),
  /** The name of the line conditions that the call was placed under. Absent on a clean line by default. */
  conditions: z.string().optional(),
  /** The language that the call was set to be in, as a BCP 47 tag. Absent where none was named, which means English. */
  language: z.string().optional(),
  /** In a load run: the index of the stage in which it was dialled, and whether it was recorded and transcribed. */
  load: z.looseObject({ stage: count, sampled: z.boolean() }).optional(),
  agent: z.looseObject({ name: z.string(), target: z.string(), tools: toolsMode }),
  /** Which side of an imported capture or recording was taken for the agent. */
  agentSide: agentSide.optional(),
  /** Those whose audio an imported file lacks, or holds in a form that cannot be read. `warnings` says why. */
  unheard: z.array(z.enum(["caller", "agent"])).optional(),
  connection: z.looseObject({
    status: z.enum(["answered", "rejected", "no-answer", "unreachable"]),
    sipStatus: z.number().nullable(),
    codec: z.string().nullable(),
    /** What the call travelled on. */
    line: z.string().optional(),
    /** The agent placed the call. */
    inbound: z.boolean().optional(),
    /** The audio was encrypted. */
    encrypted: z.boolean().optional(),
    /** The caller's number. */
    from: z.string().optional(),
  }),
  end: z.looseObject({
    by: z.enum(["caller", "agent", "network", "harness"]),
    reason: endReason,
    /** What happened and what to check, when the call did not end well. */
    detail: z.string().optional(),
    atMs: ms,
  }),
  metrics,
  /** RTP packet counts. Absent when no media was set up. */
  packets: z
    .looseObject({ sent: count, received: count, lost: count, reordered: count, discarded: count, malformed: count })
    .optional(),
  /** Of the audio that reached us, which in a capture is the agent's. */
  quality: quality.optional(),
  /** Of the caller's audio, in a capture. */
  callerQuality: quality.optional(),
  /** Every SIP message of the call, with credentials and keys masked. */
  sip: z
    .array(z.looseObject({ direction: z.enum(["sent", "received"]), atMs: ms, peer: z.string(), text: z.string() }))
    .optional(),
  warnings: z.array(z.string()),
  /**
   * What showed, short of a tool call, that the agent's tool calls would reach us. `chat`: we were its tool runner.
   * `tool-list`: it fetched the call's tools. `mcp`: it opened the call's MCP server. `report`: it sent a report.
   */
  toolsWired: z.enum(["chat", "tool-list", "mcp", "report"]).optional(),
  /** Tool calls that a vendor's transcript shows, or may hide, and `events` lacks: each one's name, or null. */
  unreadToolCalls: z.array(z.string().nullable()).optional(),
  events: z.array(callEvent),
  /** Every table of the call's own database as the call left it. Present when tools were hosted. */
  database: z.record(z.string(), z.array(z.record(z.string(), z.unknown()))).optional(),
  /** Absent from a record of an earlier release, until it is graded again. */
  findings: z.array(callFinding).optional(),
  carriedFacts: z.array(carriedFact).optional(),
  grade: grade.optional(),
  /** Grades that `dialbench grade` has replaced, oldest first. */
  earlierGrades: z.array(grade).optional(),
});

/** A call in text, on the chat line or imported: its events have an exact order, and it has no wire to measure. */
export const isInText = ({ connection }: Pick<CallRecord, "connection">): boolean => connection.line === "chat";

/** An imported capture or recording: both sides' words are a recogniser's, and no tool call can be seen. */
export const isOverheard = ({ agentSide }: Pick<CallRecord, "agentSide">): boolean => agentSide !== undefined;

/** An imported recording has no signalling: it does not say when the call was answered, or who ended it. */
export const isRecording = ({ connection }: Pick<CallRecord, "connection">): boolean => connection.line === "recording";

/** The call shows that its agent's tool calls reach us, so that a tool call that is missing was never made. */
export const showsToolsReachUs = ({ events, toolsWired }: Pick<CallRecord, "events" | "toolsWired">): boolean =>
  toolsWired !== undefined || events.some(({ type }) => type === "tool");

export type CallRecord = z.infer<typeof callRecord>;
export type Turn = z.infer<typeof turn>;
export type CallFinding = z.infer<typeof callFinding>;
export type CarriedFact = z.infer<typeof carriedFact>;
export type Usage = z.infer<typeof usage>;
export type Grade = z.infer<typeof grade>;
export type AssertionGrade = z.infer<typeof assertionGrade>;
export type AgentSide = z.infer<typeof agentSide>;
export type ToolsMode = z.infer<typeof toolsMode>;
export type EndReason = z.infer<typeof endReason>;
export type DatabaseState = NonNullable<CallRecord["database"]>;
