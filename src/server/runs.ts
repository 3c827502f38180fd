import type { Readable } from "node:stream";
import { z } from "zod";
import { runRequest } from "../cluster/run-request.js";
import { stopRun, submitRun } from "../cluster/submit.js";
import { identifier } from "../input/fields.js";
import { RequestError } from "../input/request-error.js";
import { checkThresholds } from "../record/thresholds.js";
import { UNCONFIRMED_TRUNK_CALLS, unconfirmedSpending } from "../run/prepare.js";
import { runFile } from "../stats/run-file.js";
import { summarise, summary } from "../stats/summary.js";
import { exportRun, importRun } from "../store/archive.js";
import { runEntry } from "../store/run-entry.js";
import { findRun, listRuns } from "../store/run-list.js";
import { RunRows } from "../store/run-rows.js";
import { type Api, type ApiParts, byId, bytesOf, describedAs, storedId, whole } from "./api.js";

const about = describedAs("runs");

const newRun = runRequest.extend({
  confirm: z
    .boolean()
    .default(false)
    .describe(`Needed for more than ${UNCONFIRMED_TRUNK_CALLS} calls through a trunk.`),
});

const page = z.object({
  limit: whole(1, 500, 50),
  before: storedId.optional().describe("The last run of the page before."),
  schedule: identifier.optional(),
});

const wholeRun = runEntry.extend({
  settings: runFile.shape.settings,
  packHash: z.string(),
  summary,
  thresholds: z.array(z.object({ threshold: z.string(), actual: z.number().nullable(), passed: z.boolean() })),
});

export function runRoutes(api: Api, { cluster, catalog, runs }: ApiParts): void {
  const { database, log } = cluster;

  api.get(
    "/v1/runs",
    about("Runs, the newest first", { querystring: page, response: { 200: z.array(runEntry) } }),
    ({ query }) => listRuns(database, query),
  );

  api.post(
    "/v1/runs",
    about("Start a run", { body: newRun, response: { 201: runEntry } }),
    async ({ body: { confirm, ...request } }, reply) => {
      const prepared = await catalog.prepare(request);
      const spending = unconfirmedSpending(prepared, { namesTarget: false });
      if (spending && !confirm) throw new RequestError(409, `this would place ${spending}; confirm it to go ahead`);
      const queue = catalog.queueOf(request);
      const id = await database.transaction((sql) => submitRun(cluster, sql, { request, prepared, queue }));
      log.info({ run: id, agent: request.agent, pack: request.pack, calls: prepared.plan.length }, "a run began");
      return reply
        .code(201)
        .header("location", `/v1/runs/${id}`)
        .send(await findRun(database, id));
    },
  );

  api.get(
    "/v1/runs/:id",
    about("A run, with its figures so far", { params: byId, response: { 200: wholeRun } }),
    async ({ params: { id } }) => {
      const entry = await findRun(database, id);
      const { settings, scenarios, packHash, ...file } = await new RunRows(database, id).file();
      const options = { ...settings, prices: catalog.prices, intervals: false };
      const figures = entry.endedAt ? file.summary : summarise((await runs.load(id)).records, scenarios, options);
      return {
        ...entry,
        settings,
        packHash,
        summary: figures,
        thresholds: checkThresholds(settings.thresholds, figures),
      };
    },
  );

  api.post(
    "/v1/runs/:id/cancel",
    about("Hang up a run's calls, and place no more", { params: byId, response: { 202: runEntry } }),
    async ({ params: { id } }, reply) => {
      if ((await findRun(database, id)).endedAt) throw new RequestError(409, "this run has ended");
      await stopRun(database, id, "interrupted");
      return reply.code(202).send(await findRun(database, id));
    },
  );

  api.delete(
    "/v1/runs/:id",
    about("Delete a run that has ended, with its calls and labels", { params: byId }),
    async ({ params: { id } }, reply) => {
      if (!(await findRun(database, id)).endedAt)
        throw new RequestError(409, "this run has not ended; cancel it first");
      await database.query("delete from dialbench.runs where id = $1", [id]);
      return reply.code(204).send();
    },
  );

  api.get(
    "/v1/runs/:id/export",
    about("A run as a run folder", {
      params: byId,
      response: { 200: bytesOf("application/x-tar", "The folder's files") },
    }),
    async ({ params: { id } }, reply) => {
      const archive = await exportRun(database, id);
      return reply
        .type("application/x-tar")
        .header("content-disposition", `attachment; filename="${id}.tar"`)
        .send(archive);
    },
  );

  api.register(async (uploads: Api) => {
    uploads.removeAllContentTypeParsers();
    uploads.addContentTypeParser("*", (_request, _body, done) => done(null));
    uploads.post(
      "/v1/runs/import",
      about("Store a run folder", {
        description: "The body is an uncompressed tar archive of the folder.",
        response: { 201: runEntry },
      }),
      async ({ raw }, reply) => {
        const id = await importRun(database, raw as Readable).finally(() => raw.resume());
        return reply.code(201).send(await findRun(database, id));
      },
    );
  });
}
