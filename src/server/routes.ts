/** The server's own routes: the pages and the API's description for anyone, and the API behind its token. */
import { createRequire } from "node:module";
import swagger from "@fastify/swagger";
import type { FastifyError, FastifyInstance } from "fastify";
import { jsonSchemaTransform } from "fastify-type-provider-zod";
import type { z } from "zod";
import { InputError } from "../input/errors.js";
import { describeIssues, fieldName, IN_PLAIN_WORDS } from "../input/issues.js";
import { RequestError } from "../input/request-error.js";
import { RunCache } from "../store/run-cache.js";
import type { ApiParts } from "./api.js";
import { callRoutes } from "./calls.js";
import { catalogRoutes } from "./catalog.js";
import { eventRoutes } from "./events.js";
import { importRoutes } from "./imports/routes.js";
import { labelRoutes } from "./labels.js";
import { liveCallRoutes } from "./live-calls.js";
import { pageDataRoutes, pageRoutes } from "./pages.js";
import { runRoutes } from "./runs.js";
import type { ApiToken } from "./token.js";

const { version } = createRequire(import.meta.url)("../../../package.json");

export async function serverRoutes(app: FastifyInstance, setup: Omit<ApiParts, "runs"> & { token: ApiToken }) {
  const { database, log } = setup.cluster;
  const parts = { ...setup, runs: new RunCache(database) };
  await pageRoutes(app);
  app.get("/openapi.json", async () => app.swagger());
  await app.register(swagger, {
    openapi: {
      openapi: "3.1.0",
      info: {
        title: "dialbench",
        version,
        description: 'A refusal is {"error": "its cause"}. docs/tools.md has the routes that take tool calls.',
      },
      components: { securitySchemes: { token: { type: "http", scheme: "bearer" } } },
      security: [{ token: [] }],
    },
    hideUntagged: true,
    transform: jsonSchemaTransform,
  });

  await app.register(async (api) => {
    api.addHook("onRequest", async (request, reply) => {
      reply.headers({ "cache-control": "no-store", "x-content-type-options": "nosniff" });
      await setup.token.guard(request);
    });
    api.setValidatorCompiler<z.ZodType>(({ schema, httpPart }) => (data) => {
      const parsed = schema.safeParse(data, IN_PLAIN_WORDS);
      if (parsed.success) return { value: parsed.data };
      const mistakes = describeIssues(schema, parsed.error.issues).slice(0, 10);
      return {
        error: new InputError(mistakes.map((it) => `${fieldName(it.path) || httpPart}: ${it.message}`).join("\n")),
      };
    });
    // What is stored was checked as it came in, and goes out as it is.
    api.setSerializerCompiler(() => JSON.stringify);
    api.setErrorHandler<FastifyError>((error, { method, routeOptions }) => {
      if (error instanceof InputError) throw Object.assign(error, { statusCode: 400 });
      if (error instanceof RequestError) throw error;
      if (error.statusCode === 415) throw new RequestError(415, "send the body as Content-Type: application/json");
      if ((error.statusCode ?? 500) < 500) throw error;
      log.error({ method, route: routeOptions.url, cause: error.message }, "a request failed");
      throw new Error("the server failed; its log says why");
    });
    for (const add of [
      catalogRoutes,
      runRoutes,
      importRoutes,
      eventRoutes,
      callRoutes,
      liveCallRoutes,
      labelRoutes,
      pageDataRoutes,
    ]) {
      add(api.withTypeProvider(), parts);
    }
  });
}
