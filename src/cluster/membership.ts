/** A node's row in the database, which its heartbeat keeps from expiring. */
import { randomBytes } from "node:crypto";
import { hostname } from "node:os";
import { messageOf } from "../input/errors.js";
import type { Cluster } from "./queue.js";

const BEATS_PER_TIMEOUT = 5;

export interface NodeEntry {
  /** Where other nodes reach this one. */
  url: string;
  slots: number;
  queues: string[];
  timeoutMs: number;
}

export class Membership {
  id = "";
  readonly name = `${hostname()}:${process.pid}`;
  /** Called when other nodes may have taken this one for lost, and its calls for theirs to place again. */
  onLapse = () => {};
  #heartbeat: NodeJS.Timeout | undefined;
  #lapse: NodeJS.Timeout | undefined;
  #renewing: Promise<void> | undefined;

  constructor(
    private readonly cluster: Cluster,
    private readonly entry: NodeEntry,
  ) {}

  async join(): Promise<void> {
    const { database, log } = this.cluster;
    const { timeoutMs } = this.entry;
    if (database.embedded) await database.query("delete from dialbench.nodes");
    await this.#register();
    this.#lapse = setTimeout(() => this.onLapse(), timeoutMs);
    this.#heartbeat = setInterval(() => {
      this.#renewing ??= this.#renew()
        .catch((error: unknown) => log.error({ cause: messageOf(error) }, "a heartbeat failed"))
        .finally(() => (this.#renewing = undefined));
    }, timeoutMs / BEATS_PER_TIMEOUT);
  }

  async leave(): Promise<void> {
    clearInterval(this.#heartbeat);
    await this.#renewing;
    clearTimeout(this.#lapse);
    await this.cluster.database.query("delete from dialbench.nodes where id = $1", [this.id]);
  }

  async #register(): Promise<void> {
    const { url, slots, queues, timeoutMs } = this.entry;
    const id = randomBytes(8).toString("hex");
    await this.cluster.database.query(
      "insert into dialbench.nodes values ($1, $2, $3, $4, $5, now() + make_interval(secs => $6))",
      [id, this.name, url, slots, queues, timeoutMs / 1000],
    );
    this.id = id;
  }

  async #renew(): Promise<void> {
    const found = await this.cluster.database.query(
      "update dialbench.nodes set expires_at = now() + make_interval(secs => $2) where id = $1 returning id",
      [this.id, this.entry.timeoutMs / 1000],
    );
    this.#lapse?.refresh();
    if (found.length > 0) return;
    this.cluster.log.warn("this node was taken for lost, and joins again");
    this.onLapse();
    await this.#register();
  }
}
