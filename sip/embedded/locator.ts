/** From a URI to the addresses to try, in order (RFC 3263, without NAPTR). */
import type { SrvRecord } from "node:dns";
import { lookup, Resolver } from "node:dns/promises";
import { isIP } from "node:net";
import type { Flow } from "../core/backend.js";
import { routeTo } from "../core/routing.js";
import { codeOf, localAddressFor } from "../local-address.js";
import type { Transport } from "../signalling.js";
import { defaultPort, type SipUri, transportOf } from "../uri.js";
import { ExpiringCache } from "./expiring-cache.js";

export const TRANSPORTS: readonly Transport[] = ["udp", "tcp", "tls"];
const SERVICES = { udp: "_sip._udp", tcp: "_sip._tcp", tls: "_sips._tcp" };
const CACHE_MS = 30_000;
const MAX_ADDRESSES = 8;

export class Locator {
  readonly #resolver = new Resolver({ timeout: 1000, tries: 2 });
  readonly #services = new ExpiringCache<Promise<SrvRecord[]>>(CACHE_MS);
  readonly #addresses = new ExpiringCache<Promise<string[]>>(CACHE_MS);

  /** `transports` are in order of preference. Without `dnsServers`, the system's are used, and its hosts file. */
  constructor(
    private readonly transports: readonly Transport[],
    private readonly dnsServers?: readonly string[],
  ) {
    try {
      if (dnsServers) this.#resolver.setServers(dnsServers);
    } catch {
      throw new Error(`a DNS server is an IP address with an optional port, not ${dnsServers?.join(", ")}`);
    }
  }

  /** Gives one address at least, or throws. */
  async locate(uri: SipUri): Promise<Flow[]> {
    const named = transportOf(uri);
    const { transport, targets } = await this.#targets(uri, named ? [named] : this.transports);
    const found = await Promise.allSettled(
      targets.slice(0, MAX_ADDRESSES).map(async ({ name, port }) => {
        // The certificate must name the URI's host, not the SRV target, which an attacker could choose (RFC 5922).
        return (await this.#addressesOf(name)).map((host) => ({ host, port, transport, serverName: uri.host }));
      }),
    );
    const flows = found.flatMap((result) => (result.status === "fulfilled" ? result.value : []));
    if (flows.length > 0) return flows.slice(0, MAX_ADDRESSES);
    const [first] = found;
    throw first?.status === "rejected"
      ? first.reason
      : new Error(`the DNS says that ${uri.host} offers no SIP service`);
  }

  close(): void {
    this.#resolver.cancel();
  }

  async #targets({ host, port }: SipUri, transports: readonly Transport[]) {
    if (port === undefined && !isIP(host) && host.includes(".")) {
      const queries = transports.map((transport) => ({
        transport,
        records: this.#srv(`${SERVICES[transport]}.${host}`),
      }));
      for (const { transport, records } of queries) {
        const all = await records;
        if (all.length > 0) return { transport, targets: inSrvOrder(all.filter(({ name }) => !/^\.?$/.test(name))) };
      }
    }
    const [transport = "udp"] = transports;
    return { transport, targets: [{ name: host, port: port ?? defaultPort(transport) }] };
  }

  #srv(name: string): Promise<SrvRecord[]> {
    const none = (error: unknown) => {
      if (!["ENOTFOUND", "ENODATA"].includes(codeOf(error))) this.#services.delete(name);
      return [];
    };
    return this.#services.get(name) ?? this.#services.set(name, this.#resolver.resolveSrv(name).catch(none));
  }

  async #addressesOf(name: string): Promise<string[]> {
    if (isIP(name)) return [name];
    try {
      return await (this.#addresses.get(name) ?? this.#addresses.set(name, this.#lookUp(name)));
    } catch (error) {
      this.#addresses.delete(name);
      throw new Error(`the DNS lookup of ${name} failed (${codeOf(error)}): check the host name`);
    }
  }

  /** IPv4 first. */
  async #lookUp(name: string): Promise<string[]> {
    if (!this.dnsServers) {
      return (await lookup(name, { all: true })).sort((a, b) => a.family - b.family).map(({ address }) => address);
    }
    const [v4, v6] = await Promise.allSettled([this.#resolver.resolve4(name), this.#resolver.resolve6(name)]);
    if (v4.status === "rejected" && v6.status === "rejected") throw v4.reason;
    return [v4, v6].flatMap((result) => (result.status === "fulfilled" ? result.value : []));
  }
}

/** By priority, and within one priority drawn by weight (RFC 2782). */
export function inSrvOrder(records: readonly SrvRecord[], random = Math.random): SrvRecord[] {
  // Sorting by an exponential draw whose rate is the weight equals drawing without replacement.
  return records
    .map((record) => ({ record, draw: -Math.log(1 - random()) / (record.weight || 1e-3) }))
    .sort((a, b) => a.record.priority - b.record.priority || a.draw - b.draw)
    .map(({ record }) => record);
}

/** The local IP address from which a call to `uri` would leave, found as a call finds it: by proxy, SRV or address. */
export async function localAddressTowards(
  uri: string,
  { proxy, dnsServers }: { proxy?: string; dnsServers?: readonly string[] } = {},
): Promise<string> {
  const flows = await new Locator(TRANSPORTS, dnsServers).locate(routeTo(uri, proxy).hop);
  return localAddressFor((flows[0] as Flow).host);
}
