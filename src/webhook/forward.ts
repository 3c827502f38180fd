/** Passes a tool request to the node that holds its call. */
import type { FastifyReply } from "fastify";
import { causeOf, type Exchanged, exchange } from "../input/post.js";
import { MAX_LARGE_BODY_BYTES } from "../input/request-body.js";
import { RequestError } from "../input/request-error.js";
import type { CallHints } from "../tools/router.js";
import { HOP_HEADERS, headerOf, type Request, type ToolRouteOptions } from "./requests.js";

/** A request that bears it is not passed on again. */
const HANDED_ON = "x-dialbench-handed-on";
const LIMITS = { timeoutMs: 120_000, maxBytes: 4 * MAX_LARGE_BODY_BYTES };

export const wasHandedOn = (request: Request): boolean => headerOf(request, HANDED_ON) !== undefined;

export async function holderOf(options: ToolRouteOptions, request: Request, hints: CallHints | undefined) {
  // Requests are passed on by POST, which the list of tools also answers.
  const canPass = request.method === "POST" || request.routeOptions.url?.endsWith("/tools");
  return hints && canPass && !wasHandedOn(request) ? options.holderOf?.(hints) : undefined;
}

/** The request goes as it came, so the holder checks its credentials again. */
export function passTo(holder: string, request: Request): Promise<Exchanged> {
  const headers = Object.entries(request.headers).filter(([name]) => !HOP_HEADERS.test(name));
  const { pathname, search } = new URL(request.url.replace(/^\/+/, "/"), "http://node");
  const sent = { ...Object.fromEntries(headers.map(([name, value]) => [name, String(value)])), [HANDED_ON]: "1" };
  return exchange(holder + pathname + search, sent, request.body ?? "", LIMITS).catch((error: unknown) => {
    throw new RequestError(
      502,
      `the node that holds this call cannot be reached; check its --node-url: ${causeOf(error)}`,
    );
  });
}

/** Answers with what the holder answers, and says whether there was one. */
export async function handOn(
  options: ToolRouteOptions,
  request: Request,
  reply: FastifyReply,
  hints: CallHints | undefined,
) {
  const holder = await holderOf(options, request, hints);
  if (!holder) return false;
  const { status, type, body } = await passTo(holder, request);
  if (type) reply.type(type);
  await reply.code(status).send(body);
  return true;
}
