/** The sound of calls in progress. It stays on the node that holds each call until somebody asks for it. */
import type { FastifyInstance } from "fastify";
import { z } from "zod";
import { causeOf, exchange } from "../input/post.js";
import { RequestError } from "../input/request-error.js";
import { sameSecret } from "../input/signature.js";
import type { Line } from "../line/line.js";
import { type AudioStretch, audioStretch } from "../store/live-call.js";
import type { Sql } from "../store/sql.js";

const NODE_PATH = "/v1/node/live-audio";
const LIMITS = { timeoutMs: 5000, maxBytes: 2 ** 20 };

/** `node` is the id of the node that is asked. Only those who can read the database know it. */
const nodeRequest = z.object({ node: z.string(), call: z.string(), from: z.int().min(0).optional() });

const notOnLine = () => new RequestError(404, "no call with this id has sound on the line");

export class LiveAudio {
  /** By call, for those that are connected on this node. */
  readonly lines = new Map<string, Line["listen"]>();

  constructor(private readonly database: Sql) {}

  /** From whichever node holds the call. */
  async stretchOf(call: string, from: number | undefined): Promise<AudioStretch> {
    if (this.lines.has(call)) return this.#ownStretchOf(call, from);
    const [holder] = await this.database.query<{ node: string; url: string }>(
      `select node, url from dialbench.live_calls join dialbench.nodes on nodes.id = node
        where live_calls.id = $1 and connected_at is not null and hung_up_at is null`,
      [call],
    );
    if (!holder) throw notOnLine();
    const asking = JSON.stringify({ node: holder.node, call, from });
    const { status, body } = await exchange(
      holder.url + NODE_PATH,
      { "content-type": "application/json" },
      asking,
      LIMITS,
    ).catch((error: unknown) => {
      throw new RequestError(
        502,
        `the node that holds this call cannot be reached; check its --node-url: ${causeOf(error)}`,
      );
    });
    if (status !== 200) throw notOnLine();
    return audioStretch.parse(JSON.parse(body.toString()));
  }

  /** Answers the other nodes. */
  addRoute(app: FastifyInstance, ownId: () => string | undefined): void {
    app.post(NODE_PATH, ({ body }) => {
      const { data } = nodeRequest.safeParse(body);
      if (!data || !sameSecret(data.node, ownId())) throw new RequestError(403, "only another node may ask for this");
      return this.#ownStretchOf(data.call, data.from);
    });
  }

  async #ownStretchOf(call: string, from: number | undefined): Promise<AudioStretch> {
    // The line may close while it is being asked.
    const stretch = await this.lines
      .get(call)?.(from)
      .catch(() => undefined);
    if (!stretch) throw notOnLine();
    const { buffer, byteOffset, byteLength } = stretch.samples;
    return { ...stretch, samples: Buffer.from(buffer, byteOffset, byteLength).toString("base64") };
  }
}
