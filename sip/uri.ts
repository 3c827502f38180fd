/** SIP URIs (RFC 3261 section 19.1). */
import { isIPv4, isIPv6 } from "node:net";
import { unescape as decodeEscapes } from "node:querystring";
import type { Transport } from "./signalling.js";

export interface SipUri {
  scheme: "sip" | "sips";
  /** With its escapes decoded, and without any password. */
  user?: string;
  /** An IPv6 address comes without its brackets. */
  host: string;
  port?: number;
  /** Names are lower case. A parameter with no value, such as `lr`, maps to "". */
  parameters: Readonly<Record<string, string>>;
}

const HOST_NAME = /^(?:\w[\w-]*\.)*[\w-]+\.?$/;

export function parseSipUri(text: string): SipUri {
  try {
    return parse(text);
  } catch (error) {
    const shown = JSON.stringify(text.replace(/^(\s*sips?:[^:@]*):[^@]*@/i, "$1:***@"));
    throw new Error(`${shown} is not a SIP URI: ${(error as Error).message}`);
  }
}

function parse(text: string): SipUri {
  const scheme = /^sips?(?=:)/i.exec(text)?.[0].toLowerCase();
  if (scheme !== "sip" && scheme !== "sips") throw new Error("it must start with sip: or sips:");
  const illegal = /[^!-~]|[<>"]/u.exec(text);
  if (illegal) throw new Error(`the character ${JSON.stringify(illegal[0])} must be removed or percent-encoded`);

  const at = text.indexOf("@");
  const [address = ""] = text.slice(Math.max(at, scheme.length) + 1).split("?");
  const [hostPort = "", ...parameters] = address.split(";");
  const uri: SipUri = { scheme, ...parseHostPort(hostPort), parameters: parseParameters(parameters) };
  if (at === -1) return uri;
  const [user] = text.slice(scheme.length + 1, at).split(":");
  if (!user) throw new Error("the user before @ is empty");
  return { ...uri, user: decodeEscapes(user) };
}

export function parseHostPort(text: string): { host: string; port?: number } {
  if (isIPv6(text)) throw new Error("an IPv6 address goes in square brackets");
  const [, bracketed, plain = "", digits] = /^(?:\[([^\]]*)\]|([^:]*))(?::(.*))?$/s.exec(text) ?? [];
  const host = bracketed ?? plain;
  if (host === "") throw new Error("the host is missing");
  const isValid = bracketed ? isIPv6(host) : /^[\d.]+$/.test(host) ? isIPv4(host) : HOST_NAME.test(host);
  if (!isValid) throw new Error(`${JSON.stringify(host)} is neither a host name nor an IP address`);
  if (digits === undefined) return { host };
  const port = Number(digits);
  if (!/^\d+$/.test(digits) || !isPort(port)) throw new Error("the port must be a number from 1 to 65535");
  return { host, port };
}

/** The transport that a URI asks for, if any. Throws on one that we do not speak. */
export function transportOf({ scheme, parameters }: SipUri): Transport | undefined {
  const named = parameters.transport?.toLowerCase();
  if (named !== undefined && named !== "udp" && named !== "tcp" && named !== "tls") {
    throw new Error(`SIP over ${JSON.stringify(named)} is not supported: use transport=udp, tcp or tls`);
  }
  if (scheme === "sips" && named === "udp") throw new Error("a sips: URI means TLS, and cannot have transport=udp");
  return scheme === "sips" ? "tls" : named;
}

export function defaultPort(transport: Transport): number {
  return transport === "tls" ? 5061 : 5060;
}

/** A password or headers in a URI belong neither in the request line nor in To (section 19.1.1). */
export function bareUri(uri: string): string {
  return uri.replace(/^(sips?:[^:@]*):[^@]*@/i, "$1@").replace(/\?[^@]*$/, "");
}

export function isPort(port: number): boolean {
  return Number.isInteger(port) && port >= 1 && port <= 65_535;
}

/** Takes `name=value` and `name` items. */
export function parseParameters(items: string[]): Record<string, string> {
  return Object.fromEntries(
    items.map((item) => {
      const [name = "", ...value] = item.split("=");
      return [name.trim().toLowerCase(), value.join("=").trim()];
    }),
  );
}

export function formatHostPort({ host, port }: { host: string; port?: number }): string {
  return `${isIPv6(host) ? `[${host}]` : host}${port === undefined ? "" : `:${port}`}`;
}

/** Makes any text safe as a URI's user part. The plus of a phone number stays as it is. */
export function escapeUser(user: string): string {
  return encodeURIComponent(user).replaceAll("%2B", "+");
}
