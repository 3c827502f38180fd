/** The routes by which an agent reports its own tools, or has us run the pack's. */
import type { FastifyInstance, FastifyReply } from "fastify";
import { z } from "zod";
import { MAX_LARGE_BODY_BYTES, readJsonObject, readShape } from "../input/request-body.js";
import { RequestError } from "../input/request-error.js";
import { toolSchema } from "../providers/model/tool-schema.js";
import { forwardToOwner } from "./forward.js";
import {
  callHintsOf,
  guardedBy,
  headerOf,
  type Request,
  type Route,
  requireCallHints,
  type ToolRouteOptions,
} from "./requests.js";
import { vendorRoutes } from "./vendor-routes.js";

const simulationEvent = z.object({ event_type: z.string(), data: z.record(z.string(), z.unknown()).nullish() });

export async function toolRoutes(app: FastifyInstance, options: ToolRouteOptions): Promise<void> {
  const { router, webhookToken } = options;
  // Webhook senders often label JSON wrongly, or not at all, and signatures cover the raw bytes.
  app.removeAllContentTypeParsers();
  app.addHook("onRequest", async (request) => {
    const label = request.headers["content-type"];
    if (!/^application\/[\w.+-]+(; ?charset=[\w-]+)?$/.test(label ?? "")) delete request.headers["content-type"];
  });
  app.addContentTypeParser("*", { parseAs: "buffer" }, (_request, body, done) => done(null, body));

  const forwarding = {
    preHandler: async (request: Request, reply: FastifyReply) =>
      (await forwardToOwner(options, request, reply, callHintsOf(request))) ? reply : undefined,
  };
  const prefixes = [
    { prefix: "/v1/calls/:id", traces: "/v1/calls/:id/v1/traces", guard: {} },
    { prefix: "/v1", traces: "/v1/traces", guard: guardedBy(webhookToken) },
  ];
  for (const { prefix, traces, guard } of prefixes) {
    const hooks = { ...guard, ...forwarding };
    app.post<Route>(`${prefix}/events`, hooks, async (request, reply) => {
      const log = router.find(requireCallHints(request), "a tool event");
      const body = readJsonObject(request.body);
      if (body.type !== "ready") return reply.code(202).send(log.report(body));
      log.noteWiring("report");
      return reply.code(202).send({ ready: true });
    });
    const listTools = async (request: Request) => {
      const hints = requireCallHints(request);
      // It brings no event, so one that comes too late is no stray.
      if (!router.holds(hints)) throw new RequestError(404, "no call in progress fits");
      const log = router.find(hints, "a request for the list of tools");
      log.noteWiring("tool-list");
      return { tools: log.call.hosted?.tools.map(toolSchema) ?? [] };
    };
    app.route<Route>({ method: ["GET", "POST"], url: `${prefix}/tools`, ...hooks, handler: listTools });
    app.post<Route>(`${prefix}/tools/:name`, hooks, async (request, reply) => {
      const { name = "" } = request.params;
      const log = router.find(requireCallHints(request), `a request for ${name}`);
      const key = headerOf(request, "idempotency-key") || undefined;
      const { status, result } = await log.runTool(name, readJsonObject(request.body), { key });
      return reply.code(status).send(result);
    });
    // These two bring large libraries, which most runs never need.
    app.all<Route>(`${prefix}/mcp`, hooks, async (request, reply) =>
      (await import("./mcp.js")).serveMcp(router, request, reply),
    );
    app.post<Route>(traces, { ...guard, bodyLimit: MAX_LARGE_BODY_BYTES }, async (request, reply) =>
      (await import("./traces.js")).receiveTraces(options, request, reply),
    );
  }

  // The form in which the paper's open agents report. SIMULATION_ID is the call's id.
  app.post<Route>("/simulations/:id/events", forwarding, async (request, reply) => {
    const { event_type, data } = readShape(simulationEvent, readJsonObject(request.body), "a simulation event");
    if (event_type !== "agent_tool_call") return reply.code(202).send({ ignored: true });
    const log = router.find(requireCallHints(request), "a simulation event");
    return reply.code(202).send(log.report({ ...data, type: "tool" }));
  });

  vendorRoutes(app, options);
}
