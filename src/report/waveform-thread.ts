/** Reads recordings and outlines them on another core, since that is half the work of a large report. */
import { readFileSync } from "node:fs";
import { isMainThread, type MessagePort, parentPort, Worker, workerData } from "node:worker_threads";
import { createBirpc } from "birpc";
import type { Waveform } from "./views.js";
import { waveformOf } from "./waveform.js";

const functions = { waveformOfFile: (path: string) => waveformOf(readFileSync(path)) };

const over = (port: Worker | MessagePort) => ({
  post: (message: unknown) => port.postMessage(message),
  on: (receive: (message: unknown) => void) => port.on("message", receive),
  timeout: -1,
});

/** The thread ends with `work`. */
export async function withWaveformThread(work: (read: (path: string) => Promise<Waveform>) => Promise<unknown>) {
  const thread = new Worker(new URL(import.meta.url), { workerData: import.meta.url });
  const rpc = createBirpc<typeof functions, object>({}, over(thread));
  thread.on("error", (error) => rpc.$close(error));
  await work((path) => rpc.waveformOfFile(path)).finally(() => thread.terminate());
}

if (!isMainThread && parentPort && workerData === import.meta.url) createBirpc(functions, over(parentPort));
