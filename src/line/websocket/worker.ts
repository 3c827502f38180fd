/** A thread that only moves WebSocket audio, so that inference, SQL and grading never delay a frame. */
import { parentPort } from "node:worker_threads";
import { createBirpc } from "birpc";
import { nowMs, Pacer } from "../../../media/index.js";
import { connect } from "./connect.js";
import type { Framing, WebSocketProtocol } from "./framing.js";
import type { DiallerFunctions, SocketOptions, WorkerFunctions } from "./protocol.js";
import { SocketStream } from "./socket-stream.js";
import { TwilioFraming } from "./twilio.js";
import { binaryVoiceWs, jsonVoiceWs } from "./voice-ws.js";

const FRAMINGS: Record<WebSocketProtocol, (options: SocketOptions) => Framing> = {
  voice_ws: binaryVoiceWs,
  "voice_ws-json": jsonVoiceWs,
  twilio: ({ parameters }) => new TwilioFraming(parameters),
};

/** The thread wakes this often, so that a stall between two frames shows. Timers alone are late by a little. */
const HEARTBEAT_MS = 5;
const MIN_STALL_MS = 2;

const streams = new Map<number, SocketStream>();
const attempts = new Map<number, AbortController>();
const pacer = new Pacer();
let timer: NodeJS.Timeout | undefined;
let wakeMs = Infinity;

function pace(): void {
  clearTimeout(timer);
  const atMs = nowMs();
  if (atMs - wakeMs > MIN_STALL_MS) for (const { lateness } of streams.values()) lateness.stall(atMs, atMs - wakeMs);
  wakeMs = pacer.run(atMs) ?? Infinity;
  if (wakeMs === Infinity) return;
  wakeMs = Math.min(wakeMs, atMs + HEARTBEAT_MS);
  timer = setTimeout(pace, Math.max(1, Math.round(wakeMs - nowMs())));
}

function streamOf(id: number): SocketStream {
  const stream = streams.get(id);
  if (!stream) throw new Error("the WebSocket line is closed");
  return stream;
}

const functions: WorkerFunctions = {
  connect(id, options) {
    const zeroMs = nowMs();
    const framing = FRAMINGS[options.protocol](options);
    const stream = new SocketStream(framing, { ...options, zeroMs }, (event) => dialler.emit(id, event));
    const attempt = new AbortController();
    streams.set(id, stream);
    attempts.set(id, attempt);
    return connect(options, {
      zeroMs,
      signal: attempt.signal,
      onOpen(socket) {
        stream.opened(socket);
        pacer.add(stream, nowMs());
        stream.tick(nowMs(), 0);
        pace();
      },
    }).finally(() => attempts.delete(id));
  },
  giveUp: (id) => attempts.get(id)?.abort(),
  play: (id, samples, sound) => streamOf(id).speaker.play(samples, sound),
  press(id, keys) {
    const { speaker, framing } = streamOf(id);
    return speaker.press(keys, framing.key ? "events" : "tones");
  },
  stop: (id) => streamOf(id).speaker.stop(),
  status: (id) => streamOf(id).status,
  close(id) {
    const stream = streamOf(id);
    streams.delete(id);
    pacer.remove(stream);
    return stream.close();
  },
};

const dialler = createBirpc<DiallerFunctions, WorkerFunctions>(functions, {
  post: (message) => parentPort?.postMessage(message),
  on: (handle) => parentPort?.on("message", handle),
  eventNames: ["emit"],
  timeout: -1,
});
