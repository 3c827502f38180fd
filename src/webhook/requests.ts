/** What the routes that take tool calls share. */
import type { FastifyRequest } from "fastify";
import { RequestError } from "../input/request-error.js";
import { sameSecret } from "../input/signature.js";
import type { CallHints, ToolRouter } from "../tools/router.js";

export interface Route {
  Params: { id?: string; name?: string };
  Querystring: { from?: string | string[] };
  Body: Buffer | undefined;
}

export type Request = FastifyRequest<Route>;

export interface ToolRouteOptions {
  router: ToolRouter;
  /** Guards the routes that carry no call id. Without one they are shut, but for a vendor's signature. */
  webhookToken?: string;
  /** The URL of the node that holds a call, where that is another than this one. */
  holderOf?: ((hints: CallHints) => Promise<string | undefined>) | undefined;
}

/** Headers that describe the connection to us, and not the request. */
export const HOP_HEADERS =
  /^(host|connection|keep-alive|content-length|transfer-encoding|accept-encoding|te|upgrade|expect|proxy-.*)$/;

/** For senders whose Authorization header belongs to the agent's own backend. */
export const TOKEN_HEADER = "x-dialbench-token";

export function headerOf({ headers }: FastifyRequest, name: string): string | undefined {
  return headers[name.toLowerCase()]?.toString();
}

export function bearsToken(value: string | undefined, token: string | undefined): boolean {
  return sameSecret(value?.replace(/^Bearer +/i, ""), token);
}

export function hasToken(request: FastifyRequest, token: string | undefined): boolean {
  return ["authorization", TOKEN_HEADER].some((name) => bearsToken(headerOf(request, name), token));
}

export function tokenAdvice(token: string | undefined): string {
  return token
    ? "send the value of DIALBENCH_WEBHOOK_TOKEN as Authorization: Bearer <token>"
    : "this route is shut until dialbench is started with DIALBENCH_WEBHOOK_TOKEN set";
}

/** Route options that ask for the token before the body is read. */
export function guardedBy(token: string | undefined) {
  return {
    async onRequest(request: FastifyRequest): Promise<void> {
      if (!hasToken(request, token)) throw new RequestError(401, tokenAdvice(token));
    },
  };
}

/** The call that a request names by its path, by an X-Dialbench header or by `?from=`, if it names one. */
export function callHintsOf(request: Request): CallHints | undefined {
  const id = request.params.id ?? headerOf(request, "x-dialbench");
  if (id) return { id };
  const { from } = request.query;
  // An unescaped + arrives as a space.
  return typeof from === "string" && from.trim() ? { from: from.replace(/^ /, "+").trim() } : undefined;
}

export function requireCallHints(request: Request): CallHints {
  const hints = callHintsOf(request);
  if (hints) return hints;
  throw new RequestError(400, "name the call with one ?from=<caller number>, or with an X-Dialbench header");
}
