/** Plays a call while it is in progress. */
import { useEffect, useState } from "preact/hooks";
import type { AudioStretch } from "../../store/live-call.js";
import { pause } from "./hooks.js";
import { Refusal, type Server } from "./server.js";

const POLL_MS = 200;
/** Sound is queued this far ahead, so that one slow answer leaves no gap. */
const LEAD_S = 0.4;

/** Plays for as long as `isWanted`, and gives what stopped it, if anything went wrong. */
export function useListening(server: Server, call: string, isWanted: boolean): string | undefined {
  const [problem, setProblem] = useState<string>();
  useEffect(() => {
    setProblem(undefined);
    if (!isWanted) return undefined;
    const stopping = new AbortController();
    play(server, call, stopping.signal).catch((error: Error) => {
      const hasEnded = error instanceof Refusal && error.status === 404;
      if (!hasEnded && !stopping.signal.aborted) setProblem(`The call cannot be heard: ${error.message}`);
    });
    return () => stopping.abort();
  }, [call, isWanted]);
  return problem;
}

async function play(server: Server, call: string, signal: AbortSignal): Promise<void> {
  const path = `v1/calls/${encodeURIComponent(call)}/live/audio`;
  let { next, sampleRateHz } = await server.get<AudioStretch>(path);
  signal.throwIfAborted();
  // At the call's own rate, so that stretches join without a click.
  const context = new AudioContext({ sampleRate: sampleRateHz });
  signal.addEventListener("abort", () => context.close());
  for (let queuedTo = 0; !signal.aborted; await pause(POLL_MS)) {
    const stretch = await server.get<AudioStretch>(`${path}?from=${next}`);
    const samples = new Int16Array(Uint8Array.from(atob(stretch.samples), (byte) => byte.charCodeAt(0)).buffer);
    next = stretch.next;
    if (samples.length === 0 || signal.aborted) continue;
    const buffer = context.createBuffer(1, samples.length, sampleRateHz);
    buffer.copyToChannel(
      Float32Array.from(samples, (sample) => sample / 32_768),
      0,
    );
    if (queuedTo < context.currentTime + LEAD_S / 8) queuedTo = context.currentTime + LEAD_S;
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start(queuedTo);
    queuedTo += buffer.duration;
  }
}
