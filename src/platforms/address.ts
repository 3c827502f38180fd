/** The host and port of a SIP, WebSocket or chat target, as written. */
import { InputError } from "../input/errors.js";

const PARTS = /^((?:sips?:|(?:ws|http)s?:\/\/)(?:[^@/]*@)?)(\[[^\]]+\]|[^:;/?#]+)(?::(\d+))?([;/?#].*)?$/i;

export interface Address {
  host: string;
  port: number | undefined;
  transport: "tcp" | "udp";
  withPort(port: number): string;
}

export function addressOf(target: string): Address {
  const [, before, host, port, after = ""] = PARTS.exec(target) ?? [];
  if (!host) throw new InputError("target: must be the sip:, ws: or http: URI at which the command listens");
  return {
    host: host.replace(/^\[|\]$/g, ""),
    port: port === undefined ? undefined : Number(port),
    transport: /^sip:/i.test(target) && !/;transport=(?!udp)/i.test(after) ? "udp" : "tcp",
    withPort: (chosen) => `${before}${host}:${chosen}${after}`,
  };
}
