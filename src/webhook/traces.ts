/** An OTLP/HTTP receiver that keeps the spans of tool calls and drops the rest. */
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import type { FastifyReply } from "fastify";
import { messageOf } from "../input/errors.js";
import { MAX_LARGE_BODY_BYTES } from "../input/request-body.js";
import { RequestError } from "../input/request-error.js";
import { forwardTo, forwardToOwner, ownerOf, wasForwarded } from "./forward.js";
import { encodeResponse, readToolSpans } from "./otlp.js";
import { callHintsOf, headerOf, type Request, type ToolRouteOptions } from "./requests.js";

export async function receiveTraces(
  options: ToolRouteOptions,
  request: Request,
  reply: FastifyReply,
): Promise<unknown> {
  const { router } = options;
  const { id } = request.params;
  if (id !== undefined && (await forwardToOwner(options, request, reply, { id }))) return reply;
  // Throws before a stranger's body is unpacked.
  if (id !== undefined) router.find({ id }, "a batch of spans");
  const isProtobuf = /protobuf/i.test(headerOf(request, "content-type") ?? "");
  const refusals: string[] = [];
  const owners = new Set<string>();
  for (const { hints, report } of readToolSpans(await inflated(request), isProtobuf)) {
    try {
      // A call's id opens that call alone, whatever a span says.
      const named = (id === undefined && hints) || callHintsOf(request) || {};
      const owner = await ownerOf(options, request, named);
      // Each owner gets the whole batch, and keeps the spans of its own calls.
      if (owner) owners.add(owner);
      else if (!wasForwarded(request) || router.holds(named)) {
        router.find(named, `the span of ${report.name}`).report(report, { batched: true });
      }
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      refusals.push(error.message);
    }
  }
  await Promise.all([...owners].map((owner) => forwardTo(owner, request)));
  // One batch may hold several calls' spans, so a stray is a partial success.
  const [errorMessage] = refusals;
  const response = errorMessage ? { partialSuccess: { rejectedSpans: refusals.length, errorMessage } } : {};
  return isProtobuf ? reply.type("application/x-protobuf").send(encodeResponse(response)) : response;
}

async function inflated(request: Request): Promise<Buffer> {
  const { body = Buffer.alloc(0) } = request;
  if (headerOf(request, "content-encoding") !== "gzip") return body;
  return promisify(gunzip)(body, { maxOutputLength: MAX_LARGE_BODY_BYTES }).catch((error: unknown) => {
    if (error instanceof RangeError)
      throw new RequestError(413, `the body is over ${MAX_LARGE_BODY_BYTES} bytes once unpacked`);
    throw new RequestError(400, `the body is not gzip: ${messageOf(error)}`);
  });
}
