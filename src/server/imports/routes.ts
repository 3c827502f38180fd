/** Calls that dialbench did not place, uploaded in any form that `dialbench import` reads. */
import multipart from "@fastify/multipart";
import { z } from "zod";
import { pick } from "../../cluster/catalog.js";
import { runRequest } from "../../cluster/run-request.js";
import { FILE_EXTENSIONS, FILE_KINDS } from "../../import/files.js";
import { InputError } from "../../input/errors.js";
import { parseInput } from "../../input/issues.js";
import { agentSide } from "../../record/record.js";
import { checkThresholds } from "../../record/thresholds.js";
import type { ImportFlags } from "../../run/options/import.js";
import { summarise } from "../../stats/summary.js";
import { importEntry } from "../../store/import-entry.js";
import { deleteImport, findImport, listImports } from "../../store/import-rows.js";
import { type Api, type ApiParts, byId, describedAs } from "../api.js";
import { importOffer } from "../shapes.js";
import { Importer } from "./importer.js";
import { MAX_FILES, receiveUpload } from "./upload.js";

const about = describedAs("imports");

/** A scenario is chosen and never uploaded, since it can name files and hold SQL. */
const importFields = z.strictObject({
  scenario: z.string().optional().describe("The id of the scenario that grades each call."),
  pack: z.string().optional().describe("The scenario's pack, unless the server was given it with --scenario."),
  agentSide: agentSide.optional(),
  transcribe: z.enum(["true", "false"]).optional(),
  threshold: z.preprocess((given) => [given].flat(), runRequest.shape.thresholds).optional(),
});

const importForm = importFields.extend({
  file: z.array(z.string().meta({ format: "binary" })).describe(FILE_KINDS),
});

export function importRoutes(api: Api, parts: ApiParts): void {
  const { cluster, catalog, uploads } = parts;
  const { database } = cluster;
  const importer = new Importer(cluster);
  api.addHook("onClose", () => importer.close());

  api.get("/v1/import-options", about("What an upload may hold", { response: { 200: importOffer } }), async () => ({
    extensions: FILE_EXTENSIONS,
    maxMb: uploads.maxMb,
    maxFiles: MAX_FILES,
    scenarios: uploads.scenarios.map(({ scenario }) => scenario.id),
    transcribes: catalog.options.transcribe,
  }));

  api.register(async (forms: Api) => {
    forms.removeAllContentTypeParsers();
    forms.addContentTypeParser("*", (_request, _body, done) => done(null));
    await forms.register(multipart);
    forms.post(
      "/v1/imports",
      {
        ...about("Upload calls, to be read into a new run", {
          consumes: ["multipart/form-data"],
          body: importForm,
          response: { 202: importEntry },
        }),
        // The body is a stream, whose fields are checked once they have come.
        validatorCompiler: () => () => true,
      },
      async (request, reply) => {
        const adding = importer.add(async (folder) => {
          const { files, bytes, fields } = await receiveUpload(request, folder, uploads.maxMb);
          return { files, bytes, flags: flagsFor(parseInput(importFields, fields), parts) };
        });
        // Reading on lets a refusal reach a sender who is still sending.
        const entry = await adding.finally(() => request.raw.unpipe().resume());
        return reply.code(202).header("location", `/v1/imports/${entry.id}`).send(entry);
      },
    );
  });

  api.get("/v1/imports", about("The latest imports", { response: { 200: z.array(importEntry) } }), () =>
    listImports(database),
  );

  api.get(
    "/v1/imports/:id",
    about("How far an import has come", { params: byId, response: { 200: importEntry } }),
    ({ params }) => findImport(database, params.id),
  );

  api.delete(
    "/v1/imports/:id",
    about("Stop an import, or forget one that has ended and keep its run", { params: byId }),
    async ({ params: { id } }, reply) => {
      await findImport(database, id);
      await deleteImport(database, id);
      return reply.code(204).send();
    },
  );
}

function flagsFor(fields: z.infer<typeof importFields>, { catalog, uploads }: ApiParts): ImportFlags {
  const { agentSide, threshold = [] } = fields;
  const { judge, whenUnsure, stt, language, prices, transcribe } = catalog.options;
  if (fields.pack !== undefined && fields.scenario === undefined) throw new InputError("scenario: is missing");
  if (fields.transcribe === "true" && !transcribe) {
    throw new InputError("transcribe: the server was started with --no-transcribe");
  }
  const offered = fields.pack === undefined ? uploads : pick("pack", fields.pack, catalog.packs);
  const byId = new Map(offered.scenarios.map((each) => [each.scenario.id, each]));
  const chosen = fields.scenario === undefined ? undefined : pick("scenario", fields.scenario, byId);
  checkThresholds(threshold, summarise([], chosen ? [chosen.scenario] : []));
  return {
    ...{ scenario: chosen?.file.path, agentSide, threshold, judge, whenUnsure, stt, language, prices },
    transcribe: transcribe && fields.transcribe !== "false",
  };
}
