/** A thread that only moves packets, so that inference, SQL and grading never delay one. */

import { workerData } from "node:worker_threads";
import { nowMs } from "../clock.js";
import { bindSocketPair } from "../sockets/port-pair.js";
import { mappedAddress } from "../sockets/stun.js";
import { ENGINES, type EngineName } from "../sockets/udp-socket.js";
import { wireOf } from "../sockets/wire.js";
import { PacedStreams } from "./paced-streams.js";
import type { StreamEvent, WorkerFunctions } from "./protocol.js";
import { RtpStream } from "./rtp-stream.js";
import { serveStreams } from "./serve.js";

const engine = ENGINES[workerData as EngineName];
const streams = new PacedStreams<RtpStream>("media stream", engine.sleepUntil);

const functions: WorkerFunctions = {
  ...streams.functions,
  async open(id, options) {
    const sockets = await bindSocketPair(engine, options.host, options.ports);
    try {
      const publicAddress = options.stun && (await mappedAddress(sockets.rtp, options.stun));
      const wire = wireOf(sockets, engine.name, options.capture ?? false);
      streams.add(id, new RtpStream(wire, options, (event) => main.emit(id, event)));
      return { port: sockets.rtp.local.port, publicAddress };
    } catch (error) {
      sockets.rtp.close();
      sockets.rtcp.close();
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

const main = serveStreams<StreamEvent>(streams, functions);

// Node closes only its own sockets when a thread fails.
if (engine.name === "kernel") {
  process.on("exit", () => {
    for (const stream of streams.open.values()) stream.closeSockets();
  });
}
