/** A `.wav` or `.mp3` file of one call, with each side on a channel of its own. */
import { createHash } from "node:crypto";
import { basename, extname } from "node:path";
import { durationMs, FRAME_MS, Hearing, type Pcm, Track } from "../../../media/index.js";
import { readBytes, silenceWarning } from "../../input/read-file.js";
import type { LineEvent } from "../../line/line.js";
import { roundMs } from "../../record/intervals.js";
import { type CallRecord, FORMAT_VERSION } from "../../record/record.js";
import { IMPORTED_NAME, type PendingCall, type ReadOptions, recordId, sideAmong, UNDATED } from "../reader.js";
import { channelsOf } from "./channels.js";
import { conversationOf, type Side, type Speaker } from "./conversation.js";

const MAX_BYTES = 1024 * 2 ** 20;

export async function* callInRecording(file: string, options: ReadOptions): AsyncGenerator<PendingCall> {
  const agentSide = sideAmong(["right", "left"], options.agentSide, "a recording");
  const bytes = await readBytes(file, MAX_BYTES);
  const source = { file, id: basename(file, extname(file)).normalize() };
  // A recording has no id of its own, so a copy under another name is the same call.
  const id = recordId("recording", createHash("sha256").update(bytes).digest("hex"));
  const hear: PendingCall["hear"] = async (transcribe) => {
    const { left, right, warnings, isCutShort } = await channelsOf(bytes, /\.mp3$/i.test(file) ? "mp3" : "wav");
    const [caller, agent] = agentSide === "right" ? [left, right] : [right, left];
    const sideOf = (speaker: Speaker, audio: Pcm): Side => {
      const silence = silenceWarning(`the ${speaker}'s channel`, audio);
      if (silence) warnings.push(silence);
      return { events: soundsIn(audio), isUnheard: silence !== undefined };
    };
    const sides = { caller: sideOf("caller", caller), agent: sideOf("agent", agent) };
    const endMs = roundMs(durationMs(agent));
    const { metrics, ...heard } = await conversationOf(sides, { zeroMs: 0, answerAtMs: 0, endMs }, transcribe);
    if (!options.agentSide && heard.events.find(({ type }) => type === "speech")?.speaker === "caller") {
      warnings.push(
        "the left channel speaks first and was taken for the caller; if it is the agent, give --agent-side left",
      );
    }
    const ending = isCutShort
      ? ({ reason: "interrupted", detail: "the file is cut short" } as const)
      : ({ reason: "finished" } as const);
    const record: CallRecord = {
      ...{ formatVersion: FORMAT_VERSION, id, startedAt: UNDATED, source },
      agent: { name: IMPORTED_NAME, target: "recording", tools: "none" },
      agentSide,
      connection: { status: "answered", sipStatus: null, codec: null, line: "recording" },
      end: { by: "harness", ...ending, atMs: endMs },
      ...heard,
      // Nothing says how long after the answer the recording began.
      metrics: { ...metrics, answerMs: null, timeToFirstAudioMs: null, dialToFirstAudioMs: null },
      warnings,
    };
    return { record, recording: { sent: caller.samples, received: agent.samples, sampleRateHz: agent.sampleRateHz } };
  };
  yield { id, agentSide, hear };
}

/** Hears a channel as if it had come over a perfect line. */
function soundsIn({ samples, sampleRateHz }: Pcm): LineEvent[] {
  const events: LineEvent[] = [];
  const track = new Track(sampleRateHz, 0);
  const hearing = new Hearing(track, { onAudible() {}, onQuiet: (sounds) => events.push({ type: "quiet", sounds }) });
  const length = track.samplesIn(FRAME_MS);
  for (let from = 0; from < samples.length; from += length) {
    hearing.push({ samples: samples.subarray(from, from + length), advance: undefined, arrivalMs: track.msIn(from) });
  }
  hearing.close();
  return events;
}
