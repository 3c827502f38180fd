/** A thread that only moves packets, so that inference, SQL and grading never delay one. */
import { parentPort } from "node:worker_threads";
import { createBirpc } from "birpc";
import { nowMs } from "./clock.js";
import { Pacer } from "./pacer.js";
import type { EngineFunctions, WorkerFunctions } from "./protocol.js";
import { bindRtpSocket } from "./rtp-socket.js";
import { RtpStream } from "./rtp-stream.js";

const streams = new Map<number, RtpStream>();
const pacer = new Pacer();
let timer: NodeJS.Timeout | undefined;

function pace(): void {
  clearTimeout(timer);
  const dueMs = pacer.run(nowMs());
  if (dueMs !== undefined) timer = setTimeout(pace, Math.max(1, Math.round(dueMs - nowMs())));
}

function streamOf(id: number): RtpStream {
  const stream = streams.get(id);
  if (!stream) throw new Error("the media stream is closed");
  return stream;
}

const functions: WorkerFunctions = {
  async open(id, options) {
    const socket = await bindRtpSocket(options.host);
    streams.set(id, new RtpStream(socket, options, (event) => engine.emit(id, event)));
    return socket.address().port;
  },
  start(id, route, answeredAtMs) {
    const stream = streamOf(id);
    stream.route(route);
    pacer.add(stream, nowMs());
    stream.tick(0);
    stream.answered(answeredAtMs);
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
};

const engine = createBirpc<EngineFunctions, WorkerFunctions>(functions, {
  post: (message) => parentPort?.postMessage(message),
  on: (handle) => parentPort?.on("message", handle),
  eventNames: ["emit"],
  timeout: -1,
});
