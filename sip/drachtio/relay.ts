/** Reads what the server hands over with our own parser, and shows both directions to the traces. */
import type { BackendListener, Endpoint, Flow, Received } from "../core/backend.js";
import { nowMs } from "../core/timers.js";
import { valuesOf } from "../message/headers.js";
import type { Message } from "../message/message.js";
import { parseMessage } from "../message/parser.js";
import type { SipMessage, Transport } from "../signalling.js";
import { formatHostPort } from "../uri.js";
import type { Link } from "./link.js";
import { flowOf, type Handles, type SrfMessage } from "./srf.js";

export class Relay {
  readonly handles: Handles = new WeakMap();
  listener: BackendListener | undefined;

  constructor(readonly link: Link) {}

  /** The server's SIP address for a transport. */
  local(transport: Transport | undefined): Endpoint {
    const { endpoints } = this.link;
    return endpoints.find((endpoint) => endpoint.transport === (transport ?? "udp")) ?? (endpoints[0] as Endpoint);
  }

  read(message: SrfMessage): (Message & Received) | undefined {
    const atMs = nowMs();
    const source = flowOf(message);
    const parsed = parseMessage(Buffer.from(message.raw));
    if (parsed.kind === "message") {
      // The server calls a request that came over TLS "tcp".
      const isTls = source.transport === "tcp" && parsed.message.via.transport === "tls";
      return { ...parsed.message, source: isTls ? { ...source, transport: "tls" } : source, atMs };
    }
    if (parsed.kind === "malformed") {
      const description = `malformed SIP from ${formatHostPort(source)}: ${parsed.description}`;
      this.listener?.onMalformed(description, valuesOf(parsed.fields, "call-id")[0]);
    }
    return undefined;
  }

  trace(direction: SipMessage["direction"], callId: string, text: string, peer: Flow, atMs: number): void {
    this.listener?.onMessage(callId, () => this.describe(direction, text, peer, atMs));
  }

  describe(direction: SipMessage["direction"], text: string, { transport, ...peer }: Flow, atMs: number): SipMessage {
    const { host, port } = this.local(transport);
    return { direction, atMs, text, local: { host, port }, peer, transport };
  }
}
