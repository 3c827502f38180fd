/**
 * What the rest of dialbench knows of SIP. A back end moves messages and keeps transactions and dialogs;
 * it treats bodies as opaque text, so offer/answer is written once, above this interface.
 *
 * Every `atMs` is `process.hrtime` in milliseconds, read when the message left or arrived.
 */

/** Header names are lower case when read. A value that holds a line break is refused when sent. */
export type Headers = Readonly<Record<string, string>>;

export type Transport = "udp" | "tcp" | "tls";

export interface Address {
  host: string;
  port: number;
}

export interface Credentials {
  user: string;
  password: string;
}

export interface Signalling {
  /** Where this end receives SIP over UDP and TCP. */
  readonly address: Address;
  /** Where on that host it receives SIP over TLS, if it does. */
  readonly tlsPort: number | undefined;
  /** Starts a call. Throws only for a malformed request; network failures arrive through `outcome`. */
  invite(request: InviteRequest): OutgoingCall;
  /** Takes incoming calls. Until a handler is set, every new INVITE is rejected. */
  listen(handler: (call: IncomingCall) => void): void;
  /** Resolves once the registrar has accepted us, and stays registered. Rejects with the cause. */
  register(request: RegisterRequest): Promise<Registration>;
  /** Sends OPTIONS. Never rejects. */
  probe(uri: string, credentials?: Credentials): Promise<ProbeResult>;
  /** Releases sockets and timers without ending calls. Closing twice is harmless. */
  close(): Promise<void>;
}

export interface InviteRequest {
  uri: string;
  fromUser: string;
  /** The host in From. The default is our own address. */
  fromHost?: string;
  headers: Headers;
  sdp: string;
  /** For digest challenges to the INVITE and to our later requests in its dialog. */
  credentials?: Credentials;
  onProgress?(progress: Progress): void;
  /** Hears of what the far end got wrong without ending the call. */
  onWarning?(text: string): void;
  /** A rejected call that this one tries again, after a 3xx or a 422: it keeps the Call-ID and the From tag. */
  follows?: OutgoingCall;
  /** Hears every message of the call, retransmissions included. */
  onMessage?(message: SipMessage): void;
}

/** A message as it travelled. `text` holds secrets: pass it through `maskSecrets` before keeping it. */
export interface SipMessage {
  direction: "sent" | "received";
  atMs: number;
  text: string;
  local: Address;
  peer: Address;
  transport: Transport;
}

export interface RegisterRequest {
  /** The registrar. Its host is also the domain of the address that is registered. */
  uri: string;
  user: string;
  credentials?: Credentials;
  /** What to ask for; the registrar decides. The default is 300. */
  expiresS?: number;
  /** A refresh failed. It is tried again, unless the credentials were refused. */
  onFailure?(cause: string): void;
}

export interface Registration {
  /** Unregisters. Resolves on the response or after a bounded wait. Closing twice is harmless. */
  close(): Promise<void>;
}

/** Why a 401 or 407 was the final response. */
export type CredentialsFault = "missing" | "rejected";

/** Any status shows that SIP gets through. The round trip is that of the last OPTIONS sent. */
export type ProbeResult =
  | { kind: "response"; status: number; reason: string; roundTripMs: number; credentials?: CredentialsFault }
  | { kind: "unreachable"; cause: string };

/** A provisional response, 100 included. */
export interface Progress {
  status: number;
  sdp: string | undefined;
  atMs: number;
}

export interface OutgoingCall {
  /** Settles once and never rejects. */
  readonly outcome: Promise<Outcome>;
  /**
   * Gives up on the call; `outcome` becomes `cancelled` at once unless it has settled. A 200 that crosses
   * the CANCEL is acknowledged and hung up. Resolves when the far end has been told, or after a bounded wait.
   */
  cancel(): Promise<void>;
}

/**
 * `sentAtMs` is when the first INVITE left, or when the attempt began if none could be sent. A 200 with no body has
 * the `sdp` of its own dialog's 18x. A redirect is `rejected`, with its Contact among the headers.
 */
export type Outcome = { sentAtMs: number; atMs: number } & (
  | { kind: "answered"; status: number; headers: Headers; sdp: string | undefined; dialog: Dialog }
  | { kind: "rejected"; status: number; reason: string; headers: Headers; credentials?: CredentialsFault }
  | { kind: "unreachable"; cause: string }
  | { kind: "cancelled" }
);

export interface IncomingCall {
  readonly fromUser: string;
  readonly toUser: string;
  readonly headers: Headers;
  readonly sdp: string | undefined;
  /** The address that the INVITE came from. */
  readonly sourceHost: string;
  readonly atMs: number;
  /** Aborts when the caller cancels before the answer. */
  readonly cancelled: AbortSignal;
  ring(): void;
  /** Sends the 200. Returns nothing if the caller has cancelled. */
  answer(sdp: string, headers?: Headers): Dialog | undefined;
  /** Called before the handler returns, it leaves no state behind; if it is lost, the INVITE is offered again. */
  reject(status: number, reason: string, headers?: Headers): void;
  /** Replays the call's messages so far, then passes on each new one. */
  trace(onMessage: (message: SipMessage) => void): void;
}

export interface Dialog {
  /** Settles once, when the dialog is over, and never rejects. */
  readonly ended: Promise<DialogEnd>;
  /** Settles with the body of the ACK to our 200, which holds the answer when the INVITE had no offer. */
  readonly acknowledged: Promise<string | undefined>;
  /** Handles the far end's requests, except BYE and OPTIONS. One that finds no handler within 2 s gets 501. */
  onRequest(handler: (request: DialogRequest) => void): void;
  /**
   * Sends a request, answers challenges, and acknowledges the 2xx to a re-INVITE, which must hold an offer. Never
   * rejects, and never ends the dialog. These statuses may be our own: 400 (cannot be written), 408 (time-out),
   * 481 (the dialog has ended), 491 (another INVITE is under way) and 503 (transport failure).
   */
  request(method: string, content?: RequestContent): Promise<DialogResponse>;
  /** Sends BYE. Resolves on its response or after a bounded wait. Hanging up twice is harmless. */
  hangUp(): Promise<void>;
}

export interface RequestContent {
  headers?: Headers;
  body?: string;
  /** The default is application/sdp. */
  contentType?: string;
}

export interface DialogResponse {
  status: number;
  reason: string;
  headers: Headers;
  body: string;
  /** The body, or the part of it, that is SDP. */
  sdp?: string;
  atMs: number;
}

export interface DialogRequest {
  readonly method: string;
  readonly headers: Headers;
  readonly body: string;
  /** The body, or the part of it, that is SDP. */
  readonly sdp?: string;
  readonly atMs: number;
  /** Sends the final response. For a 2xx to a re-INVITE, resolves with the ACK's SDP. */
  respond(status: number, reason: string, content?: { headers?: Headers; sdp?: string }): Promise<string | undefined>;
}

/**
 * `timeout` means that our 200 was never acknowledged, or that a drachtio server gave the dialog up. `backend` means
 * that the connection to a drachtio server was lost, and with it the far end's requests.
 */
export interface DialogEnd {
  by: "local" | "remote" | "timeout" | "backend";
  atMs: number;
}
