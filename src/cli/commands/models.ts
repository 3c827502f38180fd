import type { Command } from "commander";
import { RILEY_VOICE } from "../../agent/call-handler.js";
import { downloadModels } from "../../providers/speech/open.js";
import { downloadBar } from "../../providers/speech/progress.js";

export function define(program: Command): void {
  program
    .command("models")
    .description("download the local speech models now, rather than on first use")
    .action(async () => {
      await fetchModels();
      console.log("The local speech models are in the cache.");
    });
}

/** The caller's and the reference agent's defaults. */
export function fetchModels(): Promise<void> {
  const bar = downloadBar();
  return downloadModels({
    tts: ["local", RILEY_VOICE],
    stt: "local",
    meaning: true,
    onProgress: bar.onProgress,
  }).finally(bar.stop);
}
