/** The routes by which an agent reports its own tools, or has us run the pack's. */
import { createHash, timingSafeEqual } from "node:crypto";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import type { CallLog } from "../tools/call-log.js";
import type { ToolDesk } from "../tools/desk.js";
import { readJsonObject } from "../tools/json.js";
import { RequestError } from "../tools/request-error.js";

interface Route {
  Params: { id: string; name: string };
  Querystring: { from?: string | string[] };
  Body: Buffer | undefined;
}

type Request = FastifyRequest<Route>;

export interface ToolRouteOptions {
  desk: ToolDesk;
  /** Guards the routes that carry no call id. Without one they are shut. */
  webhookToken?: string;
}

export async function toolRoutes(app: FastifyInstance, { desk, webhookToken }: ToolRouteOptions): Promise<void> {
  // Webhook senders often label JSON wrongly, or not at all, so the label is ignored.
  app.addHook("onRequest", async (request) => {
    delete request.headers["content-type"];
  });
  app.addContentTypeParser("*", { parseAs: "buffer" }, (_request, body, done) => done(null, body));

  const addRoutes = (prefix: string, find: (request: Request) => CallLog, onRequest: Guard[]) => {
    app.post<Route>(`${prefix}/events`, { onRequest }, async (request, reply) =>
      reply.code(202).send(find(request).report(readJsonObject(request.body))),
    );
    app.post<Route>(`${prefix}/tools/:name`, { onRequest }, async (request, reply) => {
      const { status, result } = await find(request).runTool(request.params.name, readJsonObject(request.body));
      return reply.code(status).send(result);
    });
  };
  addRoutes("/v1/calls/:id", ({ params }) => desk.byId(params.id), []);
  addRoutes("/v1", ({ query }) => desk.byCaller(callerIn(query)), [requireToken(webhookToken)]);
}

function callerIn({ from }: Route["Querystring"]): string {
  if (typeof from !== "string" || from.trim() === "") {
    throw new RequestError(400, "name the call with one ?from=<caller number>");
  }
  // An unescaped + arrives as a space.
  return from.replace(/^ /, "+");
}

type Guard = (request: FastifyRequest, reply: FastifyReply) => Promise<void>;

const digest = (text: string) => createHash("sha256").update(text).digest();

function requireToken(token: string | undefined): Guard {
  return async (request, reply) => {
    const given = /^Bearer +(.+)$/i.exec(request.headers.authorization ?? "")?.[1] ?? "";
    if (token && timingSafeEqual(digest(given), digest(token))) return;
    reply.header("www-authenticate", "Bearer");
    throw new RequestError(
      401,
      token
        ? "send the value of DIALBENCH_WEBHOOK_TOKEN as Authorization: Bearer <token>"
        : "this route is shut until dialbench is started with DIALBENCH_WEBHOOK_TOKEN set",
    );
  };
}
