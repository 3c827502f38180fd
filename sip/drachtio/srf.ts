/** The part of drachtio-srf that we use. Its own typings leave most of this out. */
import type { Flow, Received } from "../core/backend.js";
import { type Field, fullName } from "../message/headers.js";
import { type Message, serialise } from "../message/message.js";
import type { Transport } from "../signalling.js";

export interface SrfMessage {
  raw: string;
  /** `application` for a message that the server sent. */
  source?: "network" | "application";
  source_address?: string;
  source_port?: number;
  protocol?: string;
  stackDialogId?: string;
}

export interface SrfContent {
  headers: Record<string, string>;
  body?: string;
}

export type Sent<T> = (error: Error | string | null, sent?: T) => void;
export type Acknowledge = (content: SrfContent, onSent: Sent<SrfMessage>) => void;

export interface SrfRequest extends SrfMessage {
  on(event: "response", listener: (response: SrfMessage, acknowledge: Acknowledge) => void): void;
  on(event: "update", listener: (request: SrfRequest, response: SrfResponse) => void): void;
  on(event: "cancel", listener: (cancel: SrfMessage) => void): void;
  cancel(onSent: Sent<SrfMessage>): void;
}

export interface SrfResponse extends SrfMessage {
  send(status: number, reason: string, content: SrfContent, onSent: Sent<SrfMessage>): void;
}

export interface SrfClient {
  connect(options: { host: string; port: number; secret: string; reconnect: { maxAttempts: number } }): void;
  disconnect(): void;
  on(event: "connect", listener: (error: Error | null, hostPorts: string) => void): void;
  on(event: "error" | "close", listener: (error: unknown) => void): void;
  use(handler: (request: SrfRequest, response: SrfResponse) => void): void;
  invite(handler: () => void): void;
  request(
    options: SrfContent & { method: string; uri: string; proxy?: string; stackDialogId?: string },
    onSent: Sent<SrfRequest>,
  ): void;
}

/** The server writes these itself. */
const ROUTING = ["route", "record-route", "max-forwards"];
export const DIALOG_HEADERS = ["from", "to", "call-id", "cseq"];

/** Throws on text that would break out of its line, which drachtio-srf would pass on. */
export function contentOf(message: Message, omitted: readonly string[] = []): SrfContent {
  serialise(message);
  const fields = new Map<string, Field>();
  for (const [name, value] of message.fields) {
    const key = fullName(name);
    const earlier = fields.get(key);
    if (!ROUTING.includes(key) && !omitted.includes(key))
      fields.set(key, [name, earlier ? `${earlier[1]}, ${value}` : value]);
  }
  return { headers: Object.fromEntries(fields.values()), body: message.body || undefined };
}

export function flowOf({ source_address = "", source_port = 0, protocol }: SrfMessage): Flow {
  return {
    host: source_address.replace(/^\[|\]$/g, ""),
    port: source_port,
    transport: transportNamed(protocol) ?? "udp",
  };
}

export function transportNamed(name: string | undefined): Transport | undefined {
  return name === "udp" || name === "tcp" || name === "tls" ? name : undefined;
}

/** What the server needs to be told with a request that follows from a message. */
export type Handles = WeakMap<Received, { dialogId(): string | undefined; acknowledge?: Acknowledge }>;
