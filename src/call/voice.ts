import { concatSamples, type Pcm, type Played, resample } from "../../media/index.js";
import { HarnessError } from "../input/errors.js";
import type { Line } from "../line/line.js";
import type { Speech } from "../providers/speech/open.js";
import type { CallEvent, SpeechEvent } from "../record/events.js";
import { type Action, partsOf } from "../scenario/script.js";

const SENTENCE_GAP_S = 0.25;

/** An action that is ready to go on the line at once. It yields no event if the call ended before it began. */
export type Playback = (line: Line) => Promise<CallEvent | undefined>;

/** Turns the caller's actions into audio and key presses. Files are resampled and transcribed once for all calls. */
export class Voice {
  readonly #files = new Map<Pcm, Promise<{ samples: Int16Array; text: string | null }>>();

  constructor(
    private readonly speech: Pick<Speech, "synthesiser" | "recogniser">,
    private readonly sampleRateHz: number,
    private readonly speed?: number,
  ) {}

  async prepare(action: Action, clips: ReadonlyMap<string, Pcm>, signal: AbortSignal): Promise<Playback> {
    if ("silence" in action) return async () => undefined;
    if ("dtmf" in action) {
      return async (line) => {
        const played = await line.press(action.dtmf);
        if (!played) return undefined;
        return { type: "dtmf", speaker: "caller", digits: action.dtmf, startMs: played.startMs, endMs: played.endMs };
      };
    }
    const { samples, ...about } =
      "say" in action
        ? await this.#speak(action.say, signal)
        : { ...(await this.#load(action.play, clips)), file: action.play };
    return async (line) => eventOf([await line.play(samples)], about);
  }

  /** One turn. Each sentence is synthesised while the one before it plays. */
  stream(sentences: AsyncIterable<string>, signal: AbortSignal): Playback {
    return async (line) => {
      const playing: Promise<(Played & { text: string }) | undefined>[] = [];
      try {
        for await (const sentence of sentences) {
          const { samples, text } = await this.#speak(sentence, signal);
          signal.throwIfAborted();
          const audio = playing.length > 0 ? concatSamples([this.#silence(SENTENCE_GAP_S), samples]) : samples;
          playing.push(line.play(audio).then((played) => played && { ...played, text }));
        }
      } catch (error) {
        if (!signal.aborted) throw error;
      }
      const spoken = await Promise.all(playing);
      return eventOf(spoken, { text: spoken.flatMap((each) => each?.text ?? []).join(" ") });
    };
  }

  async #speak(line: string, signal: AbortSignal) {
    const { synthesiser } = this.speech;
    if (!synthesiser) throw new HarnessError("the caller has no voice");
    const parts = partsOf(line);
    const audio = parts.map(async (part) =>
      typeof part === "number"
        ? this.#silence(part)
        : (await synthesiser.synthesise(part, this.sampleRateHz, { signal, speed: this.speed })).samples,
    );
    const text = parts.filter((part) => typeof part === "string").join(" ");
    return { samples: concatSamples(await Promise.all(audio)), text };
  }

  #silence(seconds: number): Int16Array {
    return new Int16Array(Math.round(seconds * this.sampleRateHz));
  }

  #load(name: string, clips: ReadonlyMap<string, Pcm>) {
    const clip = clips.get(name);
    if (!clip) throw new HarnessError(`${name} was not loaded`);
    const loading =
      this.#files.get(clip) ??
      resample(clip, this.sampleRateHz).then(async (audio) => ({
        samples: audio.samples,
        text: (await this.speech.recogniser?.recognise(audio, { background: true })) ?? null,
      }));
    this.#files.set(clip, loading);
    return loading;
  }
}

function eventOf(parts: readonly (Played | undefined)[], about: { text: string | null }): SpeechEvent | undefined {
  const played = parts.filter((part) => part !== undefined);
  const [first, last] = [played[0], played.at(-1)];
  if (!first || !last) return undefined;
  const cutOff = last.cutOff || played.length < parts.length;
  return {
    type: "speech",
    speaker: "caller",
    startMs: first.startMs,
    endMs: last.endMs,
    ...about,
    ...(cutOff && { cutOff }),
  };
}
