/** A call as the caller lived it: each of its turns, with what the agent had just said. */
import { runsOn } from "../../grade/evidence/run-on.js";
import type { CallEvent, CallRecord, SpeechEvent } from "../../record/record.js";
import { isInText } from "../../record/record.js";

export interface CallerTurn {
  /** What the agent had said since the caller's turn before. */
  prompt: string;
  /** `null` where the speech was not transcribed. */
  text: string | null;
  /** Present, in place of words, where the caller pressed keys. */
  keys?: string;
  startMs: number;
  endMs: number;
  /** How many seconds into the agent's speech the caller broke in on purpose. */
  interrupt?: number;
}

/** A sound of listening is over within this time. */
const LONGEST_BACKCHANNEL_MS = 1000;
/** After a longer silence, the caller is speaking anew because the agent has not answered. */
const LONGEST_PAUSE_MS = 3000;

export function callerTurnsOf(record: CallRecord): CallerTurn[] {
  const agent = record.events.filter(
    (event): event is SpeechEvent => event.type === "speech" && event.speaker === "agent",
  );
  const turns: CallerTurn[] = [];
  let prompt: string | undefined;
  for (const event of record.events) {
    if (event.type !== "speech" && event.type !== "dtmf") continue;
    if (event.speaker === "agent") {
      if (event.type === "speech") prompt = joined(prompt ?? "", event.text ?? "");
      continue;
    }
    const under = agent.find(({ startMs, endMs }) => startMs < event.startMs && event.startMs < endMs);
    if (!isInText(record) && isBackchannel(event, under)) continue;
    const { startMs, endMs } = event;
    const last = turns.at(-1);
    const goesOn = last && prompt === undefined && (isInText(record) || startMs - last.endMs <= LONGEST_PAUSE_MS);
    if (event.type === "dtmf") {
      if (goesOn && last.keys) Object.assign(last, { keys: last.keys + event.digits, endMs });
      else turns.push({ prompt: prompt ?? "", text: "", keys: event.digits, startMs, endMs });
    } else if (goesOn && !last.keys) {
      Object.assign(last, {
        text: last.text === null || event.text === null ? null : joined(last.text, event.text),
        endMs,
      });
    } else {
      const interrupt = under && event.manner === "interruption" && Math.round((startMs - under.startMs) / 100) / 10;
      turns.push({ prompt: prompt ?? "", text: event.text, startMs, endMs, ...(interrupt && { interrupt }) });
    }
    prompt = undefined;
  }
  return turns;
}

function isBackchannel(event: CallEvent & { startMs: number; endMs: number }, under: SpeechEvent | undefined): boolean {
  if (event.type !== "speech" || event.manner) return event.manner === "backchannel";
  const isTalkedThrough = under !== undefined && under.endMs > event.endMs + LONGEST_BACKCHANNEL_MS;
  return isTalkedThrough && event.endMs - event.startMs < LONGEST_BACKCHANNEL_MS;
}

/** A recogniser ends every stretch with a stop, even in the middle of a sentence. */
function joined(before: string, after: string): string {
  const isCut = before.endsWith(".") && runsOn(before, after);
  return `${isCut ? before.replace(/\.+$/, "") : before} ${after}`.trim();
}
