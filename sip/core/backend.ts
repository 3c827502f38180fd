/** What calls, dialogs and registrations need of a back end: transports and transactions (RFC 3261 sections 17, 18). */
import type { Content, Envelope, Request, Response } from "../message/message.js";
import type { Address, SipMessage, Transport } from "../signalling.js";
import { formatHostPort, type SipUri } from "../uri.js";

export interface Endpoint extends Address {
  transport: Transport;
}

/** The far end of a UDP exchange or of a connection. */
export interface Flow extends Endpoint {
  /** The name that its certificate must bear. */
  serverName?: string;
  /** It connected to us, so its port takes no connections. */
  isAccepted?: boolean;
}

export type Received = Envelope & { source: Flow; atMs: number };
export type ReceivedRequest = Request & Received;
export type ReceivedResponse = Response & Received & { sentTo?: Flow };

/** Where a request goes. */
export interface Destination {
  hop: SipUri;
  /** Within a dialog: the message that made it, or the 2xx that an ACK is for. */
  origin?: Received;
  /** After a challenge: the server that issued it. */
  pinned?: Flow;
}

/** Hears every provisional response, the first final one, and every 2xx to an INVITE. Errors are worded for users. */
export interface TransactionUser {
  onSent?(atMs: number): void;
  onResponse(response: ReceivedResponse): void;
  /** No final response will come. The status is the one that RFC 3261 section 8.1.3.1 puts in its place. */
  onFailure(cause: string, status: 408 | 503): void;
}

/** Makes a request, less its Via, for each address that is tried. */
export type BuildRequest = (local: Endpoint) => Request;

export interface Sending {
  /** Sends nothing new, and cancels an INVITE that has left. Does nothing after a final response. */
  cancel(): void;
}

export interface ServerTransaction {
  readonly request: ReceivedRequest;
  /** The To tag of our responses. */
  readonly tag: string;
  readonly isPending: boolean;
  readonly cancelled: AbortSignal;
  /** What our Contact should say, and the request as a trace shows it. */
  describe(): Promise<{ local: Endpoint; message: SipMessage }>;
  /** Does nothing after a final response. */
  respond(status: number, reason: string, content?: Content): void;
  /** Sends a final response and, unless a provisional one went before, keeps no state (section 8.2.7). */
  refuse(status: number, reason: string, content?: Content): void;
  /** Repeats a 2xx. */
  resend(): void;
  /** Ends a request that is still waiting for its final response. */
  cancel(): void;
}

export interface BackendListener {
  /** A new request other than ACK and CANCEL. */
  onRequest(transaction: ServerTransaction): void;
  /** The ACK of a 2xx. */
  onAck(ack: ReceivedRequest): void;
  /** The back end has sent this BYE of its own accord. */
  onAbandoned(bye: ReceivedRequest): void;
  /** No request will come in any dialog that exists now. `canSend` settles when ours can be sent again. */
  onDialogsLost(canSend: Promise<void>): void;
  /** `message` is called at once or never, so that an untraced call costs nothing. */
  onMessage(callId: string, message: () => SipMessage): void;
  onMalformed(description: string, callId?: string): void;
}

export interface Backend {
  readonly address: Address;
  readonly tlsPort: number | undefined;
  readonly transports: readonly Transport[];
  attach(listener: BackendListener): void;
  /** Asks for new INVITEs, where they do not come unasked. */
  listen?(): void;
  send(build: BuildRequest, destination: Destination, user: TransactionUser, timeoutMs: number): Sending;
  /** Sends the ACK of a 2xx. Resolves with a function that sends it again, and never rejects. */
  acknowledge(ack: Request, destination: Destination): Promise<() => void>;
  /** Keeps a flow open through NATs until the returned function is called. `onLost` hears of a closed connection. */
  keepAlive(flow: Flow, onLost?: () => void): () => void;
  close(): Promise<void>;
}

export function noResponse(peer: { host: string; port?: number }, waitedMs: number): string {
  return `no response from ${formatHostPort(peer)} in ${waitedMs / 1000} s: check the address, the port and any firewall`;
}
