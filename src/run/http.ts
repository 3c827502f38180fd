import { type AddressInfo, isIPv6 } from "node:net";
import Fastify, { type FastifyError, type FastifyInstance } from "fastify";
import { InputError, messageOf } from "../input/errors.js";
import { MAX_BODY_BYTES } from "../input/request-body.js";
import type { Metrics } from "../metrics/metrics.js";
import type { ToolRouteOptions } from "../webhook/requests.js";
import { toolRoutes } from "../webhook/tool-routes.js";

const REQUEST_TIMEOUT_MS = 30_000;

export interface HttpServerOptions extends ToolRouteOptions {
  host?: string;
  /** A free one by default. */
  port?: number;
  metrics: Metrics;
  /** How long a request may take to arrive. */
  requestTimeoutMs?: number | undefined;
  /** Adds routes beside those for tool calls. */
  routes?(app: FastifyInstance): Promise<void>;
}

export async function startHttpServer(options: HttpServerOptions) {
  const { host = "127.0.0.1", port = 0, router, metrics, holderOf, routes } = options;
  const { webhookToken = process.env.DIALBENCH_WEBHOOK_TOKEN } = options;
  const app = Fastify({
    bodyLimit: MAX_BODY_BYTES,
    requestTimeout: options.requestTimeoutMs ?? REQUEST_TIMEOUT_MS,
    forceCloseConnections: true,
    routerOptions: { ignoreTrailingSlash: true, ignoreDuplicateSlashes: true },
  });
  app.setErrorHandler<FastifyError>(({ statusCode = 500, code, message }, request, reply) => {
    if (statusCode === 401) reply.header("www-authenticate", "Bearer");
    const error =
      code === "FST_ERR_CTP_BODY_TOO_LARGE" ? `the body is over ${request.routeOptions.bodyLimit} bytes` : message;
    return reply.code(statusCode).send({ error });
  });
  app.setNotFoundHandler(({ method, url }, reply) =>
    reply.code(404).send({ error: `there is no route ${method} ${url}` }),
  );
  app.get("/healthz", async () => ({ status: "ok" }));
  app.get("/metrics", async (_request, reply) =>
    reply.type(metrics.registry.contentType).send(await metrics.registry.metrics()),
  );
  await app.register(toolRoutes, { router, webhookToken, holderOf });
  if (routes) await app.register(routes);

  try {
    await app.listen({ host, port });
  } catch (error) {
    await app.close();
    const inUse = (error as NodeJS.ErrnoException).code === "EADDRINUSE";
    throw new InputError(`cannot serve HTTP on ${host} port ${port}: ${inUse ? "it is in use" : messageOf(error)}`);
  }
  return { url: urlOf(app.server.address() as AddressInfo), close: () => app.close() };
}

/** Without a closing slash. Loopback when the server listens on every address. */
function urlOf({ address, port }: AddressInfo): string {
  const host = { "0.0.0.0": "127.0.0.1", "::": "::1" }[address] ?? address;
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}
