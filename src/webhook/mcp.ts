/** The pack's tools as an MCP server over Streamable HTTP. It keeps no session: each request names its call. */
import { createRequire } from "node:module";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import type { FastifyReply } from "fastify";
import { readJsonObject } from "../input/request-body.js";
import { RequestError } from "../input/request-error.js";
import { toolSchema } from "../providers/model/tool-schema.js";
import { refusalIn } from "../tools/call-log.js";
import type { ToolRouter } from "../tools/router.js";
import { callHintsOf, headerOf, type Request as Incoming, requireCallHints } from "./requests.js";

const { name, version } = createRequire(import.meta.url)("../../../package.json");

export async function serveMcp(router: ToolRouter, request: Incoming, reply: FastifyReply): Promise<unknown> {
  if (request.method !== "POST")
    return reply.code(405).header("allow", "POST").send({ error: "send MCP messages by POST" });
  const message = readJsonObject(request.body);
  const { id } = request.params;
  const log =
    message.method === "tools/call"
      ? router.find(requireCallHints(request), "an MCP tool call")
      : router.peek(callHintsOf(request)?.id ?? "");
  if (id !== undefined && !log) throw new RequestError(404, "no call in progress has this id");
  if (message.method === "initialize" || message.method === "tools/list") log?.noteWiring("mcp");

  const server = new Server({ name, version }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: (log ? (log.call.hosted?.tools ?? []) : router.latestTools).map((tool) => {
      const { parameters, ...named } = toolSchema(tool);
      return { ...named, inputSchema: { ...parameters, type: "object" as const } };
    }),
  }));
  if (log) {
    server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
      const answer = await log.runTool(params.name, params.arguments ?? {});
      return {
        content: [{ type: "text", text: JSON.stringify(answer.result) }],
        isError: refusalIn(answer, params.name) !== undefined,
      };
    });
  }

  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  try {
    const headers = new Headers({ "content-type": "application/json", accept: "application/json, text/event-stream" });
    const protocol = headerOf(request, "mcp-protocol-version");
    if (protocol) headers.set("mcp-protocol-version", protocol);
    const forwarded = new Request(new URL(request.url, "http://localhost"), { method: "POST", headers });
    return await transport.handleRequest(forwarded, { parsedBody: message });
  } finally {
    await server.close();
  }
}
