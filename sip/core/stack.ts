import type { Credentials } from "../signalling.js";
import type { Backend } from "./backend.js";
import type { SipDialog } from "./dialog.js";
import type { Timers } from "./timers.js";
import type { Traces } from "./traces.js";

/** What the calls of one phone share. */
export interface Stack {
  backend: Backend;
  timers: Timers;
  traces: Traces;
  /** By `dialogId`. */
  dialogs: Map<string, SipDialog>;
  /** By the registrar's IP address: a call that comes from there may challenge our BYE. */
  registrars: Map<string, Credentials | undefined>;
  proxy: string | undefined;
  responseTimeoutMs: number;
  onMalformed(description: string, callId?: string): void;
}

export const CLOSED = "the SIP user agent was closed";

export function dialogId(callId: string, localTag: string, remoteTag: string): string {
  return JSON.stringify([callId, localTag, remoteTag]);
}

/** Runs the application's code, so that its fault in one call is reported and does not end the others. */
export function guarded(action: () => void, onFault?: () => void): void {
  try {
    action();
  } catch (error) {
    process.emitWarning(error instanceof Error ? error : String(error));
    onFault?.();
  }
}

export function deferred<T>() {
  let resolve: (value: T) => void = () => {};
  const promise = new Promise<T>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}
