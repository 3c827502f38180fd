/** One attempt to reach a callee, through whatever 422s and redirects it takes. */
import { nowMs } from "../../../media/index.js";
import { afterTooSmall, type InviteRequest, type Outcome, parseSipUri, type Signalling } from "../../../sip/index.js";
import { messageOf } from "../../input/errors.js";
import type { DialRequest, Ending } from "../line.js";
import { refuseEmergency } from "../phone-number.js";
import type { Callee } from "./settings.js";

const DEFAULT_FROM = "dialbench";
const MAX_HOPS = 5;

const REJECTION_HINTS: Record<number, string> = {
  403: "the far end does not accept this address, number or password, or the account is at its limit of calls",
  404: "check the number, or the user part of the URI",
  480: "the agent is not running or not registered",
  484: "the number is incomplete: add its country code",
  486: "the agent is busy, or nothing is set up to take this call",
  488: "the far end accepts none of the offered codecs, or differs about encryption: try --codec or --srtp",
  503: "the far end is overloaded or down",
};

const CREDENTIAL_HINTS = {
  missing: "the far end wants credentials: give --sip-user and DIALBENCH_SIP_PASSWORD",
  rejected: "credentials rejected: check the user name and the password",
};

export interface Attempt {
  outcome: Outcome;
  zeroMs: number;
  ringAtMs: number | undefined;
  sipStatus: number | null;
}

/** Credentials go only to the host that they were given for. */
export const credentialsFor = (uri: string, { target, credentials }: Callee) =>
  parseSipUri(uri).host.toLowerCase() === parseSipUri(target).host.toLowerCase() ? credentials : undefined;

export async function invite(
  signalling: Signalling,
  { uri, sdp }: { uri: string; sdp: string },
  callee: Callee,
  request: DialRequest,
): Promise<Attempt> {
  const progress: Pick<Attempt, "ringAtMs" | "sipStatus"> = { ringAtMs: undefined, sipStatus: null };
  if (request.signal.aborted) {
    const atMs = nowMs();
    return { ...progress, outcome: { kind: "cancelled", sentAtMs: atMs, atMs }, zeroMs: atMs };
  }
  let message: InviteRequest = {
    uri,
    sdp,
    fromUser: request.from ?? callee.credentials?.user ?? DEFAULT_FROM,
    fromHost: callee.trunk && parseSipUri(callee.trunk.uri).host,
    credentials: credentialsFor(uri, callee),
    headers: { ...identifying(request), Supported: "timer" },
    onMessage: request.onSip,
    onWarning: request.onWarning,
    onProgress({ status, atMs }) {
      progress.sipStatus = status;
      if (status >= 180) progress.ringAtMs ??= atMs;
    },
  };
  let call = signalling.invite(message);
  let cancelled: Promise<void> | undefined;
  const cancel = () => {
    cancelled ??= call.cancel();
  };
  const ringTimer = setTimeout(cancel, callee.ringTimeoutMs);
  request.signal.addEventListener("abort", cancel);

  let outcome = await call.outcome;
  const zeroMs = outcome.sentAtMs;
  for (let hops = 0; outcome.kind === "rejected" && !cancelled; hops++) {
    const changes = nextTry(outcome, message, callee, request);
    if (!changes) break;
    if (hops === MAX_HOPS) {
      request.onWarning(`the call was given up after ${MAX_HOPS} further tries`);
      break;
    }
    message = { ...message, ...changes };
    call = signalling.invite({ ...message, follows: call });
    outcome = await call.outcome;
  }
  clearTimeout(ringTimer);
  request.signal.removeEventListener("abort", cancel);
  await cancelled;
  return { ...progress, outcome, zeroMs, ...("status" in outcome && { sipStatus: outcome.status }) };
}

/** Platforms rewrite hyphens after the prefix, so the id has the one-word name that all of them keep. */
export const identifying = ({ callId, callUrl }: DialRequest) => ({
  "X-Dialbench": callId,
  "X-Dialbench-Url": callUrl,
});

type Rejection = Extract<Outcome, { kind: "rejected" }>;

function redirectIn({ status, headers: { contact = "" } }: Rejection): string | undefined {
  if (status < 300 || status >= 400) return undefined;
  return (/<([^>?]*)/.exec(contact)?.[1] ?? contact.split(/[;,]/)[0])?.trim() || undefined;
}

function nextTry(rejection: Rejection, message: InviteRequest, callee: Callee, request: DialRequest) {
  const timer = rejection.status === 422 && afterTooSmall(rejection.headers);
  if (timer)
    return timer["Min-SE"] === message.headers["Min-SE"] ? undefined : { headers: { ...message.headers, ...timer } };
  const uri = callee.followRedirects && redirectIn(rejection);
  if (!uri) return undefined;
  try {
    checkOnward(message.uri, uri);
  } catch (error) {
    return void request.onWarning(`the redirect to ${uri} was not followed: it ${messageOf(error)}`);
  }
  request.onWarning(`the call was redirected to ${uri}`);
  return { uri, credentials: credentialsFor(uri, callee) };
}

/** Throws if a call to `from` must not go on to an address that the far end chose. */
export function checkOnward(from: string, to: string): void {
  if (!/^sips?:/i.test(to)) throw new Error("is not a SIP address");
  refuseEmergency(to);
  if (parseSipUri(from).scheme === "sips" && parseSipUri(to).scheme !== "sips") throw new Error("would leave TLS");
}

export function failureOf({ outcome, ringAtMs }: Attempt, callee: Callee): Ending {
  const { atMs } = outcome;
  if (outcome.kind === "unreachable") return { by: "network", reason: "unreachable", detail: outcome.cause, atMs };
  if (outcome.kind === "rejected") {
    const redirect = redirectIn(outcome);
    const hint = redirect
      ? `redirected to ${redirect}${callee.followRedirects ? "" : "; dial that, or give --follow-redirects"}`
      : outcome.credentials
        ? CREDENTIAL_HINTS[outcome.credentials]
        : REJECTION_HINTS[outcome.status];
    const detail = `rejected with ${outcome.status} ${outcome.reason}${hint ? `: ${hint}` : ""}`;
    return { by: "agent", reason: "rejected", detail, atMs };
  }
  const waited = `${ringAtMs === undefined ? "did not ring or answer in" : "rang for"} ${callee.ringTimeoutMs / 1000} s`;
  const detail = `${waited}: check that the agent is running, and that a dispatch rule or route gives it this call`;
  return { by: "caller", reason: "no-answer", detail, atMs };
}
