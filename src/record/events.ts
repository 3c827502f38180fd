/** What can happen on a call's timeline. Times are ms from the first INVITE. */
import { z } from "zod";

const ms = z.number();
const speaker = z.enum(["caller", "agent"]);

/**
 * One stretch of the agent's speech between pauses, or one whole turn of the caller's.
 * `text` is `null` when it was not transcribed, `""` when no word was made out.
 */
const speechEvent = z.looseObject({
  type: z.literal("speech"),
  speaker,
  startMs: ms,
  endMs: ms,
  text: z.string().nullable(),
  /** The WAV file that the caller played. */
  file: z.string().optional(),
  /** The caller spoke over the agent on purpose. A backchannel ("mm-hm") is not a turn. */
  manner: z.enum(["interruption", "backchannel"]).optional(),
  /** The call ended before this speech did. */
  cutOff: z.boolean().optional(),
  /** The caller's answer was a guess. */
  unsure: z.boolean().optional(),
  /** With `unsure`: the agent's words that the caller had to guess at. */
  asked: z.string().optional(),
});

/**
 * Audio from the far end that is not the agent speaking, and so stays out of latencies and transcripts.
 * An `announcement` is speech before the answer or during a hold.
 */
const soundEvent = z.looseObject({
  type: z.literal("sound"),
  kind: z.enum(["tone", "music", "noise", "announcement"]),
  startMs: ms,
  endMs: ms,
});

const dtmfEvent = z.looseObject({ type: z.literal("dtmf"), speaker, digits: z.string(), startMs: ms, endMs: ms });

/** The far end put the call on hold by signalling. */
const holdEvent = z.looseObject({ type: z.literal("hold"), startMs: ms, endMs: ms });

/** The far end asked for the call to be moved to `target`. */
const transferEvent = z.looseObject({ type: z.literal("transfer"), target: z.string(), atMs: ms });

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
  /**
   * `hosted`: our own clock. `relayed`: our own clock, around the agent's backend. `reported`: the agent's `endedAt`.
   * `received`: when its report reached us. `post-call`: worked out from the vendor's report of the whole call.
   * `transcript`: its place in an imported transcript, which gives an order and no time.
   */
  timeSource: z.enum(["hosted", "relayed", "reported", "received", "post-call", "transcript"]),
  /** How far off the times may be, where their source is known to be coarse. */
  uncertaintyMs: ms.optional(),
  /** How often the vendor sent the request again. The model made one tool call. */
  retries: z.number().optional(),
});

export const callEvent = z.discriminatedUnion("type", [
  speechEvent,
  soundEvent,
  dtmfEvent,
  holdEvent,
  transferEvent,
  toolEvent,
]);

export type CallEvent = z.infer<typeof callEvent>;
export type SpeechEvent = z.infer<typeof speechEvent>;
export type SoundEvent = z.infer<typeof soundEvent>;
export type ToolEvent = z.infer<typeof toolEvent>;

export const startOf = (event: CallEvent): number =>
  event.type === "tool" || event.type === "transfer" ? event.atMs : event.startMs;

export const endOf = (event: CallEvent): number =>
  event.type === "tool" || event.type === "transfer" ? event.atMs : event.endMs;
