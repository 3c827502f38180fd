/** One binding at a registrar, kept fresh (RFC 3261 section 10.2). */
import { type Field, listOf, parseAddress, valuesOf } from "../message/headers.js";
import { MAX_FORWARDS, randomToken } from "../message/message.js";
import type { RegisterRequest, Registration } from "../signalling.js";
import { formatHostPort, parseSipUri } from "../uri.js";
import type { Endpoint, ReceivedResponse } from "./backend.js";
import { type FinalResult, finalResponse } from "./exchange.js";
import { addressUri, contactUri, routeTo } from "./routing.js";
import { guarded, type Stack } from "./stack.js";

const DEFAULT_EXPIRES_S = 300;
const MAX_EXPIRES_S = 86_400;
const FIRST_RETRY_MS = 2000;
const LONGEST_RETRY_MS = 60_000;

interface Failure {
  cause: string;
  /** Trying again would only get the account locked. */
  isFinal: boolean;
}

export async function register(stack: Stack, request: RegisterRequest): Promise<Registration> {
  const binding = new Binding(stack, request);
  const failure = await binding.renew();
  if (failure) throw new Error(failure.cause);
  return binding;
}

class Binding implements Registration {
  readonly #callId = randomToken() + randomToken();
  readonly #tag = randomToken();
  #sequence = 0;
  #expiresS: number;
  /** As the registrar holds it. */
  #contact: string | undefined;
  #stops: (() => void)[] = [];
  #renewing: Promise<unknown> | undefined;
  #closing: Promise<void> | undefined;

  constructor(
    private readonly stack: Stack,
    private readonly request: RegisterRequest,
  ) {
    const { expiresS = DEFAULT_EXPIRES_S, user } = request;
    if (!(Number.isInteger(expiresS) && expiresS >= 1 && expiresS <= MAX_EXPIRES_S)) {
      throw new RangeError(`a registration lasts from 1 to ${MAX_EXPIRES_S} whole seconds, not ${expiresS}`);
    }
    if (!user) throw new Error("a registration needs a user");
    this.#expiresS = expiresS;
  }

  close(): Promise<void> {
    this.#closing ??= this.stack.timers.waitBriefly(this.#unregister());
    return this.#closing;
  }

  async renew(mayLengthen = true): Promise<Failure | undefined> {
    const { stack, request } = this;
    const final = await this.#send(this.#expiresS);
    const failed = (why: string, isFinal = false) => {
      const registrar = formatHostPort(parseSipUri(request.uri));
      return { cause: `cannot register ${request.user} at ${registrar}: ${why}`, isFinal };
    };
    if ("cause" in final) return failed(final.cause);
    const { response, credentials, local } = final;
    const { status, reason, fields, source } = response;
    const minimumS = seconds(valuesOf(fields, "min-expires")[0]) ?? 0;
    if (status === 423 && mayLengthen && minimumS > this.#expiresS) {
      this.#expiresS = minimumS;
      return this.renew(false);
    }
    if (credentials === "missing") return failed("it asks for credentials, and none are set", true);
    if (credentials === "rejected") return failed("credentials rejected: check the user and the password", true);
    if (status >= 300) return failed(`it answered ${status} ${reason}`, status === 403);

    this.#contact = this.#contactAt(local);
    const grantedS = this.#granted(response);
    if (grantedS === 0) return failed("it answered 200, but kept no binding");
    if (this.#closing) return undefined;
    stack.registrars.set(source.host, request.credentials);
    this.#stops.push(
      stack.timers.after((grantedS * 1000) / 2, () => this.#refresh()),
      stack.backend.keepAlive(source, () => this.#refresh()),
    );
    return undefined;
  }

  #refresh(retryMs = FIRST_RETRY_MS): void {
    this.#stop();
    this.#renewing = this.renew().then((failure) => {
      if (!failure || this.#closing || this.stack.timers.isClosed) return;
      const retry = () => this.#refresh(Math.min(2 * retryMs, LONGEST_RETRY_MS));
      if (!failure.isFinal) this.#stops.push(this.stack.timers.after(retryMs, retry));
      guarded(() => this.request.onFailure?.(failure.cause));
    });
  }

  async #unregister(): Promise<void> {
    this.#stop();
    // Only one REGISTER may be under way.
    await this.#renewing;
    await this.#send(0);
  }

  #stop(): void {
    for (const stop of this.#stops.splice(0)) stop();
  }

  #send(expiresS: number): Promise<FinalResult> {
    const { stack, request } = this;
    const { scheme, host } = parseSipUri(request.uri);
    const { uri, hop, fields: routes } = routeTo(request.uri.replace(/:[^@]*@/, ":"), stack.proxy);
    const address = `<${addressUri(request.user, { host }, scheme)}>`;
    const build = (local: Endpoint) => {
      const contact = (expiresS === 0 && this.#contact) || this.#contactAt(local);
      // A NAT may have moved us since the last time.
      const outdated = this.#contact && this.#contact !== contact ? `, <${this.#contact}>;expires=0` : "";
      const fields: Field[] = [
        ...routes,
        MAX_FORWARDS,
        ["From", `${address};tag=${this.#tag}`],
        ["To", address],
        ["Call-ID", this.#callId],
        ["Contact", `<${contact}>${outdated}`],
        ["Expires", `${expiresS}`],
      ];
      return { uri, fields, body: "" };
    };
    return finalResponse(stack, {
      method: "REGISTER",
      destination: { hop },
      credentials: request.credentials,
      nextSequence: () => ++this.#sequence,
      build,
    });
  }

  #contactAt(local: Endpoint): string {
    return contactUri(this.request.user, local, this.request.uri);
  }

  /** The 200 lists every binding of the address. If a proxy rewrote ours, the shortest-lived is the safe guess. */
  #granted({ fields }: ReceivedResponse): number {
    const bindings = listOf(fields, "contact").flatMap((value) => {
      try {
        const { uri, parameters } = parseAddress(value);
        return [{ uri, expiresS: seconds(parameters.expires) }];
      } catch {
        return [];
      }
    });
    const ours = bindings.find(({ uri }) => uri === this.#contact);
    const others = ours ? [] : bindings.flatMap(({ expiresS }) => expiresS || []);
    return ours?.expiresS ?? seconds(valuesOf(fields, "expires")[0]) ?? Math.min(this.#expiresS, ...others);
  }
}

function seconds(text = ""): number | undefined {
  return /^\d+$/.test(text) ? Math.min(Number(text), MAX_EXPIRES_S) : undefined;
}
