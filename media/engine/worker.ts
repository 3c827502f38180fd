/** A thread that only moves packets, so that inference, SQL and grading never delay one. */
import { parentPort } from "node:worker_threads";
import { createBirpc } from "birpc";
import { nowMs } from "../clock.js";
import { bindSocketPair } from "../rtp/socket.js";
import { mappedAddress } from "../rtp/stun.js";
import { UdpWire } from "../rtp/wire.js";
import { Pacer } from "./pacer.js";
import type { EngineFunctions, StreamReport, WorkerFunctions } from "./protocol.js";
import { RtpStream } from "./rtp-stream.js";

/** The thread wakes at least this often while a stream is open, so that a stall between two packets shows too. */
const HEARTBEAT_MS = 5;
/** Timers alone are late by up to this. */
const MIN_STALL_MS = 2;

const streams = new Map<number, RtpStream>();
const pacer = new Pacer();
let timer: NodeJS.Timeout | undefined;
let wakeMs = Infinity;

function pace(): void {
  clearTimeout(timer);
  const atMs = nowMs();
  if (atMs - wakeMs > MIN_STALL_MS) for (const { lateness } of streams.values()) lateness.stall(atMs, atMs - wakeMs);
  const dueMs = pacer.run(atMs) ?? Infinity;
  wakeMs = streams.size > 0 ? Math.min(dueMs, atMs + HEARTBEAT_MS) : Infinity;
  if (streams.size > 0) timer = setTimeout(pace, Math.max(1, Math.round(wakeMs - nowMs())));
}

function streamOf(id: number): RtpStream {
  const stream = streams.get(id);
  if (!stream) throw new Error("the media stream is closed");
  return stream;
}

const functions: WorkerFunctions = {
  async open(id, options) {
    const sockets = await bindSocketPair(options.host, options.ports);
    const wire = new UdpWire(sockets, options.capture ?? false);
    try {
      const publicAddress = options.stun && (await mappedAddress(sockets.rtp, options.stun));
      streams.set(id, new RtpStream(wire, options, (event) => engine.emit(id, event)));
      pace();
      return { port: sockets.rtp.address().port, publicAddress };
    } catch (error) {
      wire.close();
      throw error;
    }
  },
  start(id, route, answeredAtMs) {
    const stream = streamOf(id);
    stream.start(route, answeredAtMs);
    pacer.add(stream, nowMs());
    pace();
  },
  reroute: (id, route) => streamOf(id).route(route),
  play: (id, samples, sound) => streamOf(id).sender.play(samples, sound),
  press: (id, keys) => streamOf(id).sender.press(keys),
  stop: (id) => streamOf(id).sender.stop(),
  status: (id) => streamOf(id).status,
  close(id, recordFromMs) {
    const stream = streamOf(id);
    streams.delete(id);
    pacer.remove(stream);
    return stream.close(recordFromMs);
  },
  halt() {
    for (const id of streams.keys()) functions.close(id, nowMs());
  },
};

/** A recording is handed over, since copying a long one would hold up every other call's packets. */
function recordingIn(result: Partial<StreamReport> | undefined): ArrayBuffer[] {
  const { recording } = result ?? {};
  return recording ? ([recording.sent.buffer, recording.received.buffer] as ArrayBuffer[]) : [];
}

const engine = createBirpc<EngineFunctions, WorkerFunctions>(functions, {
  post: (message) => parentPort?.postMessage(message, recordingIn(message.r)),
  on: (handle) => parentPort?.on("message", handle),
  eventNames: ["emit"],
  timeout: -1,
});
