/** One TCP or TLS connection, with the limits that keep a peer from using up our memory. */
import type { Socket } from "node:net";
import type { Flow } from "../core/backend.js";
import { nowMs, type StopTimer, type Timers } from "../core/timers.js";
import { Framer } from "../message/framer.js";
import type { Address } from "../signalling.js";
import { formatHostPort } from "../uri.js";

const MAX_UNSENT_BYTES = 1 << 20;
/** Keep-alives count as traffic, so a call or a registration holds its connection. */
const IDLE_MS = 180_000;

export interface Receiver {
  onMessage(bytes: Buffer, source: Flow, atMs: number): void;
  onMalformed(description: string): void;
}

/** A TLS connection serves only the name that it was verified for (RFC 5923 section 9). */
export function flowKey({ transport, host, port, serverName }: Flow): string {
  return `${transport} ${host} ${port} ${(transport === "tls" && serverName) || ""}`;
}

/** A socket bound to `::` sees IPv4 peers as mapped addresses. */
export function unmapped(address = ""): string {
  return address.replace(/^::ffff:(?=\d+\.)/, "");
}

export class Connection {
  readonly local: Address;
  /** Our end as the peer sees it. */
  seenAs: Address | undefined;
  readonly #watchers = new Set<(cause: string) => void>();
  readonly #framer = new Framer();
  #stopDeadline: StopTimer | undefined;

  constructor(
    private readonly socket: Socket,
    readonly flow: Flow,
    private readonly timers: Timers,
    private readonly receiver: Receiver,
  ) {
    this.local = { host: unmapped(socket.localAddress), port: socket.localPort ?? 0 };
    let why = "";
    socket.setNoDelay(true).setTimeout(IDLE_MS, () => socket.destroy());
    socket.on("data", (chunk: Buffer) => this.#read(chunk));
    socket.on("error", (error: NodeJS.ErrnoException) => {
      why = ` (${error.code})`;
    });
    socket.on("close", () => {
      this.#stopDeadline?.();
      const hint = /CERTIFICATE/.test(why)
        ? "it wants a client certificate that it trusts"
        : "check that the port takes this transport, and that this address is allowed";
      const cause = `the ${flow.transport.toUpperCase()} connection to ${formatHostPort(flow)} closed${why}: ${hint}`;
      for (const watcher of this.#watchers) watcher(cause);
    });
  }

  get isOpen(): boolean {
    return this.socket.writable;
  }

  write(bytes: Buffer | string): void {
    if (this.socket.writableLength > MAX_UNSENT_BYTES) this.#break(`it left ${MAX_UNSENT_BYTES} bytes unread`);
    else if (this.isOpen) this.socket.write(bytes);
  }

  watch(onClosed: (cause: string) => void): () => void {
    this.#watchers.add(onClosed);
    return () => this.#watchers.delete(onClosed);
  }

  #read(chunk: Buffer): void {
    const atMs = nowMs();
    const frames = this.#framer.push(chunk);
    if (frames.length > 0) {
      this.#stopDeadline?.();
      this.#stopDeadline = undefined;
    }
    if (frames.some(({ kind }) => kind === "ping")) this.write("\r\n");
    for (const frame of frames) {
      if (frame.kind === "message") this.receiver.onMessage(frame.bytes, this.flow, atMs);
      else if (frame.kind === "broken") this.#break(frame.description);
    }
    if (!this.#framer.isMidMessage || this.socket.destroyed) return;
    const { transactionMs } = this.timers;
    const giveUp = () => this.#break(`a message stayed unfinished for ${transactionMs / 1000} s`);
    this.#stopDeadline ??= this.timers.after(transactionMs, giveUp);
  }

  #break(description: string): void {
    if (this.socket.destroyed) return;
    this.socket.destroy();
    this.receiver.onMalformed(`closed the connection with ${formatHostPort(this.flow)}: ${description}`);
  }
}
