/** An OTLP/HTTP receiver that keeps the spans of tool calls and drops the rest. */
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import type { FastifyReply } from "fastify";
import { messageOf } from "../errors.js";
import type { ToolDesk } from "../tools/desk.js";
import { encodeResponse, readToolSpans } from "../tools/dialects/otlp.js";
import { MAX_LARGE_BODY_BYTES } from "../tools/json.js";
import { RequestError } from "../tools/request-error.js";
import { cluesOf, headerOf, type Request } from "./requests.js";

export async function receiveTraces(desk: ToolDesk, request: Request, reply: FastifyReply): Promise<unknown> {
  const { id } = request.params;
  // Throws before a stranger's body is unpacked.
  if (id !== undefined) desk.find({ id }, "a batch of spans");
  const isProtobuf = /protobuf/i.test(headerOf(request, "content-type") ?? "");
  const refusals: string[] = [];
  for (const { clues, report } of readToolSpans(await inflated(request), isProtobuf)) {
    try {
      // A call's id opens that call alone, whatever a span says.
      const named = (id === undefined && clues) || cluesOf(request) || {};
      desk.find(named, `the span of ${report.name}`).report(report, { batched: true });
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      refusals.push(error.message);
    }
  }
  // One batch may hold several calls' spans, so a stray is a partial success.
  const [errorMessage] = refusals;
  const response = errorMessage ? { partialSuccess: { rejectedSpans: refusals.length, errorMessage } } : {};
  return isProtobuf ? reply.type("application/x-protobuf").send(encodeResponse(response)) : response;
}

async function inflated(request: Request): Promise<Buffer> {
  const { body = Buffer.alloc(0) } = request;
  if (headerOf(request, "content-encoding") !== "gzip") return body;
  return promisify(gunzip)(body, { maxOutputLength: MAX_LARGE_BODY_BYTES }).catch((error: unknown) => {
    if (error instanceof RangeError) throw new RequestError(413, "the body is too large once unpacked");
    throw new RequestError(400, `the body is not gzip: ${messageOf(error)}`);
  });
}
