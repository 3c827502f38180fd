/** A worker's side of `StreamThread`. */
import { parentPort } from "node:worker_threads";
import { createBirpc } from "birpc";
import { hurryThread } from "../../linux/index.js";
import { warmUpHearing } from "../hearing/warm-up.js";
import type { PacedStream, PacedStreams } from "./paced-streams.js";
import type { EmitFunctions, StreamFunctions, StreamReport } from "./protocol.js";

/** Answers the main thread's calls, and returns the way to send it events. */
export function serveStreams<Event>(
  streams: PacedStreams<PacedStream>,
  functions: StreamFunctions,
): EmitFunctions<Event> {
  warmUpHearing();
  hurryThread();
  return createBirpc<EmitFunctions<unknown>, StreamFunctions>(functions, {
    post: (message) => parentPort?.postMessage(message, recordingIn(message.r)),
    on: (handle) =>
      parentPort?.on("message", (message) => {
        streams.serveIfDue();
        handle(message);
      }),
    eventNames: ["emit"],
    timeout: -1,
  });
}

/** A recording is handed over, since copying a long one would hold up every other call's packets. */
function recordingIn(result: Partial<StreamReport> | undefined): ArrayBuffer[] {
  const { recording } = result ?? {};
  return recording ? ([recording.sent.buffer, recording.received.buffer] as ArrayBuffer[]) : [];
}
