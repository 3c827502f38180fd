/** Passes a tool request to the node that holds its call. */
import type { FastifyReply } from "fastify";
import { causeOf, type Exchanged, exchange } from "../input/post.js";
import { MAX_LARGE_BODY_BYTES } from "../input/request-body.js";
import { RequestError } from "../input/request-error.js";
import type { CallHints } from "../tools/router.js";
import { HOP_HEADERS, headerOf, type Request, type ToolRouteOptions } from "./requests.js";

/** A request that bears it is not passed on again. */
const FORWARDED = "x-dialbench-handed-on";
const LIMITS = { timeoutMs: 120_000, maxBytes: 4 * MAX_LARGE_BODY_BYTES };

export const wasForwarded = (request: Request): boolean => headerOf(request, FORWARDED) !== undefined;

export async function ownerOf(options: ToolRouteOptions, request: Request, hints: CallHints | undefined) {
  // Requests are passed on by POST, which the list of tools also answers.
  const canPass = request.method === "POST" || request.routeOptions.url?.endsWith("/tools");
  return hints && canPass && !wasForwarded(request) ? options.holderOf?.(hints) : undefined;
}

/** The request goes as it came, so the owner checks its credentials again. */
export function forwardTo(owner: string, request: Request): Promise<Exchanged> {
  const headers = Object.entries(request.headers).filter(([name]) => !HOP_HEADERS.test(name));
  const { pathname, search } = new URL(request.url.replace(/^\/+/, "/"), "http://node");
  const sent = { ...Object.fromEntries(headers.map(([name, value]) => [name, String(value)])), [FORWARDED]: "1" };
  return exchange(owner + pathname + search, sent, request.body ?? "", LIMITS).catch((error: unknown) => {
    throw new RequestError(
      502,
      `the node that holds this call cannot be reached; check its --node-url: ${causeOf(error)}`,
    );
  });
}

/** Answers with what the owner answers, and says whether there was one. */
export async function forwardToOwner(
  options: ToolRouteOptions,
  request: Request,
  reply: FastifyReply,
  hints: CallHints | undefined,
) {
  const owner = await ownerOf(options, request, hints);
  if (!owner) return false;
  const { status, type, body } = await forwardTo(owner, request);
  if (type) reply.type(type);
  await reply.code(status).send(body);
  return true;
}
