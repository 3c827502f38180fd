/** The process that runs the local models. Its parent sends one job at a time. */
import { createBirpc } from "birpc";
import type { Pcm } from "../../../../media/index.js";
import type { Model } from "./models.js";

// Ctrl-C reaches the whole process group, and the parent still needs transcripts after it.
for (const signal of ["SIGINT", "SIGHUP"]) process.on(signal, () => {});
process.on("disconnect", () => process.exit());

const notLoaded = () => Promise.reject(new Error("the model is not loaded"));
let speak: (sentence: string, sampleRateHz: number, speed?: number) => Promise<Pcm> = notLoaded;
let transcribe: (audio: Pcm) => Promise<string> = notLoaded;
let embed: (text: string) => Promise<Float32Array> = notLoaded;

/** Each model runs once as it loads, since a first run is slow and would delay a live turn. */
const jobs = {
  async loadVoice(model: Model) {
    speak = await (await import("./piper.js")).loadPiper(model);
    await speak("Hello.", 8000);
  },
  async loadRecogniser(model: Model) {
    transcribe = await (await import("./moonshine.js")).loadMoonshine(model);
    await transcribe({ samples: new Int16Array(1600), sampleRateHz: 8000 });
  },
  async loadEmbedder(model: Model) {
    embed = await (await import("./minilm.js")).loadMiniLm(model);
    await embed("Hello.");
  },
  speak: (sentence: string, sampleRateHz: number, speed?: number) => speak(sentence, sampleRateHz, speed),
  transcribe: (audio: Pcm) => transcribe(audio),
  embed: (text: string) => embed(text),
};

export type Jobs = typeof jobs;

createBirpc(jobs, {
  // An answer can fail to send only when the parent has gone.
  post: (message) => process.send?.(message, (error: Error | null) => error && process.exit()),
  on: (receive) => process.on("message", receive),
});
