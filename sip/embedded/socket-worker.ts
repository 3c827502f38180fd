/** The thread that holds the SIP sockets. It does nothing else, so a message is timed when it comes. */
import { parentPort } from "node:worker_threads";
import { createBirpc } from "birpc";
import type { Flow } from "../core/backend.js";
import { type TimerSettings, Timers } from "../core/timers.js";
import type { Address } from "../signalling.js";
import type { SipUri } from "../uri.js";
import { flowKey } from "./connection.js";
import { type NetworkOptions, Sockets } from "./sockets.js";

export interface MainFunctions {
  onMessage(bytes: Uint8Array, source: Flow, atMs: number): void;
  onMalformed(description: string): void;
  /** A TCP or TLS connection has opened, with this local end, or has closed. */
  onConnection(flow: Flow, local: Address | undefined): void;
  onClosed(watchId: number, cause: string): void;
}

let timers: Timers;
let sockets: Sockets;
const announced = new Set<string>();
const watches = new Map<number, () => void>();

function announce(flow: Flow): void {
  const key = flowKey(flow);
  if (flow.transport === "udp" || announced.has(key) || !sockets.isOpen(flow)) return;
  announced.add(key);
  main.onConnection(flow, sockets.localAddress(flow));
  sockets.watch(flow, () => {
    announced.delete(key);
    main.onConnection(flow, undefined);
  });
}

const functions = {
  async bind(options: NetworkOptions, settings: TimerSettings) {
    timers = new Timers(settings);
    sockets = await Sockets.bind(options, timers, {
      onMessage(bytes, source, atMs) {
        announce(source);
        // A copy, or the whole pool that the bytes lie in would be sent along.
        main.onMessage(new Uint8Array(bytes), source, atMs);
      },
      onMalformed: (description) => main.onMalformed(description),
    });
    return { address: sockets.address, tlsPort: sockets.tlsPort, transports: sockets.transports };
  },
  locate: (uri: SipUri) => sockets.locate(uri),
  async open(flow: Flow, timeoutMs: number | undefined) {
    const endpoint = await sockets.open(flow, timeoutMs);
    announce(flow);
    return { endpoint, local: sockets.localAddress(flow) };
  },
  learn: (flow: Flow, seenAs: Address) => sockets.learn(flow, seenAs),
  send(bytes: Uint8Array, flow: Flow, sendId: number | undefined) {
    sockets.send(Buffer.from(bytes), flow, (cause) => sendId !== undefined && main.onClosed(sendId, cause));
  },
  ping: (flow: Flow) => sockets.ping(flow),
  watch(id: number, flow: Flow) {
    if (!sockets.isOpen(flow)) return main.onClosed(id, `the connection with ${flow.host} has closed`);
    watches.set(
      id,
      sockets.watch(flow, (cause) => main.onClosed(id, cause)),
    );
  },
  unwatch(id: number) {
    watches.get(id)?.();
    watches.delete(id);
  },
  async close() {
    timers.close();
    await sockets.close();
  },
};

export type WorkerFunctions = typeof functions;

const main: MainFunctions = createBirpc<MainFunctions, WorkerFunctions>(functions, {
  post: (message) => parentPort?.postMessage(message),
  on: (handle) => parentPort?.on("message", handle),
  eventNames: ["onMessage", "onMalformed", "onConnection", "onClosed"],
  timeout: -1,
});
