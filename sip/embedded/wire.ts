import type { BackendListener, Flow } from "../core/backend.js";
import { nowMs } from "../core/timers.js";
import type { SipMessage } from "../signalling.js";
import type { Network } from "./network.js";

/** The network, with every message that is sent shown to the trace of its call. */
export class Wire {
  onMessage: BackendListener["onMessage"] = () => {};

  constructor(readonly network: Network) {}

  /** Returns the time of sending. */
  send(bytes: Buffer, peer: Flow, callId: string, onError?: (cause: string) => void): number {
    const atMs = nowMs();
    this.network.send(bytes, peer, onError);
    this.onMessage(callId, () => this.describe("sent", bytes, peer, atMs));
    return atMs;
  }

  describe(direction: SipMessage["direction"], bytes: Buffer, flow: Flow, atMs: number): SipMessage {
    const { host, port, transport } = flow;
    const local = this.network.localAddress(flow);
    return { direction, atMs, text: bytes.toString(), local, peer: { host, port }, transport };
  }
}
