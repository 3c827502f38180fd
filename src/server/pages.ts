/** The report's pages, and the data that they draw. */
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { FastifyInstance } from "fastify";
import { z } from "zod";
import { RequestError } from "../input/request-error.js";
import { callView } from "../report/call-view.js";
import { comparisonView } from "../report/comparison/view.js";
import { overviewOf, runView } from "../report/run-view.js";
import { SeededRows } from "../report/seeded-rows.js";
import { ASSET_FOLDER, ASSETS, LIVE_SHELL } from "../report/shell.js";
import { waveformOf } from "../report/waveform.js";
import { type Entry, entriesOf, type StoredRun } from "../stats/entries.js";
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
function withPageIds(entries: Entry[]) {
  return entries.map((entry, index) => {
    const nth = index - entries.findIndex(({ path }) => path === entry.path);
    return { ...entry, id: nth === 0 ? entry.path : `${entry.path}-${nth + 1}` };
  });
}

export function pageDataRoutes(api: Api, { cluster: { database }, catalog, services, runs }: ApiParts): void {
  const load = async (id: string): Promise<StoredRun> => {
    const stored = await runs.load(id);
    return { ...stored, label: `${stored.run.startedAt.slice(0, 16).replace("T", " ")} UTC, ${id.slice(-4)}` };
  };
  const viewsOf = async (ids: string[]) => {
    const stored = await Promise.all(ids.map(load));
    const report = reportOf(stored, { prices: catalog.prices, listMixed: true });
    const views = withPageIds(entriesOf(stored)).flatMap((entry, index) => {
      const agent = report.agents[index];
      return agent ? runView(entry.id, entry, agent) : [];
    });
    return { views, report };
  };
  const entryOf = async (id: string) => {
    const [run = ""] = id.split("-", 1);
    const entry = withPageIds(entriesOf([await load(run)])).find((each) => each.id === id);
    if (!entry) throw new RequestError(404, "no run has this id");
    return entry;
  };

  const compared = z.object({ run: z.preprocess((ids) => [ids].flat(), z.array(storedId).max(MAX_COMPARED)) });
  api.get("/v1/pages/overview", { schema: { querystring: compared } }, async ({ query }) => {
    const { views, report } = await viewsOf([...new Set(query.run)]);
    const [oldest, ...later] = views.toSorted((a, b) => a.startedAt.localeCompare(b.startedAt));
    const pairs = later.flatMap(({ id }) => (oldest ? { baseline: oldest.id, candidate: id } : []));
    return overviewOf(views, report, pairs);
  });

  const pair = z.object({ baseline: byId.shape.id, candidate: byId.shape.id });
  api.get("/v1/pages/comparison", { schema: { querystring: pair } }, async ({ query }) =>
    comparisonView(await entryOf(query.baseline), await entryOf(query.candidate), { allowMixed: true }),
  );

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
      recording: bytes && { url: `v1/calls/${id}/audio`, waveform: () => waveformOf(bytes) },
      drafts: true,
      seededRows: new SeededRows(imported ? refuse : services.databases),
    });
  });
}
