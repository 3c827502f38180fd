/** A thread that only moves packets, so that inference, SQL and grading never delay one. */

import { parentPort } from "node:worker_threads";
import { createBirpc } from "birpc";
import { nowMs } from "../clock.js";
import { bindSocketPair } from "../rtp/socket.js";
import { mappedAddress } from "../rtp/stun.js";
import { UdpWire } from "../rtp/wire.js";
import { PacedStreams } from "./paced-streams.js";
import type { EmitFunctions, StreamEvent, StreamReport, WorkerFunctions } from "./protocol.js";
import { RtpStream } from "./rtp-stream.js";

const streams = new PacedStreams<RtpStream>("media stream");

const functions: WorkerFunctions = {
  ...streams.functions,
  async open(id, options) {
    const sockets = await bindSocketPair(options.host, options.ports);
    const wire = new UdpWire(sockets, options.capture ?? false);
    try {
      const publicAddress = options.stun && (await mappedAddress(sockets.rtp, options.stun));
      streams.add(id, new RtpStream(wire, options, (event) => engine.emit(id, event)));
      return { port: sockets.rtp.address().port, publicAddress };
    } catch (error) {
      wire.close();
      throw error;
    }
  },
  start(id, route, answeredAtMs) {
    const stream = streams.get(id);
    stream.start(route, answeredAtMs);
    streams.start(stream);
  },
  reroute: (id, route) => streams.get(id).route(route),
  close: (id, recordFromMs) => streams.remove(id).close(recordFromMs),
  halt() {
    for (const id of streams.open.keys()) functions.close(id, nowMs());
  },
};

/** A recording is handed over, since copying a long one would hold up every other call's packets. */
function recordingIn(result: Partial<StreamReport> | undefined): ArrayBuffer[] {
  const { recording } = result ?? {};
  return recording ? ([recording.sent.buffer, recording.received.buffer] as ArrayBuffer[]) : [];
}

const engine = createBirpc<EmitFunctions<StreamEvent>, WorkerFunctions>(functions, {
  post: (message) => parentPort?.postMessage(message, recordingIn(message.r)),
  on: (handle) => parentPort?.on("message", handle),
  eventNames: ["emit"],
  timeout: -1,
});
