/**
 * What the rest of dialbench knows of SIP. A back end moves messages and keeps transactions and dialogs;
 * it treats bodies as opaque text, so offer/answer is written once, above this interface.
 *
 * Every `atMs` is `process.hrtime` in milliseconds, read when the message left or arrived.
 */

/** Header names are lower case when read. A value that holds a line break is refused when sent. */
export type Headers = Readonly<Record<string, string>>;

export interface Signalling {
  /** Where this end receives SIP. */
  readonly address: { host: string; port: number };
  /** Starts a call. Throws only for a malformed request; network failures arrive through `outcome`. */
  invite(request: InviteRequest): OutgoingCall;
  /** Takes incoming calls. Until a handler is set, every new INVITE is rejected. */
  listen(handler: (call: IncomingCall) => void): void;
  /** Releases sockets and timers without ending calls. Closing twice is harmless. */
  close(): Promise<void>;
}

export interface InviteRequest {
  uri: string;
  fromUser: string;
  headers: Headers;
  sdp: string;
  onProgress?(progress: Progress): void;
}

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

/** `sentAtMs` is when the first INVITE left, or when the attempt began if none could be sent. */
export type Outcome = { sentAtMs: number; atMs: number } & (
  | { kind: "answered"; status: number; sdp: string | undefined; dialog: Dialog }
  | { kind: "rejected"; status: number; reason: string; headers: Headers }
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
  answer(sdp: string): Dialog | undefined;
  reject(status: number, reason: string): void;
}

export interface Dialog {
  /** Settles once, when the dialog is over, and never rejects. */
  readonly ended: Promise<DialogEnd>;
  /** Settles with the body of the ACK to our 200, which holds the answer when the INVITE had no offer. */
  readonly acknowledged: Promise<string | undefined>;
  /** Handles the far end's requests within the dialog, except BYE and OPTIONS. Unhandled ones get 501. */
  onRequest(handler: (request: DialogRequest) => void): void;
  /** Sends BYE. Resolves on its response or after a bounded wait. Hanging up twice is harmless. */
  hangUp(): Promise<void>;
}

export interface DialogRequest {
  readonly method: string;
  readonly headers: Headers;
  readonly body: string;
  readonly atMs: number;
  /** Sends the final response. For a 2xx to a re-INVITE, resolves with the ACK's body. */
  respond(status: number, reason: string, content?: { headers?: Headers; sdp?: string }): Promise<string | undefined>;
}

/** `timeout` means that our 200 was never acknowledged. */
export interface DialogEnd {
  by: "local" | "remote" | "timeout";
  atMs: number;
}
