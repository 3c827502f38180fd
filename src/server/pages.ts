/** The report's pages, and the data that they draw. */
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { FastifyInstance } from "fastify";
import { z } from "zod";
import { RequestError } from "../input/request-error.js";
import { callView } from "../report/call-view.js";
import { overviewOf, runView } from "../report/run-view.js";
import { SeededRows } from "../report/seeded-rows.js";
import { ASSET_FOLDER, ASSETS, LIVE_SHELL } from "../report/shell.js";
import { entriesOf } from "../stats/entries.js";
import { reportOf } from "../stats/report.js";
import { findRun } from "../store/run-list.js";
import { findCall } from "../store/run-rows.js";
import { type Api, type ApiParts, byId, storedId } from "./api.js";

const MAX_COMPARED = 20;

/** These hold no data, so they need no token. */
export async function pageRoutes(app: FastifyInstance): Promise<void> {
  const headers = { "cache-control": "no-cache", "x-content-type-options": "nosniff", "x-frame-options": "DENY" };
  app.get("/", (_request, reply) => reply.headers(headers).type("text/html; charset=utf-8").send(LIVE_SHELL));
  for (const name of ASSETS) {
    const type = `text/${name.endsWith(".js") ? "javascript" : "css"}; charset=utf-8`;
    app.get(`/${name}`, async (_request, reply) => {
      const content = await readFile(join(ASSET_FOLDER, name));
      return reply.headers(headers).type(type).send(content);
    });
  }
}

/** To the pages, each agent of a run is a run: the first has the run's id, and the others a number after it. */
const pageId = (run: string, index: number) => (index === 0 ? run : `${run}-${index + 1}`);

export function pageDataRoutes(api: Api, { cluster: { database }, catalog, services, runs }: ApiParts): void {
  const viewsOf = async (ids: string[]) => {
    const stored = await Promise.all(ids.map((id) => runs.load(id)));
    const report = reportOf(stored, { prices: catalog.prices, allowMixed: true });
    const entries = entriesOf(stored);
    const views = entries.flatMap((entry, index) => {
      const agent = report.agents[index];
      const first = entries.findIndex(({ path }) => path === entry.path);
      return agent ? runView(pageId(entry.path, index - first), entry, agent) : [];
    });
    return { views, report };
  };

  const compared = z.object({ run: z.preprocess((ids) => [ids].flat(), z.array(storedId).max(MAX_COMPARED)) });
  api.get("/v1/pages/overview", { schema: { querystring: compared } }, async ({ query }) => {
    const { views, report } = await viewsOf([...new Set(query.run)]);
    return overviewOf(views, report);
  });

  api.get("/v1/pages/runs/:id", { schema: { params: byId } }, async ({ params: { id } }) => {
    const view = (await viewsOf(id.split("-", 1))).views.find((each) => each.id === id);
    if (!view) throw new RequestError(404, "no run has this id");
    return view;
  });

  api.get("/v1/pages/calls/:id", { schema: { params: byId } }, async ({ params: { id } }) => {
    const { rows, record } = await findCall(database, id);
    const { imported } = await findRun(database, rows.id);
    const bytes = await rows.readFile(id, "audio.wav");
    // An imported run's schema and seeds are SQL that came through the API.
    const refuse = () => Promise.reject(new Error("the server runs no SQL of an imported run"));
    return callView(record, await rows.file(), {
      recording: bytes && { url: `v1/calls/${id}/audio`, bytes },
      seededRows: new SeededRows(imported ? refuse : services.databases),
    });
  });
}
