/** A WebSocket URL may hold a secret in its user, its query or its path. None of it may reach a message. */
import { unescape as percentDecoded } from "node:querystring";
import { InputError } from "../../input/errors.js";

/** A path segment of this length may be a token. */
const TOKEN_LENGTH = 16;
const HIDDEN = "***";

export function parseWebSocketUrl(target: string): URL {
  const url = URL.canParse(target) ? new URL(target) : undefined;
  if (url?.protocol !== "ws:" && url?.protocol !== "wss:") {
    throw new InputError("the target must be a WebSocket URL such as ws://127.0.0.1:8008/voice");
  }
  url.hash = "";
  return url;
}

/** The URL as it may be shown and stored. */
export function shownUrl(target: string | URL): string {
  const { protocol, host, pathname } = typeof target === "string" ? parseWebSocketUrl(target) : target;
  const path = pathname.split("/").map((segment) => (segment.length < TOKEN_LENGTH ? segment : HIDDEN));
  return `${protocol}//${host}${path.join("/")}`;
}

/** For text from the far end, which may repeat what it was sent. */
export function withoutSecrets(text: string, url: URL, others: string[] = []): string {
  const secrets = [
    ...others,
    url.username,
    url.password,
    ...url.search.split(/[?&]/).map((pair) => pair.slice(pair.indexOf("=") + 1)),
    ...url.searchParams.values(),
    ...url.pathname.split("/").filter((segment) => segment.length >= TOKEN_LENGTH),
  ];
  return secrets
    .flatMap((secret) => [secret, percentDecoded(secret)])
    .filter((secret) => secret.length > 2)
    .sort((a, b) => b.length - a.length)
    .reduce((shown, secret) => shown.replaceAll(secret, HIDDEN), text);
}
