/** Says why a WebSocket did not open or did not last, and what to check. */
import { STATUS_CODES } from "node:http";
import type { Ending } from "../line.js";
import { withoutSecrets } from "./address.js";

export const MAX_FRAME_BYTES = 8 * 2 ** 20;

export type Cause = Omit<Ending, "atMs">;

const HTTP_HINTS: Record<number, string> = {
  200: "this is an ordinary web page, so check the path, and that any proxy passes WebSocket upgrades",
  401: "the agent wants credentials",
  403: "check the path and any credentials, such as twilio.authToken for an agent that checks Twilio's signature",
  404: "check the path",
  429: "the agent is taking no more calls, so lower the concurrency",
};

const CONNECT_HINTS: [RegExp, string][] = [
  [/^ECONNREFUSED$/, "nothing listens there: check that the agent is running, and the port"],
  [/^(ENOTFOUND|EAI_)/, "the name does not resolve"],
  [/^E(HOST|NET)UNREACH$|^ETIMEDOUT$/, "there is no way to that address: check the host and the firewall"],
  [/CERT|^UNABLE_TO_/, "its TLS certificate is not trusted for this name: check the host, or give its authority"],
  [/^(EPROTO$|ERR_SSL)/, "TLS failed: if the agent does not use TLS, dial ws: and not wss:"],
  [/^(ECONNRESET$|EPIPE$|HPE_)/, "it did not answer in HTTP: check the port, and whether it wants wss:"],
];

export function httpRefusal(status: number): Cause {
  const hint =
    HTTP_HINTS[status] ??
    (status >= 300 && status < 400 ? "redirects are not followed, so dial the final URL" : "check the agent's log");
  const detail = `rejected with HTTP ${`${status} ${STATUS_CODES[status] ?? ""}`.trim()}: ${hint}`;
  return { by: "agent", reason: "rejected", detail };
}

export function connectFailure({ code, message }: NodeJS.ErrnoException, url: URL): Cause {
  const hint = CONNECT_HINTS.find(([codes]) => codes.test(code ?? ""))?.[1] ?? "check that it is a WebSocket server";
  const detail = `cannot connect to ${url.host} (${code ?? withoutSecrets(message, url)}): ${hint}`;
  return { by: "network", reason: "unreachable", detail };
}

export function connectTimeout(timeoutMs: number, connected: boolean, { host }: URL): Cause {
  const within = `within ${timeoutMs / 1000} s`;
  if (!connected) {
    const detail = `no connection to ${host} ${within}: check the host and the firewall`;
    return { by: "network", reason: "unreachable", detail };
  }
  const detail = `${host} took the connection but did not open the WebSocket ${within}: check that the agent is not stuck or still starting`;
  return { by: "caller", reason: "no-answer", detail };
}

export const brokenBy = (by: Cause["by"], detail: string): Cause => ({ by, reason: "media-stopped", detail });

export function socketFailure({ code, message }: NodeJS.ErrnoException): Cause {
  if (code === "WS_ERR_UNSUPPORTED_MESSAGE_LENGTH") {
    return brokenBy("agent", `the agent sent a frame of more than ${MAX_FRAME_BYTES / 2 ** 20} MiB: send less at once`);
  }
  return brokenBy("agent", `the agent broke the WebSocket protocol (${message}): check its server and any proxy`);
}

export function closure(code: number, reason: string, url: URL, secrets: string[]): Cause {
  // RFC 6455 7.4.1: normal, going away, and closed without a code.
  if ([1000, 1001, 1005].includes(code)) return { by: "agent", reason: "hung-up" };
  if (code === 1006) {
    return brokenBy("network", "the connection broke without a WebSocket close: check whether the agent crashed");
  }
  const said = reason ? ` (${JSON.stringify(withoutSecrets(reason, url, secrets))})` : "";
  return brokenBy(
    "agent",
    `the agent closed the WebSocket with code ${code}${said}: check its log, and that it speaks this line's protocol`,
  );
}
