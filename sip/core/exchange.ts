/** One request, sent again for each digest challenge, until its final response or its deadline. */
import { authorization, type Challenge, challengesOf, spaceOf } from "../message/digest.js";
import { type Field, oneLine } from "../message/headers.js";
import { checkRequest, type Request } from "../message/message.js";
import type { Credentials, CredentialsFault } from "../signalling.js";
import { transportOf } from "../uri.js";
import { type Destination, type Endpoint, noResponse, type ReceivedResponse, type Sending } from "./backend.js";
import { CLOSED, deferred, type Stack } from "./stack.js";

/** Enough for a proxy and a server that each let one nonce go stale. */
const MAX_CHALLENGES = 4;

export interface ExchangeRequest {
  method: string;
  destination: Destination;
  credentials: Credentials | undefined;
  /** For the first response to an INVITE, and for the final response to anything else. By default, the stack's. */
  timeoutMs?: number;
  nextSequence(): number;
  /** The request without CSeq and credentials. */
  build(local: Endpoint): Omit<Request, "method">;
}

/** How the request that got a response was sent. */
export interface Attempt {
  local: Endpoint;
  authorizations: Field[];
  credentials?: CredentialsFault;
}

/** After a time-out, a late response is still passed on. */
export interface ExchangeUser {
  onSent?(atMs: number): void;
  onResponse(response: ReceivedResponse, attempt: Attempt): void;
  onFailure(cause: string, status: 408 | 503): void;
}

export class Exchange implements Sending {
  readonly #answered = new Map<string, { challenge: Challenge; count: number }>();
  #challenges = 0;
  #sending: Sending | undefined;
  #isCancelled = false;

  /** Throws, and sends nothing, if the request cannot be sent as given. */
  constructor(
    private readonly stack: Stack,
    private readonly request: ExchangeRequest,
    private readonly user: ExchangeUser,
  ) {
    const { method, destination, credentials } = request;
    const { address, transports } = stack.backend;
    const needed = destination.origin ? undefined : transportOf(destination.hop);
    if (needed && !transports.includes(needed)) {
      throw new Error(`the URI needs SIP over ${needed.toUpperCase()}, but only ${transports.join(", ")} can be used`);
    }
    oneLine(credentials?.user ?? "");
    checkRequest({ method, ...request.build({ ...address, transport: "udp" }) });
    queueMicrotask(() => this.#send(destination));
  }

  cancel(): void {
    this.#isCancelled = true;
    this.#sending?.cancel();
  }

  #send(destination: Destination): void {
    const { stack, request, user } = this;
    const { method, timeoutMs = stack.responseTimeoutMs, credentials } = request;
    const fail: ExchangeUser["onFailure"] = (cause, status) => {
      this.cancel();
      user.onFailure(cause, status);
    };
    const stopDeadline = stack.timers.after(
      timeoutMs,
      () => fail(noResponse(destination.hop, timeoutMs), 408),
      () => fail(CLOSED, 503),
    );
    if (this.#isCancelled) {
      stopDeadline();
      user.onFailure("cancelled before it was sent", 503);
      return;
    }

    const sequence = request.nextSequence();
    for (const answer of this.#answered.values()) answer.count++;
    const attempt: Attempt = { local: { ...stack.backend.address, transport: "udp" }, authorizations: [] };
    const build = (local: Endpoint): Request => {
      const built = { method, ...request.build(local) };
      attempt.local = local;
      attempt.authorizations = [...this.#answered.values()].flatMap(({ challenge, count }) =>
        credentials ? [authorization(challenge, credentials, built, count)] : [],
      );
      return { ...built, fields: [["CSeq", `${sequence} ${method}`], ...built.fields, ...attempt.authorizations] };
    };
    const onResponse = (response: ReceivedResponse) => {
      if (method === "INVITE" || response.status >= 200) stopDeadline();
      const next = response.status === 401 || response.status === 407 ? this.#takeChallenges(response) : undefined;
      if (next === "retry") this.#send({ ...destination, pinned: response.sentTo });
      else user.onResponse(response, { ...attempt, credentials: next });
    };
    const onFailure: ExchangeUser["onFailure"] = (cause, status) => {
      stopDeadline();
      user.onFailure(cause, status);
    };
    this.#sending = stack.backend.send(build, destination, { onSent: user.onSent, onResponse, onFailure }, timeoutMs);
  }

  #takeChallenges({ fields }: ReceivedResponse): "retry" | CredentialsFault | undefined {
    if (!this.request.credentials) return "missing";
    const challenges = challengesOf(fields);
    if (challenges.length === 0 || this.#isCancelled) return undefined;
    const isRefusal = challenges.some((challenge) => this.#answered.has(spaceOf(challenge)) && !challenge.isStale);
    if (isRefusal || ++this.#challenges > MAX_CHALLENGES) return "rejected";
    for (const challenge of challenges.slice(0, MAX_CHALLENGES)) {
      this.#answered.set(spaceOf(challenge), { challenge, count: 0 });
    }
    return "retry";
  }
}

export type FinalResult =
  ({ response: ReceivedResponse; sentAtMs: number } & Attempt) | { cause: string; status: 408 | 503 };

/** For any request but INVITE. Throws as `Exchange` does; the promise never rejects. */
export function finalResponse(stack: Stack, request: ExchangeRequest): Promise<FinalResult> {
  const { promise, resolve } = deferred<FinalResult>();
  let sentAtMs = 0;
  new Exchange(stack, request, {
    onSent(atMs) {
      sentAtMs = atMs;
    },
    onResponse: (response, attempt) => response.status >= 200 && resolve({ response, sentAtMs, ...attempt }),
    onFailure: (cause, status) => resolve({ cause, status }),
  });
  return promise;
}
