import { createHash } from "node:crypto";
import { availableParallelism } from "node:os";
import type { Pcm } from "../../../../media/index.js";
import type { SpeechRequest } from "../types.js";
import type { Model } from "./models.js";
import { InferenceProcess } from "./process.js";

/** Each further process takes about 300 MB. */
const MAX_PROCESSES = Math.min(8, availableParallelism());
/** With this many jobs at every process, turns wait long enough to be worth starting another. */
const BACKLOG = 4;
const REMEMBERED_TRANSCRIPTS = 10_000;

/** Spreads recognition over the cores as the load asks for it, and never transcribes the same samples twice. */
export class Recognisers {
  readonly #ready: [InferenceProcess, ...InferenceProcess[]];
  readonly #started: InferenceProcess[] = [];
  /** An agent's recorded prompts come out the same on every call, and so does the model's answer. */
  readonly #transcripts = new Map<string, string>();

  /** `first` has the model loaded, and stays its owner's to close. */
  constructor(
    first: InferenceProcess,
    private readonly model: Model,
  ) {
    this.#ready = [first];
  }

  async recognise(audio: Pcm, request: SpeechRequest): Promise<string> {
    const key = createHash("sha256").update(`${audio.sampleRateHz} `).update(audio.samples).digest("base64");
    const text =
      this.#transcripts.get(key) ??
      // Another call may bring the same samples while this one waits its turn.
      (await this.#leastBusy().run("understand", request, async (jobs) => {
        return this.#transcripts.get(key) ?? jobs.transcribe(audio);
      }));
    this.#remember(key, text);
    return text;
  }

  async close(): Promise<void> {
    await Promise.all(this.#started.map((process) => process.close()));
  }

  #leastBusy(): InferenceProcess {
    const process = this.#ready.reduce((least, next) => (next.backlog < least.backlog ? next : least));
    const isOneLoading = this.#started.length === this.#ready.length;
    if (process.backlog >= BACKLOG && this.#ready.length < MAX_PROCESSES && !isOneLoading) void this.#startAnother();
    return process;
  }

  /** One that cannot load, as for lack of memory, is the last to be tried: the others still do the work. */
  async #startAnother(): Promise<void> {
    const process = new InferenceProcess();
    this.#started.push(process);
    await process
      .run("understand", {}, (jobs) => jobs.loadRecogniser(this.model))
      .then(
        () => this.#ready.push(process),
        () => process.close(),
      );
  }

  #remember(key: string, text: string): void {
    this.#transcripts.delete(key);
    this.#transcripts.set(key, text);
    const [leastRecent] = this.#transcripts.keys();
    if (leastRecent && this.#transcripts.size > REMEMBERED_TRANSCRIPTS) this.#transcripts.delete(leastRecent);
  }
}
