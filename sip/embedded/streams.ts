/** SIP over TCP and TLS: the listeners, and one connection for each peer, whoever opened it. */
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Server, type Socket } from "node:net";
import { connect as connectTls, createServer as createTlsServer, type SecureContext } from "node:tls";
import type { Flow } from "../core/backend.js";
import type { Timers } from "../core/timers.js";
import { isWildcard } from "../local-address.js";
import { Connection, flowKey, type Receiver, unmapped } from "./connection.js";
import { connectFailure, identityOptions, secureContextOf, type TlsOptions } from "./tls.js";

/** For each listener. */
const MAX_ACCEPTED = 1024;
const HANDSHAKE_MS = 10_000;

export class Streams {
  readonly #servers: Server[] = [];
  readonly #sockets = new Set<Socket>();
  readonly #connections = new Map<string, Connection>();
  readonly #connecting = new Map<string, Promise<Connection>>();
  #secureContext: SecureContext | undefined;
  #isClosed = false;

  constructor(
    private readonly host: string,
    private readonly tls: TlsOptions | undefined,
    private readonly timers: Timers,
    private readonly receiver: Receiver,
  ) {
    this.#secureContext = tls && secureContextOf(tls);
  }

  /** Gives the port. */
  async listen(transport: "tcp" | "tls", port: number): Promise<number> {
    const accept = (socket: Socket) => {
      const peer = { host: unmapped(socket.remoteAddress), port: socket.remotePort ?? 0 };
      this.#adopt(socket, { ...peer, transport, isAccepted: true });
    };
    const { cert, key } = this.tls ?? {};
    const server: Server =
      transport === "tcp"
        ? createServer(accept)
        : createTlsServer({ cert, key, handshakeTimeout: HANDSHAKE_MS }, accept).on("tlsClientError", (_, socket) =>
            socket.destroy(),
          );
    server.maxConnections = MAX_ACCEPTED;
    server.on("connection", (socket) => this.#track(socket));
    await once(server.listen(port, this.host), "listening");
    this.#servers.push(server.on("error", (error) => process.emitWarning(error)));
    return (server.address() as AddressInfo).port;
  }

  find(flow: Flow): Connection | undefined {
    const connection = this.#connections.get(flowKey(flow));
    return connection?.isOpen ? connection : undefined;
  }

  /** Finds the connection or makes it. Calls that start together share one. */
  async open(flow: Flow, timeoutMs: number): Promise<Connection> {
    const key = flowKey(flow);
    const known = this.find(flow) ?? this.#connecting.get(key);
    if (known) return known;
    if (flow.isAccepted || this.#isClosed) throw new Error(`the connection with ${flow.host} has closed`);
    const connecting = this.#connect(flow, timeoutMs).finally(() => this.#connecting.delete(key));
    this.#connecting.set(key, connecting);
    return connecting;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    const closed = this.#servers.splice(0).map((server) => once(server.close(), "close"));
    for (const socket of this.#sockets) socket.destroy();
    await Promise.all(closed);
  }

  async #connect(flow: Flow, timeoutMs: number): Promise<Connection> {
    const target = { host: flow.host, port: flow.port, localAddress: isWildcard(this.host) ? undefined : this.host };
    const isSecure = flow.transport === "tls";
    if (isSecure) this.#secureContext ??= secureContextOf({});
    const socket = isSecure
      ? connectTls({ ...target, ...identityOptions(flow), secureContext: this.#secureContext })
      : connect(target);
    this.#track(socket);
    const abort = (code: string) => () => socket.destroy(Object.assign(new Error(code), { code }));
    const stop = this.timers.after(timeoutMs, abort("ETIMEDOUT"), abort("ECANCELED"));
    try {
      await once(socket, isSecure ? "secureConnect" : "connect");
      return this.#adopt(socket, flow);
    } catch (error) {
      throw new Error(connectFailure(flow, error));
    } finally {
      stop();
    }
  }

  #track(socket: Socket): void {
    this.#sockets.add(socket);
    // Whoever waits on the socket hears of its errors; this keeps a late one from ending the process.
    socket.on("error", () => {}).on("close", () => this.#sockets.delete(socket));
  }

  #adopt(socket: Socket, flow: Flow): Connection {
    const key = flowKey(flow);
    const connection = new Connection(socket, flow, this.timers, this.receiver);
    this.#connections.set(key, connection);
    connection.watch(() => this.#connections.get(key) === connection && this.#connections.delete(key));
    return connection;
  }
}
