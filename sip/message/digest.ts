/** Digest authentication as a client (RFC 3261 section 22, RFC 7616, RFC 8760). */
import { createHash } from "node:crypto";
import type { Credentials } from "../signalling.js";
import { parseParameters } from "../uri.js";
import { type Field, splitOutsideQuotes, valuesOf } from "./headers.js";
import { type Request, randomToken } from "./message.js";

export interface Challenge {
  /** The header that answers it. */
  header: "Authorization" | "Proxy-Authorization";
  realm: string;
  nonce: string;
  opaque: string | undefined;
  /** As the server wrote it; none means MD5. */
  algorithm: string | undefined;
  hash: string;
  qop: "auth" | "auth-int" | undefined;
  isStale: boolean;
}

const HASHES = new Map([
  ["md5", "md5"],
  ["sha-256", "sha256"],
  ["sha-512-256", "sha512-256"],
]);
const SESSION = /-sess$/i;

/** For each realm, the topmost challenge that we can answer. Never throws. */
export function challengesOf(fields: readonly Field[]): Challenge[] {
  const all = [
    ...valuesOf(fields, "www-authenticate").flatMap((value) => parseChallenges(value, "Authorization")),
    ...valuesOf(fields, "proxy-authenticate").flatMap((value) => parseChallenges(value, "Proxy-Authorization")),
  ];
  return all.filter((challenge, index) => all.findIndex((other) => spaceOf(other) === spaceOf(challenge)) === index);
}

/** Challenges of one protection space replace each other. */
export function spaceOf({ header, realm }: Challenge): string {
  return `${header} ${realm}`;
}

/** A proxy may have joined several challenges into one line. */
function parseChallenges(value: string, header: Challenge["header"]): Challenge[] {
  const groups: { scheme: string; items: string[] }[] = [];
  for (const item of splitOutsideQuotes(value, ",")) {
    const [, scheme, first = ""] = /^([\w-]+)\s+([^=\s].*)$/s.exec(item) ?? [];
    if (scheme) groups.push({ scheme, items: [first] });
    else groups.at(-1)?.items.push(item);
  }
  return groups.flatMap(({ scheme, items }) => {
    const parameters = parseParameters(items);
    const read = (name: string) => parameters[name]?.replace(/^"(.*)"$/s, "$1").replace(/\\(.)/gs, "$1");
    const [realm, nonce, opaque, algorithm, offered] = ["realm", "nonce", "opaque", "algorithm", "qop"].map(read);
    const hash = HASHES.get((algorithm ?? "md5").toLowerCase().replace(SESSION, ""));
    const qops = offered ? splitOutsideQuotes(offered.toLowerCase(), ",") : undefined;
    const qop = (["auth", "auth-int"] as const).find((known) => qops?.includes(known));
    if (scheme.toLowerCase() !== "digest" || realm === undefined || !nonce || !hash || (qops && !qop)) return [];
    return [{ header, realm, nonce, opaque, algorithm, hash, qop, isStale: read("stale")?.toLowerCase() === "true" }];
  });
}

/** `count` is how often the challenge has been answered, this time included. */
export function authorization(
  { header, realm, nonce, opaque, algorithm, hash, qop }: Challenge,
  { user, password }: Credentials,
  { method, uri, body }: Omit<Request, "fields">,
  count: number,
  cnonce = randomToken(),
): Field {
  const digest = (...parts: string[]) => createHash(hash).update(parts.join(":")).digest("hex");
  const nc = count.toString(16).padStart(8, "0");
  const isSession = SESSION.test(algorithm ?? "");
  const secret = isSession ? digest(digest(user, realm, password), nonce, cnonce) : digest(user, realm, password);
  const subject = qop === "auth-int" ? digest(method, uri, digest(body)) : digest(method, uri);
  const response = qop ? digest(secret, nonce, nc, cnonce, qop, subject) : digest(secret, nonce, subject);

  const quoted = { username: user, realm, nonce, uri, response, opaque, cnonce: qop || isSession ? cnonce : undefined };
  const items = [
    ...Object.entries(quoted).map(([name, value]) => value !== undefined && `${name}=${quote(value)}`),
    algorithm && `algorithm=${algorithm}`,
    qop && `qop=${qop}, nc=${nc}`,
  ];
  return [header, `Digest ${items.filter(Boolean).join(", ")}`];
}

function quote(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&")}"`;
}
