import type { ClientTransactions } from "./client-transactions.js";
import type { SipDialog } from "./dialog.js";
import type { Timers } from "./timers.js";
import type { Transport } from "./transport.js";

/** What the calls of one user agent share. */
export interface Stack {
  transport: Transport;
  timers: Timers;
  clients: ClientTransactions;
  /** By `dialogId`. */
  dialogs: Map<string, SipDialog>;
  onMalformed(description: string, callId?: string): void;
}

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

export interface Deferred<T> {
  promise: Promise<T>;
  resolve(value: T): void;
}

export function deferred<T>(): Deferred<T> {
  let resolve: (value: T) => void = () => {};
  const promise = new Promise<T>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}
