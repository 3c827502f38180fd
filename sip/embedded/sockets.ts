/** The socket thread's side of `Network`: UDP, TCP and TLS, and the address that we give each peer. */
import { isIP, isIPv6 } from "node:net";
import { setImmediate } from "node:timers/promises";
import type { Endpoint, Flow } from "../core/backend.js";
import type { Timers } from "../core/timers.js";
import { codeOf, isWildcard, localAddressFor, resolveHost } from "../local-address.js";
import type { Address, Transport } from "../signalling.js";
import { formatHostPort, parseHostPort, type SipUri } from "../uri.js";
import { flowKey, type Receiver } from "./connection.js";
import { ExpiringCache } from "./expiring-cache.js";
import { Locator, TRANSPORTS } from "./locator.js";
import { Streams } from "./streams.js";
import type { TlsOptions } from "./tls.js";
import { KEEP_ALIVE, Udp } from "./udp.js";

export interface NetworkOptions {
  host: string;
  /** For both UDP and TCP. Without one, or with 0, a free port is taken. */
  port?: number;
  /** What Via and Contact say in place of our own address. */
  publicHost?: string;
  /** In order of preference, for a URI that names none. The default is UDP, TCP, TLS. */
  transports?: readonly Transport[];
  tls?: TlsOptions;
  /** Each an IP address with an optional port. */
  dnsServers?: readonly string[];
}

/** A port that is free for UDP may be taken for TCP. */
const BIND_TRIES = 10;
const NAT_MAPPING_MS = 60_000;

export class Sockets {
  readonly address: Address;
  tlsPort: number | undefined;
  readonly transports: readonly Transport[];
  readonly #publicHost: string | undefined;
  readonly #locator: Locator;
  readonly #streams: Streams;
  /** By peer, when we listen on every address: the one that routes there. */
  readonly #localHosts = new ExpiringCache<string>(Number.POSITIVE_INFINITY);
  readonly #seenAs = new ExpiringCache<Address>(NAT_MAPPING_MS);
  #udp: Udp | undefined;

  static async bind(options: NetworkOptions, timers: Timers, receiver: Receiver): Promise<Sockets> {
    const host = await resolveHost(options.host);
    for (let tries = 1; ; tries++) {
      const sockets = new Sockets({ ...options, host }, timers, receiver);
      try {
        await sockets.#listen(options);
        return sockets;
      } catch (error) {
        await sockets.close();
        if (!options.port && codeOf(error) === "EADDRINUSE" && tries < BIND_TRIES) continue;
        const where = formatHostPort({
          host: options.host,
          port: (error as Partial<Address>).port ?? options.port ?? 0,
        });
        throw new Error(`cannot listen for SIP on ${where} (${codeOf(error)}): use a local address and a free port`);
      }
    }
  }

  private constructor(
    { host, port = 0, publicHost, transports = TRANSPORTS, tls, dnsServers }: NetworkOptions,
    private readonly timers: Timers,
    private readonly receiver: Receiver,
  ) {
    if (transports.length === 0) throw new Error("SIP needs one transport at least: udp, tcp or tls");
    this.address = { host, port };
    this.transports = transports;
    this.#publicHost = publicHost === undefined ? undefined : checkPublicHost(publicHost);
    this.#locator = new Locator(transports, dnsServers);
    this.#streams = new Streams(host, tls, timers, receiver);
  }

  async #listen({ port, tls }: NetworkOptions): Promise<void> {
    const { address, transports } = this;
    if (transports.includes("udp")) {
      this.#udp = await Udp.bind(address.host, address.port, this.receiver);
      address.port = this.#udp.address.port;
    }
    if (transports.includes("tcp")) address.port = await this.#streams.listen("tcp", address.port);
    if (transports.includes("tls") && tls?.cert) {
      this.tlsPort = await this.#streams.listen("tls", tls.port ?? (port ? port + 1 : 0));
    }
  }

  async locate(uri: SipUri): Promise<Flow[]> {
    const { host } = this.address;
    const flows = await this.#locator.locate(uri);
    const usable = flows.filter((flow) => host === "::" || isIPv6(flow.host) === isIPv6(host));
    if (usable.length > 0) return usable;
    const family = isIPv6(host) ? "IPv4" : "IPv6";
    throw new Error(`cannot send from ${host} to ${uri.host}, which has only ${family}: use a local ${family} address`);
  }

  async open(flow: Flow, timeoutMs = this.timers.transactionMs): Promise<Endpoint> {
    const { transport } = flow;
    const connection = transport === "udp" ? undefined : await this.#streams.open(flow, timeoutMs);
    if (!connection && isWildcard(this.address.host)) this.#localHosts.set(flow.host, await localAddressFor(flow.host));
    const local = this.localAddress(flow);
    const seenAs = connection ? connection.seenAs : this.#seenAs.get(flowKey(flow));
    // Behind a NAT, only the mapping that this flow made leads back to us.
    const isMapped = seenAs && seenAs.host !== local.host && seenAs.host === (this.#publicHost ?? seenAs.host);
    if (isMapped) return { ...seenAs, transport };
    const listening = transport === "tls" ? this.tlsPort : this.address.port;
    return { host: this.#publicHost ?? local.host, port: listening ?? local.port, transport };
  }

  isOpen(flow: Flow): boolean {
    return flow.transport === "udp" || this.#streams.find(flow) !== undefined;
  }

  localAddress(flow: Flow): Address {
    const { host, port } = this.address;
    return this.#streams.find(flow)?.local ?? { host: this.#localHosts.get(flow.host) ?? host, port };
  }

  learn(flow: Flow, seenAs: Address): void {
    const connection = this.#streams.find(flow);
    if (connection) connection.seenAs = seenAs;
    else this.#seenAs.set(flowKey(flow), seenAs);
  }

  send(bytes: Buffer, flow: Flow, onError?: (cause: string) => void): void {
    const connection = this.#streams.find(flow);
    if (flow.transport === "udp") this.#udp?.send(bytes, flow, onError);
    else if (connection) connection.write(bytes);
    else {
      this.#streams.open(flow, this.timers.transactionMs).then(
        (opened) => opened.write(bytes),
        (error: Error) => onError?.(error.message),
      );
    }
  }

  ping(flow: Flow): void {
    if (!this.isOpen(flow)) return;
    this.send(KEEP_ALIVE, flow);
    // The ping keeps the mapping, and so what we know of it.
    const seenAs = this.#seenAs.get(flowKey(flow));
    if (seenAs) this.#seenAs.set(flowKey(flow), seenAs);
  }

  watch(flow: Flow, onClosed: (cause: string) => void): () => void {
    const stop =
      flow.transport === "udp" ? this.#udp?.probe(flow, onClosed) : this.#streams.find(flow)?.watch(onClosed);
    return stop ?? (() => {});
  }

  async close(): Promise<void> {
    this.#locator.close();
    // Node sends on a later tick, so a last ACK or response would be lost if the sockets closed now.
    await setImmediate();
    await Promise.all([this.#udp?.close(), this.#streams.close()]);
  }
}

function checkPublicHost(text: string): string {
  try {
    const { host, port } = isIP(text) ? { host: text, port: undefined } : parseHostPort(text);
    if (port !== undefined) throw new Error("it takes no port");
    return host;
  } catch (error) {
    throw new Error(`the public address cannot be used: ${(error as Error).message}`);
  }
}
