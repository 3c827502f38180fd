/** The routes that take tool calls and post-call reports in a vendor's own form. */
import type { FastifyInstance, FastifyReply } from "fastify";
import { MAX_LARGE_BODY_BYTES, readJsonObject } from "../input/request-body.js";
import { RequestError } from "../input/request-error.js";
import { isFresh, isSignedWith, sameSecret } from "../input/signature.js";
import type { Dialect, VendorRequest } from "../platforms/dialect.js";
import { VENDORS } from "../platforms/vendors/index.js";
import type { RoutedCall, ToolLog } from "../tools/call-log.js";
import type { Invocation } from "../tools/retries.js";
import { forwardToOwner } from "./forward.js";
import { relay } from "./relay.js";
import {
  bearsToken,
  guardedBy,
  HOP_HEADERS,
  hasToken,
  headerOf,
  type Request,
  type Route,
  type ToolRouteOptions,
} from "./requests.js";

export function vendorRoutes(app: FastifyInstance, options: ToolRouteOptions): void {
  for (const [name, { dialect }] of Object.entries(VENDORS)) {
    if (!dialect) continue;
    const handler = (request: Request, reply: FastifyReply) => receive(dialect, options, request, reply);
    app.post<Route>(`/v1/${name}`, { bodyLimit: MAX_LARGE_BODY_BYTES }, handler);
    if (dialect.toolNameInPath) app.post<Route>(`/v1/${name}/tools/:name`, guardedBy(options.webhookToken), handler);
  }
}

async function receive(dialect: Dialect, options: ToolRouteOptions, request: Request, reply: FastifyReply) {
  const { router, webhookToken } = options;
  const raw = request.body ?? Buffer.alloc(0);
  const sent: VendorRequest = { header: (name) => headerOf(request, name), raw, tool: request.params.name };
  const secret = hasToken(request, webhookToken) ? undefined : provenSecret(dialect, sent, router.secrets);
  // One agent's secret opens no other agent's calls.
  const allowed = ({ platform }: RoutedCall) => secret === undefined || platform?.webhookSecret === secret;

  const message = dialect.read(readJsonObject(raw), sent);
  if (message.kind === "other") return { ignored: true };
  const { hints } = message;
  if (await forwardToOwner(options, request, reply, hints)) return reply;
  if (message.kind === "report") {
    return { added: router.fillIn(hints, message.report, `${dialect.name}'s post-call report`, allowed) };
  }

  const wasAbandoned = watchForAbandonment(reply);
  const invocations = message.invocations.map((invocation) => ({ ...invocation, wasAbandoned }));
  const log = router.find(hints, `${dialect.name}'s request for ${invocations[0]?.name}`, allowed);
  const backend = log.call.platform?.backend;
  if (!backend) return host(log, dialect, invocations);
  const headers = Object.entries(request.headers)
    .map(([name, value]) => [name, String(value)] as const)
    .filter(([name, value]) => !HOP_HEADERS.test(name) && !bearsToken(value, webhookToken));
  const answers = await Promise.all(
    relay(log, dialect, invocations, { backend, raw, headers: Object.fromEntries(headers) }),
  );
  const { status = 502, relayed, result } = answers.at(-1) ?? {};
  return reply
    .code(status)
    .type(relayed?.type || "application/json")
    .send(relayed?.body ?? result);
}

/** The function outlives the request, so it holds a flag and not the response. */
function watchForAbandonment({ raw }: FastifyReply): () => boolean {
  const watched = { abandoned: false };
  raw.once("close", function (this: typeof raw) {
    watched.abandoned = !this.writableEnded;
  });
  return () => watched.abandoned;
}

/** Always a 200, even for a failure: any other status makes the vendor retry, or hides the reason from the model. */
async function host(log: ToolLog, dialect: Dialect, invocations: Invocation[]): Promise<unknown> {
  const answered = await Promise.all(
    invocations.map(async (invocation) => ({
      invocation,
      answer: await log.runTool(invocation.name, invocation.arguments, invocation),
    })),
  );
  return dialect.envelope?.(answered) ?? answered[0]?.answer.result;
}

/** The agent's secret that the request shows its sender to have. */
function provenSecret(dialect: Dialect, request: VendorRequest, secrets: ReadonlySet<string>): string {
  const [plain, signature] = [dialect.plainSecret?.(request), dialect.signature(request)];
  const shown = [...secrets].find((secret) => sameSecret(plain, secret));
  if (shown) return shown;
  const refuse = (cause: string) => new RequestError(401, cause);
  if (!signature && !plain) throw refuse(`send ${dialect.credential}, or DIALBENCH_WEBHOOK_TOKEN as a bearer token`);
  if (secrets.size === 0) throw refuse("no agent that has been called has a webhookSecret to check this request with");
  if (!signature) throw refuse("the secret is neither an agent's webhookSecret nor DIALBENCH_WEBHOOK_TOKEN");
  const signer = [...secrets].find((secret) => isSignedWith(secret, signature));
  if (!signer) throw refuse(`${signature.header} does not fit this body and any agent's webhookSecret`);
  if (isFresh(signature)) return signer;
  throw refuse(`the time in ${signature.header} is over ${signature.toleranceMs / 60_000} minutes from our clock`);
}
