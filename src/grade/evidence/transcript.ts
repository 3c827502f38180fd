/** One side's speech, with the stretches of each turn joined, since a pause can fall anywhere in a sentence. */

import { findPhrase, type PhraseOptions, type Span, sentences, spokenWords } from "../../language/index.js";
import { type CallRecord, isInText, type SpeechEvent } from "../../record/record.js";
import { seconds, when } from "../wording.js";
import { type Moment, placesInText } from "./moment.js";
import { runsOn } from "./run-on.js";

/** The error of a time estimated inside a stretch: a floor, plus a share of the way to the nearer edge. */
const ESTIMATE_ERROR = { floorMs: 200, share: 0.25 };
/** A digit takes about as long to say as this many letters. */
const LETTERS_PER_DIGIT = 5;

export interface Stretch extends Pick<SpeechEvent, "startMs" | "endMs" | "text" | "file" | "cutOff" | "unsure"> {
  /** Its place in the record's events. */
  index: number;
  /** Present in a call in text: see `Moment`. */
  turn?: number;
}

export interface Turn {
  text: string;
  /** Each with its offsets in `text`. */
  stretches: (Stretch & Span)[];
}

export interface Transcript {
  turns: Turn[];
  /** Speech whose words are not known. */
  unheard: Stretch[];
  /** The day from which its relative dates count. */
  today: string;
  language: string | undefined;
}

/** One place where a phrase was said. */
export interface Mention {
  /** The sentence around the phrase. */
  before: string;
  words: string;
  after: string;
  sentence: string;
  /** The phrase runs over the end of a sentence where the speaker made no pause. */
  spansSentences: boolean;
  stretches: Stretch[];
  start: Moment;
  end: Moment;
  sentenceEnd: Moment;
}

export const todayOf = ({ caller, startedAt }: CallRecord): string => caller?.today ?? startedAt.slice(0, 10);

export function transcriptOf(record: CallRecord, speaker: SpeechEvent["speaker"], type: "speech" | "dtmf") {
  const inText = isInText(record);
  const places = inText ? placesInText(record.events) : [];
  const own: Stretch[] = [];
  const interruptions: SpeechEvent[] = [];
  for (const [index, event] of record.events.entries()) {
    if (event.type === "speech" && event.speaker !== speaker) interruptions.push(event);
    else if (event.type !== type || event.speaker !== speaker) continue;
    else {
      const text = event.type === "dtmf" ? keyedText(event.digits) : event.text;
      const place = places[index];
      own.push({ ...event, index, text, ...(place && { startMs: place.atMs, endMs: place.atMs, turn: place.turn }) });
    }
  }
  own.sort((a, b) => a.startMs - b.startMs);
  const transcript: Transcript = { turns: [], unheard: [], today: todayOf(record), language: record.language };
  for (const stretch of own) {
    if (!/\S/.test(stretch.text ?? "")) {
      // An empty message hides no words.
      if (!inText || stretch.text === null) transcript.unheard.push(stretch);
      continue;
    }
    const turn = transcript.turns.at(-1);
    const lastEndMs = turn?.stretches.at(-1)?.endMs ?? 0;
    const interrupted = interruptions.some((other) => other.endMs > lastEndMs && other.startMs < stretch.startMs);
    if (turn && !interrupted && !inText) append(turn, stretch);
    else transcript.turns.push(append({ text: "", stretches: [] }, stretch));
  }
  return transcript;
}

/** The star and hash keys separate numbers. */
function keyedText(keys: string): string {
  return keys.replace(/\D/g, " key ");
}

function append(turn: Turn, stretch: Stretch): Turn {
  const text = stretch.text?.trim() ?? "";
  const previous = turn.stretches.at(-1);
  if (previous && turn.text.endsWith(".") && runsOn(turn.text.slice(previous.start), text)) {
    turn.text = turn.text.replace(/\.+$/, "");
    previous.end = turn.text.length;
  }
  const start = previous ? turn.text.length + 1 : 0;
  turn.text = previous ? `${turn.text} ${text}` : text;
  turn.stretches.push({ ...stretch, start, end: turn.text.length });
  return turn;
}

/** Every mention of any of the phrases, earliest first. */
export async function mentionsOf(
  phrases: string[],
  transcript: Transcript,
  optionsFor: (stretches: Stretch[]) => PhraseOptions = () => ({}),
  find = findPhrase,
): Promise<Mention[]> {
  const { turns, today, language } = transcript;
  const mentions: Mention[] = [];
  for (const turn of turns) {
    for (const phrase of phrases) {
      const spans = await find(turn.text, phrase, { today, language, ...optionsFor(turn.stretches) });
      mentions.push(...spans.map((span) => mentionAt(turn, span)));
    }
  }
  return mentions.sort((a, b) => a.start.atMs - b.start.atMs);
}

export function mentionAt(turn: Turn, span: Span): Mention {
  const overlaps = (other: Span) => other.start < span.end && other.end > span.start;
  const around = sentences(turn.text).filter(overlaps);
  const [start, end] = [around[0]?.start ?? span.start, around.at(-1)?.end ?? span.end];
  return {
    before: turn.text.slice(start, span.start),
    words: turn.text.slice(span.start, span.end),
    after: turn.text.slice(span.end, end),
    sentence: turn.text.slice(start, end),
    spansSentences: around.slice(1).some((next) => !turn.stretches.some((stretch) => stretch.start === next.start)),
    stretches: turn.stretches.filter((stretch) => stretch.start < end && stretch.end > start),
    start: momentAt(turn, span.start),
    end: momentAt(turn, span.end),
    sentenceEnd: momentAt(turn, end),
  };
}

/** Recognisers give no word times, so this assumes an even pace within a stretch. Its edges are exact. */
function momentAt(turn: Turn, offset: number): Moment {
  const stretch = turn.stretches.findLast(({ start }) => start <= offset);
  if (!stretch) throw new RangeError(`no speech at offset ${offset}`);
  if (stretch.turn !== undefined) return { atMs: stretch.startMs, uncertaintyMs: 0, turn: stretch.turn };
  const said = spokenLength(turn.text.slice(stretch.start, offset));
  const toCome = spokenLength(turn.text.slice(offset, stretch.end));
  const atMs =
    toCome === 0 ? stretch.endMs : stretch.startMs + ((stretch.endMs - stretch.startMs) * said) / (said + toCome);
  const toEdgeMs = Math.min(atMs - stretch.startMs, stretch.endMs - atMs);
  return { atMs, uncertaintyMs: Math.min(toEdgeMs, ESTIMATE_ERROR.floorMs + ESTIMATE_ERROR.share * toEdgeMs) };
}

function spokenLength(text: string): number {
  const lengths = spokenWords(text).map((word) =>
    /^\d/.test(word) ? word.length * LETTERS_PER_DIGIT : word.length + 1,
  );
  return lengths.reduce((sum, length) => sum + length, 0);
}

export function edgesOf({ startMs, endMs }: Stretch): { start: Moment; end: Moment } {
  return { start: { atMs: startMs, uncertaintyMs: 0 }, end: { atMs: endMs, uncertaintyMs: 0 } };
}

export function describeMention(mention: Mention): string {
  return `"${mention.sentence}" ${when(mention.start)}`;
}

export function describeUnheard(stretches: Stretch[]): string {
  const more = stretches.length > 1 ? ` (and ${stretches.length - 1} more)` : "";
  return `speech at ${seconds(stretches[0]?.startMs ?? 0)}${more} has no transcript`;
}
