/** Where requests go, and how the far end finds us (RFC 3261 sections 8.1.2 and 12.2.1.1). */
import { type Field, parseAddress } from "../message/headers.js";
import { bareUri, escapeUser, formatHostPort, parseSipUri, type SipUri, transportOf } from "../uri.js";
import type { Endpoint } from "./backend.js";

export interface Routing {
  uri: string;
  fields: Field[];
  hop: SipUri;
}

/** Takes the far end's Contact and the route set as header values. Throws if it cannot read one that it needs. */
export function routeInDialog(contact: string, routeSet: readonly string[]): Routing {
  const target = bareUri(parseAddress(contact).uri);
  const [first, ...rest] = routeSet;
  if (first === undefined) return { uri: target, fields: [], hop: parseSipUri(target) };
  const firstUri = parseAddress(first).uri;
  const hop = parseSipUri(firstUri);
  const isLoose = "lr" in hop.parameters;
  const routes = isLoose ? routeSet : [...rest, `<${target}>`];
  return { uri: isLoose ? target : firstUri, fields: routes.map((value) => ["Route", value]), hop };
}

/** For a request outside any dialog. A URI that asks for TLS is never sent to the proxy in the clear. */
export function routeTo(uri: string, proxy: string | undefined): Routing {
  const target = parseSipUri(uri);
  const isSecure = transportOf(target) === "tls";
  if (proxy === undefined) return { uri: bareUri(uri), fields: [], hop: target };

  const given = parseProxy(proxy);
  const transport = transportOf(given) ?? (isSecure ? "tls" : undefined);
  if (isSecure && transport !== "tls") {
    throw new Error(`the URI asks for TLS, but the outbound proxy is set to ${transport}: give it transport=tls`);
  }
  const route = `sip:${formatHostPort(given)}${transport ? `;transport=${transport}` : ""};lr`;
  return { uri: bareUri(uri), fields: [["Route", `<${route}>`]], hop: parseSipUri(route) };
}

/** A SIP URI, or a host with an optional port. */
export function parseProxy(proxy: string): SipUri {
  return parseSipUri(/^sips?:/i.test(proxy) ? proxy : `sip:${proxy}`);
}

export function addressUri(user: string, at: { host: string; port?: number }, scheme = "sip"): string {
  return `${scheme}:${user && `${escapeUser(user)}@`}${formatHostPort(at)}`;
}

/** `uri` is that of the request: a sips: request needs a sips: Contact (section 8.1.1.8). */
export function contactUri(user: string, local: Endpoint, uri: string): string {
  if (local.transport === "tls" && /^sips:/i.test(uri)) return addressUri(user, local, "sips");
  return addressUri(user, local) + (local.transport === "udp" ? "" : `;transport=${local.transport}`);
}
