import type { FastifyReply } from "fastify";
import parseRange from "range-parser";
import { z } from "zod";
import { RequestError } from "../input/request-error.js";
import { callRecord } from "../record/record.js";
import { attemptsOf } from "../stats/attempts.js";
import { verdictOf } from "../stats/summary.js";
import { type CallFile, findCall } from "../store/run-rows.js";
import { type Api, type ApiParts, byId, bytesOf, describedAs } from "./api.js";

const about = describedAs("calls");
const verdict = z.enum(["pass", "fail", "ungraded"]);

const callEntry = callRecord
  .pick({ id: true, startedAt: true, scenario: true, conditions: true, connection: true, end: true })
  .extend({
    verdict,
    scored: z.boolean().describe("The one attempt at its planned call that the run's figures count."),
  });

const FILES = [
  { path: "audio", name: "audio.wav", type: "audio/wav", summary: "A call's recording: caller left, agent right" },
  { path: "pcap", name: "call.pcap", type: "application/vnd.tcpdump.pcap", summary: "A call's packets, with --pcap" },
] as const;

export function callRoutes(api: Api, { cluster: { database }, runs }: ApiParts): void {
  api.get(
    "/v1/runs/:id/calls",
    about("A run's calls that have ended", {
      params: byId,
      querystring: z.object({ verdict: verdict.optional() }),
      response: { 200: z.array(callEntry) },
    }),
    async ({ params, query }) => {
      const { records } = await runs.load(params.id);
      const scored = new Set(attemptsOf(records).scored);
      return records
        .filter((record) => !query.verdict || verdictOf(record) === query.verdict)
        .map((record) => {
          const { id, startedAt, scenario, conditions, connection, end } = record;
          const entry = { id, startedAt, scenario, conditions, connection, end };
          return { ...entry, verdict: verdictOf(record), scored: scored.has(record) };
        });
    },
  );

  api.get(
    "/v1/calls/:id",
    about("A call's record", { params: byId, response: { 200: callRecord } }),
    async ({ params }) => (await findCall(database, params.id)).record,
  );

  for (const { path, name, type, summary } of FILES) {
    const response = { 200: bytesOf(type, "The file"), 206: bytesOf(type, "The range that was asked for") };
    api.get(`/v1/calls/:id/${path}`, about(summary, { params: byId, response }), (request, reply) =>
      sendFile(reply, request.params.id, name, type, request.headers.range),
    );
  }

  async function sendFile(reply: FastifyReply, id: string, name: CallFile, type: string, range = "") {
    const { rows } = await findCall(database, id);
    const size = await rows.sizeOf(id, name);
    if (size === undefined) throw new RequestError(404, `this call has no ${name}`);
    const ranges = parseRange(size, range, { combine: true });
    if (ranges === -1) {
      reply.header("content-range", `bytes */${size}`);
      throw new RequestError(416, `the file has ${size} bytes`);
    }
    // Any other kind of range may be answered with the whole (RFC 9110, section 14.2).
    const [part] = ranges !== -2 && ranges.type === "bytes" && ranges.length === 1 ? ranges : [];
    const bytes = await rows.readFile(id, name, part);
    if (part) reply.code(206).header("content-range", `bytes ${part.start}-${part.end}/${size}`);
    return reply.type(type).header("accept-ranges", "bytes").send(bytes);
  }
}
