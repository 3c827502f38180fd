/** A conversation as alternating turns, which is how two of them are set side by side. */
import { type CallEvent, type CallRecord, isInText } from "../../record/record.js";
import { failureOf } from "../../record/tool-failure.js";
import { placesOf } from "../../stats/places.js";
import { clipped } from "../figures.js";
import { describe, spanOf } from "../moments.js";
import type { ComparedTool, ComparedTurn } from "../views.js";

const MAX_TEXT_LENGTH = 2000;

/** A turn, with what is compared in place of its tool calls' texts. */
export interface Turn {
  shown: ComparedTurn;
  deeds: unknown[];
}

export function turnsOf(record: CallRecord): Turn[] {
  const runs: { speaker: ComparedTurn["speaker"]; events: CallEvent[]; first: number }[] = [];
  for (const [index, event] of record.events.entries()) {
    if (event.type === "sound" || event.type === "hold" || event.manner === "backchannel") continue;
    const speaker = event.type === "tool" || event.type === "transfer" ? "agent" : event.speaker;
    const last = runs.at(-1);
    if (last?.speaker === speaker) last.events.push(event);
    else runs.push({ speaker, events: [event], first: index });
  }

  const places = placesOf(record);
  const timed = !isInText(record);
  const failed = record.grade?.assertions.filter(({ verdict }) => verdict === "fail") ?? [];
  const cited = new Set(failed.flatMap(({ evidence }) => evidence.map((index) => record.events[index])));
  return runs.map(({ speaker, events, first }, nth) => {
    const spans = events.map(spanOf);
    const said = events.filter(({ type }) => type === "speech" || type === "dtmf");
    const done = events.filter((event) => !said.includes(event));
    const shown: ComparedTurn = {
      speaker,
      place: places[first] ?? "",
      text: clipped(said.map(describe).join(" "), MAX_TEXT_LENGTH),
      tools: done.map((event) => toolOf(event, timed)),
      isEvidence: events.some((event) => cited.has(event)),
      waitMs: timed && speaker === "agent" ? waitAfter(runs[nth - 1]?.events.at(-1), record) : null,
      span: timed
        ? {
            startMs: Math.min(...spans.map(({ startMs }) => startMs)),
            endMs: Math.max(...spans.map(({ endMs }) => endMs)),
          }
        : null,
    };
    const deeds = done.map((event) =>
      event.type === "tool" ? [event.name, event.arguments, failureOf(event) === undefined] : event.target,
    );
    return { shown, deeds };
  });
}

function waitAfter(question: CallEvent | undefined, { metrics, events, harness }: CallRecord): number | null {
  if (harness?.disturbed) return null;
  if (!question) return metrics.timeToFirstAudioMs;
  return metrics.turns.find(({ event }) => events[event] === question)?.responseMs ?? null;
}

function toolOf(event: CallEvent, timed: boolean): ComparedTool {
  const text = clipped(describe(event), MAX_TEXT_LENGTH);
  if (event.type !== "tool") return { text, failed: false, tookMs: null };
  const tookMs = timed && event.startMs !== undefined ? event.atMs - event.startMs : null;
  return { text, failed: failureOf(event) !== undefined, tookMs };
}
