import type { Pcm } from "../../media/pcm.js";
import { resample } from "../../media/resample.js";
import { HarnessError } from "../errors.js";
import type { Line } from "../line/line.js";
import type { Action } from "../scenario/script.js";
import type { Speech } from "../speech/open.js";
import type { CallEvent } from "./record.js";

/** An action that is ready to go on the line at once. It yields no event if the call ended before it began. */
export type Performance = (line: Line) => Promise<CallEvent | undefined>;

/** Turns the caller's actions into audio and key presses. Files are resampled and transcribed once for all calls. */
export class Voice {
  readonly #files = new Map<Pcm, Promise<{ samples: Int16Array; text: string | null }>>();

  constructor(
    private readonly speech: Pick<Speech, "synthesiser" | "recogniser">,
    private readonly sampleRateHz: number,
  ) {}

  async prepare(action: Action, clips: ReadonlyMap<string, Pcm>, signal: AbortSignal): Promise<Performance> {
    if ("silence" in action) return async () => undefined;
    if ("dtmf" in action) {
      return async (line) => {
        const played = await line.press(action.dtmf);
        return (
          played && {
            type: "dtmf",
            speaker: "caller",
            digits: action.dtmf,
            startMs: played.startMs,
            endMs: played.endMs,
          }
        );
      };
    }
    const { samples, ...about } =
      "say" in action
        ? await this.#speak(action.say, signal)
        : { ...(await this.#load(action.play, clips)), file: action.play };
    return async (line) => {
      const played = await line.play(samples);
      if (!played) return undefined;
      const { cutOff, ...times } = played;
      return { type: "speech", speaker: "caller", ...times, ...about, ...(cutOff && { cutOff }) };
    };
  }

  async #speak(text: string, signal: AbortSignal) {
    if (!this.speech.synthesiser) throw new HarnessError("the caller has no voice");
    const { samples } = await this.speech.synthesiser.synthesise(text, this.sampleRateHz, { signal });
    return { samples, text };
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
