import { EARLY_MS, type Sound } from "../../media/index.js";
import type { KeyPress, LineEvent } from "../line/line.js";
import { TurnListener } from "../line/turn-listener.js";
import type { Recogniser } from "../providers/speech/types.js";
import { type CallEvent, type SpeechEvent, startOf } from "../record/events.js";
import { roundMs } from "../record/intervals.js";

const KEY_ECHO_MS = 400;

/** Collects a call's events on the absolute clock, and has the agent's speech transcribed as it comes. */
export class Timeline {
  /** Its turns are the transcripts of the agent's speech, which never reject. */
  readonly listener = new TurnListener((speech) => this.#transcribe(speech));
  readonly #events: CallEvent[] = [];
  readonly #transcripts: Promise<unknown>[] = [];
  #zeroMs: number;
  #answerAtMs = Infinity;
  #heldSinceMs: number | undefined;
  #lastKey: KeyPress | undefined;
  #unplaced: LineEvent[] | undefined = [];

  constructor(
    startedMs: number,
    private readonly recogniser: Pick<Recogniser, "recognise"> | undefined,
    private readonly handlers: { onEvent(event: CallEvent): void; onFailure(error: unknown): void },
  ) {
    this.#zeroMs = startedMs;
  }

  /** What was heard so far can now be told apart: speech that ended before the answer is not the agent's. */
  connected(zeroMs: number, answerAtMs: number | undefined): void {
    this.#zeroMs = zeroMs;
    this.#answerAtMs = answerAtMs ?? Infinity;
    const unplaced = this.#unplaced ?? [];
    this.#unplaced = undefined;
    for (const event of unplaced) this.hear(event);
  }

  readonly hear = (event: LineEvent): void => {
    if (event.type === "failed") this.handlers.onFailure(new Error(`the media thread failed: ${event.cause}`));
    else if (this.#unplaced) this.#unplaced.push(event);
    else if (event.type === "quiet")
      this.listener.handle({ ...event, sounds: event.sounds.filter(this.#keepUnlessSpeech) });
    else {
      if (event.type === "key") this.#notePress(event.press);
      if (event.type === "transfer") this.add(event);
      if (event.type === "hold") this.#noteHold(event.held, event.atMs);
      this.listener.handle(event);
    }
  };

  /** Some ends send each press both in RTP and by INFO. */
  #notePress(press: KeyPress): void {
    const last = this.#lastKey;
    const isEcho =
      last?.key === press.key && last.byInfo !== press.byInfo && Math.abs(press.endMs - last.endMs) < KEY_ECHO_MS;
    this.#lastKey = isEcho ? undefined : press;
    if (!isEcho) this.add({ type: "dtmf", speaker: "agent", digits: press.key, ...timesOf(press) });
  }

  #noteHold(held: boolean, atMs: number): void {
    if (this.#heldSinceMs !== undefined) this.add({ type: "hold", startMs: this.#heldSinceMs, endMs: atMs });
    this.#heldSinceMs = held ? atMs : undefined;
  }

  add(event: CallEvent): void {
    this.#events.push(event);
    this.handlers.onEvent(this.#relative(event));
  }

  /** Waits for the last transcripts. The events are in order of time, counted from the call's zero. */
  async finish(endMs: number): Promise<CallEvent[]> {
    this.#noteHold(false, endMs);
    await Promise.all(this.#transcripts);
    return this.#events.map((event) => this.#relative(event)).sort((a, b) => startOf(a) - startOf(b));
  }

  /** Records a sound that is not the agent's speech, and says whether the listener should hear of it. */
  readonly #keepUnlessSpeech = (sound: Sound): boolean => {
    const early = sound.startMs < this.#answerAtMs - EARLY_MS || sound.endMs <= this.#answerAtMs;
    if (sound.kind === "speech" && !early) return true;
    this.add({ type: "sound", kind: sound.kind === "speech" ? "announcement" : sound.kind, ...timesOf(sound) });
    return sound.kind !== "speech";
  };

  #transcribe({ audio, cutOff, ...times }: Sound): Promise<string> {
    const event: SpeechEvent = {
      type: "speech",
      speaker: "agent",
      ...timesOf(times),
      text: null,
      ...(cutOff && { cutOff }),
    };
    const transcript = (async () => {
      try {
        if (audio && this.recogniser) event.text = await this.recogniser.recognise(audio);
      } catch (error) {
        this.handlers.onFailure(error);
      }
      this.add(event);
      return event.text ?? "";
    })();
    this.#transcripts.push(transcript);
    return transcript;
  }

  #relative(event: CallEvent): CallEvent {
    const since = (ms: number) => roundMs(ms - this.#zeroMs);
    if (event.type === "transfer") return { ...event, atMs: since(event.atMs) };
    if (event.type !== "tool") return { ...event, startMs: since(event.startMs), endMs: since(event.endMs) };
    return { ...event, atMs: since(event.atMs), ...(event.startMs !== undefined && { startMs: since(event.startMs) }) };
  }
}

function timesOf({ startMs, endMs }: { startMs: number; endMs: number }) {
  return { startMs, endMs };
}
